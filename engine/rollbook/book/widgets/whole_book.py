"""The `whole-book` fence, for a page to print."""

import json
from typing import Any

from rollbook.book.html.markup import tag
from rollbook.book.library import Library
from rollbook.book.widgets.spec import Built, Spec


def build(library: Library, data: Any) -> Built:
    """Only a mark. The pages are put in its place once they have all been built."""
    return Built(tag("div", data_whole_book=json.dumps(Spec(library, data, "except").texts("except"))))
