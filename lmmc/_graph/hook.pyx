"""Stops this thread's Python code before each instruction that matters, for an `Observer` to see.

From CPython 3.12 it is a tool of `sys.monitoring`, beside any others. In 3.11 it is the thread's
trace function, and passes events on to the one whose place it takes.
"""
cimport cython
from cpython.object cimport PyObject
from cpython.version cimport PY_VERSION_HEX

from lmmc._tensor.watching cimport Watcher, set_thread_tracer, thread_tracer

import sys
from _thread import RLock

from lmmc._errors import invalid


cdef extern from "_graph/frames.h":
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
    static _Thread_local PyObject *this_threads_hook;
    """
    PyObject *this_threads_hook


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

    cdef object show(self, method, tuple arguments):
        """The observer's own ops, and any finaliser that it sets off, are not traced."""
        cdef Watcher tracer = thread_tracer()
        set_thread_tracer(None)
        try:
            return method(*arguments)
        finally:
            set_thread_tracer(tracer)

    cdef bint enter(self, frame) except -1:
        """Whether to follow this frame."""
        if self.unrelated is not None:
            return False
        function = <object>frame_function(frame)
        if str(function.__globals__.get("__name__")).startswith(BOOKKEEPING):
            return False
        arguments = slots_of(frame, range(frame.f_code.co_argcount))
        instructions = self.show(self.observer.enter, (function, arguments))
        if instructions is None:
            self.unrelated, self.suspended = frame, thread_tracer()
            set_thread_tracer(None)
        elif instructions:
            self.followed.append((frame, instructions))
        return bool(instructions)

    cdef bint follows(self, frame) except -1:
        return len(self.followed) and self.followed[-1][0] is frame

    cdef int leave(self, frame) except -1:
        if frame is self.unrelated:
            set_thread_tracer(self.suspended)
            self.unrelated = self.suspended = None
        elif self.follows(frame):
            self.followed.pop()
            self.show(self.observer.leave, ())
        return 0

    cdef int step(self, frame) except -1:
        if not self.follows(frame):
            return 0
        instruction = self.followed[-1][1].get(PyFrame_GetLasti(<PyFrameObject *>frame))
        if instruction is not None:
            self.show(self.observer.step, (instruction, slots_of(frame, instruction.slots)))
        return 0


cdef int on_event(PyObject *argument, PyFrameObject *running, int event,
                  PyObject *detail) except -1:
    cdef Hook hook = <Hook>argument
    cdef Watcher tracer = thread_tracer()
    frame = <object>running
    if event == PyTrace_OPCODE:
        return hook.step(frame)
    if hook.former_function != NULL:
        set_thread_tracer(None)
        try:
            hook.former_function(argument_of(hook), running, event, detail)
        finally:
            set_thread_tracer(tracer)
            take_place(hook)  # coverage sets itself again, and a debugger may go
    if event == PyTrace_CALL and hook.enter(frame):
        frame.f_trace_opcodes = True
    elif event == PyTrace_RETURN:
        frame.f_trace_opcodes = False
        hook.leave(frame)
    return 0


cdef PyObject *argument_of(Hook hook) noexcept:
    return NULL if hook.former_argument is None else <PyObject *>hook.former_argument


cdef int take_place(Hook hook) except -1:
    cdef PyThreadState *thread = PyThreadState_Get()
    if thread.c_traceobj != <PyObject *>hook:
        hook.former_function, hook.former_argument = thread.c_tracefunc, sys.gettrace()
        PyEval_SetTrace(on_event, <PyObject *>hook)
    return 0


def on_entry(code, *_):
    if this_threads_hook != NULL and (<Hook>this_threads_hook).enter(<object>PyEval_GetFrame()):
        tool.follow(code)


def on_exit(*_):
    if this_threads_hook != NULL:
        (<Hook>this_threads_hook).leave(<object>PyEval_GetFrame())


def on_instruction(*_):
    if this_threads_hook != NULL:
        (<Hook>this_threads_hook).step(<object>PyEval_GetFrame())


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


cdef bint can_observe() noexcept:
    """Inside another hook, such as at a debugger's prompt, the interpreter reports nothing."""
    return not PyThreadState_Get().tracing


cdef object call_observed(observer, function, arguments, options):
    global this_threads_hook
    cdef Hook hook = Hook.__new__(Hook)
    cdef PyObject *outer = this_threads_hook
    hook.observer, hook.followed = observer, []
    if PY_VERSION_HEX < 0x030C0000:
        take_place(hook)
    else:
        tool.acquire()
    this_threads_hook = <PyObject *>hook
    try:
        return function(*arguments, **options)
    finally:
        this_threads_hook = outer
        if hook.unrelated is not None:
            hook.leave(hook.unrelated)
        if PY_VERSION_HEX >= 0x030C0000:
            tool.release()
        elif PyThreadState_Get().c_traceobj == <PyObject *>hook:
            PyEval_SetTrace(hook.former_function, argument_of(hook))
        else:
            observer.give_up("another trace function was set while it was traced")
