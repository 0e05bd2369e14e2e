"""The Python Array API standard, revision 2025.12, over `lmmc.Tensor`."""

from math import e as e
from math import inf as inf
from math import nan as nan
from math import pi as pi

from lmmc._ops._framework.registry import checked as _checked
from lmmc.array_api import fft as fft
from lmmc.array_api import linalg as linalg
from lmmc.array_api._creation import *  # noqa: F403
from lmmc.array_api._dtypes import *  # noqa: F403
from lmmc.array_api._elementwise import *  # noqa: F403
from lmmc.array_api._info import __array_namespace_info__ as __array_namespace_info__
from lmmc.array_api._manipulation import *  # noqa: F403
from lmmc.array_api._reductions import *  # noqa: F403
from lmmc.array_api._searching import *  # noqa: F403
from lmmc.array_api.linalg import matmul as matmul
from lmmc.array_api.linalg import matrix_transpose as matrix_transpose
from lmmc.array_api.linalg import tensordot as tensordot
from lmmc.array_api.linalg import vecdot as vecdot

__array_api_version__ = "2025.12"
newaxis = None

# Help and pickles name a function by its module.
for _member in list(globals().values()):
    if callable(_member) and _member.__module__.startswith(f"{__name__}._"):
        _member.__module__ = __name__

# Each function refuses bad arguments as an op does.
_entries: dict[object, object] = {}
for _namespace in (globals(), vars(fft), vars(linalg)):
    for _name, _member in list(_namespace.items()):
        if _name[0] != "_" and callable(_member) and _member.__module__.startswith(__name__):
            _namespace[_name] = _entries.setdefault(_member, _checked(_member))
