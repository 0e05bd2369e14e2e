"""Writes a finished trace out as data."""
cimport cython
from libc.stdint cimport int64_t
from libc.string cimport memcpy, memset

from lmmc._core.graph.program cimport (
    ARENA, FIRST_INPUT, NO_PLACE, STEP_CALL, STEP_CHECK, STEP_CONCAT, STEP_GATHER, STEP_OPAQUE,
    STEP_SCATTER, UNSTORED, Input, Place, Program, Step,
)
from lmmc._core.ops.facts cimport FAMILY_ELEMENTWISE, OPS
from lmmc._core.types cimport *
from lmmc._graph.primitive cimport Primitive
from lmmc._tensor.dtypes cimport parse_dtype

from struct import pack

from lmmc._errors import error
from lmmc._graph.arena import lay_out


cdef int64_t MOST_BYTES = 1LL << 62
cdef dict KINDS = {"call": STEP_CALL, "gather": STEP_GATHER, "scatter": STEP_SCATTER,
                   "join": STEP_CONCAT, "check": STEP_CHECK, "opaque": STEP_OPAQUE}


cdef void write_call(Step *out, Primitive primitive) noexcept:
    out.op, out.requested = primitive.call.op, primitive.call.requested
    if OPS[<int>out.op].family != FAMILY_ELEMENTWISE:
        out.attrs = primitive.call.attrs
    memcpy(out.numbers, primitive.values, sizeof(out.numbers))
    memcpy(out.number_dtypes, primitive.value_dtypes, sizeof(out.number_dtypes))


@cython.final
cdef class Encoder:
    cdef dict homes  # for each buffer that has memory, its number and its offset there
    cdef dict numbers  # of the places, by view
    cdef list held, functions, kernels, operands
    cdef int64_t first_held
    cdef bytearray steps, places, text

    cdef int64_t place_of(self, view) except -2:
        cdef Place place
        cdef int axis
        if view is None:
            return NO_PLACE
        if view not in self.numbers:
            if view.buffer.tensor is not None and view.buffer not in self.homes:
                self.homes[view.buffer] = self.first_held + len(self.held), 0
                self.held.append(view.buffer.tensor)
            memset(&place, 0, sizeof(place))
            place.buffer, offset = self.homes.get(view.buffer, (UNSTORED, 0))
            place.offset, place.ndim = offset + view.offset, len(view.shape)
            place.device = view.buffer.device
            place.dtype = parse_dtype(view.dtype, LMMC_DTYPE_NONE)
            for axis in range(place.ndim):
                place.dims[axis], place.strides[axis] = view.shape[axis], view.strides[axis]
            self.numbers[view] = len(self.numbers)
            self.places += (<char *>&place)[:sizeof(place)]
        return self.numbers[view]

    cdef int add_step(self, step, list views, int fused) except -1:
        cdef Step out
        memset(&out, 0, sizeof(out))
        out.kind, out.fused, out.text = KINDS[step.kind], fused, len(self.text)
        if step.kind == "call":
            write_call(&out, step.detail)
            if out.op == LMMC_OP_KERNEL:
                self.kernels.append(out.attrs.kernel.address)
                out.function, out.attrs.kernel.address = len(self.kernels) - 1, 0
        elif step.kind == "scatter":
            out.accumulates = step.detail
        elif step.kind == "join":
            out.axis, out.stacks = step.detail
        elif step.kind == "check":
            out.failure = step.detail.status
        elif step.kind == "opaque":
            out.function = len(self.functions)
            self.functions.append(step.detail)
            views = step.inputs + step.outputs[len(step.outputs) - len(step.detail.new_results):]
        self.text += (str(step.detail) if step.kind == "check" else step.name).encode() + b"\0"
        out.first, out.count = len(self.operands), len(views)
        self.operands += [self.place_of(view) for view in views]
        self.steps += (<char *>&out)[:sizeof(out)]
        return 0

    cdef bytes input_of(self, view, set written):
        cdef Input input = Input(self.place_of(view), view.buffer in written, view.is_whole)
        return (<char *>&input)[:sizeof(input)]


cdef bytes encoded(trace, list held, list functions, list kernels):
    cdef Encoder encoder = Encoder.__new__(Encoder)
    offsets, arenas = lay_out(trace)
    if sum(arenas.values()) > MOST_BYTES:
        raise error(LMMC_STATUS_ALLOCATION_FAILED, f"graph: needs {sum(arenas.values())} bytes")
    arena_bytes = arenas.pop(LMMC_DEVICE_CPU, 0)
    results = [buffer for buffer in dict.fromkeys([view.buffer for view in trace.outputs])
               if buffer.kind == "temporary"]
    made = [(buffer.nbytes, buffer.device) for buffer in results]
    arena_numbers = {LMMC_DEVICE_CPU: ARENA}
    for device, size in arenas.items():
        arena_numbers[device] = FIRST_INPUT + len(trace.inputs) + len(made)
        made.append((size, device))
    encoder.homes = {buffer: (arena_numbers[buffer.device], offset)
                     for buffer, offset in offsets.items()}
    for i, buffer in enumerate([view.buffer for view in trace.inputs] + results):
        encoder.homes[buffer] = FIRST_INPUT + i, 0
    encoder.first_held = FIRST_INPUT + len(trace.inputs) + len(made)
    encoder.numbers, encoder.operands, encoder.held, encoder.functions = {}, [], held, functions
    encoder.steps, encoder.places, encoder.text = bytearray(), bytearray(), bytearray()
    encoder.kernels = kernels

    for step in trace.steps:
        parts = step.with_operands()
        for i, (part, views) in enumerate(parts):
            encoder.add_step(part, views, 0 if i else len(parts) - 1)
    written = {view.buffer for step in trace.steps for view in step.outputs}
    inputs = [encoder.input_of(view, written) for view in trace.inputs]
    outputs = [encoder.place_of(view) for view in trace.outputs]
    numbers = [number for pair in made for number in pair] + outputs + encoder.operands
    cdef Program header = Program(
        step_count=len(encoder.steps) // sizeof(Step), place_count=len(encoder.numbers),
        input_count=len(inputs), made_count=len(made), output_count=len(outputs),
        operand_count=len(encoder.operands), held_count=len(held), arena_bytes=arena_bytes)
    return b"".join([(<char *>&header)[:sizeof(header)], encoder.steps, encoder.places, *inputs,
                     pack(f"{len(numbers)}q", *numbers), encoder.text])
