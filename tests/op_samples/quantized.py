"""Quantized weights, which PyTorch has in no like form."""

from .table import tested_apart

tested_apart("quantized/test_formats.py", "quantize")
