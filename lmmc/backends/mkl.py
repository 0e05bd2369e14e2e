"""Intel's Math Kernel Library."""


def is_available() -> bool:
    """False: products run on lmmc's own kernels."""
    return False
