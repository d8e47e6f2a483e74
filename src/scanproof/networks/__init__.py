"""The shipped ONNX weights, and what they take and give."""
