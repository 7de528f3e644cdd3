"""Waits for a condition that needs `await`, which Playwright's own `wait_for_function` does not poll."""

from collections.abc import Callable

from playwright.sync_api import Page

TRIES = 600


def until(
    page: Page, condition: str, argument: object = None, meanwhile: Callable[[], None] = lambda: None
) -> None:
    for _ in range(TRIES):
        if page.evaluate(condition, argument):
            return
        meanwhile()
        page.wait_for_timeout(50)
    raise TimeoutError(f"Never true: {condition}")
