"""Converts downloaded encoders to ONNX, and checks the result against the original.

`setup` runs this as a process of its own, so that torch's memory is given back and Ctrl-C ends it at once. It reads
one job a line, and answers each with a line: null, or why the model cannot be used.
"""

import json
import shutil
import sys
import tempfile
import warnings
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
from tokenizers import Encoding, Tokenizer

from workstation.models.folder import EncoderFiles, Manifest, ModelsFolder, Runtime, fingerprint
from workstation.models.generator import convert_generator
from workstation.models.network import Floats, OnnxNetwork, optimise
from workstation.models.profiles import Role
from workstation.models.quantize import quantize
from workstation.models.torch_network import TorchNetwork, accelerator

# The outputs' error, relative to their size. A sound float export is within 1e-5. In int8 the shipped encoders are
# within 0.1, and a DeBERTa that is quantised naively, and gives wrong labels, is above 0.5.
MAX_ERROR: dict[Runtime, float] = {"onnx": 0.001, "onnx-int8": 0.15}

_CALIBRATION = (
    ("The committee met on 4 March 2021 and approved a budget of $2.4 million for the new library, which is 12% more "
     "than the year before.", "The budget was approved."),
    ("Who wrote the report?", "Patients who received the drug had lower blood pressure (p < 0.01), but the effect did "
     "not last beyond six weeks, according to the authors."),
    ("The river rises in the northern mountains and flows for 340 km to the sea. Its largest town was founded by "
     "traders in the twelfth century.", "No one has ever lived near the river."),
    ("To reset the device, hold the power button until the light blinks twice; do not remove the cable.",
     "How do I restart it?"),
    ("She said she wouldn't be coming, because her brother was ill and the trains weren't running.",
     "She is a famous singer and actor."),
    ("Revenue | 2019: 1,204 | 2020: 987 | Operating costs fell, while exports to Asia grew.", "Sales rose in 2020."),
)  # fmt: skip
_CHECK = (
    ("The warehouse opened in 1998.", "The warehouse is open."),
    ("How long is the notice period?", "Either party may end this agreement with ninety days' written notice."),
    ("No defects were found in the second batch of valves.", "The second batch was faulty."),
    # Past 128 tokens DeBERTa counts positions in another way, which an export could get wrong.
    ("The survey covered farms, orchards and vineyards in four districts. " * 12, "Forests were surveyed."),
)


class Unsuitable(Exception):
    """The model cannot play its role."""


def convert(files: EncoderFiles, source: str, role: Role, wanted: Runtime) -> None:
    if role == "generator":
        convert_generator(files, source)
        # The original is four times the size, and nothing reads it again.
        shutil.rmtree(files.source)
        return
    network = TorchNetwork(files.source, role, for_export=True)
    labels = [str(network.config.id2label[index]).lower() for index in range(network.config.num_labels)]
    _check_role(role, labels, network.config.architectures or [])
    tokenizer = Tokenizer.from_str(network.tokenizer.backend_tokenizer.to_str())
    tokenizer.no_padding()
    tokenizer.no_truncation()
    digest, earlier = fingerprint(files.source), files.read()
    kept = [files.path / name for name in earlier.sizes] if earlier and earlier.fingerprint == digest else []
    refused: dict[str, str] = {}
    # Beside the target, so that each finished file moves into place in one step.
    with tempfile.TemporaryDirectory(dir=files.path, prefix=".converting") as scratch:
        tokenizer.save(str(Path(scratch, "tokenizer.json")))
        Path(scratch, "tokenizer.json").replace(files.tokenizer)
        if wanted != "torch":
            tokenizer.enable_truncation(network.window)
            if made := _make_graph(network, tokenizer, wanted, Path(scratch), refused):
                kept.append(made[1].replace(files.graph(made[0])))
    sizes = {path.name: path.stat().st_size for path in (files.tokenizer, *kept)}
    files.write(Manifest(source, role, digest, network.window, labels, sizes, refused))


def _check_role(role: Role, labels: Sequence[str], architectures: Sequence[str]) -> None:
    if role == "reader" and not any("QuestionAnswering" in name for name in architectures):
        raise Unsuitable("it is not a question-answering model")
    if role == "reranker" and len(labels) != 1:
        raise Unsuitable("it is not a cross-encoder with one score")
    if role == "entailment" and sorted(labels) != ["contradiction", "entailment", "neutral"]:
        raise Unsuitable(f"its labels are {', '.join(labels)}, not entailment, neutral and contradiction")


def _make_graph(
    network: TorchNetwork, tokenizer: Tokenizer, wanted: Runtime, scratch: Path, refused: dict[str, str]
) -> tuple[Runtime, Path] | None:
    """The fastest graph, up to `wanted`, that reproduces the model. `refused` gains the others."""
    checks = [tokenizer.encode(*pair) for pair in _CHECK]
    expected = network.run(checks, torch.get_num_threads())
    exported, folded, final = scratch / "exported.onnx", scratch / "folded.onnx", scratch / "final.onnx"
    try:
        _export(network, checks[1], exported)
        optimise(exported, folded, fuse=False)
    except OSError:
        raise
    except Exception as error:  # noqa: BLE001 - the exporter fails with any type, and torch can still run the model
        refused.update(dict.fromkeys(MAX_ERROR, f"it does not export ({_first_line(error)})"))
        return None
    runtimes: tuple[Runtime, ...] = ("onnx-int8", "onnx") if wanted == "onnx-int8" else ("onnx",)
    for runtime in runtimes:
        samples = [tokenizer.encode(*pair) for pair in _CALIBRATION]
        optimise(quantize(folded, samples) if runtime == "onnx-int8" else folded, final, fuse=True)
        error_size = _relative_error(OnnxNetwork(final).run(checks, 1), expected)
        if error_size <= MAX_ERROR[runtime]:
            return runtime, final
        refused[runtime] = f"its outputs are off by {error_size:.1%}"
    return None


def _export(network: TorchNetwork, example: Encoding, target: Path) -> None:
    with warnings.catch_warnings(), torch.no_grad():
        # The tracer warns of every value that it fixes. The check against the original shows whether one mattered.
        warnings.simplefilter("ignore")
        torch.onnx.export(
            network,
            (torch.tensor([example.ids]), torch.tensor([example.type_ids])),
            str(target),
            input_names=["ids", "types"],
            output_names=["output"],
            dynamic_axes={"ids": {1: "tokens"}, "types": {1: "tokens"}},
            opset_version=17,
            dynamo=False,
        )


def _relative_error(found: Sequence[Floats], expected: Sequence[Floats]) -> float:
    flat_found, flat_expected = (np.concatenate([output.ravel() for output in side]) for side in (found, expected))
    return float(np.linalg.norm(flat_found - flat_expected) / np.linalg.norm(flat_expected))


def _first_line(error: Exception) -> str:
    return next(iter(str(error).strip().splitlines()), type(error).__name__)[:200]


def main() -> None:
    answers, sys.stdout = sys.stdout, sys.stderr
    ModelsFolder(Path(sys.argv[1])).record_accelerator(accelerator())
    for line in sys.stdin:
        job = json.loads(line)
        problem = None
        try:
            convert(EncoderFiles(Path(job["path"])), job["source"], job["role"], job["runtime"])
        except Exception as error:  # noqa: BLE001 - a folder that is not a model fails with any type; `setup` reports it
            problem = _first_line(error)
        print(json.dumps(problem), file=answers, flush=True)


if __name__ == "__main__":
    main()
