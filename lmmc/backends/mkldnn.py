"""Intel's oneDNN."""

enabled = True
deterministic = False


def is_available() -> bool:
    """False: layers run on lmmc's own kernels."""
    return False
