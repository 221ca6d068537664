"""musicnn as an ONNX graph, whole or pruned: the real shapes, with random weights that take as long."""

from typing import Any

import numpy as np
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

SHAPES = [(7, 38), (7, 67), (128, 1), (64, 1), (32, 1)]  # frames, bands
PUBLISHED, PRUNED = (
    [204, 204, 51, 51, 51, 64],
    [23, 14, 3, 7, 17, 20],
)  # filters of the first six convolutions


def session(filters: list[int]) -> Any:
    """For one thread. It takes "mel": patches, 1, 187 frames, 96 bands."""
    nodes: list[Any] = []
    weights: list[Any] = []
    random = np.random.default_rng(0)

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        nodes.append(helper.make_node(kind, inputs, [f"n{len(nodes)}"], **attributes))
        return f"n{len(nodes) - 1}"

    def weight(*shape: int) -> str:
        weights.append(
            numpy_helper.from_array(random.normal(0, 0.05, shape).astype("f4"), f"w{len(weights)}")
        )
        return f"w{len(weights) - 1}"

    def convolved(x: str, inputs: int, outputs: int, frames: int, bands: int) -> str:
        return node(
            "Conv",
            x,
            weight(outputs, inputs, frames, bands),
            weight(outputs),
            pads=[(frames - 1) // 2, 0, frames // 2, 0],
        )

    def normalised(x: str, channels: int) -> str:
        return node("Add", node("Mul", node("Relu", x), weight(channels, 1, 1)), weight(channels, 1, 1))

    # As in Earmark, the ReLU and the norm of the first stage come after its pooling.
    front = [
        node("ReduceMax", convolved("mel", 1, filters[i], *shape), axes=[3]) for i, shape in enumerate(SHAPES)
    ]
    wide, narrow = sum(filters[:5]), filters[5]
    first = normalised(node("Concat", *front, axis=1), wide)
    second = normalised(convolved(first, wide, narrow, 7, 1), narrow)
    third = normalised(convolved(second, narrow, 64, 7, 1), 64)
    fourth = node("Add", normalised(convolved(third, 64, 64, 7, 1), 64), third)
    stages = node("Concat", first, second, third, fourth, axis=1)
    pooled = node(
        "Concat",
        *(node(kind, stages, axes=[2, 3], keepdims=0) for kind in ("ReduceMax", "ReduceMean")),
        axis=1,
    )
    units = node("Relu", node("Gemm", pooled, weight(2 * (wide + narrow + 128), 200), weight(200)))
    tags = node("Sigmoid", node("Gemm", units, weight(200, 50), weight(50)))

    mel = helper.make_tensor_value_info("mel", TensorProto.FLOAT, ["patches", 1, 187, 96])
    graph = helper.make_graph(
        nodes, "musicnn", [mel], [helper.make_tensor_value_info(tags, TensorProto.FLOAT, None)], weights
    )
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    return onnxruntime.InferenceSession(model.SerializeToString(), options)
