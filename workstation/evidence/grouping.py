"""Gathers the findings that say the same."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from workstation.core.claims import Evidence, Finding
from workstation.core.documents import Document
from workstation.evidence.context import Context
from workstation.evidence.origins import count_origins, shared_wording, with_origins
from workstation.text.answers import figures_stand_in, same_answer
from workstation.text.names import names_within
from workstation.text.quantities import find_quantities
from workstation.text.questions import Question
from workstation.text.times import find_times
from workstation.text.words import plain_words, stems_of

# A weaker reading may join a group, but not give it its wording.
FOUNDING_STRENGTH = 0.4
# What a further origin adds, as a share of its own strength: readings of like texts share their mistakes.
FURTHER_ORIGIN = 0.3
# Below this cosine, no two statements in the trial runs were paraphrases. Above it, entailment decides.
NOMINATED = 0.7
ENTAILED = 0.8
# The most quotations that one group keeps. Origins are compared in pairs.
LARGEST_GROUP = 24


@dataclass(frozen=True, slots=True)
class Group:
    """Findings that agree, the best worded first, with their origins filled in."""

    findings: tuple[Finding, ...]

    @property
    def best(self) -> Finding:
        return self.findings[0]

    @property
    def answer(self) -> str:
        return self.best.answer or self.best.statement

    @property
    def evidence(self) -> tuple[Evidence, ...]:
        return tuple(finding.evidence for finding in self.findings)

    @property
    def documents(self) -> list[Document]:
        return list({one.passage.document.id: one.passage.document for one in self.evidence}.values())

    @property
    def origins(self) -> int:
        return count_origins(self.evidence)

    @property
    def weight(self) -> float:
        """The origins, each counted by how surely it was read."""
        return sum(self._by_origin())

    def _by_origin(self) -> list[float]:
        weakest_first = sorted(self.findings, key=lambda finding: finding.strength)
        return sorted({one.evidence.origin: one.strength for one in weakest_first}.values())

    @property
    def strength(self) -> float:
        return self._borne_out(self._by_origin()[-1])

    @property
    def chance(self) -> float:
        """That the answer is right."""
        read = [one.right for one in self.findings if one.right is not None]
        return self._borne_out(max(read)) if read else self.strength

    def _borne_out(self, chance: float) -> float:
        doubt = 1 - chance
        for strength in self._by_origin()[:-1]:
            doubt *= 1 - FURTHER_ORIGIN * strength
        return 1 - doubt


def group_answers(question: Question, findings: Sequence[Finding], context: Context) -> list[Group]:
    """One group for each distinct answer, the strongest first."""
    distinct = _distinct(findings)
    groups: list[list[Finding]] = []
    # "2017" agrees with both "1 May 2017" and "9 June 2017", so the exact dates found their groups first.
    for finding in sorted(distinct, key=lambda one: -_exactness(one) * (one.strength >= FOUNDING_STRENGTH)):
        homes = [group for group in groups if _joins(question, finding, group)]
        if not homes:
            groups.append([finding])
        else:
            max(homes, key=lambda group: sum(one.strength for one in group)).append(finding)
    return sorted((_group(group, context) for group in groups), key=lambda group: -group.strength)


def _exactness(finding: Finding) -> int:
    times = find_times(finding.answer or "")
    return sum(bool(part) for time in times[:1] for part in (time.year, time.month, time.day))


def _joins(question: Question, finding: Finding, group: list[Finding]) -> bool:
    answer, first = finding.answer or "", group[0].answer or ""
    return same_answer(answer, first) or _same_gist(question, answer, first)


def _fullness(finding: Finding, group: Sequence[Finding]) -> float:
    """How well its wording stands for the group: "Ada Okafor" says all that "Okafor" does, and no clause besides."""
    words = set(plain_words(finding.answer or ""))
    said = sum(one.strength for one in group if set(plain_words(one.answer or "")) <= words)
    strongest = max(one.strength for one in group)
    if finding.strength < FOUNDING_STRENGTH * strongest or not finding.answer:
        return finding.strength - 1
    return _exactness(finding) + said / (1 + max(len(words) - 3, 0)) + finding.strength / 10


def _same_gist(question: Question, a: str, b: str) -> bool:
    """Two descriptions, such as "a worn seal" and "wear on the pump's seal", that turn on the same word."""
    if names_within(a) or names_within(b) or find_quantities(a) or find_quantities(b):
        return False
    new_a, new_b = stems_of(a) - question.words, stems_of(b) - question.words
    return len(new_a & new_b) >= max(min(len(new_a), len(new_b)) / 2, 1)


def group_statements(findings: Sequence[Finding], context: Context) -> list[Group]:
    """Merges repeats and paraphrases. Similarity nominates the pairs, and entailment decides."""
    kept = _distinct(findings)
    if not kept:
        return []
    quotes = [" ".join(finding.evidence.quote.split()) for finding in kept]
    vectors = context.scorers.embed(quotes)
    similar = vectors @ vectors.T
    groups: dict[int, list[Finding]] = {}
    pairs_left = context.settings.max_pairs
    for index, finding in enumerate(kept):
        home = max(groups, key=lambda first: float(similar[index, first]), default=None)
        same = False
        if home is not None and similar[index, home] >= NOMINATED and figures_stand_in(quotes[home], quotes[index]):
            same = shared_wording(quotes[home], quotes[index]) == 1 or quotes[home] == quotes[index]
            if not same and pairs_left > 0:
                pairs_left -= 1
                same = context.scorers.entail([(finding.statement, quotes[home])])[0].entails >= ENTAILED
        groups.setdefault(home if same and home is not None else index, []).append(finding)
    return [_group(group, context) for group in groups.values()]


def _distinct(findings: Sequence[Finding]) -> list[Finding]:
    """The strongest first. A passage that was read in two cycles counts once."""
    distinct: dict[tuple[str, int, str | None], Finding] = {}
    for finding in sorted(findings, key=lambda finding: -finding.strength):
        distinct.setdefault((finding.evidence.passage.id, finding.evidence.start, finding.answer), finding)
    return list(distinct.values())


def _group(findings: list[Finding], context: Context) -> Group:
    findings = list({(one.evidence.passage.id, one.evidence.start): one for one in reversed(findings)}.values())
    findings = sorted(findings, key=lambda finding: -finding.strength)[:LARGEST_GROUP]
    first = max(findings, key=lambda finding: _fullness(finding, findings))
    findings = [first, *(finding for finding in findings if finding is not first)]
    evidence = with_origins([finding.evidence for finding in findings], context.text_of)
    return Group(tuple(replace(finding, evidence=one) for finding, one in zip(findings, evidence, strict=True)))
