"""The layers that look things up by index: embedding, nll_loss, and its adjoint nll_spread."""
from libc.stdint cimport int64_t, uint64_t

from lmmc._core.api cimport *
from lmmc._core.ops.call cimport Call, optional, start_call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.ops.nn cimport MEAN_REDUCTION, NO_REDUCTION, class_axis
from lmmc._core.tensor.dtypes cimport convert, is_signed
from lmmc._core.tensor.shape cimport element_or_null, itemsize
from lmmc._cpu.index.bounds cimport check_indices, read_indices
from lmmc._cpu.index.gather cimport run_gather
from lmmc._runtime.error cimport fail


cdef enum:
    TARGET, SCORES, LOSS
    BLOCK = 256


# What a walk over the targets does, besides checking them and summing their weights.
cdef enum:
    ONLY_WEIGH, SUM_LOSSES, STORE_LOSSES, SPREAD_LOSSES


ctypedef struct Targets:
    const Call *call
    lmmc_tensor_t scores  # those of class 0, in the shape of the targets
    const lmmc_tensor_t *loss
    int64_t classes, class_stride
    long double total_loss, total_weight, divisor  # for the range of a product of doubles


cdef lmmc_status_t run_embedding(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    """A gather along axis 0, by an index that is expanded along the rows."""
    cdef lmmc_tensor_t table, index, rows
    cdef Call gather
    cdef int axis
    cdef lmmc_status_t status = check_indices("embedding", call.inputs[1], call.inputs[0], 0, False)
    if status:
        return status
    if out.ndim == 1:
        lmmc_tensor_unsqueeze(out, 0, &rows)
    else:
        lmmc_tensor_alias(out, &rows)
    lmmc_tensor_alias(call.inputs[0], &table)
    lmmc_tensor_alias(call.inputs[1], &index)
    for axis in range(index.ndim, rows.ndim):
        index.dims[axis], index.strides[axis] = rows.dims[axis], 0
    for axis in range(1, rows.ndim):
        table.dims[axis], table.strides[axis] = rows.dims[axis], 0
    table.ndim = index.ndim = rows.ndim
    table.strides[rows.ndim - 1] = call.inputs[0].strides[1]
    start_call(&gather, LMMC_OP_GATHER)
    gather.inputs[0], gather.inputs[1], gather.attrs.gather.checks_late = &table, &index, True
    return run_gather(&gather, &rows)


cdef inline double read_real(const char *element, lmmc_dtype_t dtype) noexcept nogil:
    cdef double value
    if dtype == LMMC_FLOAT32:
        return (<const float *>element)[0]
    convert(&value, LMMC_FLOAT64, element, dtype, 1)
    return value


cdef inline void write_real(char *element, lmmc_dtype_t dtype, long double wide) noexcept nogil:
    cdef double value = <double>wide
    if dtype == LMMC_FLOAT32:
        (<float *>element)[0] = <float>value
    else:
        convert(element, dtype, &value, LMMC_FLOAT64, 1)


cdef lmmc_status_t visit_block(Targets *targets, int action, const lmmc_iter_t *walk, int64_t first,
                               int64_t count) noexcept nogil:
    cdef const Call *call = targets.call
    cdef const lmmc_tensor_t *weights = optional(call, 2)
    cdef lmmc_dtype_t dtype = targets.scores.dtype, index_dtype = call.inputs[1].dtype
    cdef int64_t buffer[BLOCK]
    cdef const int64_t *classes = read_indices(walk.data[TARGET] + first * walk.strides[TARGET],
                                               walk.strides[TARGET], index_dtype, count, buffer)
    cdef long double weight = 1, total_loss = 0, total_weight = 0
    cdef char *score
    cdef char *loss
    cdef int64_t i, chosen
    for i in range(count):
        chosen, loss = classes[i], walk.data[LOSS] + (first + i) * walk.strides[LOSS]
        if chosen == call.attrs.nn.ignore_index and (chosen >= 0 or is_signed(index_dtype)):
            if action == STORE_LOSSES:
                write_real(loss, dtype, 0)
            continue
        if <uint64_t>chosen >= <uint64_t>targets.classes:
            return fail(LMMC_STATUS_INDEX_OUT_OF_BOUNDS,
                        "%s: target %ld is out of bounds for %ld classes",
                        OPS[<int>call.op].name, chosen, targets.classes)
        if weights != NULL:
            weight = read_real(element_or_null(weights, &chosen), weights.dtype)
        total_weight += weight
        score = (walk.data[SCORES] + (first + i) * walk.strides[SCORES]
                 + chosen * targets.class_stride)
        if weight == 0:  # the score has no effect, even if it is not finite
            if action == STORE_LOSSES:
                write_real(loss, dtype, 0)
        elif action == SUM_LOSSES:
            total_loss -= weight * read_real(score, dtype)
        elif action == STORE_LOSSES:
            write_real(loss, dtype, -weight * read_real(score, dtype))
        elif action == SPREAD_LOSSES:
            write_real(score, dtype, -weight * read_real(loss, dtype) / targets.divisor)
    targets.total_loss += total_loss
    targets.total_weight += total_weight
    return LMMC_STATUS_OK


cdef lmmc_status_t visit(Targets *targets, int action) noexcept nogil:
    cdef const lmmc_tensor_t *operands[3]
    cdef lmmc_iter_t walk
    cdef int64_t first
    operands[TARGET], operands[SCORES] = targets.call.inputs[1], &targets.scores
    operands[LOSS] = targets.loss
    targets.total_loss = targets.total_weight = 0
    cdef lmmc_status_t status = lmmc_iter_init(operands, 3, LMMC_ORDER_ROW_MAJOR, &walk)
    while not status and lmmc_iter_next(&walk):
        first = 0
        while not status and first < walk.count:
            status = visit_block(targets, action, &walk, first, min(BLOCK, walk.count - first))
            first += BLOCK
    return status


cdef void set_scores(Targets *targets, const lmmc_tensor_t *scores) noexcept nogil:
    cdef int axis, classes = class_axis(scores.ndim)
    targets.classes = scores.dims[classes]
    targets.class_stride = scores.strides[classes] * itemsize(scores)
    lmmc_tensor_alias(scores, &targets.scores)
    targets.scores.ndim -= 1
    for axis in range(classes, targets.scores.ndim):
        targets.scores.dims[axis] = scores.dims[axis + 1]
        targets.scores.strides[axis] = scores.strides[axis + 1]


cdef lmmc_status_t run_nll(const Call *call, const lmmc_tensor_t *out) noexcept nogil:
    cdef bint averages = call.attrs.nn.reduction == MEAN_REDUCTION
    cdef lmmc_status_t status
    cdef Targets targets
    targets.call = call
    if call.op == LMMC_OP_NLL_SPREAD:
        set_scores(&targets, out)
        targets.loss = call.inputs[0]
        status = visit(&targets, ONLY_WEIGH)
        targets.divisor = targets.total_weight if averages else 1
        return status or lmmc_tensor_fill(out, 0) or visit(&targets, SPREAD_LOSSES)
    set_scores(&targets, call.inputs[0])
    targets.loss = out
    if call.attrs.nn.reduction == NO_REDUCTION:
        return visit(&targets, STORE_LOSSES)
    status = visit(&targets, SUM_LOSSES)
    if not status:
        write_real(<char *>out.data, out.dtype,
                   targets.total_loss / (targets.total_weight if averages else 1))
    return status
