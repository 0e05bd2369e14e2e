"""The native steps of factorizations, each in place on column-major matrices that are new."""
from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport numel
from lmmc._cpu.linalg.factor cimport (
    BACKWARD, ELIMINATE, FIND_REFLECTORS, FROM_IDENTITY, REFLECT, STEP_OPERANDS, SUBSTITUTE,
    SWAP_ROWS, TARGET, UNIT_DIAGONAL, run_step, step_t,
)
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor


cdef enum:
    GIL_FREE_SIZE = 1024  # elements of the target, each of which takes many multiply-adds


cdef int run(step_t step, Tensor target, Tensor factors, Tensor listed, int options) except -1:
    cdef lmmc_tensor_t held[STEP_OPERANDS]
    cdef lmmc_status_t status
    cdef tuple operands = (target, factors, listed)
    cdef int i
    for i in range(STEP_OPERANDS):
        readable("linalg", <Tensor>operands[i])
    for i in range(STEP_OPERANDS):
        check(lmmc_tensor_alias(&(<Tensor>operands[i]).descriptor, &held[i]))
    if numel(&held[TARGET]) < GIL_FREE_SIZE:
        return check(run_step(step, held, options))
    for i in range(STEP_OPERANDS):
        lmmc_tensor_retain(&held[i])
    with nogil:
        status = run_step(step, held, options)
    for i in range(STEP_OPERANDS):
        lmmc_tensor_destroy(&held[i])
    return check(status)


def eliminate(Tensor A not None, Tensor pivots not None) -> None:
    """Turns A into its packed L and U, and lists the row from 1 that each was swapped with."""
    run(ELIMINATE, A, A, pivots, 0)


def swap_rows(Tensor X not None, Tensor pivots not None, undoes: bool = False) -> None:
    run(SWAP_ROWS, X, X, pivots, BACKWARD if undoes else 0)


def substitute_directly(Tensor A not None, Tensor X not None, upper: bool, is_unit: bool) -> None:
    """Turns the right-hand side X into the solution, for a triangle of at most 64 rows."""
    run(SUBSTITUTE, X, A, X, (BACKWARD if upper else 0) | (UNIT_DIAGONAL if is_unit else 0))


def find_reflectors(Tensor A not None, Tensor tau not None) -> None:
    """Turns A into R with Q's reflectors below it, and lists their scales."""
    run(FIND_REFLECTORS, A, A, tau, 0)


def expand_reflectors(Tensor packed not None, Tensor tau not None, Tensor Q not None) -> None:
    """Turns the first columns of the identity into those of Q."""
    run(REFLECT, Q, packed, tau, BACKWARD | FROM_IDENTITY)


def reflect_in_turn(Tensor packed not None, Tensor tau not None, Tensor X not None,
                    adjoint: bool) -> None:
    """Multiplies X by Q or by its adjoint."""
    run(REFLECT, X, packed, tau, 0 if adjoint else BACKWARD)
