import pytest

from rollbook.book.library import Library
from rollbook.book.requests import answer


@pytest.fixture
def answer_for():
    """The reply to a request, in a book that has only this sheet, under the name that the request gives."""

    def answer_for(sheet, request):
        library = Library(games=())
        library.sheets[request["spec"]["sheet"]] = sheet
        return answer(library, request)

    return answer_for
