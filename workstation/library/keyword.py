"""Keyword search over FTS5.

Each term is looked up alone, and its rarity is worked out here. FTS5 would give no weight to a term in half of the
passages, which ruins a small folder; and it measures rarity in the whole library, where a search within one
company's filings should not be led by the company's name.
"""

import heapq
import math
from collections import defaultdict
from collections.abc import Sequence
from sqlite3 import Connection

from workstation.library.records import id_list
from workstation.library.schema import ORDINAL_BITS
from workstation.library.scope import Scope
from workstation.library.words import Term

# Body, headings and caption, title, file name, and passages that are not evidence. A title says what all of a
# document is about; a file name says it less reliably.
_RANK = "-bm25(passage_words, 1.0, 1.5, 2.0, 1.0, 0.0)"

NOMINATING_ROWS = 15_000
"""The rarest terms nominate passages until this many are scored, about 30 ms. The other terms only add to those."""
FINALISTS = 1000
"""How many of the nominated passages the other terms are looked up for."""
TOO_COMMON = 0.25
"""Once the rows above are spent, a term in more than this share of the passages is not worth its look-up."""
EXACT_COUNT_ROWS = 3000
"""A phrase in more passages than this is plainly common, and is counted by its stems without reading each one."""
_REMEMBERED_ROWS = 400_000


class Keywords:
    """The keyword index at one revision of a library. The caller holds a snapshot."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._sizes: dict[Scope, int] = {}
        self._counts: dict[tuple[str, Scope], int] = {}
        self._postings: dict[tuple[str, Scope], list[tuple[int, float]]] = {}
        self._remembered = 0

    def scores(self, terms: Sequence[Term], scope: Scope, *, prefix: bool = False) -> dict[int, float]:
        """BM25 by passage id. With `prefix`, the last term may be unfinished."""
        wanted = [(f'"{term.words}"', term.weight) for term in terms]
        if prefix and terms and len(terms[-1].words) > 1:
            wanted.append((wanted[-1][0] + "*", terms[-1].weight))
        size = self._size(scope)
        scores: dict[int, float] = defaultdict(float)
        spent, finalists = 0, None
        for count, match, weight in sorted((self._count(match, scope), match, weight) for match, weight in wanted):
            if not count:
                continue
            spent += count
            if spent <= NOMINATING_ROWS or len(scores) < FINALISTS / 10:
                postings = self._all_postings(match, scope)
            elif count <= TOO_COMMON * size:
                finalists = finalists or id_list(heapq.nlargest(FINALISTS, scores, key=lambda id_: (scores[id_], -id_)))
                postings = self._look_up(match, f"{scope.holds_passage('rowid')} AND +rowid IN ({finalists})")
            else:
                continue
            weight *= math.log(1 + (size - count + 0.5) / (count + 0.5)) / self._built_in_rarity(match)
            for passage, score in postings:
                scores[passage] += weight * score
        return scores

    def containing(self, words: str, scope: Scope, limit: int | None) -> list[int]:
        """Passages whose own text holds the folded phrase, the best first."""
        rows = self._connection.execute(
            f"SELECT rowid FROM passage_words WHERE passage_words MATCH ? AND {scope.holds_passage('rowid')}"
            f" AND instr(' ' || body || ' ', ?) ORDER BY {_RANK} DESC, rowid LIMIT ?",
            (f'body : "{words}"', f" {words} ", -1 if limit is None else limit),
        )
        return [passage for (passage,) in rows]

    def holders(self, words: str, scope: Scope) -> set[int]:
        """Documents that hold the folded phrase anywhere."""
        match = f'{{body heading aside}} : "{words}"'
        query = (
            f"SELECT DISTINCT rowid >> {ORDINAL_BITS} FROM passage_words"
            f" WHERE passage_words MATCH ? AND {scope.holds_passage('rowid')}"
        )
        if self._count(match, scope) > EXACT_COUNT_ROWS:
            rows = self._connection.execute(query, (match,)).fetchall()
        else:
            exact = " AND instr(' ' || body || aside || ' | ' || heading || ' ', ?)"
            rows = self._connection.execute(query + exact, (match, f" {words} ")).fetchall()
        rows += self._connection.execute(
            f"SELECT rowid FROM document_words WHERE document_words MATCH ? AND {scope.holds_document('rowid')}",
            (f'"{words}" OR "{words.replace(" ", "")}"',),
        )
        return {document for (document,) in rows}

    def named(self, words: Sequence[str], scope: Scope, limit: int) -> list[int]:
        """Documents whose title, file name and authors hold all the words, or hold them run together."""
        joined, phrase = "".join(words), " ".join(words)
        match = " AND ".join(f'"{word}"' for word in words)
        rows = self._connection.execute(
            "SELECT rowid, title, name FROM document_words"
            f" WHERE document_words MATCH ? AND {scope.holds_document('rowid')}",
            (f'({match}) OR "{joined}"',),
        )

        def distance(label: str) -> tuple[int, int]:
            has = label.split()
            if f" {phrase} " in f" {label} " or joined in has:
                return 0, len(label.replace(" ", "")) - len(joined)
            return 1 + len(set(words).difference(has)), len(label)

        closest = ((min(distance(title), distance(name)), distance(title), title, id_) for id_, title, name in rows)
        return [row[-1] for row in heapq.nsmallest(limit, closest)]

    def _size(self, scope: Scope) -> int:
        if scope not in self._sizes:
            query = f"SELECT total(passages) FROM documents WHERE {scope.holds_document('id')}"
            self._sizes[scope] = int(self._connection.execute(query).fetchone()[0])
        return self._sizes[scope]

    def _count(self, match: str, scope: Scope) -> int:
        if (match, scope) not in self._counts:
            query = f"SELECT count(*) FROM passage_words WHERE passage_words MATCH ? AND {scope.holds_passage('rowid')}"
            self._counts[match, scope] = self._connection.execute(query, (match,)).fetchone()[0]
        return self._counts[match, scope]

    def _built_in_rarity(self, match: str) -> float:
        """The factor that `bm25()` has already applied, as SQLite documents it."""
        count = self._count(match, Scope())
        rarity = math.log((self._size(Scope()) - count + 0.5) / (count + 0.5))
        return rarity if rarity > 0 else 1e-6

    def _all_postings(self, match: str, scope: Scope) -> list[tuple[int, float]]:
        # The queries of one run share most of their terms.
        if (match, scope) not in self._postings:
            if self._remembered > _REMEMBERED_ROWS:
                self._postings, self._remembered = {}, 0
            self._postings[match, scope] = self._look_up(match, scope.holds_passage("rowid"))
            self._remembered += len(self._postings[match, scope])
        return self._postings[match, scope]

    def _look_up(self, match: str, where: str) -> list[tuple[int, float]]:
        query = f"SELECT rowid, {_RANK} FROM passage_words WHERE passage_words MATCH ? AND {where}"
        return [row for row in self._connection.execute(query, (match,)) if row[1] > 0]
