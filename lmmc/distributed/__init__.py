"""Training over several processes, which lmmc lacks. A program can ask, and go on without it."""


def is_available() -> bool:
    """False, always."""
    return False


def is_initialized() -> bool:
    """False, likewise."""
    return False
