"""Small folders to index, and ways to look inside a library."""

import os
import random
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

COMMAND = [sys.executable, "-c", "from workstation.cli.main import main; main()"]

_WORDS = """harbour ledger orchard turbine violin glacier lantern saddle copper meadow anchor biscuit canyon dolphin
ember falcon granite hammock island jasmine kettle lemon marble nutmeg otter pepper quartz raven spruce tulip"""


def write(folder, files):
    """Files that look an hour old, so that their stamps can be trusted."""
    for name, text in files.items():
        path = Path(folder, name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        moment = path.stat().st_mtime - 3600
        os.utime(path, (moment, moment))
    return folder


def notes(count, sections=1):
    """Note n alone holds the code word `zq<n>`."""
    chance, words = random.Random(count), _WORDS.split()
    return {
        f"box{number % 3}/note{number}.md": f"# Note {number}\n\n"
        + "".join(
            f"## Part {part}\n\nThe {' '.join(chance.sample(words, 6))} was filed as zq{number}.\n\n"
            for part in range(sections)
        )
        for number in range(count)
    }


def run(home, *arguments, **options):
    return subprocess.run(
        [*COMMAND, *map(str, arguments)],
        env=environment(home),
        capture_output=True,
        text=True,
        timeout=300,
        check=False,
        **options,
    )


def start(home, *arguments):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([*COMMAND, *map(str, arguments)], env=environment(home), text=True, **pipes)


def environment(home):
    return os.environ | {"WORKSTATION_HOME": str(home)}


def folder_of(home, name="default"):
    return Path(home, "libraries", name)


def query(home, sql):
    with closing(sqlite3.connect(folder_of(home) / "library.db", timeout=60)) as connection:
        return connection.execute(sql).fetchall()


def contents(home):
    """All that a library holds, without the ids, which depend on its history."""
    assert query(home, "PRAGMA integrity_check") == [("ok",)]
    query(home, "INSERT INTO passage_words (passage_words) VALUES ('integrity-check')")
    tables = ("files", "documents", "texts", "passages", "passage_words", "document_words", "embeddings", "vectors")
    passages = """
        SELECT path, sha256, meta, p.start, p.text, place, w.body, w.title, float16
        FROM passages p JOIN documents d ON d.id = p.id >> 24 JOIN files f ON f.id = d.file
        LEFT JOIN passage_words w ON w.rowid = p.id
        LEFT JOIN embeddings e ON e.passage = p.id LEFT JOIN vectors v ON v.id = e.vector
        ORDER BY path, p.id"""
    return [query(home, f"SELECT count(*) FROM {table}") for table in tables], query(home, passages)


def unserved_by_chroma(libraries):
    """The ids in which Chroma's answer differs from the stored vectors. Fails if Chroma does not answer."""
    from workstation.library.library import read_state
    from workstation.library.nearest import to_matrix

    library = libraries._library(libraries.name)
    stored = dict(library.reader.execute("SELECT id, float16 FROM vectors"))
    probe = to_matrix([next(iter(stored.values()))])[0]
    reply = library.index.nearest(read_state(library.reader), probe, len(stored) + 10)
    assert reply is not None, "Chroma did not serve"
    return set(reply[0]) ^ set(stored)


def names(found):
    """The file names of hits, passages or documents."""
    passages = (getattr(one, "passage", one) for one in found)
    return [getattr(one, "document", one).name for one in passages]


def files_holding(folder, word):
    return [path for path in Path(folder).rglob("*") if path.is_file() and word.encode() in path.read_bytes().lower()]
