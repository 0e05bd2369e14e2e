"""`lmmc.compile`: a function with a cache of its graphs."""
cimport cython
from cpython.ref cimport Py_INCREF

from lmmc._core.types cimport LMMC_STATUS_WRONG_TYPE
from lmmc._graph.graph cimport Graph, signature_of
from lmmc._graph.nesting cimport flatten, rebuild
from lmmc._tensor.modes cimport set_thread_mode, thread_mode
from lmmc._tensor.tensor cimport Tensor
from lmmc._tensor.watching cimport SYMBOLIC, marks_of, thread_tracer, watcher_for

import gc
from functools import partial, update_wrapper
from types import MethodType

from lmmc._errors import error, invalid, wrong_type
from lmmc._graph.nesting import other_leaves
from lmmc._ops.checks import as_int


@cython.final
cdef class Cached:
    cdef Graph graph  # None if these arguments need gradients
    cdef Tensor cause  # then the captured tensor that needs one, if there is such
    cdef bytes cause_signature
    cdef list types  # keeps the addresses in the key from being reused
    cdef bint is_spent  # good for one run: the trace made or rearranged a tensor that lives on
    cdef unsigned long long last_use

    cdef bint holds(self) except -1:
        if self.graph is not None:
            return not self.is_spent and self.graph.captures_hold()
        return self.cause is None or signature_of(self.cause) == self.cause_signature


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
    cdef Py_ssize_t cache_size
    cdef unsigned long long uses
    cdef dict __dict__

    def __cinit__(self, function, cache_size):
        self.function, self.cache, self.cache_size = function, {}, cache_size

    def __get__(self, instance, _owner):
        return self if instance is None else MethodType(self, instance)

    def __reduce__(self):
        return self.__qualname__  # by name, as for any function

    def __call__(self, *arguments, **options):
        cdef list tensors = []
        cdef Graph graph = None
        if thread_tracer() is None:  # otherwise its ops join the outer graph
            graph = find(self, arguments, options, tensors).graph
        return self.function(*arguments, **options) if graph is None else graph.run(tensors)

    def graph(self, *arguments, **options):
        """The graph for these arguments, traced if need be. It takes their tensors, depth first."""
        cdef Graph graph = find(self, arguments, options, []).graph
        if graph is None:
            raise invalid("graph: with these arguments the function uses gradients, so it runs "
                          "eagerly; ask under no_grad(), and pass any `grad` as an argument")
        return graph


CompiledFunction.__module__ = "lmmc"


cdef unsigned int changes_to(list tensors) noexcept:
    cdef unsigned int changes = 0
    for tensor in tensors:
        changes += (<Tensor>tensor).changes
    return changes


cdef Cached find(CompiledFunction compiled, tuple arguments, dict options, list tensors):
    nesting = flatten((arguments, options) if options else arguments, tensors)
    cdef unsigned int changes = changes_to(tensors)
    key = tuple([nesting, bool(options), thread_mode()]
                + [signature_of(tensor) for tensor in tensors])
    cdef Cached cached
    try:
        cached = compiled.cache.get(key)
    except TypeError:
        raise unhashable(nesting) from None
    if cached is None or not cached.holds():
        cached = trace(compiled.function, nesting, bool(options), tensors)
        if changes_to(tensors) == changes:  # or another thread has made the key untrue
            compiled.cache[key] = cached
    compiled.uses += 1
    cached.last_use = compiled.uses
    if len(compiled.cache) > compiled.cache_size:
        uses = {(<Cached>other).last_use: key for key, other in list(compiled.cache.items())}
        compiled.cache.pop(uses.get(min(uses, default=None)), None)
    return cached


cdef object unhashable(nesting):
    kinds = [type(leaf).__name__ for leaf in other_leaves(nesting) if leaf.__hash__ is None]
    return error(LMMC_STATUS_WRONG_TYPE,
                 f"compile: cannot look a graph up by an argument of type {(kinds or ['?'])[0]}; "
                 "pass tensors, hashable values, and tuples, lists and dicts of those")


cdef list input_names(function, nesting, bint has_options):
    """For each tensor, the name of the parameter that it is, or is inside."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[hasattr(function, "__self__"):code.co_argcount] if code else ()
    blank = Tensor()
    arguments, options = rebuild(nesting, iter(lambda: blank, None)), {}
    if has_options:
        arguments, options = arguments
    found = []
    for name, value in [*zip(names + ("",) * len(arguments), arguments), *options.items()]:
        inside = []
        flatten(value, inside)
        found += [name] * len(inside)
    return found


cdef int record(Graph graph, function, nesting, bint has_options, list tensors) except -1:
    names = input_names(function, nesting, has_options)
    symbolic = [graph._input_like(tensor, name) for tensor, name in zip(tensors, names)]
    given = rebuild(nesting, iter(symbolic))
    arguments, options = given if has_options else (given, {})
    with graph:
        outputs = function(*arguments, **options)
    after = []
    if flatten(given, after) != nesting or list(map(id, after)) != list(map(id, symbolic)):
        raise invalid("compile: the function changed a list or dict that it was given, which a "
                      "run cannot repeat; return the new values, or update tensors in place")
    graph.compile(outputs)
    return 0


cdef Cached trace(function, nesting, bint has_options, list tensors):
    cdef Cached cached = Cached.__new__(Cached)
    cdef Graph graph = Graph()
    cdef int mode = thread_mode()
    for tensor in tensors:
        if marks_of(&(<Tensor>tensor).descriptor) & SYMBOLIC:
            watcher_for("compile", SYMBOLIC)  # which says where such a tensor belongs
    cached.types, tracer = [type(tensor) for tensor in tensors], graph.tracer
    try:
        record(graph, function, nesting, has_options, tensors)
    except Exception:
        if not tracer.met_gradient and thread_mode() == mode:
            raise
    if set_thread_mode(mode) != mode or tracer.met_gradient:
        if tracer.cause is not None:
            cached.cause, cached.cause_signature = tracer.cause, signature_of(tracer.cause)
        return cached
    if tracer.memory.has_live_symbols() or tracer.has_live_alterations():
        gc.collect()  # what holds them may be garbage
    if tracer.memory.has_live_symbols():
        raise invalid("compile: the function kept a symbolic tensor, as in `self.state = y`, which "
                      "a run cannot repeat; return it, or make the state outside and update it in "
                      "place, as in `self.state.copy_(y)`")
    cached.graph, cached.is_spent = graph, tracer.has_live_alterations()
    return cached


def held_graph(source):
    """The address of an `lmmc_graph_t`, with a count for the caller."""
    if isinstance(source, CompiledFunction):
        kept = list((<CompiledFunction>source).cache.values())  # other threads may add to it
        graphs = [(<Cached>cached).graph for cached in kept if (<Cached>cached).graph is not None]
        if len(graphs) != 1:
            raise invalid(f"graph_from_object: this function has {len(graphs)} graphs; choose one "
                          "with function.graph(*arguments)")
        source = graphs[0]
    if not isinstance(source, Graph):
        raise wrong_type("graph_from_object", "a Graph or a compiled function", source)
    if (<Graph>source).program is None:
        raise invalid("graph_from_object: call the graph's compile(outputs) first")
    Py_INCREF((<Graph>source).program)
    return <size_t>&(<Graph>source).program.graph


def compile(function=None, *, cache_size=64):
    """The function, traced at its first call with each kind of argument, and run as a graph.

    It keeps the `cache_size` graphs that were used last. It also serves as a decorator.
    """
    cache_size = as_int("compile", cache_size)
    if cache_size < 1:
        raise invalid(f"compile: cache_size must be at least 1, not {cache_size}")
    if function is None:
        return partial(compile, cache_size=cache_size)
    if not callable(function):
        raise wrong_type("compile", "a function", function)
    return update_wrapper(CompiledFunction(function, cache_size), function, updated=())


compile.__module__ = "lmmc"
