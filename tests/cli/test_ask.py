"""`ask` as a user runs it: a real process, real encoders, and for one test real Chroma and Ollama."""

import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

EXAMPLES = Path(__file__).parents[2] / "examples"
COMMAND = [sys.executable, "-c", "from workstation.cli.main import main; main()"]
CHAIN = "Who is the account manager at the company that maintains the vault where Project Bramble's seed is stored?"
SURVEY = "What are the main risks to the collection?"


def workstation(*words):
    return subprocess.run([*COMMAND, *map(str, words)], capture_output=True, encoding="utf-8", check=False)


def test_a_library_is_added_and_researched(encoders):
    assert workstation("add", EXAMPLES).returncode == 0
    done = workstation("ask", CHAIN, "--no-llm", "--json")
    result = json.loads(done.stdout)
    assert (done.returncode, result["answer"], result["status"]) == (0, "Ines Calloway", "answered")
    assert "Cycle 2" in done.stderr
    cited = [source for source in result["sources"] if source["cited"]]
    assert len(cited) == 3 and [source["page"] for source in cited if source["path"].endswith(".pdf")] == [2]
    assert result["run"] in workstation("runs").stdout
    assert "Ines Calloway" in workstation("show", "last", "--full").stdout


def test_a_real_model_is_asked_and_the_passage_is_shown_meanwhile(llm):
    """The model of the tests is too weak to be right, so this holds it to the protocol only."""
    question = "How long did the power cut on 9 February 2025 last?"
    done = workstation("ask", question, "--in", EXAMPLES, "--profile", "cpu", "--json")
    result = json.loads(done.stdout)
    assert done.returncode == 0 and result["usage"]["llm_calls"] >= 1
    assert "nearest" in done.stderr and (result["claims"] or result["closest"])


def test_a_batch_answers_the_examples_and_goes_on_past_bad_rows(tmp_path):
    rows = [
        {"id": "cut", "question": "How long did the power cut on 9 February 2025 last?"},
        {"id": "empty", "question": " "},
        {"id": "lost", "question": "Who?", "in": str(tmp_path / "nowhere")},
        {"id": 7, "question": "How many seeds may a researcher request from one accession?"},
        {"id": "sum", "question": "What is the total amount of the grants awarded in 2024?"},
        {"id": "absent", "question": "Who audits the seed bank's accounts?"},
    ]
    (tmp_path / "rows.jsonl").write_text("\r\n".join([*map(json.dumps, rows), "", "{oops"]), "utf-8-sig")
    done = workstation("ask", "--no-llm", "--in", EXAMPLES, "--batch", tmp_path / "rows.jsonl", "--json")
    cut, empty, lost, policy, total, absent, broken = results = [json.loads(line) for line in done.stdout.splitlines()]
    assert done.returncode == 0 and [result["id"] for result in results[:6]] == [row["id"] for row in rows]
    assert [side["origins"] for side in cut["conflicts"][0]["sides"]] == [1, 1]
    assert "60" in policy["answer"] and any(source["superseded_by"] for source in policy["sources"])
    assert "214,500" in total["answer"] and absent["status"] == "not_found"
    assert "empty" in empty["error"] and "nowhere" in lost["error"] and "not JSON" in broken["error"]


@pytest.mark.parametrize(
    ("words", "status", "message"),
    [
        (["ask", "--no-llm", " "], 2, "The question is empty"),
        (["ask", "--no-llm", "why " * 600], 2, "the limit is 2,000"),
        (["ask", "--no-llm", "--time", "0", "Who?"], 2, "more than 0"),
        (["ask", "--no-llm", "Who?"], 1, "workstation add"),
        (["ask", "--no-llm", "--in", "{tmp}/nowhere", "Who?"], 1, "There is no file or folder"),
        (["ask", "--no-llm", "--in", "{tmp}/empty", "Who?"], 1, "empty"),
        (["ask", "--no-llm", "--in", "{tmp}/broken.pdf", "Who?"], 1, "broken.pdf"),
        (["ask", "--model", "no-such-model", "--in", EXAMPLES, "Who?"], 1, "no-such-model"),
        (["check", "--model", "no-such-model", "--in", EXAMPLES, "It rains."], 1, "no-such-model"),
        (["check", "--no-llm", "--draft", "{tmp}/lost.md"], 1, "lost.md"),
        (["show", "nothing"], 1, "workstation runs"),
        (["resume", "last"], 1, "no runs yet"),
    ],
)
def test_bad_input_names_its_cause(tmp_path, words, status, message):
    (tmp_path / "empty").mkdir()
    (tmp_path / "broken.pdf").write_bytes(b"%PDF-1.7\n1 0 obj")
    done = workstation(*(str(word).format(tmp=tmp_path) for word in words))
    assert (done.returncode, done.stdout) == (status, "")
    assert message in done.stderr and "Traceback" not in done.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[research\n", "not valid TOML"),
        ("[research]\ndept = 'deep'", "did you mean depth?"),
        ("[research]\nmax_cycles = 0", "research.max_cycles must be at least 1"),
        ("[research]\nrerank = 'no'", "must be true or false"),
        ("format = 99", "newer version"),
    ],
)
def test_a_bad_setting_names_its_file(home, text, message):
    (home / "config.toml").write_text(text)
    done = workstation("runs")
    assert done.returncode == 1 and message in done.stderr and str(home / "config.toml") in done.stderr


def interrupted_in_its_second_cycle(how):
    words = [*COMMAND, "ask", "--no-llm", "--json", "--in", EXAMPLES, "--depth", "standard", SURVEY]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE, encoding="utf-8") as process:
        next(line for line in process.stderr if line.startswith("Cycle 2"))
        process.send_signal(how)
        return process.communicate()[0], process.returncode


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_ctrl_c_wraps_up_with_a_report():
    printed, status = interrupted_in_its_second_cycle(signal.SIGINT)
    assert (status, json.loads(printed)["stop_reason"], json.loads(printed)["status"]) == (130, "user", "answered")


@pytest.mark.skipif(sys.platform == "win32", reason="sends POSIX signals")
def test_a_killed_run_is_resumed():
    interrupted_in_its_second_cycle(signal.SIGKILL)
    (stored,) = json.loads(workstation("runs", "--json").stdout)["runs"]
    assert stored["status"] == "unfinished"
    result = json.loads(workstation("resume", stored["id"], "--no-llm", "--json").stdout)
    assert (result["run"], result["status"]) == (stored["id"], "answered")
