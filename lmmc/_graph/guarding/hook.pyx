"""Stops this thread's Python code before each instruction that matters, for an `Observer` to see.

From CPython 3.12 it is a tool of `sys.monitoring`, beside any others. In 3.11 it is the thread's
trace function, and passes events on to the one whose place it takes.
"""
cimport cython
from cpython.object cimport PyObject
from cpython.version cimport PY_VERSION_HEX

from lmmc._tensor.dispatch.watching cimport Watcher, set_thread_tracer, thread_tracer
from lmmc._tensor.thread_slot cimport pthread_key_t, read_slot, write_slot

import sys
from _thread import RLock

from lmmc._errors import invalid


cdef extern from "_graph/guarding/frames.h":
    ctypedef struct PyFrameObject
    ctypedef int (*Py_tracefunc)(PyObject *, PyFrameObject *, int, PyObject *) except -1
    ctypedef struct PyThreadState:
        int tracing
        Py_tracefunc c_tracefunc
        PyObject *c_traceobj
    enum:
        PyTrace_CALL, PyTrace_RETURN, PyTrace_OPCODE
    PyThreadState *PyThreadState_Get()
    PyFrameObject *PyEval_GetFrame()
    int PyFrame_GetLasti(PyFrameObject *frame)
    void PyEval_SetTrace(Py_tracefunc function, PyObject *argument)
    PyObject *frame_slot(frame, int slot)
    PyObject *frame_function(frame)

cdef extern from *:
    """
    THREAD_SLOT(hook_slot, NULL)
    """
    pthread_key_t hook_slot


# Modules whose functions run for every op that is recorded, and never matter.
cdef tuple BOOKKEEPING = ("lmmc._graph.", "namedtuple_")


cdef list slots_of(frame, slots):
    return [<object>frame_slot(frame, slot) for slot in slots if frame_slot(frame, slot) != NULL]


@cython.final
@cython.auto_pickle(False)
cdef class Hook:
    cdef object observer
    cdef list followed  # each frame whose instructions are shown, with those that matter
    cdef object unrelated  # the outermost frame of code that is no part of the call
    cdef Watcher suspended  # the thread's tracer, while that runs
    cdef Py_tracefunc former_function
    cdef object former_argument

    cdef int handle(self, PyFrameObject *running, int event, PyObject *detail) except -1:
        """With the tracer set aside, for the observer and for any finaliser that runs meanwhile."""
        cdef Watcher tracer = thread_tracer()
        set_thread_tracer(None)
        try:
            frame = <object>running
            if self.former_function != NULL and event != PyTrace_OPCODE:
                self.pass_on(running, event, detail)
            if self.unrelated is not None:
                if event == PyTrace_RETURN and frame is self.unrelated:
                    tracer, self.unrelated = self.suspended, None
            elif event == PyTrace_CALL:
                if not self.enter(frame):
                    self.unrelated, self.suspended, tracer = frame, tracer, None
            elif self.followed and self.followed[-1][0] is frame:
                if event == PyTrace_OPCODE:
                    self.step(frame)
                elif event == PyTrace_RETURN:
                    self.leave(frame)
        finally:
            set_thread_tracer(tracer)
        return 0

    cdef int pass_on(self, PyFrameObject *running, int event, PyObject *detail) except -1:
        try:
            return self.former_function(argument_of(self), running, event, detail)
        finally:
            take_place(self)  # coverage sets itself again, and a debugger may go

    cdef bint enter(self, frame) except -1:
        """Whether the frame is part of the call."""
        function, code = <object>frame_function(frame), frame.f_code
        if str(function.__globals__.get("__name__")).startswith(BOOKKEEPING):
            return True
        instructions = self.observer.enter(function, slots_of(frame, range(code.co_argcount)))
        if instructions:
            self.followed.append((frame, instructions))
            if PY_VERSION_HEX < 0x030C0000:
                frame.f_trace_opcodes = True
            else:
                tool.follow(code)
        return instructions is not None

    cdef int step(self, frame) except -1:
        instruction = self.followed[-1][1].get(PyFrame_GetLasti(<PyFrameObject *>frame))
        if instruction is not None:
            self.observer.step(instruction, slots_of(frame, instruction.slots))
        return 0

    cdef int leave(self, frame) except -1:
        if PY_VERSION_HEX < 0x030C0000:
            frame.f_trace_opcodes = False
        self.followed.pop()
        self.observer.leave()
        return 0


cdef int on_event(PyObject *hook, PyFrameObject *running, int event, PyObject *detail) except -1:
    return 0 if hook == NULL else (<Hook>hook).handle(running, event, detail)


cdef PyObject *argument_of(Hook hook) noexcept:
    return NULL if hook.former_argument is None else <PyObject *>hook.former_argument


cdef int take_place(Hook hook) except -1:
    cdef PyThreadState *thread = PyThreadState_Get()
    if thread.c_traceobj != <PyObject *>hook:
        hook.former_function, hook.former_argument = thread.c_tracefunc, sys.gettrace()
        PyEval_SetTrace(on_event, <PyObject *>hook)
    return 0


def on_entry(*_):
    on_event(<PyObject *>read_slot(hook_slot), PyEval_GetFrame(), PyTrace_CALL, NULL)


def on_exit(*_):
    on_event(<PyObject *>read_slot(hook_slot), PyEval_GetFrame(), PyTrace_RETURN, NULL)


def on_instruction(*_):
    on_event(<PyObject *>read_slot(hook_slot), PyEval_GetFrame(), PyTrace_OPCODE, NULL)


@cython.final
@cython.auto_pickle(False)
cdef class Tool:
    """One for all threads. It is registered only while some thread needs it."""

    cdef object lock
    cdef int number, users
    cdef list codes

    def __cinit__(self):
        self.lock, self.codes = RLock(), []

    cdef int acquire(self) except -1:
        monitoring, events = sys.monitoring, sys.monitoring.events
        with self.lock:
            if not self.users:
                free = [number for number in (4, 3) if monitoring.get_tool(number) is None]
                if not free:  # the other numbers are reserved
                    raise invalid("compile: sys.monitoring has no room for another tool")
                self.number = free[0]
                monitoring.use_tool_id(self.number, "lmmc")
                entries = events.PY_START, events.PY_RESUME, events.PY_THROW
                exits = events.PY_RETURN, events.PY_YIELD, events.PY_UNWIND
                for event in entries + exits:
                    monitoring.register_callback(self.number, event,
                                                 on_entry if event in entries else on_exit)
                monitoring.register_callback(self.number, events.INSTRUCTION, on_instruction)
                monitoring.set_events(self.number, sum(entries + exits))
            self.users += 1
        return 0

    cdef int follow(self, code) except -1:
        if not sys.monitoring.get_local_events(self.number, code):
            self.codes.append(code)
            sys.monitoring.set_local_events(self.number, code, sys.monitoring.events.INSTRUCTION)
        return 0

    cdef int release(self) except -1:
        with self.lock:
            self.users -= 1
            if not self.users:
                sys.monitoring.set_events(self.number, 0)
                while self.codes:
                    sys.monitoring.set_local_events(self.number, self.codes.pop(), 0)
                sys.monitoring.free_tool_id(self.number)
        return 0


cdef Tool tool = Tool()


cdef object call_in(graph, function, arguments, options):
    try:
        with graph:
            return function(*arguments, **options)
    except (Exception, GeneratorExit) as failure:
        ending = failure
    # Its frames go now, while a generator's `finally` clause among them can still be stopped.
    ending.__traceback__ = ending.__context__ = None
    try:
        raise ending
    finally:
        del ending


cdef bint can_observe() noexcept:
    """Inside another hook, such as at a debugger's prompt, the interpreter reports nothing."""
    return not PyThreadState_Get().tracing


cdef object call_observed(observer, graph, function, arguments, options):
    """Calls the function inside the graph's `with` block."""
    cdef Hook hook = Hook.__new__(Hook)
    cdef void *outer = read_slot(hook_slot)
    hook.observer, hook.followed = observer, []
    if PY_VERSION_HEX < 0x030C0000:
        take_place(hook)
    else:
        tool.acquire()
    try:
        write_slot(hook_slot, <void *>hook)
        return call_in(graph, function, arguments, options)
    finally:
        write_slot(hook_slot, outer)
        if PY_VERSION_HEX >= 0x030C0000:
            tool.release()
        elif PyThreadState_Get().c_traceobj == <PyObject *>hook:
            PyEval_SetTrace(hook.former_function, argument_of(hook))
        else:
            observer.give_up("another trace function was set while it was traced")
