"""The object that stands for an op in `lmmc` and on `Tensor`, and does what all ops do alike.

It asks overrides, refuses what is not a Tensor or a bool where the annotations ask for one, renames
NumPy's keywords, and puts the op's name on errors. It imports the op's module at the first call,
which keeps `import lmmc` quick.
"""
cimport cython
from cpython.number cimport PyNumber_Or
from cpython.object cimport PyObject, PyObject_Call, PyTypeObject
from libc.stdint cimport uint64_t

from lmmc._core.types cimport *
from lmmc._tensor.dispatch.modes cimport (
    AUTOCAST, DEFAULT_DEVICE, autocaster, in_force, set_thread_devices, suspend, thread_devices,
)
from lmmc._tensor.dispatch.overriding cimport may_override, overridden, overriders
from lmmc._tensor.dispatch.watching cimport Watcher, differentiator, thread_tracer, tracing_threads
from lmmc._tensor.free_threading cimport pause_other_threads, resume_other_threads
from lmmc._tensor.slots cimport add_vectorcall
from lmmc._tensor.tensor cimport Tensor

from lmmc._errors import Error, error, wrong_type
from lmmc._tensor.device import DEVICES


cdef extern from "Python.h":
    object PyMethod_New(object function, object instance)
    bint Py_IsInitialized()
    Py_ssize_t PyVectorcall_NARGS(size_t count_and_flags)
    ctypedef PyObject *(*vectorcallfunc)(object function, PyObject *const *arguments,
                                         size_t count_and_flags, PyObject *keywords) noexcept
    vectorcallfunc PyVectorcall_Function(object function)
    vectorcallfunc PyObject_Vectorcall
    object or_raise "(PyObject *)"(PyObject *result)  # takes over a new reference


cdef enum:
    BY_KEYWORD = 1 << 30

# An op with `device` is a factory, unless its first parameter is one of these.
cdef tuple HAVE_A_DEVICE = ("input", "source", "mean")
# Inside any other entry there is no default device. These choose devices, or call users' code.
cdef tuple SEE_THE_DEFAULT = ("get_default_device", "set_default_device", "set_device",
                              "set_device_index", "gradcheck", "gradgradcheck",
                              "handle_torch_function")
# Autocast applies to the ops of these modules, and not inside them, but for those made of layers.
cdef tuple OP_MODULES = ("lmmc", "lmmc.fft", "lmmc.linalg", "lmmc.nn.functional")
cdef tuple MADE_OF_LAYERS = ("linear_cross_entropy", "multi_head_attention_forward")
cdef dict FACTORY_HINTS = dict.fromkeys(("layout", "names", "pin_memory"), NotImplemented)
cdef dict NUMPY_KEYWORDS = {"axis": "dim", "keepdims": "keepdim"}
cdef dict CHECKED_KINDS = {"Tensor": Tensor, "bool": bool, "bool | None": bool,
                           Tensor: Tensor, bool: bool, PyNumber_Or(bool, None): bool}


cdef inline bint is_off_host(value) noexcept:
    return isinstance(value, Tensor) and (<Tensor>value).descriptor.device != LMMC_DEVICE_CPU


@cython.final
@cython.auto_pickle(False)
@cython.binding(False)
cdef class Entry:
    cdef void *vectorcall
    cdef readonly str __name__
    cdef str source  # the module that defines it, which is imported at the first call
    cdef object target
    cdef vectorcallfunc call_target
    cdef uint64_t tensor_positions  # a bit for each parameter that must be a Tensor
    cdef uint64_t flag_positions  # and for each that must be a bool
    cdef int device_position  # of a factory's parameter `device`; 0 for any other op
    cdef dict keywords  # their names, with Tensor or bool; NumPy's keywords, with ours; any hints
    cdef int heeded  # the parts of a thread's settings that apply to it
    cdef public bint is_opaque  # a watcher takes the whole op as one step, and sees nothing inside
    cdef public bint is_host_only  # its code takes no tensor of another device
    cdef public bint is_overridable  # by its arguments' `__torch_function__`
    cdef object shortcut
    cdef vectorcallfunc call_shortcut
    cdef Py_ssize_t shortcut_count
    cdef dict __dict__

    def __cinit__(self, name, module, source):
        self.vectorcall, self.shortcut_count = <void *>call, -1
        self.__name__, self.source = name, source
        self.__module__ = module or "lmmc"
        self.__qualname__ = name if module else f"Tensor.{name}"

    def bind(self, target):
        self.target = target.__wrapped__ if isinstance(target, Entry) else target
        self.call_target = PyVectorcall_Function(self.target)
        if self.call_target == NULL:
            self.call_target = PyObject_Vectorcall

    def add_shortcut(self, shortcut):
        """For the calls with just its parameters, by position. Each optional one takes time."""
        self.shortcut, self.call_shortcut = shortcut, PyVectorcall_Function(shortcut)
        self.shortcut_count = shortcut.__code__.co_argcount
        return shortcut

    cdef object loaded(self):
        if self.target is None or Py_IsInitialized():  # nothing can be imported during the exit
            __import__(self.source)  # even if bound: this waits for another thread's import to end
        return self.target

    cdef int read_signature(self) except -1:
        code, annotations = self.loaded().__code__, self.target.__annotations__
        names = code.co_varnames[:code.co_argcount + code.co_kwonlyargcount]
        kinds = {name: CHECKED_KINDS[annotations[name]] for name in names
                 if annotations.get(name) in CHECKED_KINDS}
        cdef uint64_t tensors = 0, flags = 0
        for i, name in enumerate(names[:code.co_argcount]):
            tensors |= (kinds.get(name) is Tensor) << i
            flags |= (kinds.get(name) is bool) << i
        cdef dict keywords = kinds | {
            theirs: ours for theirs, ours in NUMPY_KEYWORDS.items()
            if ours in names and theirs not in names}
        if ("device" in names and names[0] not in HAVE_A_DEVICE
                and self.__module__ in ("lmmc", "lmmc.fft")):
            position = names.index("device")
            self.device_position = position if position < code.co_argcount else BY_KEYWORD
        if "device" in names and "requires_grad" in names:
            keywords |= FACTORY_HINTS
        is_op = self.__module__ in OP_MODULES and self.__name__ not in MADE_OF_LAYERS
        self.heeded = DEFAULT_DEVICE * (self.__name__ not in SEE_THE_DEFAULT) | AUTOCAST * is_op
        pause_other_threads()
        if self.keywords is None:
            self.tensor_positions, self.flag_positions, self.keywords = tensors, flags, keywords
        resume_other_threads()
        return 0

    def run_unwatched(self, tuple arguments not None, dict options not None):
        """What a watcher calls, to carry out an opaque op."""
        cdef int devices = suspend(DEFAULT_DEVICE | AUTOCAST)
        try:
            if self.is_host_only and any([is_off_host(x) for x in (*arguments, *options.values())]):
                from lmmc._ops._framework.through_host import run_off_host
                return run_off_host(self.__name__, self.target, arguments, options)
            return PyObject_Call(self.target, arguments, options)
        except Exception as failure:
            raise_as_ours(self, failure, arguments, options)
            raise
        finally:
            set_thread_devices(devices)

    def __get__(self, instance, _owner):
        return self if instance is None else PyMethod_New(self, instance)

    @property
    def __wrapped__(self):
        return self.loaded()

    @property
    def __doc__(self):
        return self.loaded().__doc__

    def __dir__(self):
        return [name for name in object.__dir__(self) if name.startswith("__")]  # the rest is ours

    def __reduce__(self):
        return self.__qualname__  # by name, as for any function

    def __repr__(self):
        return f"<function {self.__module__}.{self.__qualname__}>"


cdef int check_flag(Entry entry, name, value) except -1:
    """Taking any value by its truth would let `sum(0, 1)` pass for `sum(0, keepdim=True)`."""
    if type(value).__name__ in ("bool", "bool_"):  # Python's or NumPy's
        return 0
    if value is None and entry.target.__annotations__[name] not in ("bool", bool):
        return 0
    raise wrong_type(entry.__name__, f"a bool as {name}", value)


cdef int check_can_require_grad(Entry entry, out) except -1:
    """A factory would find out only after it had written to `out`."""
    if isinstance(out, Tensor) and not (out.dtype.is_floating_point or out.dtype.is_complex):
        raise error(LMMC_STATUS_UNSUPPORTED_DTYPE,
                    f"{entry.__name__}: an output of {out.dtype} cannot require grad")
    return 0


cdef object our_keywords(Entry entry, tuple keywords, PyObject *const *values):
    """None if there is a hint among them."""
    cdef Py_ssize_t i
    for i in range(len(keywords)):
        name, value = keywords[i], <object>values[i]
        rule = entry.keywords.get(name)
        if rule is NotImplemented:
            return None
        if type(rule) is str and rule not in keywords:
            keywords = keywords[:i] + (rule,) + keywords[i + 1:]
            name, rule = rule, entry.keywords.get(rule)
        if rule is Tensor and not isinstance(value, Tensor):
            raise wrong_type(entry.__name__, f"a Tensor as {name}", value)
        if rule is bool and type(value) is not bool:
            check_flag(entry, name, value)
        if type(value) is bool and rule is not bool and name == "dim":  # even `var` must refuse it
            raise wrong_type(entry.__name__, "an int as dim", value)
        if value is True and name == "requires_grad" and "out" in keywords:
            check_can_require_grad(entry, <object>values[<Py_ssize_t>keywords.index("out")])
    return keywords


cdef bint names_the_op(Entry entry, str message) except -1:
    """It may do so as in "linalg.solve: ", and an in-place form by the plain one's name."""
    name = message.partition(": ")[0].rpartition(".")[2]
    return name.rstrip("_") == entry.__name__.rstrip("_")


cdef int raise_as_ours(Entry entry, failure, tuple arguments, dict options) except -1:
    """A failure starts with the name that was called, even if it came from an op inside that.

    It returns if the failure itself is to be raised again.
    """
    if isinstance(failure, Error):
        if not names_the_op(entry, str(failure)):
            failure.args = (f"{entry.__name__}: {failure}",)
        return 0
    if isinstance(failure, MemoryError):
        raise error(LMMC_STATUS_ALLOCATION_FAILED, f"{entry.__name__}: out of memory") from None
    from lmmc._ops._framework.argument_errors import refusal_for
    refusal = refusal_for(failure, entry.__name__, entry.target, arguments, options)
    if refusal is not None:
        raise refusal from None
    return 0


cdef tuple unpacked(PyObject *const *arguments, Py_ssize_t count, PyObject *keywords):
    cdef Py_ssize_t i
    cdef tuple names = () if keywords == NULL else <tuple>keywords
    return (tuple([<object>arguments[i] for i in range(count)]),
            {names[i]: <object>arguments[count + i] for i in range(len(names))})


cdef object raise_for_call(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                           PyObject *keywords):
    try:
        or_raise(NULL)
    except Exception as failure:
        given, options = unpacked(arguments, count, keywords)
        raise_as_ours(entry, failure, given, options)
        raise


cdef list overriders_among(PyObject *const *arguments, Py_ssize_t count):
    cdef Py_ssize_t i
    return overriders([<object>arguments[i] for i in range(count)])


cdef object hand_to_overriders(Entry entry, list found, PyObject *const *arguments,
                               Py_ssize_t count, PyObject *keywords):
    given, options = unpacked(arguments, count, keywords)
    return overridden(entry, found, given, options)


cdef object hand_to_watcher(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                            PyObject *keywords):
    given, options = unpacked(arguments, count, keywords)
    cdef Watcher watcher = differentiator or thread_tracer()
    if watcher is None:
        return entry.run_unwatched(given, options)
    return watcher.opaque(entry, given, options)


cdef object call_with_default_device(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                                     PyObject *keywords):
    given, options = unpacked(arguments, count, keywords)
    if entry.device_position and count <= entry.device_position:
        if options.get("device") is None and options.get("out") is None:
            options["device"] = DEVICES[in_force(DEFAULT_DEVICE)]
    cdef int devices = suspend(DEFAULT_DEVICE)
    try:
        return entry(*given, **options)
    finally:
        set_thread_devices(devices)


cdef object call_with_autocast(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                               PyObject *keywords):
    given, options = autocaster(entry.__module__, entry.__name__,
                                *unpacked(arguments, count, keywords))
    cdef int enabled = suspend(AUTOCAST) & AUTOCAST
    try:
        return entry(*given, **options)
    finally:
        set_thread_devices(thread_devices() | enabled)  # the op may have chosen a device


cdef object call_with_hints(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                            PyObject *keywords):
    from lmmc._ops._framework.hints import make_with_hints
    given, options = unpacked(arguments, count, keywords)
    return make_with_hints(entry, *given, **options)


# As the interpreter's calls do, this gives null for an exception.
ctypedef PyObject *(*RawCall)(Entry entry, PyObject *const *arguments, Py_ssize_t count,
                              PyObject *keywords) noexcept
cdef RawCall call_watched = <RawCall><void *>hand_to_watcher


cdef inline bint any_may_override(PyObject *const *arguments, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        if may_override(arguments[i]):
            return True
    return False


cdef inline bint any_off_host(PyObject *const *arguments, Py_ssize_t count) noexcept:
    cdef Py_ssize_t i
    for i in range(count):
        if is_off_host(<object>arguments[i]):
            return True
    return False


cdef object call(Entry entry, PyObject *const *arguments, size_t count_and_flags,
                 PyObject *keywords):
    cdef Py_ssize_t i = 0, count = PyVectorcall_NARGS(count_and_flags)
    cdef Py_ssize_t total = count if keywords == NULL else count + len(<tuple>keywords)
    if any_may_override(arguments, total) and entry.is_overridable:
        if (found := overriders_among(arguments, total)) is not None:
            return hand_to_overriders(entry, found, arguments, count, keywords)
    if entry.keywords is None:
        entry.read_signature()
    if in_force(entry.heeded):
        if in_force(entry.heeded & AUTOCAST):
            return call_with_autocast(entry, arguments, count, keywords)
        return call_with_default_device(entry, arguments, count, keywords)
    while i < count and (entry.tensor_positions | entry.flag_positions) >> i:
        if entry.tensor_positions >> i & 1 and not isinstance(<object>arguments[i], Tensor):
            raise wrong_type(entry.__name__, "a Tensor", <object>arguments[i])
        if entry.flag_positions >> i & 1 and type(<object>arguments[i]) is not bool:
            check_flag(entry, entry.target.__code__.co_varnames[i], <object>arguments[i])
        i += 1
    if keywords != NULL and entry.keywords:
        renamed = our_keywords(entry, <tuple>keywords, arguments + count)
        if renamed is None:
            return call_with_hints(entry, arguments, count, keywords)
        keywords = <PyObject *>renamed
    cdef PyObject *result = (
        call_watched(entry, arguments, count, keywords)
        if entry.is_opaque and (differentiator is not None or tracing_threads
                                or entry.is_host_only and any_off_host(arguments, total))
        else entry.call_shortcut(entry.shortcut, arguments, count_and_flags, NULL)
        if count == total == entry.shortcut_count
        else entry.call_target(entry.target, arguments, count_and_flags, keywords))
    if result == NULL:
        raise_for_call(entry, arguments, count, keywords)
    return or_raise(result)


cdef Entry example = Entry("", "", "")
add_vectorcall(<PyTypeObject *>Entry, <char *>&example.vectorcall - <char *><PyObject *>example)
