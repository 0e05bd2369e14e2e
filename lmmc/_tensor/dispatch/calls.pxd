from lmmc._core.ops.call cimport Call, start_call
from lmmc._core.ops.selection cimport Selection
from lmmc._core.tensor.device cimport is_gpu
from lmmc._core.types cimport (
    LMMC_DEVICE_CPU, lmmc_device_t, lmmc_dims_t, lmmc_dtype_t, lmmc_op_t, lmmc_status_t,
    lmmc_tensor_t,
)
from lmmc._tensor.dispatch.watching cimport readable, thread_tracer, tracing_threads
from lmmc._tensor.tensor cimport Tensor


cdef enum:
    # Less work than this is over sooner than the GIL could change hands.
    GIL_FREE_WORK = 32768


ctypedef lmmc_status_t (*ListView)(const lmmc_tensor_t *tensor, lmmc_dims_t items,
                                   lmmc_tensor_t *out) noexcept nogil


cdef inline void start(Call *call, lmmc_op_t op) noexcept:
    start_call(call, op)
    call.keeps_order = True
    call.inputs[1] = NULL


# Infers a started call, then executes it into `out`, or into a new tensor of `like`'s class.
cdef Tensor dispatch(Call *call, like, Tensor out)
# The same, for an op's first two results.
cdef tuple dispatch_for_both(Call *call, like)
# Each `perform` is the last part of an op, below every watcher. Several results come as a tuple.
cdef object perform(Call *call, like, Tensor out)

# Operands are Tensors, numbers or ndarrays. With `out`, each writes there and returns it.
cdef Tensor unary(lmmc_op_t op, x, Tensor out)
cdef Tensor binary(lmmc_op_t op, a, b, Tensor out)
cdef Tensor ternary(lmmc_op_t op, a, b, c, Tensor out)
cdef Tensor dispatch_mixed(lmmc_op_t op, list operands, Tensor out)
cdef Tensor dispatch_with(Call *call, list operands, Tensor out)
cdef Tensor reduce_with(lmmc_op_t op, Tensor x, double parameter, axes, bint keepdim,
                        lmmc_dtype_t dtype, Tensor out)
cdef Tensor copy(Tensor x, lmmc_dtype_t dtype, bint keeps_order)
cdef Tensor assign(Tensor target, value)

# The tensors are the caller's private aliases. `picks` holds None for each axis kept whole.
cdef Tensor gather(Tensor x, list picks)
# Values to accumulate have the target's dtype, which is no half type.
cdef int scatter(const char *op, Tensor target, list picks, Tensor values,
                 bint accumulates) except -1
cdef int select(const char *op, Tensor x, list picks, Selection *selection) except -1
cdef Tensor perform_gather(Tensor x, list picks)
cdef int perform_scatter(const char *op, Tensor target, list picks, Tensor values,
                         bint accumulates) except -1

cdef Tensor allocate_on(const char *op, lmmc_device_t device, lmmc_dtype_t dtype, lmmc_dims_t dims,
                        bint zeroed)
# New memory for an empty `out=` to take over.
cdef Tensor allocate_for(const char *op, Tensor out, lmmc_dims_t dims)
cdef Tensor allocate_like(Tensor x, lmmc_device_t device, lmmc_dtype_t dtype, bint keeps_order)
# The tensor itself if it is there already, and otherwise a copy.
cdef Tensor on_device(Tensor x, lmmc_device_t device)
cdef Tensor fetch(const char *op, Tensor x)

# `view` is a new tensor that a view function of the engine has just filled, giving `status`.
cdef Tensor finish_view(Tensor view, Tensor source, lmmc_status_t status)
cdef Tensor alias(Tensor source)
cdef Tensor view_with(ListView function, Tensor source, lmmc_dims_t items)


cdef inline Tensor allocate(const char *op, lmmc_dtype_t dtype, lmmc_dims_t dims, bint zeroed):
    """On the host."""
    return allocate_on(op, LMMC_DEVICE_CPU, dtype, dims, zeroed)


cdef inline Tensor fetched(const char *op, Tensor x):
    """For reading the values: the tensor if it is `readable`, or a private copy from a GPU."""
    if is_gpu(x.descriptor.device):
        return fetch(op, x)
    readable(op, x)
    return x


cdef inline Tensor reduce(lmmc_op_t op, Tensor x, axes, bint keepdim, lmmc_dtype_t dtype,
                          Tensor out):
    return reduce_with(op, x, 0, axes, keepdim, dtype, out)


cdef inline Tensor finish_allocating(Tensor tensor):
    """Every tensor that is given new memory outside an op passes here, before it is filled."""
    if tracing_threads and thread_tracer() is not None:
        thread_tracer().allocated(tensor)
    return tensor
