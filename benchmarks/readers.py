"""A contest of readers: each gets the same sentences for the same questions.

    python benchmarks/readers.py SET… --readers span flan-large granite --save replies.jsonl

A SET is `FOLDER:CASES.jsonl`. A case has a `question`, its `answers` (none if the documents lack one, and "yes" or
"no" for a closed question), perhaps the `evidence`, and perhaps the file or folder that it is asked `in`.

A reader replies with an answer and a number that should be higher where the sentences do answer. "Abstains" is the
share of unanswerable questions that fall below the threshold which 80% of the answerable ones pass.
"""

import argparse
import json
import math
import re
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import Any

import numpy as np

from workstation.api import Workstation
from workstation.api.evaluation import answer_f1
from workstation.core.documents import Hit
from workstation.core.scorers import Prompt
from workstation.research.narrowing import choose, rank
from workstation.text.sentences import Sentence, in_order, set_out

WORDS = 190
ANSWERED = 0.8
UNLIKELY = -12.0

FLAN_OPEN = {
    "unanswerable": 'Read this and answer the question. If the question is unanswerable, say "unanswerable".'
    "\n\n{text}\n\n{question}",
    "plain": "{text}\n\nQ: {question}\nA:",
}
FLAN_CLOSED = {
    "options": "{text}\n\nBased on the text above, {question}\n\nOPTIONS:\n- yes\n- no",
    "yes or no": "Text: {text}\n\nQuestion: {question}\n\nAnswer yes or no.",
}
FLAN_ENOUGH = "Question: {question}\n\nText: {text}\n\nDoes the text answer the question?\n\nOPTIONS:\n- yes\n- no"
SYSTEM = "Use only the numbered sentences."
MODEL_OPEN = {
    "number first": "Give the number of the sentence that answers it (0 if none does), then the answer in a few "
    "words, like this: 7: the answer",
    "answer first": "Answer in as few words as possible, then cite the sentence, like [7].",
}
MODEL_CLOSED = {
    "verdict first": "Reply Yes or No.",
    "one sentence": "Answer in one short sentence, then cite the sentence, like [7].",
    "words first": "Quote the few words that settle it. Then, on a new line, write Yes or No.",
}
MODEL_ENOUGH = "Do the sentences give the information needed to answer this question? Reply Yes or No."


@dataclass(frozen=True)
class Trial:
    name: str
    question: str
    answers: list[str]
    sentences: list[Sentence]
    """The likeliest first."""
    nearness: float
    has_evidence: bool | None

    @property
    def text(self) -> str:
        return set_out(in_order(self.sentences))

    @property
    def numbered(self) -> str:
        return set_out(in_order(self.sentences), numbered=True)

    @property
    def kind(self) -> str:
        return "absent" if not self.answers else "closed" if self.answers[0] in ("yes", "no") else "open"


Reading = tuple[str | None, float | None]
"""The answer, and how sure the reader is that the sentences hold one. A reader may give only one of them."""
Readers = dict[str, tuple[str, Callable[[Trial], Reading]]]
"""By name: the kind of question that it takes (open, closed or any), and the reader."""


def trials(given: str, station: Workstation, each: int | None) -> Iterator[Trial]:
    folder, cases = map(Path, given.rsplit(":", 1))
    scorers, taken = station.models.encoders, defaultdict[str, int](int)
    for case in map(json.loads, cases.read_text("utf-8").splitlines()):
        answers = case.get("answers") or []
        group = "absent" if case["kind"] == "absent" else answers[0] if case["kind"] == "yesno" else "open"
        if (group != "absent" and not answers) or (each and taken[group] >= each):
            continue
        taken[group] += 1
        question, view = case["question"], station.library.view(within=folder / case.get("in", ""))
        passages = [hit.passage for hit in view.search(question, limit=14)]
        logits = scorers.rerank(question, [passage.in_context for passage in passages])
        ranked = rank(question, list(map(Hit, passages, logits)), scorers, view.passages)
        sentences = choose([one.sentence for one in ranked], WORDS)
        marked = " ".join(" ".join(case.get("evidence", [])).split())
        held = any(" ".join(one.evidence.quote.split())[-40:] in marked for one in sentences) if marked else None
        yield Trial(f"{cases.parent.name}/{case['id']}", question, answers, sentences, ranked[0].nearness, held)


def odds(yes: float, no: float) -> float:
    return max(yes, UNLIKELY) - max(no, UNLIKELY)


def encoder_readers(station: Workstation) -> Readers:
    scorers = station.models.encoders

    def span(trial: Trial) -> Reading:
        spans = scorers.read(trial.question, [trial.text])[0]
        return (trial.text[spans[0].start : spans[0].end], spans[0].margin) if spans else ("", UNLIKELY)

    def entailment(trial: Trial) -> Reading:
        verdict = scorers.entail([(trial.text, trial.question)])[0]
        return "yes" if verdict.entails > verdict.contradicts else "no", -verdict.neutral

    return {
        "span": ("any", span),
        "entailment": ("closed", entailment),
        "cosine": ("any", lambda trial: (None, trial.nearness)),
    }


def flan_readers(station: Workstation) -> Readers:
    def replies(prompt: str, trial: Trial, tokens: int) -> dict[str, float]:
        filled = prompt.format(text=trial.text, question=trial.question)
        found = station.models.encoders.generate(filled, ways=3, max_tokens=tokens)
        return {one.text: one.log_probability for one in found}

    def yes_odds(prompt: str, trial: Trial) -> float:
        found = {text.lower(): score for text, score in reversed(replies(prompt, trial, 2).items())}
        return odds(found.get("yes", -4), found.get("no", -4))

    def read(prompt: str, trial: Trial) -> Reading:
        found = replies(prompt, trial, 16)
        refusal = found.pop("unanswerable", None)
        sureness = -refusal if refusal is not None else 4 + math.exp(max(found.values()))
        return next(iter(found), ""), math.log(max(sureness, 1e-4))

    def decide(prompt: str, trial: Trial) -> Reading:
        return "yes" if (yes := yes_odds(prompt, trial)) > 0 else "no", yes

    return (
        {
            name: ("any" if "unanswerable" in one else "open", lambda t, p=one: read(p, t))
            for name, one in FLAN_OPEN.items()
        }
        | {name: ("closed", lambda t, p=one: decide(p, t)) for name, one in FLAN_CLOSED.items()}
        | {"enough?": ("any", lambda trial: (None, yes_odds(FLAN_ENOUGH, trial)))}
    )


def model_readers(station: Workstation) -> Readers:
    model, why = station.models.language_model()
    if model is None:
        raise SystemExit(why)

    def say(task: str, trial: Trial, tokens: int) -> tuple[str, Callable[[str], float]]:
        said = model.say(Prompt(SYSTEM, f"{trial.numbered}\n\nQuestion: {trial.question}\n{task}", tokens)).value
        return said.text, lambda token: said.first.get(token, min(said.first.values(), default=UNLIKELY))

    def read(task: str, trial: Trial) -> Reading:
        text, chance = say(task, trial, 24)
        return re.sub(r"^\d+: *|\[\d+\]", "", text), -chance("0") if "0 if" in task else None

    def decide(task: str, trial: Trial) -> Reading:
        text, chance = say(task, trial, 40 if "Quote" in task else 1)
        if "Quote" in task:
            return "".join(re.findall(r"\b(Yes|No)\b", text)[-1:]).lower(), None
        return "yes" if chance("Yes") > chance("No") else "no", None

    def enough(trial: Trial) -> Reading:
        _, chance = say(MODEL_ENOUGH, trial, 1)
        return None, chance("Yes") - chance("No")

    return (
        {"enough?": ("any", enough)}
        | {name: ("open", lambda t, p=one: read(p, t)) for name, one in MODEL_OPEN.items()}
        | {name: ("closed", lambda t, p=one: decide(p, t)) for name, one in MODEL_CLOSED.items()}
    )


def is_right(answer: str, wanted: list[str]) -> bool:
    said = re.sub(r"(?<=\d),", "", answer.lower())
    return answer_f1(answer, wanted) >= 0.5 or any(one.lower() in said for one in wanted)


def summarise(name: str, rows: list[dict[str, Any]]) -> str:
    def share(values: list[bool]) -> str:
        return f"{100 * fmean(values):3.0f} of {len(values):<3}" if values else " " * 10

    def right(kind: str, answer: str | None = None) -> list[bool]:
        own = [row for row in rows if row["kind"] == kind and row["answer"] is not None]
        if kind == "open":
            return [is_right(row["answer"], row["answers"]) for row in own]
        return [row["answer"] == answer for row in own if row["answers"][0] == answer]

    sure = {side: [row["sure"] for row in rows if (row["kind"] == "absent") is side] for side in (True, False)}
    weighs = all(sure.values()) and None not in sure[True] + sure[False]
    abstains = [one < np.quantile(sure[False], 1 - ANSWERED) for one in sure[True]] if weighs else []
    columns = right("open"), abstains, right("closed", "yes"), right("closed", "no")
    return f"{name:32}{'  '.join(map(share, columns))}  {fmean(row['seconds'] for row in rows):6.2f}"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("sets", nargs="+", metavar="SET")
    parser.add_argument(
        "--readers",
        nargs="+",
        default=["encoders:default"],
        help="KIND:PROFILE, with KIND one of encoders, flan and model",
    )
    parser.add_argument("--each", type=int, help="of each set, only so many open, unanswerable, yes and no cases")
    parser.add_argument("--save", type=Path, help="add each reply to this file")
    arguments = parser.parse_args()
    station = cache(lambda profile: Workstation(profile=profile))
    makers = {"encoders": encoder_readers, "flan": flan_readers, "model": model_readers}
    readers: Readers = {}
    for kind, profile in (one.split(":") for one in arguments.readers):
        readers |= {f"{kind} {profile}, {name}": one for name, one in makers[kind](station(profile)).items()}
    rows: dict[str, list[dict[str, Any]]] = defaultdict(list)
    held = []
    for trial in (one for given in arguments.sets for one in trials(given, station("default"), arguments.each)):
        held += [trial.has_evidence] * (trial.has_evidence is not None)
        for name, (takes, reader) in readers.items():
            if takes in ("any", trial.kind) or (takes, trial.kind) == ("open", "absent"):
                started = time.monotonic()
                answer, sure = reader(trial)
                row = {"reader": name, "case": trial.name, "kind": trial.kind, "answers": trial.answers}
                row |= {"answer": answer, "sure": sure, "held": trial.has_evidence}
                rows[name].append(row | {"seconds": time.monotonic() - started})
                if arguments.save:
                    with arguments.save.open("a", encoding="utf-8") as file:
                        print(json.dumps(rows[name][-1]), file=file)
    print(f"The sentences held the marked evidence for {sum(held)} of {len(held)} questions.")
    print(f"{'':32}{'open right':12}{'abstains':12}{'yes right':12}{'no right':12}seconds")
    print(*(summarise(name, own) for name, own in rows.items()), sep="\n")


if __name__ == "__main__":
    main()
