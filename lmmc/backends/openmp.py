"""OpenMP."""


def is_available() -> bool:
    """False: lmmc has its own pool of threads."""
    return False
