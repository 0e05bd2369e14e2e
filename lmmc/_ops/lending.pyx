"""The bridge's busiest path, compiled because it is most of what a small matrix costs."""
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads

from contextvars import Context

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


def delegate_into(routine: Any, *operands: Any) -> None:
    """`delegate` for a routine, such as a ufunc, that fills the fresh tensors among its operands.

    Those then own their memory, and nothing needs wrapping. No tensor may be bfloat16.
    """
    if asarray is None:
        load_numpy()
    cdef list call = [routine]
    for operand in operands:
        call.append(asarray(operand))
    if quiet is not None:
        quiet.copy().run(*call)
    else:
        with numpy.errstate(all="ignore"):
            routine(*call[1:])
