import docx

from tests.ingest.makers import each, read_one, saved, word
from tests.ingest.office_makers import opendocument, paragraph


def item(text, list_id, depth):
    return paragraph(f'<w:pPr><w:numPr><w:ilvl w:val="{depth}"/><w:numId w:val="{list_id}"/></w:numPr></w:pPr>', text)


def rule(number, kind, link=""):
    levels = (
        f'<w:lvl w:ilvl="{at}"><w:numFmt w:val="{kind}"/><w:lvlText w:val="%{at + 1}."/></w:lvl>' for at in (0, 1)
    )
    return f'<w:abstractNum w:abstractNumId="{number}">{link}{"".join(levels)}</w:abstractNum>'


def word_list(number, rule, overrides=""):
    return f'<w:num w:numId="{number}"><w:abstractNumId w:val="{rule}"/>{overrides}</w:num>'


def in_built_in_styles():
    document = docx.Document()
    for text, style in (("rope", "List Bullet"), ("hemp", "List Bullet 2"), ("tar", "List Bullet")):
        document.add_paragraph(text, style)
    return saved(document)


@each(
    {
        "a.md": "* rope\n    * hemp\n* tar",
        "a.html": "<ul><li>rope<ul><li>hemp</li></ul></li><li>tar</li></ul>",
        "loose.html": "<ul><li>rope</li><ul><li>hemp</li></ul><li>tar</li></ul>",
        "levels.docx": word(
            item("rope", 1, 0) + item("hemp", 1, 1) + item("tar", 1, 0), numbering=rule(0, "bullet") + word_list(1, 0)
        ),
        "styles.docx": in_built_in_styles(),
        "a.odt": opendocument(
            "<text><list><list-item><p>rope</p><list><list-item><p>hemp</p></list-item></list></list-item>"
            "<list-item><p>tar</p></list-item></list></text>"
        ),
        "a.adoc": "* rope\n** hemp\n* tar",
        "a.tex": r"\begin{itemize}\item rope \begin{itemize}\item hemp\end{itemize}\item tar\end{itemize}",
    }
)
def test_a_nested_item_has_a_dash(name, data):
    assert read_one(data, name).text == "- rope\n– hemp\n- tar"


def test_a_list_style_gives_its_numbers():
    pointer = '<w:abstractNum w:abstractNumId="1"><w:numStyleLink w:val="Clauses"/></w:abstractNum>'
    numbering = rule(0, "decimal", '<w:styleLink w:val="Clauses"/>') + pointer + word_list(1, 1)
    data = word(item("rope", 1, 0) + item("tar", 1, 0), numbering=numbering)
    assert read_one(data, "a.docx").text == "1. rope\n2. tar"


def test_an_inner_list_does_not_restart_the_outer_one():
    restart = "".join(f'<w:lvlOverride w:ilvl="{at}"><w:startOverride w:val="1"/></w:lvlOverride>' for at in (0, 1))
    numbering = rule(0, "decimal") + word_list(1, 0, restart) + word_list(2, 0, restart)
    data = word(item("rope", 1, 0) + item("hemp", 2, 1) + item("tar", 1, 0), numbering=numbering)
    assert read_one(data, "a.docx").text == "1. rope\n1. hemp\n2. tar"


def test_a_web_pages_list_counts_from_where_it_says():
    document = read_one('<ol start="3"><li>rope<li value="7">hemp<li>tar</ol>', "a.html")
    assert document.text == "3. rope\n7. hemp\n8. tar"
