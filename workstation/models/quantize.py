"""Turns an exported encoder's matrix products into int8.

ONNX Runtime's own quantiser gives all the tokens of an input one scale. A few huge activations then leave the rest
no resolution, and DeBERTa's logits come out wrong by two thirds of their size. So here each channel is centred and
its range shared with the weights (as in SmoothQuant, Xiao et al. 2022), and each token gets a scale of its own.
"""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import onnx
from onnx import numpy_helper
from tokenizers import Encoding

from workstation.models.network import Floats, feed, open_session

# Narrower products are output heads: they cost nothing, and their error would go straight into the score.
MIN_COLUMNS = 64
# How much of a channel's range moves into the weights. 0.5 had less error than 0.7 on three of the four encoders.
SMOOTHING = 0.5
_TINY = 1e-6


class _Rewriter:
    def __init__(self, graph: onnx.GraphProto) -> None:
        self.graph = graph
        self.constants = {tensor.name: tensor for tensor in graph.initializer}
        self.nodes: list[onnx.NodeProto] = []

    def is_product(self, node: onnx.NodeProto) -> bool:
        weights = self.constants.get(node.input[1]) if node.op_type == "MatMul" else None
        return weights is not None and len(weights.dims) == 2 and weights.dims[1] >= MIN_COLUMNS

    def is_vocabulary(self, node: onnx.NodeProto) -> bool:
        """The table of token vectors is most of a small model's bytes, and float16 holds it well."""
        return node.op_type == "Gather" and node.input[0] in self.constants and node.input[1] == "ids"

    def value(self, name: str) -> Floats:
        return numpy_helper.to_array(self.constants[name])

    def constant(self, value: Any) -> str:
        name = f"int8/constant{len(self.graph.initializer)}"
        self.graph.initializer.append(numpy_helper.from_array(value, name))
        return name

    def add(self, operator: str, *inputs: str, output: str = "", **attributes: Any) -> str:
        output = output or f"int8/{operator}{len(self.nodes)}"
        self.nodes.append(onnx.helper.make_node(operator, inputs, [output], **attributes))
        return output

    def finish(self) -> None:
        del self.graph.node[:]
        self.graph.node.extend(self.nodes)
        used = {name for node in self.nodes for name in node.input}
        for index in reversed(range(len(self.graph.initializer))):
            if self.graph.initializer[index].name not in used:
                del self.graph.initializer[index]


def quantize(graph: Path, samples: Sequence[Encoding]) -> bytes:
    """`samples` show each channel's usual mean and range; a few sentences are enough."""
    model = onnx.load(graph)
    rewriter = _Rewriter(model.graph)
    users: dict[str, list[onnx.NodeProto]] = defaultdict(list)
    for node in model.graph.node:
        for name in node.input:
            users[name].append(node)
    inputs = list(dict.fromkeys(node.input[0] for node in model.graph.node if rewriter.is_product(node)))
    seen = _observe(model, inputs, samples)
    prepared: dict[str, tuple[Floats, Floats, str, str]] = {}
    absorbed: set[str] = set()
    for node in model.graph.node:
        if node.output[0] in absorbed:
            continue
        if rewriter.is_vocabulary(node):
            halved = rewriter.constant(rewriter.value(node.input[0]).astype(np.float16))
            rows = rewriter.add("Gather", halved, node.input[1])
            rewriter.add("Cast", rows, to=onnx.TensorProto.FLOAT, output=node.output[0])
            continue
        if not rewriter.is_product(node):
            rewriter.nodes.append(onnx.NodeProto.FromString(node.SerializeToString()))
            continue
        name = node.input[0]
        if name not in prepared:
            matrices = [rewriter.value(user.input[1]) for user in users[name] if rewriter.is_product(user)]
            prepared[name] = _prepare_input(rewriter, name, seen[name], matrices)
        mean, spread, levelled, peaks = prepared[name]
        weights = rewriter.value(node.input[1])
        bias, output = mean @ weights, node.output[0]
        # The layer's own bias joins the one that centring leaves, which saves a pass over the output.
        [user, *others] = users[output] or [node]
        if not others and user.op_type == "Add" and (own := rewriter.constants.keys() & set(user.input)):
            bias, output = bias + rewriter.value(own.pop()), user.output[0]
            absorbed.add(output)
        stored = map(rewriter.constant, round_weights(weights * spread[:, None]))
        product = rewriter.add("DynamicQuantizeMatMul", levelled, *stored, domain="com.microsoft")
        rewriter.add("Add", rewriter.add("Mul", product, peaks), rewriter.constant(bias), output=output)
    rewriter.finish()
    return bytes(model.SerializeToString())


def round_weights(weights: Floats) -> tuple[Any, Floats]:
    """Whole numbers, and the scale of each column.

    Without VNNI, x86 sums the products of two neighbouring rows in 16 bits. Keeping each such pair within 128 rules
    out overflow, and leaves the weights more levels than the usual cure of 7 bits.
    """
    even = len(weights) // 2 * 2
    peak = np.maximum(np.abs(weights).max(0), np.abs(weights[0:even:2] + weights[1:even:2]).max(0))
    scale = np.maximum(peak, _TINY).astype(np.float32) / 127
    return np.round(weights / scale).astype(np.int8), scale


def _prepare_input(
    rewriter: _Rewriter, name: str, seen: Floats, matrices: Sequence[Floats]
) -> tuple[Floats, Floats, str, str]:
    mean = seen.mean(0)
    reach = np.abs(seen - mean).max(0)
    # A channel that was quiet in the samples may not be quiet in every text.
    reach = np.maximum(reach, max(float(np.median(reach)), _TINY))
    weight_reach = np.maximum(np.max([np.abs(matrix).max(1) for matrix in matrices], axis=0), 1e-3)
    spread = (reach**SMOOTHING / weight_reach ** (1 - SMOOTHING)).astype(np.float32)
    smooth = rewriter.add("Mul", rewriter.add("Sub", name, rewriter.constant(mean)), rewriter.constant(1 / spread))
    peaks = rewriter.add("ReduceMax", rewriter.add("Abs", smooth), axes=[-1])
    peaks = rewriter.add("Max", peaks, rewriter.constant(np.array(_TINY, np.float32)))
    return mean, spread, rewriter.add("Mul", smooth, rewriter.add("Reciprocal", peaks)), peaks


def _observe(model: onnx.ModelProto, names: list[str], samples: Sequence[Encoding]) -> dict[str, Floats]:
    """The values that each named tensor takes on the samples, one row a token."""
    outputs = len(model.graph.output)
    model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in names)
    session = open_session(model.SerializeToString())
    del model.graph.output[outputs:]
    runs = [session.run(names, feed(session, tokens)) for tokens in samples]
    return {
        name: np.concatenate([run[index].reshape(-1, run[index].shape[-1]) for run in runs])
        for index, name in enumerate(names)
    }
