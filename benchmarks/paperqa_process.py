"""PaperQA2's side of against_paperqa.py. It runs in PaperQA2's environment, and answers each JSON line with one."""

import asyncio
import json
import os
import sys
from collections import defaultdict
from typing import Any

# Read on import. Without it, LiteLLM fetches a price list.
os.environ["LITELLM_LOCAL_MODEL_COST_MAP"] = "True"

import paperqa
from lmi import EmbeddingModel
from paperqa import Doc, Docs, Settings, Text

TIMEOUT_SECONDS = 3600
REPLY_TOKENS = 400
"""Twice the longest reply that its prompts ask for. With no cap, a small model's loops would count against it."""


class GivenVector(EmbeddingModel):
    name: str = "given"
    vector: list[float]

    async def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return [self.vector for _ in texts]


def local_settings(model: str, url: str, options: dict[str, int]) -> Settings:
    """The defaults, but with all four model roles on Ollama, and no look-up of metadata."""
    os.environ["OLLAMA_API_BASE"] = url
    name = f"ollama_chat/{model}"
    limits = {"temperature": 0, "max_tokens": REPLY_TOKENS, "timeout": TIMEOUT_SECONDS}
    config = {
        "name": name,
        "model_list": [{"model_name": name, "litellm_params": {"model": name, "api_base": url, **limits, **options}}],
        "router_kwargs": {"timeout": TIMEOUT_SECONDS},
    }
    parsing = {"use_doc_details": False, "multimodal": False, "enrichment_llm": name, "enrichment_llm_config": config}
    return Settings(
        llm=name,
        llm_config=config,
        summary_llm=name,
        summary_llm_config=config,
        agent={"agent_llm": name, "agent_llm_config": config},
        parsing=parsing,
        embedding="sparse",
    )


async def index(passages: list[dict[str, Any]], settings: Settings) -> Docs:
    by_document = defaultdict(list)
    for passage in passages:
        by_document[passage["document"]].append(passage)
    docs, embedder = Docs(), GivenVector(vector=passages[0]["vector"])
    for number, (key, own) in enumerate(by_document.items()):
        doc = Doc(docname=f"Doc{number}", citation=own[0]["title"], dockey=key)
        texts = [
            Text(text=one["text"], name=f"{doc.docname} chunk {at}", doc=doc, embedding=one["vector"])
            for at, one in enumerate(own, 1)
        ]
        await docs.aadd_texts(texts, doc, settings, embedder)
    # The first search builds the index.
    await docs.retrieve_texts("warm up", 1, settings, embedder)
    return docs


async def answer(docs: Docs, settings: Settings, question: str, vector: list[float]) -> dict[str, Any]:
    calls = []
    model = settings.get_llm()
    model.llm_result_callback = calls.append
    embedder = GivenVector(vector=vector)
    session = await docs.aquery(question, settings, llm_model=model, summary_llm_model=model, embedding_model=embedder)
    return {"answer": session.answer, "calls": len(calls), "tokens": sum(map(sum, session.token_counts.values()))}


async def main() -> None:
    replies, sys.stdout = sys.stdout, sys.stderr
    start = json.loads(sys.stdin.readline())
    settings = local_settings(start["model"], start["url"], start["options"])
    docs = await index(start["passages"], settings)
    print(json.dumps({"version": paperqa.__version__}), file=replies, flush=True)
    for line in sys.stdin:
        print(json.dumps(await answer(docs, settings, **json.loads(line))), file=replies, flush=True)


if __name__ == "__main__":
    asyncio.run(main())
