"""Making, converting, resizing and describing tensors."""

from .table import ONE_OF_EACH, attr, call, differs, samples, tested_apart
from samples import INTEGERS, TORCH_DTYPES, name_of, rounded

FORMATS = [attr(name) for name in ("contiguous_format", "channels_last", "channels_last_3d")]


def shape_only(library, result, *arguments):
    """For elements that were never written."""
    return tuple(result.shape)


def sizes(make):
    yield call((2, 3), dtype=attr(make.dtype))
    yield call(2, 0, 3, device="cpu")
    yield call(size=())
    yield call(-1)


samples("zeros", "ones")(sizes)
samples("empty", dtypes=["uint8", "float64"], canonical=shape_only)(sizes)


@samples("empty_strided", canonical=lambda library, result, *arguments: result.stride())
def _(make):
    for size, stride in [((2, 3), (1, 5)), ((), ()), ((0, 3), (7, 0)), ((2,), ()), ((-1,), (1,))]:
        yield call(size, stride, dtype=attr(make.dtype))


@samples("new_empty_strided", canonical=lambda library, result, *arguments: result.stride())
def _(make):
    yield call(make(1), (2, 3), (1, 2))
    yield call(make(1), size=(2,), stride=(0,), dtype=attr("int8"))


def new_sizes(make):
    yield call(make(1), (2, 3))
    yield call(make(), 2, 0, dtype=attr("int8"), device="cpu")
    yield call(make(), size=())
    yield call(make(), -1)


samples("new_zeros", "new_ones")(new_sizes)
samples("new_empty", canonical=shape_only)(new_sizes)


@samples("new_full")
def _(make):
    yield call(make(1), (2, 3), 7)
    yield call(make(1), size=(), fill_value=2.5, dtype=attr("float64"))


@samples("new_tensor", "new")
def _(make):
    yield call(make(1), [[1, 0], [0, 1]])
    yield call(make(1), [])
    yield call(make(1), [[1], [1, 0]])


@samples("full")
def _(make):
    yield call((2, 3), 7, dtype=attr(make.dtype))
    for value in [True, 3, 2.5, 1j]:
        yield call((2,), value)


@samples("eye", dtypes=TORCH_DTYPES)
def _(make):
    for shape in [(3,), (2, 4), (4, 2), (0,), (-1,)]:
        yield call(*shape, dtype=attr(make.dtype))


def likes(make, *values):
    yield call(make(2, 3), *values)
    yield call(make(), *values, dtype=attr("float64"), device="cpu")
    for memory_format in FORMATS:
        yield call(make(2, 3, 4, 2), *values, memory_format=memory_format)


samples("zeros_like", "ones_like")(likes)
samples("empty_like", canonical=shape_only)(likes)
samples("full_like")(lambda make: likes(make, 3))


@samples("arange", dtypes=["uint8", "int32", "int64", "float16", "float32", "float64"])
def _(make):
    for bounds in [(5,), (2, 9, 3), (9, 2, -2), (0,), (3, 1), (0, 1, 0)]:
        yield call(*bounds, dtype=attr(make.dtype))
    yield call(0, 1, 0.25)


@samples("linspace", "logspace", dtypes=["int32", "float16", "float32", "float64", "complex64"])
def _(make):
    for steps in [0, 1, 2, 5, -1]:
        yield call(0, 4, steps, dtype=attr(make.dtype))
    yield call(1.5, -2, steps=8)
    yield call(make.of(1, "float32"), 1j, 3)


@samples("logspace", dtypes=["int64", "float32"])
def _(make):
    yield call(0, 10, 11, base=2, dtype=attr(make.dtype))
    yield call(0, 3, 4, -3.0, dtype=attr(make.dtype))


def has_a_bound_that_its_dtype_rounds(*bounds, end=0, step=0, dtype=None, **options):
    name = name_of(dtype)
    numbers = [complex(bound).real for bound in (*bounds, end, step)]
    return name in ("bfloat16", *INTEGERS) and any(rounded(n, name) != n for n in numbers if n % 1)


differs(
    "arange linspace logspace",
    "Conversion rounds once: PyTorch rounds the bounds to the dtype before it spaces them.",
    has_a_bound_that_its_dtype_rounds,
)
differs(
    "arange",
    "Float to integer saturates.",
    lambda *bounds, dtype=None, **options: (
        name_of(dtype) == "uint8" and any(type(n) is float and n < 0 for n in bounds)
    ),
)


@samples("tensor", "as_tensor", "asarray", dtypes=ONE_OF_EACH)
def _(make):
    for data in [True, [1, 2], [[1.5], [2]], [1j], [], [[1], [1, 2]]]:
        yield call(data)
    yield call([1, 0], dtype=attr(make.dtype), device="cpu")
    yield call(make(2, 3))


@samples("asarray", dtypes=ONE_OF_EACH)
def _(make):
    for copy in (None, True, False):
        yield call(make(2, 3), copy=copy)
        yield call(make.mask(3), dtype=attr(make.dtype), copy=copy)
        yield call([1], copy=copy)
        yield call(bytearray(range(8)), dtype=attr("int16"), copy=copy)
    yield call(bytearray(8))


@samples(*"bool byte char short int long half bfloat16 float double cfloat cdouble".split(),
         dtypes=["bool", "uint16", "int64", "bfloat16", "float32"], finite=True)  # fmt: skip
def _(make):
    yield call(make(2, 3, low=0))
    yield call(make(2, 3, 2, 2, low=0), memory_format=attr("channels_last"))


@samples("clone", "contiguous", "cpu", "to", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3))
    for memory_format in FORMATS:
        for shape in [(3,), (2, 3, 4, 2), (2, 3, 2, 2, 2)]:
            yield call(make(*shape), memory_format=memory_format)


@samples("to", dtypes=ONE_OF_EACH)
def _(make):
    wide = attr("complex128")
    for arguments in [(wide,), (make(1),), ("cpu", wide), ("cpu", attr(make.dtype), False, True)]:
        yield call(make(3), *arguments)
    yield call(make(3), attr(make.dtype), True, True)
    yield call(make(3), attr(make.dtype), True, False)
    yield call(make(3), dtype=wide, device="cpu", copy=True, non_blocking=True)


@samples("type_as", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make.mask(3), make(2))
    yield call(make(3), other=make())


def with_whole_name(library, result, *arguments):
    return result.encode() if isinstance(result, str) else result


@samples("type", canonical=with_whole_name)
def _(make):
    yield call(make(2))
    yield call(make.mask(2), attr(make.dtype))
    for name in ["torch.DoubleTensor", "torch.CharTensor", "torch.Tensor", "DoubleTensor"]:
        yield call(make.mask(2), name)


@samples("copy_", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2, 3), make(3))
    yield call(make(2, 3), make.mask(2, 1), non_blocking=True)
    yield call(make(2, 3), make(2))


@samples("fill_")
def _(make):
    yield call(make(2, 3), 1)
    yield call(make(2, 3), make())
    yield call(make(2, 3), make(1))


@samples("zero_")
def _(make):
    yield call(make(2, 3))


@samples("resize_", dtypes=ONE_OF_EACH, canonical=shape_only)
def _(make):
    for size in [(2, 3), (4,), (3, 5), (), (0,), (-1,)]:
        yield call(make(2, 3), size)
    yield call(make(2), 2, 3, 2, 2, memory_format=attr("channels_last"))
    yield call(make(2), 3, memory_format=attr("preserve_format"))


@samples("resize_as_", dtypes=ONE_OF_EACH, canonical=shape_only)
def _(make):
    yield call(make(2, 3), make(4, dtype="int8"))
    yield call(make(2, 3), make(2, 2), memory_format=attr("preserve_format"))


@samples("set_", dtypes=ONE_OF_EACH)
def _(make):
    yield call(make(2))
    yield call(make(2), make(2, 3))
    yield call(make(2), [1])


@samples(*"""shape ndim itemsize nbytes size dim numel nelement element_size item tolist
         is_tensor is_floating_point is_complex is_signed is_nonzero is_cpu is_cuda is_meta
         is_quantized is_mps is_xpu
         get_device""".split())  # fmt: skip
def _(make):
    for shape in [(), (1, 1), (0,), (2, 3)]:
        yield call(make(*shape))


@samples("size", dtypes=ONE_OF_EACH)
def _(make):
    for dim in [0, -1, 2]:
        yield call(make(2, 3), dim)


@samples("is_same_size", dtypes=ONE_OF_EACH)
def _(make):
    for shape in [(2, 3), (3, 2), (1, 2, 3)]:
        yield call(make(2, 3), make(*shape, dtype="int8"))


@samples("promote_types", "can_cast", dtypes=TORCH_DTYPES)
def _(make):
    for other in TORCH_DTYPES:
        yield call(attr(make.dtype), attr(other))


@samples("result_type", dtypes=[dtype for dtype in TORCH_DTYPES if dtype != "float16"])
def _(make):
    for number in [True, 1, 2.5, 1j]:
        yield call(make(2), number)
        yield call(number, make(2))
        yield call(number, 1)
    yield call(tensor=make(2), other=make(2, dtype="int16"))
    yield call(make(2), "1")


@samples("get_default_dtype", dtypes=["float32"])
def _(make):
    yield call()


tested_apart("tensor/test_object.py", "dtype device stride data_ptr as_subclass")
tested_apart("tensor/test_object.py", "base owns_data readonly")
tested_apart("ops/shape/test_views.py", "storage_offset")
tested_apart("tensor/test_memory_formats.py", "is_contiguous dim_order")
tested_apart("ops/shape/test_resizing.py", "storage untyped_storage is_set_to")
tested_apart("tensor/test_iteration.py", "flat ndenumerate nditer")
tested_apart("exchange/test_buffers.py", "numpy from_numpy frombuffer")
tested_apart("exchange/test_dlpack.py", "from_dlpack")
tested_apart("storage/test_pickle.py", "rebuild_tensor")
tested_apart("storage/test_shared_memory.py", "is_shared share_memory_")
