"""The bridge's busiest path, compiled because it is most of what a small matrix costs."""
from contextvars import Context

cdef object numpy = None, asarray = None
# NumPy 2 keeps its handling of floating-point errors by context, and entering one takes a tenth of
# the time that `errstate` does.
cdef object quiet = None


cdef int load_numpy() except -1:
    global numpy, asarray, quiet
    numpy = __import__("numpy")
    if not numpy.__version__.startswith("1."):
        context = Context()
        context.run(numpy.seterr, all="ignore")
        quiet = context
    asarray = numpy.asarray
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
