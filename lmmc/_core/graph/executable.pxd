from libc.stdint cimport int64_t

from lmmc._core.backend cimport Backend
from lmmc._core.graph.program cimport Program, Step
from lmmc._core.ops.call cimport Call
from lmmc._core.types cimport lmmc_status_t, lmmc_tensor_t


# A place, as a descriptor. Unless its buffer is FIXED, each run adds the address.
ctypedef struct Operand:
    int64_t buffer, offset
    lmmc_tensor_t view

cdef enum:
    ABSENT = -2
    FIXED = -1


# A step, or a fused group, ready to run. A group's operands are its call's and then its chain's.
ctypedef struct Task:
    const Step *step
    Operand *operands
    int64_t count, chain_start
    Call call  # inferred; the inputs are set for each run
    const Backend *backend  # of a chain
    void *chain
    bint is_checkpoint  # after it, the caller may stop the run


# A program bound to memory and code. An lmmc_graph_t points at one.
ctypedef struct Executable:
    const Program *program
    Task *tasks
    Operand *inputs
    Operand *outputs
    int64_t task_count, most_operands
    int64_t work  # about, and only up to a million for each task
    bint uses_gpu
    Executable *next  # for inputs of other shapes, or null

    # Whoever binds it sets these.
    int64_t budget  # the most bytes for an op's scratch, or 0 for no limit
    const int64_t *kernels  # the addresses of users'
    lmmc_status_t (*run_opaque)(void *owner, int64_t function, const lmmc_tensor_t **tensors,
                                int64_t count, void *context) noexcept nogil
    lmmc_status_t (*checkpoint)(void *context) noexcept nogil
    void (*release)(void *owner) noexcept nogil
    void *owner


cdef extern nogil:
    # `context` is handed to each opaque step, and to each checkpoint unless it is null.
    lmmc_status_t run_graph "lmmc_private_run_graph"(
        const Executable *graph, const lmmc_tensor_t *const *inputs, lmmc_tensor_t *outputs,
        void *context) noexcept
