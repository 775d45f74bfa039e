"""An encoder run by sentence-transformers on torch: for a GPU, Apple silicon, and models that will not export."""

import threading
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

import torch
import tqdm
from tokenizers import Encoding

from workstation.models.environment import variables
from workstation.models.network import Floats
from workstation.models.profiles import Role

# Without these the libraries ask the Hub even about a local folder.
with variables(HF_HUB_OFFLINE="1", HF_HUB_DISABLE_TELEMETRY="1"):
    import transformers
    from sentence_transformers import CrossEncoder, SentenceTransformer

# 32 full passages, the library's own default batch; far below the memory of any GPU.
BATCH_TOKENS = 8192

# tqdm's own lock starts a helper process, which fails under a TUI that has replaced stderr.
tqdm.tqdm.set_lock(threading.RLock())
transformers.logging.set_verbosity_error()
transformers.logging.disable_progress_bar()


def accelerator() -> str | None:
    if torch.cuda.is_available():
        return "cuda"
    return "mps" if torch.backends.mps.is_available() else None


class TorchNetwork(torch.nn.Module):  # type: ignore[misc]
    def __init__(self, source: Path, role: Role, *, for_export: bool = False) -> None:
        super().__init__()
        self.role = role
        self.device = "cpu" if for_export else accelerator() or "cpu"
        # Some models are stored as float16, which a CPU runs slowly. Only plain attention can be exported.
        options: dict[str, Any] = {"dtype": torch.float32} | ({"attn_implementation": "eager"} if for_export else {})
        self.tokenizer: Any = transformers.AutoTokenizer.from_pretrained(source, local_files_only=True)
        self.config: Any = transformers.AutoConfig.from_pretrained(source, local_files_only=True)
        # RoBERTa spends two positions on padding, and a tokenizer may state no limit at all.
        positions = getattr(self.config, "max_position_embeddings", 512)
        self.window: int = min(self.tokenizer.model_max_length, positions - positions % 8)
        self.model: Any
        if role == "embedder":
            self.model = SentenceTransformer(str(source), device="cpu", local_files_only=True, model_kwargs=options)
        elif role == "reader":
            loader = transformers.AutoModelForQuestionAnswering
            self.model = loader.from_pretrained(source, local_files_only=True, **options)
        else:
            self.model = CrossEncoder(str(source), device="cpu", local_files_only=True, model_kwargs=options).model
        self.to(self.device).eval()
        self._lock = threading.Lock()

    def forward(self, ids: torch.Tensor, types: torch.Tensor, mask: torch.Tensor | None = None) -> Any:
        features = {"input_ids": ids, "attention_mask": torch.ones_like(ids) if mask is None else mask}
        if getattr(self.config, "type_vocab_size", 0) > 1:
            features["token_type_ids"] = types
        if self.role == "embedder":
            return self.model(features)["sentence_embedding"]
        output = self.model(**features)
        return torch.stack([output.start_logits, output.end_logits], -1) if self.role == "reader" else output.logits

    def run(self, inputs: Sequence[Encoding], threads: int) -> list[Floats]:
        outputs: dict[int, Floats] = {}
        for batch in _batches([len(tokens) for tokens in inputs]):
            rows = [inputs[index] for index in batch]
            ids = self._padded([row.ids for row in rows], self.tokenizer.pad_token_id or 0)
            types = self._padded([row.type_ids for row in rows], 0)
            mask = self._padded([row.attention_mask for row in rows], 0)
            with self._lock, torch.inference_mode():
                torch.set_num_threads(threads)
                result = self(ids, types, mask).cpu().numpy()
            for index, output in zip(batch, result, strict=True):
                outputs[index] = output[: len(inputs[index])] if self.role == "reader" else output
        return [outputs[index] for index in range(len(inputs))]

    def _padded(self, rows: list[list[int]], filler: int) -> torch.Tensor:
        return torch.tensor([row + [filler] * (len(rows[0]) - len(row)) for row in rows], device=self.device)


def _batches(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indices, longest first, so that little is padded."""
    order = sorted(range(len(lengths)), key=lambda index: -lengths[index])
    while order:
        size = max(1, BATCH_TOKENS // max(1, lengths[order[0]]))
        yield order[:size]
        order = order[size:]
