"""Waits for a condition that needs `await`, which Playwright's own `wait_for_function` does not poll."""

from playwright.sync_api import Page

TRIES = 600


def until(page: Page, condition: str, argument: object = None) -> None:
    for _ in range(TRIES):
        if page.evaluate(condition, argument):
            return
        page.wait_for_timeout(50)
    raise TimeoutError(f"Never true: {condition}")
