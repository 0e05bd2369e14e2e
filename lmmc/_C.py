"""The one name of PyTorch's private `_C` that libraries catch, as `lmmc.as_torch` runs them."""

from lmmc.errors import LinAlgError

_LinAlgError = LinAlgError
