"""Run a graph with ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime

from simapp.encoders.int8.graph import INPUT, Graph
from simapp.encoders.int8.linear import MIDDLE, of_bytes

onnxruntime.disable_telemetry_events()  # for the builds that ignore the environment variable


class Runner:
    """Each run keeps to the thread that calls it, and several threads may call at once."""

    def __init__(self, graph: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graphs are built as they should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])

    def __call__(self, values: np.ndarray) -> list[np.ndarray]:
        return self._session.run(None, {INPUT: values})


def safe_weight_bits() -> int:
    """An x86 processor without VNNI adds pairs of products in 16 bits, which weights of 8 bits can overflow."""
    graph, size = Graph(np.uint8), 64
    product = of_bytes(graph, INPUT, np.ones((size, size), np.float32), weight_bits=8)
    (sums,) = Runner(graph.serialised(product))(np.full((size, size), 255, np.uint8))
    return 8 if np.allclose(sums, size * (255 - int(MIDDLE))) else 7
