"""`--depth quick` and `--no-llm` against plain RAG: the five nearest passages in one prompt, to the same model.

    python benchmarks/against_rag.py FOLDER QUESTIONS --profile small

FOLDER holds one file for each passage of a question set, such as 2WikiMultihopQA or HotpotQA. It is added to the
library in WORKSTATION_HOME, all of which is searched, so give each set a home of its own. QUESTIONS is a file as for
`workstation eval`. Indexing and loading the models are left out for every contestant.
"""

import time

import numpy as np
from contest import Contestant, Reply, arena, compete, ollama_options, parser_for, researcher, stored_passages

from workstation.api import Workstation
from workstation.models.language_model import KEEP_ALIVE, OllamaModel

PASSAGES = 5
ANSWER_TOKENS = 32
"""Room for any short answer. A model that runs on is stopped, which spares plain RAG both time and F1."""
INSTRUCTION = "Answer the question from the passages. Give only the answer, in a few words, with no explanation."


def plain_rag(station: Workstation, model: OllamaModel) -> Contestant:
    passages, vectors = stored_passages(station)
    options = ollama_options(station, model) | {"temperature": 0, "num_predict": ANSWER_TOKENS}

    def ask(question: str) -> Reply:
        nearest = np.argsort(-(vectors @ station.models.encoders.embed([question], query=True)[0]))[:PASSAGES]
        context = "\n\n".join(passages[row].in_context for row in nearest)
        request = {
            "model": model.name,
            "system": INSTRUCTION,
            "prompt": f"Passages:\n{context}\n\nQuestion: {question}\nShort answer:",
            "think": False,
            "keep_alive": KEEP_ALIVE,
            "options": options,
        }
        chunks = list(model.api.stream("/api/generate", request, time.monotonic() + station.settings.models.timeout))
        tokens = chunks[-1].get("prompt_eval_count", 0) + chunks[-1].get("eval_count", 0)
        return Reply("".join(chunk.get("response", "") for chunk in chunks).strip(), 1, tokens)

    return ask


def main() -> None:
    arguments = parser_for(__doc__, limit=30).parse_args()
    with arena(arguments) as (station, model, cases), Workstation(profile=arguments.profile, llm=False) as no_llm:
        no_llm.models.encoders = station.models.encoders
        contestants = {
            "plain RAG": plain_rag(station, model),
            "quick": researcher(station, depth="quick"),
            "no-llm": researcher(no_llm),
        }
        totals = compete(station, contestants, cases)
    rag = totals.pop("plain RAG")
    for name, ours in totals.items():
        f1 = f"{ours.f1 / rag.f1:.2f} times its F1" if rag.f1 else f"F1 {ours.f1:.1f} against 0"
        print(f"{name}: {ours.seconds / rag.seconds:.3f} of plain RAG's time, {f1}")


if __name__ == "__main__":
    main()
