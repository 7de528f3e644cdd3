"""Waits for a condition that needs `await`, which Playwright's own `wait_for_function` does not poll."""

from collections.abc import Callable

from playwright.sync_api import BrowserContext, Page

TRIES = 600
SNAPSHOT_IS_SAVED = """async () => {
  const saved = await (await caches.open("rollbook python")).keys();
  return saved.some((key) => key.url.includes("snapshot"));
}"""


def until(
    page: Page, condition: str, argument: object = None, meanwhile: Callable[[], None] = lambda: None
) -> None:
    for _ in range(TRIES):
        if page.evaluate(condition, argument):
            return
        meanwhile()
        page.wait_for_timeout(50)
    raise TimeoutError(f"Never true: {condition}")


def visit_until_saved(visitor: BrowserContext, url: str) -> None:
    """A first visit, long enough to leave Python's memory for the next."""
    with visitor.new_page() as page:
        page.goto(url)
        page.wait_for_selector("[data-phase=ready]", state="attached")
        until(page, SNAPSHOT_IS_SAVED)
        page.evaluate("localStorage.clear()")
