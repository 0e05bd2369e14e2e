"""Running totals and softmax."""
from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call
from lmmc._core.tensor.dtypes cimport widens
from lmmc._tensor.arguments cimport parse_int
from lmmc._tensor.dispatch.calls cimport dispatch, start
from lmmc._tensor.dtypes cimport parse_dtype
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error
from lmmc._ops._framework.outputs import deliver_all
from lmmc._ops._framework.registry import function_and_method, method
from lmmc._ops._framework.results import named_result

RunningLeast = named_result("cummin", "values indices")
RunningGreatest = named_result("cummax", "values indices")


cdef Tensor scan(lmmc_op_t op, Tensor input, dim, dtype, Tensor out):
    cdef const char *name = lmmc_op_name(op)
    cdef Call call
    start(&call, op)
    call.attrs.scan.axis, call.requested = parse_int(name, dim), parse_dtype(dtype, LMMC_DTYPE_NONE)
    call.inputs[0] = live(name, input)
    if out is not None and not call.requested:  # as in PyTorch, `out` gets all of its precision
        if widens(input.descriptor.dtype, live(name, out).dtype):
            call.requested = out.descriptor.dtype
    return dispatch(&call, input, out)


cdef Tensor scan_in_place(lmmc_op_t op, Tensor input, dim, dtype):
    if dtype is not None and parse_dtype(dtype, LMMC_DTYPE_NONE) != input.descriptor.dtype:
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE, f"{lmmc_op_name(op).decode()}_: a tensor of "
                                                   f"{input.dtype} cannot become {dtype} in place")
    return scan(op, input, dim, None, input)


cdef object running_extremes(lmmc_op_t value_op, lmmc_op_t index_op, result, Tensor input, dim,
                             out):
    pair = result((scan(value_op, input, dim, None, None), scan(index_op, input, dim, None, None)))
    return pair if out is None else deliver_all(result.__name__, pair, out)


@function_and_method
def cumsum(Tensor input not None, dim: int, *, dtype: DType | None = None,
           Tensor out: Tensor | None = None) -> Tensor:
    """The running sum along an axis. Bool and integers give 64 bits unless `dtype` says not."""
    return scan(LMMC_OP_CUMSUM, input, dim, dtype, out)


@method
def cumsum_(Tensor input not None, dim: int, *, dtype: DType | None = None) -> Tensor:
    """`cumsum`, in place."""
    return scan_in_place(LMMC_OP_CUMSUM, input, dim, dtype)


@function_and_method
def cumprod(Tensor input not None, dim: int, *, dtype: DType | None = None,
            Tensor out: Tensor | None = None) -> Tensor:
    """The running product along an axis. Bool and integers give 64 bits unless `dtype` says not."""
    return scan(LMMC_OP_CUMPROD, input, dim, dtype, out)


@method
def cumprod_(Tensor input not None, dim: int, *, dtype: DType | None = None) -> Tensor:
    """`cumprod`, in place."""
    return scan_in_place(LMMC_OP_CUMPROD, input, dim, dtype)


@function_and_method
def cummin(Tensor input not None, dim: int, *, out: Any = None) -> Any:
    """`(values, indices)` of the least element so far: the latest among ties. NaN wins."""
    return running_extremes(LMMC_OP_CUMMIN, LMMC_OP_CUMARGMIN, RunningLeast, input, dim, out)


@function_and_method
def cummax(Tensor input not None, dim: int, *, out: Any = None) -> Any:
    """`(values, indices)` of the greatest element so far: the latest among ties. NaN wins."""
    return running_extremes(LMMC_OP_CUMMAX, LMMC_OP_CUMARGMAX, RunningGreatest, input, dim, out)


@function_and_method
def logcumsumexp(Tensor input not None, dim: int, *, Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm of the running sum of exponentials, without overflow."""
    return scan(LMMC_OP_LOGCUMSUMEXP, input, dim, None, out)


@function_and_method
def softmax(Tensor input not None, dim: int, dtype: DType | None = None, *,
            Tensor out: Tensor | None = None) -> Tensor:
    """The exponentials, scaled to sum to 1 along an axis."""
    return scan(LMMC_OP_SOFTMAX, input, dim, dtype, out)


@function_and_method
def log_softmax(Tensor input not None, dim: int, dtype: DType | None = None, *,
                Tensor out: Tensor | None = None) -> Tensor:
    """The logarithm of `softmax`, without underflow."""
    return scan(LMMC_OP_LOG_SOFTMAX, input, dim, dtype, out)
