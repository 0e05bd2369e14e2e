"""Moving a tensor into memory that other processes can map."""
from cpython.exc cimport PyErr_SetFromErrno
from cpython.object cimport PyObject

from lmmc._core.tensor.storage cimport Storage
from lmmc._ops.gradients cimport detached
from lmmc._ops.shape.resizing cimport replace_memory
from lmmc._runtime.builtins cimport counter_read
from lmmc._tensor.dispatch.watching cimport on_host
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import invalid
from lmmc._ops._framework.registry import method


cdef extern from "Python.h":
    Py_ssize_t Py_REFCNT(PyObject *instance)

cdef extern from *:
    """
    #include <linux/memfd.h>
    #include <sys/syscall.h>
    """
    enum:
        MFD_CLOEXEC, SYS_memfd_create
    long syscall(long number, const char *name, int flags)


def anonymous_file() -> int:
    """`os.memfd_create`, which is missing from a Python built for an old glibc, such as conda's."""
    cdef long descriptor = syscall(SYS_memfd_create, "lmmc", MFD_CLOEXEC)
    if descriptor < 0:
        PyErr_SetFromErrno(OSError)
    return descriptor


cdef bint has_other_users(Tensor tensor) except -1:
    """Whether a view or an export, other than a base that nobody else can reach, has its memory."""
    cdef Storage *storage = <Storage *>live("share_memory_", tensor).storage
    cdef bint has_hidden_base = (
        tensor.root is not None and tensor.root.descriptor.storage == <void *>storage
        and Py_REFCNT(<PyObject *>tensor.root) == 1 + (tensor._base is tensor.root))
    return counter_read(&storage.count) > 1 + has_hidden_base


@method
def is_shared(Tensor input not None) -> bool:
    """Whether the memory is shared between processes, as it is after `share_memory_`."""
    from lmmc._ops.io.shared_memory import segment_of
    return segment_of(input) is not None


@method
def share_memory_(Tensor input not None) -> Tensor:
    """Moves the elements into shared memory, which `multiprocessing` passes without a copy."""
    from lmmc._ops.io.shared_memory import shared_copy
    if not is_shared(input):
        on_host("share_memory_", input)
        if has_other_users(input):
            raise invalid("share_memory_: other views or exports of this memory would be left "
                          "behind; share it before making them, or share a clone")
        replace_memory("share_memory_", input, shared_copy(detached(input)))
    return input
