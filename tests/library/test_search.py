from concurrent.futures import ThreadPoolExecutor

import pytest

from ingest.read import read_file
from tests.library.shelves import names, notes, write
from workstation.api.filters import make_filters
from workstation.core.errors import UsageError, WorkstationError
from workstation.library import nearest
from workstation.library.view import EMBED_ON_DEMAND

FILES = {
    "hr/leave.md": "---\nauthor: Zoë Quill\ndate: 2023-05-02\n---\n# Leave\n\nStaff get 28 days of paid holiday.",
    "hr/cars.md": "---\nauthor: Tom Reed\ndate: 2024-02-10\n---\n# Fleet\n\nStaff may charge automobiles for free.",
    "plant [old]/boiler.txt": "Date: 1 March 2020\n\nStaff service the boiler each autumn.",
}
PAPER = """# Tidal mills

Tidal mills store water behind a dam.

## References

1. Fenwick, A. (1999). Barnacle growth on sluices. Journal of Mills, 4(2), 10-19.
2. Orme, B. (2004). Sluice gates. Journal of Mills, 9(1), 1-8.
"""


@pytest.fixture
def filled(libraries, docs):
    libraries.add([write(docs, FILES)])
    return libraries


def test_meaning_finds_what_keywords_miss(filled):
    assert filled.view().search_keywords("vacation allowance") == []
    assert names(filled.search("vacation allowance", rerank=False))[0] == "leave.md"
    hits = filled.search("How many days of holiday do staff get?")
    assert names(hits)[0] == "leave.md"
    assert 1 > hits[0].score > 0.5 > hits[1].score >= 0


def test_a_given_vector_replaces_the_querys_own(filled, encoders):
    vector = 3 * encoders.embed(["electric cars"], query=True)[0]
    assert names(filled.view().search("vacation allowance", vector=vector))[0] == "cars.md"


def test_what_is_stored_is_what_was_read(filled, docs):
    view = filled.view()
    assert view.size() == len(view.documents()) == 3
    for document in view.documents():
        (read,) = read_file(docs / document.path)
        assert (document.meta, view.text(document.id), view.document(document.id)) == (read.meta, read.text, document)
        assert [(p.start, p.end, p.text, p.place, p.role) for p in view.passages(document.id)] == [
            (p.start, p.end, p.text, p.place, p.role) for p in read.passages
        ]


def test_a_bibliography_is_a_mention_and_never_a_hit(libraries, docs, watched):
    libraries.add([write(docs, {"paper.md": PAPER})])
    view = libraries.view()
    assert [hit.passage.role for hit in view.search("barnacle growth on sluices")] == ["body"]
    assert (view.containing("barnacle growth"), view.count("barnacle growth")) == ([], 1)
    assert not any("Barnacle" in text for text in watched.embedded)


def test_filters(filled, docs, monkeypatch):
    def found(**given):
        return sorted(set(names(filled.search("staff", filters=make_filters(**given), rerank=False))))

    monkeypatch.chdir(docs)
    assert found(paths=[str(docs / "hr")]) == found(paths=["hr"]) == found(types=[".MD"]) == ["cars.md", "leave.md"]
    assert found(paths=["plant [old]"]) == found(paths=["**/b*.txt"]) == found(types=["pdf,text"]) == ["boiler.txt"]
    assert found(authors=["quill, zoe"]) == found(since="2023", until="2023-5") == ["leave.md"]
    assert found(since="2023-05-03") == found(paths=["hr"], authors=["Reed", "Nobody"]) == ["cars.md"]
    with pytest.raises(WorkstationError, match="No document passes the filters"):
        found(paths=[str(docs / "h")])


@pytest.mark.parametrize("dates", [{"since": "May"}, {"until": "2023-02-30"}, {"since": "2024", "until": "2023-12"}])
def test_bad_dates_are_refused(dates):
    with pytest.raises(UsageError, match=r"--since|--until"):
        make_filters(**dates)


def test_a_search_can_be_narrowed_but_not_widened(filled):
    ids = {document.name: document.id for document in filled.view().documents()}
    view = filled.view(filters=make_filters(types=["md"]))
    assert set(names(view.search("boiler", documents=[ids["cars.md"], ids["boiler.txt"]]))) == {"cars.md"}
    assert view.search("boiler", documents=["elsewhere-1"]) == view.passages(ids["boiler.txt"]) == []
    with pytest.raises(KeyError):
        view.document(ids["boiler.txt"])


def test_without_vectors_a_search_embeds_a_few_passages_once(libraries, docs, watched):
    libraries.add([write(docs, notes(30))], vectors=False)
    view = libraries.view()
    first = view.search("filed as zq17")
    assert names(first)[0] == "note17.md"
    assert view.search("filed as zq17") == first
    assert (len(watched.embedded), view.missing_vectors()) == (EMBED_ON_DEMAND, 30)


def test_chroma_and_exact_search_agree_with_and_without_filters(open_libraries, docs, monkeypatch):
    open_libraries().add([write(docs, notes(150))])
    monkeypatch.setattr(nearest, "WIDE_SCOPE", 0)
    exact, by_chroma = open_libraries(), open_libraries(exact_search_up_to=0)
    for filters in (make_filters(), make_filters(paths=["box1"])):
        wanted = exact.search("sea animals", filters=filters, rerank=False)
        assert by_chroma.search("sea animals", filters=filters, rerank=False) == wanted
    assert by_chroma._library("default").index._client.collection is not None


def test_threads_get_the_same_answers(libraries, docs):
    libraries.add([write(docs, notes(30))])
    view, queries = libraries.view(), [f"copper zq{n}" for n in range(24)]
    with ThreadPoolExecutor(4) as pool:
        together = list(pool.map(view.search, queries))
    assert together == [libraries.view().search(query) for query in queries]


def test_a_view_follows_changes_and_ids_are_never_reused(filled, docs):
    view = filled.view()
    before = {document.name: document for document in view.documents()}
    write(docs, {"plant [old]/boiler.txt": "The kiln is new."})
    filled.sync()
    after = {document.name: document for document in view.documents()}
    old = before["boiler.txt"]
    assert after["leave.md"].id == before["leave.md"].id
    assert after["boiler.txt"].id != old.id
    assert (view.document(old.id), view.passages(old.id), view.text(old.id)) == (old, [], "")
    assert names(view.search("kiln"))[0] == "boiler.txt"


def test_libraries_are_separate(filled, tmp_path):
    first = {document.id for document in filled.view().documents()}
    filled.use("Case 12")
    with pytest.raises(WorkstationError, match=r"is empty.*other libraries: default"):
        filled.view()
    filled.add([write(tmp_path / "case", {"a.txt": "Staff of the other side."})], vectors=False)
    assert names(filled.search("staff", keywords_only=True)) == ["a.txt"]
    assert filled.names() == ["Case 12", "default"]
    assert first.isdisjoint(document.id for document in filled.view().documents())
    with pytest.raises(UsageError, match="cannot name a library"):
        filled.use("../up")
