"""An encoder's neural network, from token ids to raw outputs, and the ONNX way to run it.

With ONNX Runtime a search need not import torch, and is faster.
"""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Encoding

from workstation.core.errors import WorkstationError

# Read once, at import. Without it ONNX Runtime reports to Microsoft.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"

try:
    import onnxruntime
except ImportError as error:
    if os.name != "nt":
        raise
    fix = "Install Microsoft's Visual C++ Redistributable."
    raise WorkstationError(f"ONNX Runtime cannot be loaded: {error}.", fix) from error

Floats = NDArray[np.float32]


class Network(Protocol):
    def run(self, inputs: Sequence[Encoding], threads: int) -> list[Floats]:
        """For each input: a vector, a classifier's logits, or each token's start and end logits."""


class OnnxNetwork:
    """Runs each input alone on one core, and several side by side.

    A passage is matrix enough to fill a core, so batching gains nothing on a CPU. This way nothing is padded, no
    thread spins while it waits for another, and a score never depends on what was scored with it.
    """

    def __init__(self, graph: Path) -> None:
        self._session = open_session(graph)

    def run(self, inputs: Sequence[Encoding], threads: int) -> list[Floats]:
        if min(threads, len(inputs)) <= 1:
            return [self._run_one(tokens) for tokens in inputs]
        # A pool for each call, so that a question does not queue behind the indexer's passages.
        with ThreadPoolExecutor(threads, thread_name_prefix="encoder") as pool:
            longest_first = sorted(range(len(inputs)), key=lambda index: -len(inputs[index]))
            outputs = dict(zip(longest_first, pool.map(self._run_one, [inputs[i] for i in longest_first]), strict=True))
        return [outputs[index] for index in range(len(inputs))]

    def _run_one(self, tokens: Encoding) -> Floats:
        output: Floats = self._session.run(None, feed(self._session, tokens))[0][0]
        return output


def feed(session: Any, tokens: Encoding) -> dict[str, NDArray[np.int64]]:
    values = {"ids": tokens.ids, "types": tokens.type_ids}
    return {wanted.name: np.array([values[wanted.name]], dtype=np.int64) for wanted in session.get_inputs()}


def open_session(graph: Path | bytes) -> Any:
    """The graph was optimised when it was saved."""
    return _session(graph, onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL)


def optimise(graph: Path | bytes, target: Path, *, fuse: bool) -> None:
    """Folds constants, and with `fuse` joins operators. Neither depends on the processor, so the file can travel."""
    levels = onnxruntime.GraphOptimizationLevel
    _session(graph, levels.ORT_ENABLE_EXTENDED if fuse else levels.ORT_ENABLE_BASIC, target)


def _session(graph: Path | bytes, level: Any, save_as: Path | None = None) -> Any:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    options.graph_optimization_level = level
    # Inputs differ in length, so a memory plan made for one would hardly ever be used again.
    options.enable_mem_pattern = False
    options.log_severity_level = 4
    if save_as:
        options.optimized_model_filepath = str(save_as)
    return onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
