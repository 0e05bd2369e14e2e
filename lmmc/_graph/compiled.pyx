"""`lmmc.compile`: a function with a cache of its graphs."""
cimport cython
from cpython.bytes cimport PyBytes_FromStringAndSize
from cpython.contextvars cimport get_value
from cpython.mem cimport PyMem_Free, PyMem_Malloc
from cpython.ref cimport Py_INCREF
from libc.stdint cimport int64_t
from libc.string cimport memcmp

from lmmc._core.types cimport LMMC_STATUS_ALLOCATION_FAILED
from lmmc._graph.attempt cimport attempt
from lmmc._graph.graph cimport SIGNATURE_WORDS, Graph, first_positions, write_signature
from lmmc._graph.guarding.guards cimport Guards
from lmmc._graph.guarding.hook cimport can_observe
from lmmc._graph.loading cimport LoadedGraph
from lmmc._graph.pytree cimport outline
from lmmc._tensor.dispatch.modes cimport chosen_float, thread_devices, thread_mode
from lmmc._tensor.dispatch.overriding cimport overrides_are_off
from lmmc._tensor.dispatch.watching cimport SYMBOLIC, marks_of, thread_tracer, watcher_for
from lmmc._tensor.free_threading cimport FREE_THREADED, pause_other_threads, resume_other_threads
from lmmc._tensor.tensor cimport Tensor

from functools import partial, update_wrapper
from types import MethodType

from lmmc._errors import Error, error, invalid, wrong_type
from lmmc._ops._framework.checks import as_int
from lmmc._ops._framework.replays import SUPPLIER


# A trace costs as much as many eager calls. So traces are rationed: after a first allowance, there
# is one for this many calls, and the other calls run eagerly.
cdef enum:
    CALLS_PER_TRACE = 256
    FIRST_TRACES = 64  # for new kinds of arguments, or the cache's size if that is more
    FIRST_RETRACES = 16  # for each kind, as Python's state changes
    FEW_TENSORS = 8


cdef bint take_ration(int64_t *due, int64_t calls, int64_t allowance) noexcept:
    """`due` is the count of calls at which all traces so far will have been paid for."""
    if due[0] - calls > (allowance - 1) * CALLS_PER_TRACE:
        return False
    due[0] = max(due[0], calls) + CALLS_PER_TRACE
    return True


@cython.final
cdef class Variants:
    """The traces for one kind of arguments."""

    cdef object treespec
    cdef bytes signatures  # with the treespec, its key
    cdef tuple guards  # for each, newest first
    cdef list types  # keeps the addresses in the key from being reused
    cdef int64_t due

    cdef void publish(self, tuple guards) noexcept:
        _dropped_later = self.guards
        pause_other_threads()
        self.guards = guards
        resume_other_threads()


@cython.auto_pickle(False)
cdef class WeaklyReferable:
    """A base, since Cython mishandles a class that declares both `__dict__` and `__weakref__`."""

    cdef object __weakref__


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class CompiledFunction(WeaklyReferable):
    """What `lmmc.compile` gives. It is called as the original is."""

    cdef object function
    cdef dict cache
    cdef Variants latest  # spares most calls a key; without a GIL it is not used
    cdef Py_ssize_t cache_size
    cdef bint needs_graph
    cdef int64_t calls, due
    cdef dict __dict__

    def __cinit__(self, function, cache_size, needs_graph=False):
        self.function, self.cache, self.cache_size = function, {}, cache_size
        self.needs_graph = needs_graph

    def __get__(self, instance, _owner):
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self):
        return self.__qualname__  # by name, as for any function

    def __call__(self, *arguments, **options):
        cdef list tensors = []
        found = None
        if thread_tracer() is None:  # otherwise its ops join the outer graph
            found = find(self, arguments, options, tensors, self.needs_graph)
        if type(found) is Graph:
            return (<Graph>found).run(tensors)
        if self.needs_graph and found is not None:
            raise invalid(f"compile: fullgraph is set, but this call runs eagerly, because {found}")
        return self.function(*arguments, **options)

    def graph(self, *arguments, **options):
        """The graph for these arguments, traced if need be. It takes their tensors, depth first.

        If such a call runs eagerly, this raises a ValueError that says why.
        """
        found = find(self, arguments, options, [], True)
        if type(found) is not Graph:
            raise invalid(f"graph: this call runs eagerly, because {found}")
        return found


CompiledFunction.__module__ = "lmmc"


cdef unsigned int changes_to(list tensors) noexcept:
    cdef unsigned int changes = 0
    for tensor in tensors:
        changes += (<Tensor>tensor).changes
    return changes


cdef bytes signatures_of(list tensors, bint has_options, bytes likely):
    """With the settings, and for each tensor the first position at which it is passed."""
    cdef int64_t few[1 + FEW_TENSORS * SIGNATURE_WORDS]
    cdef int64_t *words = few
    cdef Py_ssize_t i, first, count = 1
    cdef dict firsts = None
    if len(tensors) > FEW_TENSORS:
        firsts = first_positions(tensors)
        words = <int64_t *>PyMem_Malloc((1 + len(tensors) * SIGNATURE_WORDS) * sizeof(int64_t))
        if words == NULL:
            raise error(LMMC_STATUS_ALLOCATION_FAILED, "compile: no memory to list the tensors")
    try:
        words[0] = (<int64_t>thread_devices() << 12 | <int>chosen_float << 4 | thread_mode() << 2
                    | has_options)
        words[0] |= <int64_t>(get_value(SUPPLIER) is not None) << 48  # inside a checkpoint
        for i in range(len(tensors)):
            words[0] |= (type(tensors[i]) is not Tensor and overrides_are_off()) << 1
        for i in range(len(tensors)):
            first = 0 if firsts is None else firsts[id(tensors[i])]
            while tensors[first] is not tensors[i]:
                first += 1
            words[count] = first
            count += 1 + write_signature(tensors[i], words + count + 1)
        count *= sizeof(int64_t)
        if likely is not None and len(likely) == count and not memcmp(<char *>likely, words, count):
            return likely
        return PyBytes_FromStringAndSize(<char *>words, count)
    finally:
        if words != few:
            PyMem_Free(words)


cdef object treespec_of(tuple arguments, dict options, list tensors, list objects):
    """None for the commonest call, which has nothing but tensors, by position."""
    if options:
        return outline((arguments, options), tensors, objects)
    for argument in arguments:
        if not isinstance(argument, Tensor):
            return outline(arguments, tensors, objects)
    tensors += arguments
    return None


cdef object find(CompiledFunction compiled, tuple arguments, dict options, list tensors,
                 bint insists):
    """The graph for a call, or the reason to run it eagerly. It lists the call's tensors."""
    cdef list objects = []
    cdef Guards guards
    try:
        treespec = treespec_of(arguments, options, tensors, objects)
    except Error as refusal:
        return str(refusal).removeprefix("compile: ")
    cdef unsigned int changes = changes_to(tensors)
    cdef Variants variants = compiled.latest
    signatures = signatures_of(tensors, bool(options),
                               None if variants is None else variants.signatures)
    if variants is None or signatures is not variants.signatures or treespec != variants.treespec:
        variants = compiled.cache.get((treespec, signatures))
        if not FREE_THREADED:
            compiled.latest = variants
    compiled.calls += 1
    if variants is not None:
        for guards in variants.guards:
            found = guards.dependent
            if found is not None and guards.hold(tensors, objects):
                guards.last_use = compiled.calls
                return found

    if not can_observe():
        return "it cannot be traced from inside a debugger or a profiler"
    if not (insists or may_trace(compiled, variants)):
        return "what it reads keeps changing"
    for tensor in tensors:
        if marks_of(&(<Tensor>tensor).descriptor) & SYMBOLIC:
            watcher_for("compile", SYMBOLIC)  # which says where such a tensor belongs
    guards = attempt(compiled.function, arguments, options, tensors, objects)
    found = guards.dependent
    if changes_to(tensors) != changes or not guards.hold(tensors, objects):
        return found if type(found) is str else "what it reads changed while it was traced"
    guards.last_use = compiled.calls
    keep(compiled, (treespec, signatures), guards, tensors)
    return found


cdef bint may_trace(CompiledFunction compiled, Variants variants) noexcept:
    if variants is None:
        return take_ration(&compiled.due, compiled.calls, max(FIRST_TRACES, compiled.cache_size))
    return take_ration(&variants.due, compiled.calls, FIRST_RETRACES)


cdef list live_guards(CompiledFunction compiled):
    return [guards for variants in list(compiled.cache.values())  # other threads may add to it
            for guards in (<Variants>variants).guards if not (<Guards>guards).has_expired]


cdef int keep(CompiledFunction compiled, key, Guards guards, list tensors) except -1:
    """Adds a trace, and drops those that have expired or were used longest ago."""
    cdef Variants variants = Variants.__new__(Variants)
    variants.guards, variants.types = (), [type(tensor) for tensor in tensors]
    variants.treespec, variants.signatures = key
    variants = compiled.cache.setdefault(key, variants)
    variants.publish((guards, *variants.guards))
    uses = sorted([(<Guards>other).last_use for other in live_guards(compiled)])
    cdef int64_t oldest = min(uses[-compiled.cache_size:], default=0)
    for key, variants in list(compiled.cache.items()):
        kept = [guards for guards in variants.guards
                if guards.last_use >= oldest and not guards.has_expired]
        if len(kept) < len(variants.guards):
            variants.publish(tuple(kept))
        if not variants.guards:
            compiled.cache.pop(key, None)
            if compiled.latest is variants:
                compiled.latest = None
    return 0


def held_graph(source):
    """The address of an `lmmc_graph_t`, with a count for the caller."""
    if isinstance(source, LoadedGraph):
        Py_INCREF(source)
        return <size_t>(<LoadedGraph>source).graph
    if isinstance(source, CompiledFunction):
        found = [(<Guards>guards).dependent for guards in live_guards(source)]
        graphs = [graph for graph in found if type(graph) is Graph]
        if len(graphs) != 1:
            raise invalid(f"graph_from_object: this function has {len(graphs)} graphs; choose one "
                          "with function.graph(*arguments)")
        source = graphs[0]
    if not isinstance(source, Graph):
        raise wrong_type("graph_from_object", "a Graph or a compiled function", source)
    if (<Graph>source)._runner is None:
        raise invalid("graph_from_object: call the graph's compile(outputs) first")
    if (<Graph>source)._runner.graph.uses_gpu:
        raise invalid("graph_from_object: this graph uses a GPU, and C runs only those on the cpu")
    if (<Graph>source).gradients is not None:
        raise invalid("graph_from_object: this graph records gradients; ask for it under no_grad()")
    Py_INCREF((<Graph>source)._runner)
    return <size_t>&(<Graph>source)._runner.graph


def compile(function=None, *, cache_size=64, fullgraph=False, disable=False, backend=None,
            mode=None, dynamic=None, options=None):
    """The function, traced at its first call with each kind of argument, and run as a graph.

    It is traced again when what it reads has changed, and runs eagerly if no graph can do what it
    does. It keeps the `cache_size` graphs that were used last. It also serves as a decorator.
    A module gives a module, which shares all its attributes.

    With `fullgraph`, a call that would run eagerly raises. `disable` gives the function as it is.
    The other options tune PyTorch's compilers, and change nothing here.
    """
    cache_size = as_int("compile", cache_size)
    if cache_size < 1:
        raise invalid(f"compile: cache_size must be at least 1, not {cache_size}")
    if not (backend is None or isinstance(backend, str)):
        raise wrong_type("compile", "a name as backend, since no other compiler is run", backend)
    if function is None:
        return partial(compile, cache_size=cache_size, fullgraph=fullgraph, disable=disable)
    if not callable(function):
        raise wrong_type("compile", "a function", function)
    if disable:
        return function
    if hasattr(type(function), "_as_compiled"):  # an nn.Module
        return function._as_compiled({"cache_size": cache_size, "fullgraph": fullgraph})
    return update_wrapper(CompiledFunction(function, cache_size, fullgraph), function, updated=())


compile.__module__ = "lmmc"
