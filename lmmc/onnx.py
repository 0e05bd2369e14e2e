"""For code that asks whether ONNX is exporting it. lmmc has no `export`; see `lmmc.save_graph`."""


def is_in_onnx_export() -> bool:
    """False, always."""
    return False
