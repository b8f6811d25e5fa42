"""Write an ONNX graph one operator at a time."""

from collections.abc import Sequence

import numpy as np
from onnx import NodeProto, TensorProto, helper, numpy_helper

MICROSOFT = "com.microsoft"
FUSED_OPERATORS = {"MatMulIntegerToFloat", "MultiHeadAttention", "QuickGelu"}
INPUT = "input"
OPSET_VERSION = 21
IR_VERSION = 10


class Graph:
    """A builder of an ONNX graph whose one input is named `INPUT`. Calling it adds an operator."""

    def __init__(self, input_type: type[np.generic]) -> None:
        self._input = helper.make_tensor_value_info(INPUT, helper.np_dtype_to_tensor_dtype(np.dtype(input_type)), None)
        self._nodes: list[NodeProto] = []
        self._constants: list[TensorProto] = []

    def __call__(
        self, operator: str, *inputs: str | np.ndarray | np.generic | Sequence[int], **attributes: object
    ) -> str:
        """Add an operator, and give the name of its result. An input is such a name, or a constant."""
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        result = f"{operator}{len(self._nodes)}"
        domain = MICROSOFT if operator in FUSED_OPERATORS else ""
        node = helper.make_node(operator, names, [result], domain=domain)
        node.attribute.extend(helper.make_attribute(name, value) for name, value in attributes.items())
        self._nodes.append(node)
        return result

    def serialised(self, *outputs: str) -> bytes:
        """Give the bytes of an ONNX model with these results as its outputs."""
        output_infos = [helper.make_empty_tensor_value_info(name) for name in outputs]
        graph = helper.make_graph(self._nodes, "tower", [self._input], output_infos)
        operators = [helper.make_opsetid("", OPSET_VERSION), helper.make_opsetid(MICROSOFT, 1)]
        model = helper.make_model(graph, opset_imports=operators, ir_version=IR_VERSION)
        model.graph.initializer.extend(self._constants)  # last, because each step above copies all that it is given
        return model.SerializeToString()

    def _constant(self, value: np.ndarray | np.generic | Sequence[int]) -> str:
        array = np.asarray(value) if isinstance(value, np.ndarray | np.generic) else np.array(value, np.int64)
        self._constants.append(numpy_helper.from_array(array, f"constant{len(self._constants)}"))
        return self._constants[-1].name
