"""The engine's factorizations, each in place on column-major matrices that are new."""
cimport lmmc._cpu.linalg.blocked as blocked
from lmmc._core.api cimport *
from lmmc._core.tensor.shape cimport numel
from lmmc._tensor.dispatch.watching cimport readable
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor


cdef enum:
    GIL_FREE_SIZE = 1024  # elements of the factors, each of which takes many multiply-adds
    OPERANDS = 3

cdef enum Routine:
    ELIMINATE, SWAP_ROWS, SUBSTITUTE, CHOLESKY, FIND_REFLECTORS, REFLECT


cdef lmmc_status_t perform(Routine routine, const lmmc_tensor_t *x, bint first,
                           bint second) noexcept nogil:
    if routine == ELIMINATE:
        return blocked.eliminate(x, x + 1)
    if routine == SWAP_ROWS:
        return blocked.swap_rows(x, x + 1, first)
    if routine == SUBSTITUTE:
        return blocked.substitute(x, x + 1, first, second)
    if routine == CHOLESKY:
        return blocked.factor_cholesky(x)
    if routine == FIND_REFLECTORS:
        return blocked.find_reflectors(x, x + 1)
    return blocked.reflect(x, x + 1, x + 2, first, second)


cdef int run(Routine routine, tuple operands, bint first=False, bint second=False) except -1:
    cdef lmmc_tensor_t held[OPERANDS]
    cdef lmmc_status_t status
    cdef int i, count = len(operands)
    cdef bint is_small = True
    for i in range(count):
        readable("linalg", <Tensor>operands[i])
    for i in range(count):
        check(lmmc_tensor_alias(&(<Tensor>operands[i]).descriptor, &held[i]))
        is_small = is_small and numel(&held[i]) < GIL_FREE_SIZE
    if is_small:
        return check(perform(routine, held, first, second))
    for i in range(count):
        lmmc_tensor_retain(&held[i])
    with nogil:
        status = perform(routine, held, first, second)
    for i in range(count):
        lmmc_tensor_destroy(&held[i])
    return check(status)


def eliminate(Tensor A not None, Tensor pivots not None) -> None:
    """Turns A into its packed L and U, and lists the row from 1 that each was swapped with."""
    run(ELIMINATE, (A, pivots))


def swap_rows(Tensor X not None, Tensor pivots not None, undoes: bool = False) -> None:
    run(SWAP_ROWS, (X, pivots), undoes)


def substitute_in_place(Tensor A not None, Tensor X not None, upper: bool, is_unit: bool) -> None:
    """Turns the right-hand side X into the solution."""
    run(SUBSTITUTE, (X, A), upper, is_unit)


def factor_cholesky(Tensor A not None) -> None:
    """Turns the upper triangle into U, whose diagonal has NaN from where that fails."""
    run(CHOLESKY, (A,))


def find_reflectors(Tensor A not None, Tensor tau not None) -> None:
    """Turns A into R with Q's reflectors below it, and lists their scales."""
    run(FIND_REFLECTORS, (A, tau))


def expand_reflectors(Tensor packed not None, Tensor tau not None, Tensor Q not None) -> None:
    """Turns the first columns of the identity into those of Q."""
    run(REFLECT, (Q, packed, tau), False, True)


def reflect(Tensor packed not None, Tensor tau not None, Tensor X not None, adjoint: bool) -> None:
    """Multiplies X by Q or by its adjoint."""
    run(REFLECT, (X, packed, tau), adjoint)
