"""Apple's Metal Performance Shaders."""


def is_available() -> bool:
    """False: lmmc has no "mps" device."""
    return False


def is_built() -> bool:
    """False, likewise."""
    return False
