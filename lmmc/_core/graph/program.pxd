from libc.stdint cimport int64_t

from lmmc._core.ops.attributes cimport attributes_t
from lmmc._core.ops.call cimport MAX_INPUTS, Call, start_call
from lmmc._core.ops.facts cimport OPS
from lmmc._core.tensor.dtypes cimport Scalar
from lmmc._core.types cimport LMMC_MAX_RANK, lmmc_device_t, lmmc_dtype_t, lmmc_op_t, lmmc_status_t


# A compiled graph as data: op ids, attributes, and offsets into numbered buffers. It is one block
# of bytes with no address in it, so it means the same in any process. The header comes first, and
# then the tables that it counts.

# The buffers are numbered from ARENA. After the inputs come those that each run makes: the new
# results, and an arena for each GPU. Last are the tensors that the graph holds: its constants, and
# those that it captured.
cdef enum:
    UNSTORED = -1  # a value inside a fused group, which has no memory
    ARENA = 0  # the temporaries of one run, on the host
    FIRST_INPUT = 1

cdef enum:
    NO_PLACE = -1  # as an operand: a bare number, or an axis that an index keeps whole


# A view of a buffer. Equal views share one place.
ctypedef struct Place:
    int64_t buffer, offset  # in bytes
    lmmc_device_t device
    lmmc_dtype_t dtype
    int ndim
    int64_t dims[LMMC_MAX_RANK]
    int64_t strides[LMMC_MAX_RANK]


# With each kind, the order of its operands.
cdef enum:
    STEP_CALL  # the results, the inputs
    STEP_GATHER  # the result, the source, the picks
    STEP_SCATTER  # the target, the values, the picks
    STEP_CONCAT  # the result, the inputs
    STEP_CHECK  # one bool; unless it is true, the run fails
    STEP_OPAQUE  # whatever its function expects


ctypedef struct Step:
    int kind
    # How many of the next steps run as one kernel with this one. They are all elementwise calls,
    # except that the first may be a product or the last a reduction.
    int fused
    int64_t first, count  # its operands
    int64_t text  # the offset of the name for its errors, or of a check's message

    # Of a call. Binding infers the rest.
    lmmc_op_t op
    lmmc_dtype_t requested
    attributes_t attrs
    Scalar numbers[MAX_INPUTS]
    lmmc_dtype_t number_dtypes[MAX_INPUTS]

    int64_t axis  # of a concatenation
    bint stacks, accumulates
    lmmc_status_t failure  # of a check
    int64_t function  # the number of an opaque step's, or of a call's kernel


ctypedef struct Input:
    int64_t place
    bint is_written, is_dense


ctypedef struct Made:
    int64_t bytes, device


ctypedef struct Program:
    int64_t step_count, place_count, input_count, made_count, output_count, operand_count
    int64_t held_count, arena_bytes


cdef inline void start_step(Call *call, const Step *step) noexcept nogil:
    """All of its call but the inputs."""
    start_call(call, step.op)
    call.attrs, call.requested = step.attrs, step.requested
    call.result_count = step.count - OPS[<int>step.op].arity


cdef inline const Step *steps_of(const Program *program) noexcept nogil:
    return <const Step *>(program + 1)


cdef inline const Place *places_of(const Program *program) noexcept nogil:
    return <const Place *>(steps_of(program) + program.step_count)


cdef inline const Input *inputs_of(const Program *program) noexcept nogil:
    return <const Input *>(places_of(program) + program.place_count)


cdef inline const Made *made_by(const Program *program) noexcept nogil:
    return <const Made *>(inputs_of(program) + program.input_count)


cdef inline const int64_t *outputs_of(const Program *program) noexcept nogil:
    """The place of each."""
    return <const int64_t *>(made_by(program) + program.made_count)


cdef inline const int64_t *operands_of(const Program *program) noexcept nogil:
    """The place of each."""
    return outputs_of(program) + program.output_count


cdef inline const char *text_of(const Program *program) noexcept nogil:
    return <const char *>(operands_of(program) + program.operand_count)


cdef inline int64_t size_of_tables(const Program *program) noexcept nogil:
    """All of it but the text."""
    return (sizeof(Program) + program.step_count * sizeof(Step)
            + program.place_count * sizeof(Place)
            + program.input_count * sizeof(Input) + program.made_count * sizeof(Made)
            + (program.output_count + program.operand_count) * sizeof(int64_t))
