import os
import subprocess
import sys
from pathlib import Path

import psutil
import pytest

from ingest import pool
from ingest.document import Unreadable
from ingest.limits import Limits
from ingest.pool import read_files
from ingest.read import is_supported, read_file
from tests.ingest.makers import zipped

# The real worker, with a CSV parser that misbehaves as the file tells it to.
FAULTY_WORKER = """
import os, time
from ingest import worker
from ingest.formats import delimited

def read(source, real=delimited.read):
    if source.data == b"hang":
        time.sleep(600)
    if source.data == b"crash":
        os._exit(9)
    if source.data == b"slow":
        for _ in range(8):
            time.sleep(0.5)
            source.progress()
    print("noise", flush=True)
    return real(source)

delimited.read = read
worker.main()
"""


@pytest.fixture
def faulty(monkeypatch):
    monkeypatch.setattr(pool, "_WORKER_COMMAND", (sys.executable, "-c", FAULTY_WORKER))


def files(folder, *contents, suffix=".csv"):
    paths = [folder / f"{number}{suffix}" for number in range(len(contents))]
    for path, content in zip(paths, contents, strict=True):
        path.write_text(content)
    return paths


def said(outcome):
    return str(outcome) if isinstance(outcome, Unreadable) else outcome[0].text


def children():
    return {child.pid for child in psutil.Process().children()}


def test_results_come_in_order_and_equal_a_direct_read(tmp_path):
    paths = sorted(files(tmp_path, *"abcdefghijkl") + files(tmp_path, *"mnop", suffix=".md"))
    assert list(read_files(paths, workers=2)) == [(path, read_file(path)) for path in paths]


def test_a_hang_or_a_crash_costs_that_file_only(tmp_path, faulty):
    paths = files(tmp_path, "hang", "one", "crash", "two", "slow")
    hang, one, crash, two, slow = (
        said(outcome) for _, outcome in read_files(paths, workers=2, limits=Limits(seconds=3))
    )
    assert "3 seconds without progress" in hang
    assert "crashed" in crash
    assert (one, two, slow) == ("one", "two", "slow")


def test_closing_ends_the_workers(tmp_path, faulty):
    before = children()
    results = read_files(files(tmp_path, "one", "hang", "hang"), workers=2)
    next(results)
    assert children() - before
    results.close()
    assert not children() - before


def test_workers_end_with_a_killed_script_that_has_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import sys, pathlib\nfrom ingest import pool\n"
        f"pool._WORKER_COMMAND = (sys.executable, '-c', {FAULTY_WORKER!r})\n"
        "for _ in pool.read_files(map(pathlib.Path, sys.argv[1:]), workers=1):\n    print('read', flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script, *files(tmp_path, "one", "hang")], stdout=subprocess.PIPE) as parent:
        assert parent.stdout.readline().strip() == b"read"
        (worker,) = psutil.Process(parent.pid).children()
        parent.kill()
    for _ in range(100):
        if not psutil.wait_procs([worker], timeout=0.1)[1] or worker.status() == psutil.STATUS_ZOMBIE:
            return
    pytest.fail("the worker outlived its parent")


def test_small_notes_start_no_process(tmp_path, monkeypatch):
    monkeypatch.setattr(pool, "_WORKER_COMMAND", ("no-such-program",))
    assert [said(outcome) for _, outcome in read_files(files(tmp_path, "one", suffix=".txt"), workers=2)] == ["one"]


@pytest.mark.parametrize(
    ("name", "data", "limits", "cause"),
    [
        ("a.pdf", b"x" * 200, Limits(file_bytes=100), "over the limit of 100 bytes"),
        ("a.txt", b"x" * 200, Limits(text_bytes=100), "over the limit of 100 bytes"),
        (
            "a.docx",
            zipped({"word/document.xml": " " * 99_999}),
            Limits(unpacked_bytes=9_999),
            "unpacks to 99,999 bytes",
        ),
        ("a.json", b"[" * 100_000, Limits(), "nested too deeply"),
        ("a.xyz", bytes(range(256)), Limits(), r"cannot be read \(\.xyz\)"),
    ],
    ids=["file", "text", "unpacked", "nesting", "kind"],
)
def test_limits_refuse_with_their_cause(tmp_path, name, data, limits, cause):
    (tmp_path / name).write_bytes(data)
    with pytest.raises(Unreadable, match=cause):
        read_file(tmp_path / name, limits=limits)


def test_what_is_no_file_is_refused(tmp_path):
    (tmp_path / "folder.txt").mkdir()
    outcomes = [said(outcome) for _, outcome in read_files([tmp_path / "gone.txt", tmp_path / "folder.txt"], workers=1)]
    assert outcomes[0].startswith("cannot be opened")
    assert outcomes[1] == "is not a regular file"


def test_a_files_time_is_the_last_resort(tmp_path):
    dated, undated = files(tmp_path, "Issued 3 May 2021", "No date.", suffix=".txt")
    os.utime(undated, (1_600_000_000, 1_600_000_000))
    assert read_file(dated)[0].meta.date_source == "text"
    meta = read_file(undated)[0].meta
    assert (meta.date[:7], meta.date_source) == ("2020-09", "file")


def test_support_goes_by_name():
    names = ["A.PDF", "a.b.docx", "~$draft.docx", "._a.pdf", "a.exe"]
    assert [is_supported(Path(name)) for name in names] == [True, True, False, False, False]
