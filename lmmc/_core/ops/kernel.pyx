"""The shape and the dtypes of a call of a user's kernel, from its signature and its loops."""
from libc.stdlib cimport strtoll
from libc.string cimport strncmp, strspn

from lmmc._core.ops.call cimport saturating_product
from lmmc._core.ops.promotion cimport common_dtype
from lmmc._core.tensor.device cimport is_gpu
from lmmc._core.tensor.dtypes cimport (
    DTYPE_COUNT, KIND_FLOAT, KIND_INTEGER, Scalar, check_fits, kind_of, name_of, real_dtype,
    size_of, widens,
)
from lmmc._core.tensor.shape cimport broadcast_with, move_descriptor, shape_text, wrap_axis
from lmmc._core.types cimport *
from lmmc._runtime.error cimport dims_text, fail


ctypedef struct Parser:
    const char *text  # what is left
    const char *names[MOST_SIZES]
    size_t lengths[MOST_SIZES]
    Signature *out


cdef bint take(Parser *parser, char symbol) noexcept nogil:
    parser.text += strspn(parser.text, " ")
    cdef bint is_next = parser.text[0] == symbol
    parser.text += is_next
    return is_next


cdef int take_size(Parser *parser) noexcept nogil:
    """The place of a name or a number among the sizes, or -1."""
    cdef const char *name = parser.text + strspn(parser.text, " ")
    cdef size_t digits = strspn(name, "0123456789")
    cdef size_t length = digits or strspn(
        name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789")
    cdef int i, count = parser.out.size_count
    parser.text = name + length
    for i in range(count):
        if parser.lengths[i] == length and not strncmp(parser.names[i], name, length):
            return i
    if length == 0 or digits > 18 or count == MOST_SIZES:
        return -1
    parser.names[count], parser.lengths[count], parser.out.size_count = name, length, count + 1
    parser.out.sizes[count] = strtoll(name, NULL, 10) if digits else UNKNOWN_SIZE
    return count


cdef bint take_core(Parser *parser, int operand) noexcept nogil:
    cdef int rank
    parser.out.ranks[operand] = 0
    if not take(parser, c"("):
        return False
    if take(parser, c")"):
        return True
    for rank in range(MOST_CORE_AXES):
        parser.out.cores[operand][rank], parser.out.ranks[operand] = take_size(parser), rank + 1
        if parser.out.cores[operand][rank] < 0:
            return False
        if not take(parser, c","):
            return take(parser, c")")
    return False


cdef lmmc_status_t parse_signature(const lmmc_kernel_t *kernel, Signature *out) noexcept nogil:
    cdef Parser parser
    parser.text, parser.out, out.inputs, out.size_count = kernel.signature, out, 1, 0
    cdef bint is_sound = take_core(&parser, 0)
    while is_sound and take(&parser, c","):
        is_sound = out.inputs < MAX_INPUTS and take_core(&parser, out.inputs)
        out.inputs += 1
    cdef int i, given = out.size_count
    if not (is_sound and take(&parser, c"-") and take(&parser, c">")
            and take_core(&parser, out.inputs) and take(&parser, 0)):
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: '%s' is no signature such as '(n),()->(n)', "
                    "with one result, and at most %d inputs, %d axes in each and %d sizes",
                    kernel.name, kernel.signature, MAX_INPUTS, MOST_CORE_AXES, MOST_SIZES)
    for i in range(given, out.size_count):
        if out.sizes[i] == UNKNOWN_SIZE:
            return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: in '%s', no input has the size %.*s",
                        kernel.name, kernel.signature, <int>parser.lengths[i], parser.names[i])
    return LMMC_STATUS_OK


cdef void move_axis_last(lmmc_tensor_t *view, int64_t axis) noexcept nogil:
    cdef int i
    for i in range(axis + view.ndim * (axis < 0), view.ndim - 1):
        view.dims[i], view.dims[i + 1] = view.dims[i + 1], view.dims[i]
        view.strides[i], view.strides[i + 1] = view.strides[i + 1], view.strides[i]


cdef bint take_sizes(Signature *signature, int operand, const lmmc_tensor_t *view) noexcept nogil:
    cdef int axis, first = view.ndim - signature.ranks[operand]
    cdef int64_t *size
    for axis in range(max(first, 0), view.ndim):
        size = &signature.sizes[signature.cores[operand][axis - first]]
        if size[0] not in (UNKNOWN_SIZE, view.dims[axis]):
            return False
        size[0] = view.dims[axis]
    return first >= 0


cdef lmmc_status_t check_usage(const Call *call, const Signature *signature) noexcept nogil:
    cdef const lmmc_kernel_t *kernel = kernel_of(call)
    cdef int i, greatest_rank = 0
    for i in range(signature.inputs + 1):
        greatest_rank = max(greatest_rank, signature.ranks[i])
    if call.attrs.kernel.inputs != signature.inputs:
        return fail(LMMC_STATUS_WRONG_TYPE, "%s: it takes %d inputs, not %ld", kernel.name,
                    signature.inputs, call.attrs.kernel.inputs)
    if call.attrs.kernel.axis != -1 and greatest_rank != 1:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: '%s' has no single axis to choose",
                    kernel.name, kernel.signature)
    if is_gpu(call.device):
        return fail(LMMC_STATUS_NOT_IMPLEMENTED, "%s: its loops run on the CPU; copy the inputs "
                    "with cpu()", kernel.name)
    return LMMC_STATUS_OK


cdef lmmc_status_t bind_signature(const Call *call, Signature *out,
                                  lmmc_tensor_t *views) noexcept nogil:
    cdef const lmmc_kernel_t *kernel = kernel_of(call)
    cdef lmmc_status_t status = parse_signature(kernel, out) or check_usage(call, out)
    cdef int64_t axis
    cdef int i
    for i in range(0 if status else out.inputs):
        move_descriptor(&views[i], call.inputs[i])
        if out.ranks[i] == 1 and views[i].ndim:
            axis = call.attrs.kernel.axis
            status = wrap_axis(kernel.name, &axis, views[i].ndim, views[i].ndim)
            if status:
                break
            move_axis_last(&views[i], axis)
        if not take_sizes(out, i, &views[i]):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: input %d has shape %s, which does not "
                        "fit '%s'", kernel.name, i + 1, shape_text(call.inputs[i]),
                        kernel.signature)
    return status


cdef lmmc_status_t infer_shape(Call *call, const Signature *signature,
                               const lmmc_tensor_t *views) noexcept nogil:
    cdef const char *name = kernel_of(call).name
    cdef int i, rank = signature.ranks[signature.inputs]
    cdef int64_t axis = call.attrs.kernel.axis
    call.ndim = 0
    for i in range(signature.inputs):
        if not broadcast_with(&call.ndim, call.dims, views[i].ndim - signature.ranks[i],
                              views[i].dims):
            return fail(LMMC_STATUS_DIMENSION_MISMATCH, "%s: the other axes, %s and %s, do not "
                        "broadcast", name, dims_text(call.dims, call.ndim),
                        dims_text(views[i].dims, views[i].ndim - signature.ranks[i]))
    if call.ndim + rank > LMMC_MAX_RANK:
        return fail(LMMC_STATUS_INVALID_ARGUMENT, "%s: rank %d is more than the limit of %d", name,
                    call.ndim + rank, LMMC_MAX_RANK)
    for i in range(call.ndim):
        call.work = saturating_product(call.work, call.dims[i])
    for i in range(rank):
        call.dims[call.ndim + i] = signature.sizes[signature.cores[signature.inputs][i]]
    call.ndim += rank
    if rank != 1:
        return LMMC_STATUS_OK
    if wrap_axis(name, &axis, call.ndim, call.ndim):
        return LMMC_STATUS_INDEX_OUT_OF_BOUNDS
    for i in range(call.ndim - 1, axis, -1):
        call.dims[i], call.dims[i - 1] = call.dims[i - 1], call.dims[i]
    return LMMC_STATUS_OK


cdef bint holds(lmmc_dtype_t wider, lmmc_dtype_t dtype) noexcept nogil:
    """Promotion alone would put int32 in float32. For int64, float64 is the best that there is."""
    cdef int64_t size = size_of(real_dtype(wider))
    return widens(dtype, wider) and (kind_of(dtype) != KIND_INTEGER or kind_of(wider) < KIND_FLOAT
                                     or size > size_of(dtype) or size == 8)


cdef lmmc_dtype_t choose_loop(const lmmc_kernel_t *kernel, lmmc_dtype_t common) noexcept nogil:
    cdef lmmc_dtype_t dtype, best = LMMC_DTYPE_NONE
    cdef int i
    for i in range(1, DTYPE_COUNT):
        dtype = <lmmc_dtype_t>i
        if kernel.loops[i] != NULL and holds(dtype, common) and (
                not best or kind_of(dtype) < kind_of(best)
                or kind_of(dtype) == kind_of(best) and size_of(dtype) < size_of(best)):
            best = dtype
    return best


cdef lmmc_status_t infer_loop(Call *call) noexcept nogil:
    cdef const lmmc_kernel_t *kernel = kernel_of(call)
    cdef lmmc_dtype_t common = common_dtype(call, 0, call.attrs.kernel.inputs)
    cdef lmmc_dtype_t dtype = choose_loop(kernel, common)
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int i
    if not dtype:
        return fail(LMMC_STATUS_UNSUPPORTED_DTYPE, "%s: it has no loop whose dtype holds %s",
                    kernel.name, name_of(common))
    call.kernel_dtype = call.result_dtype = dtype
    if size_of(common) == 2 and kind_of(common) == kind_of(dtype) == KIND_FLOAT:
        call.result_dtype = common
    for i in range(MAX_INPUTS):
        call.input_dtypes[i] = dtype
        if call.numbers >> i & 1:
            status = status or check_fits(kernel.name, <const Scalar *>call.inputs[i].data,
                                          call.inputs[i].dtype, dtype)
    return status


cdef lmmc_status_t infer_kernel(Call *call, const op_facts_t *facts) noexcept nogil:
    cdef Signature signature
    cdef lmmc_tensor_t views[MAX_INPUTS]
    cdef lmmc_status_t status = bind_signature(call, &signature, views)
    cdef int i
    if status:
        return status
    call.attrs.kernel.is_elementwise = signature.size_count == 0
    call.is_flat, call.work = False, facts.cost
    for i in range(signature.size_count):
        call.work = saturating_product(call.work, max(signature.sizes[i], 1))
    return infer_shape(call, &signature, views) or infer_loop(call)
