"""The generator: a small text-to-text model, which reads for the built-in roles. CTranslate2 runs it, in int8."""

import tempfile
from collections.abc import Sequence
from pathlib import Path

import ctranslate2
from tokenizers import Tokenizer

from workstation.core.scorers import Continuation
from workstation.models.folder import EncoderFiles, Manifest, fingerprint

# A continuation that is less likely than this is not worth finishing.
UNLIKELY = 0.02
_ANY_WINDOW = 1_000_000
_FILES = ("model.bin", "config.json", "shared_vocabulary.json", "tokenizer.json")


class Generator:
    def __init__(self, files: EncoderFiles, window: int, threads: int) -> None:
        self._tokenizer = Tokenizer.from_file(str(files.tokenizer))
        # "</s>" in a document is text like any other.
        self._tokenizer.encode_special_tokens = True
        # A prompt ends with its question, so it is the start that gives way.
        self._tokenizer.enable_truncation(window, direction="left")
        self._model = ctranslate2.Translator(str(files.path), compute_type="int8", intra_threads=threads)

    def run(self, prompt: str, ways: int, max_tokens: int) -> list[Continuation]:
        """One pass over the prompt serves all the continuations, each of which begins with another token."""
        (result,) = self._model.translate_batch(
            [self._tokenizer.encode(prompt).tokens],
            beam_size=1,
            num_hypotheses=ways,
            return_alternatives=ways > 1,
            min_alternative_expansion_prob=UNLIKELY if ways > 1 else 0,
            return_scores=True,
            length_penalty=0,
            max_input_length=0,
            max_decoding_length=max_tokens,
        )
        return [
            Continuation(self._text(tokens), score, len(tokens) < max_tokens)
            for tokens, score in zip(result.hypotheses, result.scores, strict=True)
        ]

    def _text(self, tokens: Sequence[str]) -> str:
        return str(self._tokenizer.decode([self._tokenizer.token_to_id(token) or 0 for token in tokens])).strip()


def convert_generator(files: EncoderFiles, source: str) -> None:
    """Imports torch."""
    import transformers

    if not transformers.AutoConfig.from_pretrained(files.source, local_files_only=True).is_encoder_decoder:
        raise ValueError("it is not a text-to-text model")
    with tempfile.TemporaryDirectory(dir=files.path, prefix=".converting") as scratch:
        ctranslate2.converters.TransformersConverter(str(files.source)).convert(
            scratch, quantization="int8", force=True
        )
        tokenizer = transformers.AutoTokenizer.from_pretrained(files.source, local_files_only=True)
        tokenizer.backend_tokenizer.save(str(Path(scratch, "tokenizer.json")))
        sizes = {name: Path(scratch, name).replace(files.path / name).stat().st_size for name in _FILES}
    files.write(Manifest(source, "generator", fingerprint(files.source), _ANY_WINDOW, [], sizes, {}))
