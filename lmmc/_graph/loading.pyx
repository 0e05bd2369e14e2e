"""`lmmc.load_graph`: the core's loader, and the nesting of results that only Python needs."""
cimport cython
from libc.errno cimport errno

from lmmc._core.api cimport lmmc_file_close, lmmc_file_metadata
from lmmc._core.graph.loading cimport GRAPH_VERSION, load_graphs
from lmmc._core.io.loading cimport open_file
from lmmc._core.types cimport *
from lmmc._graph.runner cimport hand_to_python, run_from_python
from lmmc._tensor.dispatch.watching cimport thread_tracer
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor

import json
import os

from lmmc import _ops
from lmmc._errors import Error, error, invalid, wrong_type

VERSION = GRAPH_VERSION
NESTING_KEY = "lmmc.graph.results"


cdef enum:
    DEEPEST = 100


cdef object nested(nesting, tensors):
    """null stands for a tensor. Anything else is a pair: a kind, and what that holds."""
    if nesting is None:
        return next(tensors)
    kind, contents = nesting
    if kind == "dict":
        return {key: nested(item, tensors) for key, item in contents}
    if kind == "value":
        return contents
    return {"tuple": tuple, "list": list}[kind]([nested(item, tensors) for item in contents])


cdef object checked_nesting(text, count):
    try:
        nesting, positions = json.loads(text), iter(range(count + 1))
        nested(nesting, positions)
        if next(positions) == count:
            return nesting
    except (ValueError, TypeError, LookupError, StopIteration, RecursionError):
        pass
    raise invalid(f"its {NESTING_KEY!r} does not describe {count} tensors")


cdef int collect(str op, arguments, list tensors, int depth) except -1:
    for argument in arguments:
        if isinstance(argument, Tensor):
            tensors.append(argument)
        elif isinstance(argument, (tuple, list)) and depth < DEEPEST:
            collect(op, argument, tensors, depth + 1)
        else:
            raise wrong_type(op, "arguments that are tensors, or tuples and lists of them",
                             argument)
    return 0


cpdef list tensors_among(str op, arguments):
    """Depth first. A run could not tell if another argument differed from its example."""
    cdef list tensors = []
    collect(op, arguments, tensors, 0)
    return tensors


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class LoadedGraph:
    """What `lmmc.load_graph` gives. It is called as the saved function was."""

    def __cinit__(self, bytes path not None):
        cdef lmmc_file_t *file = NULL
        cdef const char *name = path
        cdef lmmc_status_t status
        cdef int reason
        with nogil:
            status = open_file(name, True, &file) or load_graphs(file, &self.graph)
            reason = errno
        try:
            if status == LMMC_STATUS_IO_ERROR:
                raise OSError(reason, os.strerror(reason), os.fsdecode(path))
            check(status)
            self.release = self.graph.release
            hand_to_python(self.graph, self)
            self.result_types = [Tensor] * self.graph.program.output_count
            name = lmmc_file_metadata(file, NESTING_KEY.encode())
            self.nesting = checked_nesting(b"" if name == NULL else <bytes>name,
                                           len(self.result_types))
        finally:
            lmmc_file_close(file)

    def __dealloc__(self):
        if self.graph != NULL:
            self.release(self.graph)

    def __call__(self, *arguments):
        tensors = tensors_among("graph", arguments)
        if thread_tracer() is not None:
            raise invalid("graph: one graph cannot run inside another's trace")
        if len(tensors) != self.graph.program.input_count:
            raise error(LMMC_STATUS_WRONG_TYPE, f"graph: it takes {self.graph.program.input_count} "
                                                f"tensors, not {len(tensors)}")
        if any([tensor.requires_grad for tensor in tensors]) and _ops.is_grad_enabled():
            raise error(LMMC_STATUS_NOT_IMPLEMENTED, "graph: a saved graph computes no gradients; "
                                                     "run it under no_grad()")
        return nested(self.nesting, iter(run_from_python(self.graph, tensors, self.result_types)))


def load_graph(path):
    """The function in a file that `save_graph` wrote. The file is mapped, and checked whole."""
    if not isinstance(path, (str, bytes, os.PathLike)):
        raise wrong_type("load_graph", "a path", path)
    if b"\0" in (name := os.fsencode(path)):
        raise invalid("load_graph: a path cannot hold a NUL")
    try:
        return LoadedGraph(name)
    except Error as cause:
        raise error(cause.status, f"load_graph: {os.fsdecode(name)!r}: {cause}") from None


LoadedGraph.__module__ = load_graph.__module__ = "lmmc"
