from ingest.document import Metadata, Place
from workstation.api import types as t
from workstation.tui.run_state import Citation
from workstation.tui.widgets.passage import describe


def test_a_quoted_row_is_shown_with_its_own_number():
    text = "Site: Leeds | Staff: 300\nSite: York | Staff: 40"
    document = t.Document("d", "0" * 64, Metadata("Sites", "csv"), "/papers/sites.csv")
    passage = t.Passage(document, 0, len(text), text, Place(row=2), "table")
    citation = Citation(t.Evidence(passage, text.index("Site: York"), len(text)))
    assert "row 3" in describe(citation, brief=False).plain
