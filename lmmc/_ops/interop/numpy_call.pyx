"""The bridge's busiest path, compiled because it is most of what a small matrix costs."""
from lmmc._ops.linalg.large_stack cimport call_on_large_stack, has_small_stack
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads

from contextvars import Context


cdef enum:
    SMALL_MATRIX = 256  # elements; OpenBLAS uses no threads for these, and so little stack

cdef object numpy = None, asarray = None
# NumPy 2 keeps its handling of floating-point errors by context, and entering one takes a tenth of
# the time that `errstate` does.
cdef object quiet = None


cdef int load_numpy() except -1:
    global numpy, asarray, quiet
    module, context = __import__("numpy"), None
    if not module.__version__.startswith("1."):
        context = Context()
        context.run(module.seterr, all="ignore")
    function = module.asarray
    pause_other_threads()
    if asarray is None:
        numpy, asarray, quiet = module, function, context
    resume_other_threads()
    return 0


cdef bint has_large_matrices(list arrays) except -1:
    for array in arrays:
        if array.ndim > 1 and array.shape[-2] * array.shape[-1] > SMALL_MATRIX:
            return True
    return False


def call_quietly(routine: Any, *arrays: Any) -> None:
    with numpy.errstate(all="ignore"):
        routine(*arrays)


def delegate_into(routine: Any, *operands: Any) -> None:
    """`delegate` for a routine, such as a ufunc, that fills the fresh tensors among its operands.

    Those then own their memory, and nothing needs wrapping. No tensor may be bfloat16.
    """
    if asarray is None:
        load_numpy()
    cdef list call = [routine]
    for operand in operands:
        call.append(asarray(operand))
    run = call_quietly if quiet is None else quiet.copy().run
    if has_small_stack() and has_large_matrices(call[1:]):
        call_on_large_stack(run, call)
    else:
        run(*call)
