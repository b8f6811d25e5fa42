"""The CPU back end: graphs with 8-bit weights, run by ONNX Runtime. Nothing here imports torch."""

import os

# ONNX Runtime reports to Microsoft from the moment that it is imported, unless this is set.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
