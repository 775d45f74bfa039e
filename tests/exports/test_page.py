"""The HTML export, in a real browser."""

import base64
import sys
import threading
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import pypdfium2
import pytest

from tests.exports.browser import open_tab
from tests.exports.runs import ELEVEN, FOLDER, SEVEN, full_of, markup, power_cut, side_by_side

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="starts the browser through a POSIX shell")

SHOWN = "one.checkVisibility() ? one.innerText : null"


@pytest.fixture(scope="module")
def tab(program, tmp_path_factory):
    with open_tab(program("chromium"), tmp_path_factory.mktemp("profile")) as opened:
        yield opened


@pytest.fixture
def address(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(SimpleHTTPRequestHandler, directory=tmp_path)) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,)).start()
        yield f"http://127.0.0.1:{server.server_port}"
        server.shutdown()


def test_a_citation_shows_its_quotation_and_links_to_the_page(tab, saved):
    tab.open(saved(power_cut(), "html"))
    assert not any(tab.each(".card", SHOWN))
    tab.hover(".cite > a")
    (card,) = filter(None, tab.each(".card", SHOWN))
    assert SEVEN in card and "power cut.pdf, page 3" in card
    assert tab.each(".card a", "one.href")[0] == f"{(FOLDER / 'power cut.pdf').as_uri()}#page=3"
    tab.value("document.querySelectorAll('.cite > a')[1].click()")
    assert ELEVEN in tab.each(":target")[0]
    assert all(tab.each("a[href^='#']", "!!document.getElementById(one.hash.slice(1))"))


def test_a_comparison_is_a_table_and_prose_one_paragraph_and_nothing_is_repeated(tab, saved):
    tab.open(saved(side_by_side(), "html"))
    assert tab.each("h2") == ["Answer", "Side by side", "References"]
    assert tab.each("section:first-of-type p") == [f"{SEVEN} [1] {ELEVEN} [2]"]
    rows = tab.each("table tr", "[...one.children].map(cell => cell.innerText.trim())")
    assert rows == [
        ["", "Report", "Logger"],
        ["Length", "seven [1]", "eleven [2]"],
        ["Cause", "storm [1]", "Not stated"],
    ]


def test_print_has_the_quotations_and_no_links(tab, saved):
    tab.open(saved(power_cut(), "html"))
    tab.hover(".cite > a")
    with pypdfium2.PdfDocument(base64.b64decode(tab.call("Page.printToPDF")["data"])) as pdf:
        text = " ".join(" ".join(page.get_textpage().get_text_range() for page in pdf).split())
    report, references = text.split("References")
    assert SEVEN in report and "power cut.pdf, page 3" not in report and "Open" not in text
    assert ELEVEN in references and "Loss: 30” row 3" in references


def test_markup_in_documents_stays_text_and_nothing_is_loaded(tab, saved, address, tmp_path):
    texts = markup(address)
    (control := tmp_path / "unescaped.html").write_text("".join(texts))
    tab.open(control)
    assert tab.value("document.title") == "ran" and f"{address}/a.png" in tab.requests()

    tab.open(page := saved(full_of(texts), "html"))
    assert tab.requests() == [page.as_uri()]
    assert tab.value("document.title") == texts[0]
    assert tab.each("script, img, iframe, body style, [onerror]") == []
    assert tab.each("ul:not(.references) strong") == texts
    # A file of HTML would run its scripts, so it gets no link.
    assert set(tab.each("a:not([href^='#'])", "one.origin")) == {"https://example.test"}
