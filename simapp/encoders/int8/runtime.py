"""Run a graph with ONNX Runtime."""

from pathlib import Path

import numpy as np
import onnxruntime

onnxruntime.disable_telemetry_events()  # for the builds that ignore the environment variable


class Runner:
    """A loaded graph. Each run keeps to the thread that calls it, and several threads may call at once."""

    def __init__(self, graph: Path | bytes) -> None:
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        # The graphs are built as they should run.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        self._session = onnxruntime.InferenceSession(graph, options, providers=["CPUExecutionProvider"])
        self._input = self._session.get_inputs()[0].name

    def __call__(self, values: np.ndarray) -> list[np.ndarray]:
        """Run the graph on its one input, and give its outputs."""
        return self._session.run(None, {self._input: values})
