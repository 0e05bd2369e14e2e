"""One trace of a compiled function. It changes nothing, so an eager call can take its place."""
from lmmc._graph.graph cimport Graph, first_positions
from lmmc._graph.guarding.guards cimport Guards
from lmmc._graph.guarding.hook cimport call_observed
from lmmc._graph.pytree cimport flatten, rebuild
from lmmc._tensor.dispatch.modes cimport (
    set_thread_devices, set_thread_mode, thread_devices, thread_mode,
)

from lmmc._graph.guarding.observer import Observer
from lmmc._graph.guarding.outside import Outside, Unguardable


cdef list input_names(function, tuple arguments, dict options):
    """For each tensor, the name of the parameter that it is, or is inside."""
    code = getattr(function, "__code__", None)
    names = code.co_varnames[hasattr(function, "__self__"):code.co_argcount] if code else ()
    found = []
    for name, value in [*zip(names + ("",) * len(arguments), arguments), *options.items()]:
        inside = []
        flatten(value, inside)
        found += [name] * len(inside)
    return found


cdef int record(Graph graph, observer, function, tuple arguments, dict options, list tensors,
                list objects, bint merges) except -1:
    symbolic = [graph._input_like(tensor, name)
                for tensor, name in zip(tensors, input_names(function, arguments, options))]
    if merges:
        firsts = first_positions(tensors)
        symbolic = [symbolic[firsts[id(tensor)]] for tensor in tensors]
    given = rebuild(flatten((arguments, options), []), iter(symbolic))
    observer.start(function, given[0], given[1], tensors, symbolic, objects)
    memory = graph.tracer.memory
    memory.outside = observer.outside
    try:
        outputs = call_observed(observer, graph, function, given[0], given[1])
        older = set(observer.outside.known)
    finally:
        memory.outside = None
        observer.finish([weak() for weak in memory.captured.values()])
    observer.check_aliases()
    observer.outside.check_results(outputs)
    graph.finish(outputs, older)
    return 0


cdef Guards attempt(function, tuple arguments, dict options, list tensors, list objects,
                    bint merges=False):
    """Gives guards, whose `dependent` is a graph, or else the reason to run eagerly.

    A tensor that is passed twice has two stand-ins, so that the graph serves for any two tensors.
    If the function could tell, a second attempt `merges` them.
    """
    cdef Guards guards = Guards(len(tensors) + len(objects))
    cdef Graph graph = Graph()
    cdef int mode = thread_mode(), devices = thread_devices()
    tracer = graph.tracer
    tracer.allows_gradients = True
    observer = Observer(Outside(guards), tracer.memory.steps)
    try:
        record(graph, observer, function, arguments, options, tensors, objects, merges)
    except Unguardable as reason:
        observer.give_up(str(reason))
    except MemoryError:
        raise  # it says nothing about the next call
    except Exception as failure:
        if hasattr(failure, "was_queued"):  # by an earlier op, which no eager call would repeat
            raise
        observer.give_up(f"its trace raised {type(failure).__name__}: {failure}")
    finally:
        if set_thread_mode(mode) != mode:
            observer.give_up("it leaves another gradient mode on")
        if set_thread_devices(devices) != devices:
            observer.give_up("it leaves another device as the default, or autocast changed")
    if (observer.outside.compares_tensors and not merges
            and len(first_positions(tensors)) < len(tensors)):
        return attempt(function, arguments, options, tensors, objects, True)
    if tracer.met_gradient:
        guards.dependent = ("it does more with gradients than record them: it runs backward, reads "
                            "`grad`, sets a hook, or stores a result that needs one")
    else:
        guards.dependent = observer.reason or graph
    return guards
