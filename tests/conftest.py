import os

import pytest


@pytest.fixture
def fuzz_rounds():
    """A short run by default. ROLLBOOK_FUZZ=100 makes it a hundred times as long."""
    return 300 * int(os.environ.get("ROLLBOOK_FUZZ", "1"))
