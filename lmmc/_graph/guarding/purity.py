"""Which code a trace may run without watching it, and on which objects.

Native code cannot be watched, so it is taken to have effects unless it is known not to. lmmc and
NumPy are trusted whole, in Python too, but for the parts that are listed here.
"""

from __future__ import annotations

from types import FunctionType
from typing import Any

TRUSTED = {"lmmc", "numpy"}
# These read and keep state, as users' code does.
WATCHED = ("lmmc.nn.modules", "lmmc.nn.parallel", "lmmc.nn.utils")
PURE_MODULES = TRUSTED | set(
    """_abc _bisect _collections _functools _heapq _operator _sre _struct _typing builtins cmath
    collections functools itertools math operator re types typing unicodedata""".split()
)
IMPURE_MODULES = tuple(
    """numpy.random numpy.testing lmmc.amp.grad_scaler lmmc.backends.cudnn lmmc.capi
    lmmc._ops.io.formats""".split()
)
IMPURE = {
    "builtins": """__build_class__ __import__ __subclasses__ breakpoint compile dir eval exec
        globals input locals open print""",
    "functools": "cache_clear cache_info",
    "lmmc": """_version are_deterministic_algorithms_enabled destroy empty_cache
        get_float32_matmul_precision get_num_threads initial_seed
        is_deterministic_algorithms_warn_only_enabled is_inference is_set_to is_shared load
        load_metadata memory_stats register_hook register_post_accumulate_grad_hook retain_grad save
        set_default_dtype set_default_tensor_type set_float32_matmul_precision set_num_threads
        set_printoptions share_memory_ storage untyped_storage use_deterministic_algorithms""",
    "numpy": """datetime64 dump fromfile fromregex genfromtxt load loadtxt memmap open_memmap save
        savetxt savez savez_compressed set_printoptions setbufsize seterr seterrcall tofile""",
}
IMPURE_NAMES = {package: set(names.split()) for package, names in IMPURE.items()}

# These change their first argument, or the object whose method they are.
MUTATORS = set(
    """__delattr__ __delete__ __delitem__ __iadd__ __iand__ __iconcat__ __imul__ __init__ __ior__
    __isub__ __ixor__ __set__ __setattr__ __setitem__ __setstate__ add append appendleft clear
    delattr delitem difference_update discard extend extendleft heapify heappop heappush heappushpop
    heapreplace iadd iand iconcat imul insert insort_left insort_right intersection_update ior isub
    ixor move_to_end pop popitem popleft remove reverse rotate setattr setdefault setitem sort
    symmetric_difference_update update _count_elements""".split()
)
# For tensors, whose elements a graph does write.
TENSOR_MUTATORS = {"__delattr__", "__init__", "__setattr__", "detach_", "requires_grad_"}
# These look at nothing but their arguments' classes.
INCURIOUS = set(
    """_abc_instancecheck _abc_subclasscheck callable is_tensor isinstance issubclass super
    type""".split()
)
# These methods of a container do not look inside its items, or hand them to other native code.
SHALLOW_METHODS = set("add append extend insert keys pop setdefault update".split())
# These read attributes whose names only their arguments tell.
REFLECTIVE = set(
    """__getattribute__ __getstate__ __reduce__ __reduce_ex__ attrgetter getattr hasattr hash id
    methodcaller vars""".split()
)


def home_of(code: Any) -> str:
    """The module that defines a function, a class or a native method."""
    if isinstance(code, FunctionType):
        return str(code.__globals__.get("__name__"))  # `wraps` does not copy this
    if hasattr(code, "__objclass__"):
        code = code.__objclass__
    return str(getattr(code, "__module__", None) or type(code).__module__)


def is_trusted(code: Any) -> bool:
    home = home_of(code)
    return home.partition(".")[0] in TRUSTED and not home.startswith(WATCHED)


def is_pure(home: str, name: str) -> bool:
    package = home.partition(".")[0]
    return (
        package in PURE_MODULES
        and not home.startswith(IMPURE_MODULES)
        and name not in IMPURE_NAMES.get(package, ())
    )
