import pytest

from rollbook_site.whole_book import Chapter, assemble, gather

MARK = '<section class="rb"><div data-whole-book="[&quot;b/*&quot;]"></div></section>'


def test_links_ids_and_widgets_are_rewritten_for_their_new_page():
    home = Chapter(
        "index.md", "", "A & B", '<a href="rules/hit/#odds">x</a><a href="b/c/">y</a><img src="map.png">'
    )
    hit = Chapter(
        "rules/hit.md",
        "rules/hit/",
        "Hit &amp; run",
        '<h2 id="odds">Odds</h2><a href="../..">home</a><rollbook-roller id="r"></rollbook-roller><details></details>',
    )
    book = assemble(MARK, "print/", [home, hit, Chapter("b/c.md", "b/c/", "C", "left out")])
    assert '<li class="rb-entry rb-part"><a href="#page-1">A &amp; B</a></li>' in book
    assert '<a href="#page-2-odds">x</a><a href="../b/c/">y</a><img src="../map.png">' in book
    assert '<h2 id="page-2-odds">Odds</h2><a href="#page-1">home</a>' in book
    assert '<div class="rollbook-roller" id="page-2-r"></div><details open>' in book
    assert '<a href="#page-2">Hit &amp; run</a>' in book
    assert "left out" not in book
    assert 'data-action="print-book">Print</button>' in book


@pytest.mark.parametrize(
    ("written", "moved"),
    [
        ("<p>a <rollbook-tap>d6</rollbook-tap></p>", '<p>a <span class="rollbook-tap">d6</span></p>'),
        ("<img alt='a > b' src='map.png'>", "<img alt='a > b' src=\"../l%C3%A9/map.png\">"),
        ("<a href=/lé#x>", '<a href="#page-1-x">'),
        ('<a href="index.html">', '<a href="#page-1">'),
        ('<a href="https://example.org/lé/">', '<a href="https://example.org/lé/">'),
        ('<td data-name="a">', '<td data-name="a">'),
    ],
)
def test_an_authors_own_html_is_moved_however_it_is_written(written, moved):
    assert gather([Chapter("lé.md", "l%C3%A9/", "A", written)], "print/")["page-1"].content == moved
