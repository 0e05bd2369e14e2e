from libc.stdint cimport int64_t

from lmmc._core.ops.call cimport Call
from lmmc._cpu.elementwise.chain cimport Chain
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# The memory that a place lies in. From FIRST_INPUT come the inputs, and then the new results.
cdef enum:
    ABSENT = -2  # an axis that an index keeps whole
    FIXED = -1  # a captured tensor, a constant or a number, whose address is known
    ARENA = 0  # the temporaries of one run
    FIRST_INPUT = 1


ctypedef struct Place:
    int64_t memory
    lmmc_tensor_t view  # unless it is fixed, `data` holds an offset in bytes


# With each kind, the order of its places.
cdef enum:
    STEP_CALL  # result, inputs
    STEP_GATHER  # result, source, picks
    STEP_SCATTER  # target, values, picks
    STEP_JOIN  # result, inputs
    STEP_CHAIN  # the chain's operands
    STEP_CALL_THEN_CHAIN  # as for a call, and then for a chain
    STEP_CHAIN_THEN_REDUCE  # likewise
    STEP_OPAQUE  # whatever its function expects


ctypedef struct Step:
    int kind
    int64_t count
    Place *places
    Call call  # inferred; the inputs are set for each run
    Chain chain
    const char *name
    int64_t axis  # of a join
    bint stacks, accumulates
    bint is_checkpoint  # after it, the caller may stop the run
    void *function


ctypedef struct Input:
    lmmc_tensor_t layout
    bint is_written, is_dense


# What an lmmc_graph_t points at.
ctypedef struct Graph:
    int64_t step_count, input_count, result_count, output_count, most_places, arena_bytes
    Step *steps
    Input *inputs
    int64_t *result_bytes
    Place *outputs
    lmmc_status_t (*run_opaque)(void *function, const lmmc_tensor_t **tensors, int64_t count,
                                void *context) noexcept nogil
    lmmc_status_t (*checkpoint)(void *context) noexcept nogil
    void (*release)(void *owner) noexcept nogil
    void *owner


cdef extern nogil:
    # `context` is handed to each opaque step, and to each checkpoint unless it is null.
    lmmc_status_t run_graph "lmmc_private_run_graph"(
        const Graph *graph, const lmmc_tensor_t *const *inputs, lmmc_tensor_t *outputs,
        void *context) noexcept
