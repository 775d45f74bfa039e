"""The file of questions, the scores, and `eval` on the examples."""

import json
from pathlib import Path

import pytest
from typer.testing import CliRunner

from tests.exports.runs import document
from workstation.api import Workstation, WorkstationError
from workstation.api.evaluation import Case, Expected, answer_f1, read_cases, summarise
from workstation.api.evaluation.scores import score
from workstation.api.models import Models
from workstation.cli.main import app

EXAMPLES = Path(__file__).parents[2] / "examples"
QUESTION = "Who runs the café, and since when?"
ROW = {"question": QUESTION, "answers": ["Zoë", 2019], "sources": ["a.md", "b.pdf#page=3"]}


@pytest.mark.parametrize(
    ("name", "encoding", "text"),
    [
        ("q.csv", "utf-8", f'question,answer,sources\n"{QUESTION}",Zoë | 2019,a.md; b.pdf#3\n'),
        ("q.csv", "utf-8-sig", f'Question,Expected answer,Source(s),Notes\r\n"{QUESTION}",Zoë|2019,"a.md\nb.pdf#3",x'),
        ("q.csv", "cp1252", f'sep=;\r\nQuery;Answer;Files\r\n{QUESTION};Zoë|2019;"a.md;b.pdf, p. 3"\r\n;;\r\n'),
        ("q.txt", "utf-16", f"Our questions\t\t\r\rquestion\tanswer\tsource\r{QUESTION}\tZoë|2019\ta.md|b.pdf page 3"),
        ("q.csv", "utf-8", f""",question,answers,sources\n0,"{QUESTION}","['Zoë', '2019']","['a.md', 'b.pdf#3']"\n"""),
        ("q.jsonl", "utf-8-sig", f"\r\n{json.dumps(ROW)}\r\n\r\n"),
        ("q.json", "utf-8", json.dumps([ROW], indent=2)),
    ],
)
def test_questions_are_read_as_people_save_them(tmp_path, name, encoding, text):
    (tmp_path / name).write_bytes(text.encode(encoding))
    (case,) = read_cases(tmp_path / name)
    assert (case.question, case.answers) == (QUESTION, ("Zoë", "2019"))
    assert case.sources == (Expected("a.md"), Expected("b.pdf", 3))


def test_an_empty_answer_is_not_scored_and_not_found_is_expected(tmp_path):
    (tmp_path / "q.csv").write_text("id,question,answer,in\nopen,Why?,,\n,Who?,Not found,docs\n")
    expected = [Case("open", "Why?"), Case("3", "Who?", answerable=False, within=tmp_path / "docs")]
    assert read_cases(tmp_path / "q.csv") == expected


@pytest.mark.parametrize(
    ("name", "content", "cause"),
    [
        ("q.csv", None, "Cannot read"),
        ("q.csv", b"", "holds no questions"),
        ("q.csv", b"question,answer\n", "holds no questions"),
        ("q.csv", b"Who?,Ann\n", 'No column is headed "question"'),
        ("q.csv", b"question,answer\nWho?,Ann\n,Bob\n", "Line 3 has no question"),
        ("q.csv", b"question,answer\nHow much?,1,500\n", "Line 2 has more cells"),
        ("q.csv", b'question,answer\n"Who?,Ann\nWhy?,Rain\n', "Line 2 has a quotation mark"),
        ("q.csv", bytes(range(256)), "binary"),
        ("q.xlsx", b"PK", "as CSV"),
        ("q.jsonl", b'{"question": "Who?"}\n{oops', "Line 2 is not JSON"),
        ("q.jsonl", b'{"question": "Who?", "answer": {"text": "Ann"}}', "not text"),
    ],
)
def test_a_bad_file_names_its_fault(tmp_path, name, content, cause):
    if content is not None:
        (tmp_path / name).write_bytes(content)
    with pytest.raises(WorkstationError, match=cause) as raised:
        read_cases(tmp_path / name)
    assert name in str(raised.value)


@pytest.mark.parametrize(
    ("answer", "expected", "f1"),
    [
        ("the Hollin Foundation.", ["hollin foundation"], 1),
        ("£214,500.00", ["214500"], 1),
        ("up to 60", ["25", "60"], 0.5),
        ("1.5", ["15"], 0),
        ("A", ["a"], 1),
        ("東京都", ["東京"], 0.8),
        (None, ["?"], 0),
    ],
)
def test_answer_f1(answer, expected, f1):
    assert answer_f1(answer, expected) == pytest.approx(f1)


def test_recall_counts_five_documents_or_five_pages():
    report, notes, other = document("2024/Report.pdf"), document("notes.md"), document("old-notes.md")
    found = [*((report, page) for page in range(1, 7)), (notes, None)]

    def recall(*sources, found=found):
        return score(Case("1", "Who?", sources=sources), None, found, [], 0).recall

    assert recall(Expected("2024\\report.pdf"), Expected("notes.md")) == 1
    assert recall(Expected("Report.pdf", 5), Expected("Report.pdf", 6)) == 0.5
    assert recall(Expected("notes.md"), found=[(other, None)]) == 0


def test_each_mean_covers_the_questions_that_test_it():
    notes = document("notes.md")
    known, absent = Case("1", "Who?", ("Ann",), (Expected("notes.md"),)), Case("2", "Why?", answerable=False)
    summary = summarise(
        [
            score(known, "Ann", [(notes, None)], [[], [notes], []], 1),
            score(known, None, [], [[notes]], 2),
            score(absent, "Rain", [], [[], []], 6),
        ]
    )
    means = summary.exact, summary.wrongly_abstained, summary.abstained, summary.hit_rate, summary.steps
    assert [(mean.value, mean.n) for mean in means] == [(0.5, 2), (0.5, 2), (0, 1), (0.5, 4), (2, 3)]
    assert [mean.value for mean in summary.hit_rate_by_step] == [0.5, 1, 0]


@pytest.fixture
def evaluate(encoders, monkeypatch):
    monkeypatch.setattr(Models, "encoders", encoders)
    return lambda *words: CliRunner().invoke(app, ["eval", "--no-llm", *map(str, words)], catch_exceptions=False)


def test_research_beats_one_search_on_the_examples_and_stores_no_run(evaluate, tmp_path):
    header, chain, *_, absent = (EXAMPLES / "questions.csv").read_text("utf-8").splitlines()
    (tmp_path / "q.csv").write_text("\n".join((header, chain, absent)), "utf-8")
    done = evaluate(tmp_path / "q.csv", "--in", EXAMPLES, "--json")
    result = json.loads(done.stdout)
    research, search = result["research"], result["search"]
    assert (done.exit_code, result["questions"], result["unknown_sources"]) == (0, 2, [])
    assert research["f1"]["value"] == 1 > search["f1"]["value"]
    assert research["abstained"] == {"value": 1, "n": 1} and research["recall"]["value"] == 1
    assert research["steps"]["value"] > search["steps"]["value"] == 1
    assert 0 < research["citation_coverage"]["value"] <= 1
    with Workstation() as workstation:
        assert workstation.runs.find() == []


def test_the_table_is_followed_by_what_was_missed(evaluate, tmp_path):
    (tmp_path / "ferry.md").write_text("The ferry to Varra is run by Ines Calloway.")
    (tmp_path / "q.csv").write_text("question,answer,source\nWho runs the ferry to Varra?,Owen,fery.md\nWhy?,,\n")
    done = evaluate(tmp_path / "q.csv", "--in", tmp_path / "ferry.md", "--limit", "1")
    assert 'No document is named "fery.md"' in done.stderr and "1/1" in done.stderr
    assert done.stdout.splitlines()[1].split() == ["Recall@5", "0%", "0%", "1"]
    assert "-> Ines Calloway\n  expected: Owen\n  recall 0% of: fery.md" in done.stdout
