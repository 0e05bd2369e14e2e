"""What a checkpoint calls the types and functions in it."""

from typing import NamedTuple

from lmmc._tensor import dtypes


class Global(NamedTuple):
    """A name in a pickle. Nothing need be imported to write or to read it."""

    module: str
    name: str

    def __str__(self) -> str:
        return f"{self.module}.{self.name}"


TENSOR = Global("torch._utils", "_rebuild_tensor_v2")
TENSOR_WITH_DTYPE = Global("torch._utils", "_rebuild_tensor_v3")
META_TENSOR = Global("torch._utils", "_rebuild_meta_tensor_no_storage")
PARAMETER = Global("torch._utils", "_rebuild_parameter")
PARAMETER_WITH_STATE = Global("torch._utils", "_rebuild_parameter_with_state")
SUBCLASS = Global("torch._tensor", "_rebuild_from_type_v2")
LAYOUT = Global("torch.serialization", "_get_layout")
COMPOSITE = Global("lmmc", "rebuild_composite")
ENCODE = Global("_codecs", "encode")
UNTYPED = Global("torch.storage", "UntypedStorage")
PARAMETERS = "lmmc.nn.parameter"  # the module of Parameter and Buffer
IS_BUFFER = "_is_buffer"  # the attribute by which PyTorch tells a Buffer from a Tensor

# Any other dtype lies in an untyped storage, and its tensor names it.
STORAGE_OF = {
    dtype: Global("torch", f"{name}Storage")
    for name, dtype in {
        "Bool": dtypes.bool, "Byte": dtypes.uint8, "Char": dtypes.int8, "Short": dtypes.int16,
        "Int": dtypes.int32, "Long": dtypes.int64, "Half": dtypes.float16,
        "BFloat16": dtypes.bfloat16, "Float": dtypes.float32, "Double": dtypes.float64,
        "ComplexFloat": dtypes.complex64, "ComplexDouble": dtypes.complex128,
    }.items()
}  # fmt: skip
DTYPE_OF = {storage: dtype for dtype, storage in STORAGE_OF.items()} | {UNTYPED: dtypes.uint8}

# The dtypes that lmmc lacks, each with one that can hold its bits.
LACKING = {
    Global("torch", name): {"bits16": dtypes.uint16, "complex32": dtypes.uint32}.get(
        name, dtypes.uint8
    )
    for name in """bits16 bits1x8 bits2x4 bits4x2 bits8 complex32 float4_e2m1fn_x2 float8_e4m3fnuz
    float8_e5m2fnuz float8_e8m0fnu""".split()
}

PYTHON_2_BUILTINS = {"long": "int", "unicode": "str", "xrange": "range"}


def modern(module: str, name: str) -> Global:
    """Protocol 2 spells names as Python 2 did."""
    if module == "__builtin__":
        return Global("builtins", PYTHON_2_BUILTINS.get(name, name))
    return Global("copyreg" if module == "copy_reg" else module, name)


def in_lmmc(module: str) -> str:
    """The module that stands for one of PyTorch's. Any other stands for itself."""
    return "lmmc" + module.removeprefix("torch") if module.partition(".")[0] == "torch" else module
