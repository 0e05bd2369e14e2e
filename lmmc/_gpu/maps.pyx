"""Elementwise ops as one kernel: an eager op, or a graph's chain of them."""
cimport cython
from libc.string cimport memset

from lmmc._core.ops.call cimport MAX_INPUTS
from lmmc._core.ops.facts cimport OPS, RULE_SELECT
from lmmc._core.ops.fusion cimport Link
from lmmc._core.tensor.dtypes cimport KIND_INTEGER, Scalar, convert, kind_of
from lmmc._core.tensor.overlap cimport coincides, may_overlap
from lmmc._core.tensor.storage cimport mark_written
from lmmc._core.types cimport *
from lmmc._gpu.launching cimport Arguments, Walk
from lmmc._gpu.storage cimport private_tensor
from lmmc._tensor.dtypes cimport dtype_object
from lmmc._tensor.tensor cimport Tensor

from lmmc._gpu.kernels.faults import refusal_of_divisor
from lmmc._gpu.source import TYPES
from lmmc._tensor.device import DEVICES


cdef enum:
    BATCH = 4  # elements for each thread

cdef dict eager_settings = {}


cdef str type_of(lmmc_dtype_t dtype):
    return TYPES[dtype_object(dtype)]


cdef bytes number_for(const Call *call, int position):
    """An input on the host, in the dtype in which the op reads it."""
    cdef Scalar number
    memset(&number, 0, sizeof(number))
    convert(&number, call.input_dtypes[position], call.inputs[position].data,
            call.inputs[position].dtype, 1)
    return (<char *>&number)[:sizeof(number)]


@cython.final
@cython.auto_pickle(False)
cdef class Writer:
    """Writes the parameters of map.cl. A value is an expression, with its type."""

    cdef list tensors, numbers, links

    def __cinit__(self):
        self.tensors, self.numbers, self.links = [], [], []

    cdef tuple tensor(self, lmmc_dtype_t dtype):
        place = len(self.tensors) + 1
        self.tensors.append(f"const {type_of(dtype)} *x{place}")
        return f"x{place}[at[{place}]]", type_of(dtype)

    cdef tuple number(self, lmmc_dtype_t dtype):
        self.numbers.append(f"{type_of(dtype)} n{len(self.numbers)}")
        return f"n{len(self.numbers) - 1}", type_of(dtype)

    cdef tuple link(self, const Call *call, list values, lmmc_dtype_t stored):
        """It rounds as the op alone would. A value past the op's inputs is passed as it is."""
        cdef int i, arity = OPS[<int>call.op].arity
        types = [type_of(call.input_dtypes[i]) for i in range(arity)]
        arguments = [f"{wanted}_from_{given}({value})"
                     for wanted, (value, given) in zip(types, values)]
        arguments += [value for value, _ in values[arity:]]
        kind = types[OPS[<int>call.op].rule == RULE_SELECT]
        if types in (["i64", "u64"], ["u64", "i64"]):
            kind, arguments = "i32", [f"compare_with_{types[1]}({', '.join(arguments)})", "0"]
        value = f"{OPS[<int>call.op].name.decode()}_{kind}({', '.join(arguments)})"
        value = f"{type_of(call.result_dtype)}_from_{type_of(call.kernel_dtype)}({value})"
        value = f"{type_of(stored)}_from_{type_of(call.result_dtype)}({value})"
        self.links.append(f"const {type_of(stored)} v{len(self.links)} = {value};")
        return f"v{len(self.links) - 1}", type_of(stored)

    cdef tuple settings(self):
        return (("OPERANDS", "".join([f"{item}, " for item in self.tensors + self.numbers])),
                ("LINKS", "\n        ".join(self.links)), ("RESULT", f"v{len(self.links) - 1}"),
                ("BATCH", <int>BATCH))


cdef int launch_map(tuple settings, const lmmc_tensor_t **operands, int count,
                    list numbers) except -1:
    cdef Arguments arguments = Arguments()
    cdef Walk walk = Walk.__new__(Walk)
    cdef int i
    walk.cover(operands[0].ndim, operands[0].dims, operands, count, True)
    for i in range(count):
        arguments.add_tensor(operands[i])
    for number in numbers:
        arguments.add(number)
    arguments.add(walk)
    return arguments.launch("map", settings, (walk.size + BATCH - 1) // BATCH)


cdef tuple write_eager(const Call *call, lmmc_dtype_t stored, bint is_guarded):
    cdef Writer writer = Writer()
    cdef int i
    values = [writer.tensor(call.inputs[i].dtype) if call.inputs[i].device
              else writer.number(call.input_dtypes[i]) for i in range(OPS[<int>call.op].arity)]
    if OPS[<int>call.op].divides and kind_of(call.kernel_dtype) == KIND_INTEGER:
        values.append(writer.tensor(LMMC_BOOL) if is_guarded else ("0", "b8"))
    writer.link(call, values, stored)
    return writer.settings()


cdef int run_elementwise(const Call *call, const lmmc_tensor_t *out) except -1:
    cdef const lmmc_tensor_t *operands[MAX_INPUTS + 1]
    cdef unsigned char facts[4 + 2 * MAX_INPUTS]  # all that the source depends on
    cdef int i, count = 1, arity = OPS[<int>call.op].arity
    cdef Tensor guard = None
    cdef list numbers = []
    operands[0] = out
    facts[:4] = [call.op, call.kernel_dtype, call.result_dtype, out.dtype]
    for i in range(arity):
        facts[4 + 2 * i], facts[5 + 2 * i] = call.input_dtypes[i], 0
        if call.inputs[i].device:
            facts[5 + 2 * i], operands[count] = call.inputs[i].dtype, call.inputs[i]
            count += 1
        else:
            numbers.append(number_for(call, i))
    if OPS[<int>call.op].divides and kind_of(call.kernel_dtype) == KIND_INTEGER:
        guard = refusal_of_divisor(OPS[<int>call.op].name.decode(), private_tensor(call.inputs[1]))
    if guard is not None:
        operands[count] = &guard.descriptor
        count += 1
    key = (<char *>facts)[:4 + 2 * arity]
    if key not in eager_settings:
        eager_settings[key] = write_eager(call, out.dtype, guard is not None)
    return launch_map(eager_settings[key], operands, count, numbers)


@cython.final
@cython.auto_pickle(False)
cdef class Chain:
    cdef int run(self, const lmmc_tensor_t **operands) except -1:
        """An operand that is on the host, or that the result would overwrite, is copied first."""
        cdef const lmmc_tensor_t *out = operands[0]
        cdef list copies = []
        cdef int i
        for i in range(1, self.count):
            if operands[i].device != out.device or (may_overlap(operands[i], out)
                                                    and not coincides(operands[i], out)):
                copies.append(private_tensor(operands[i]).to(DEVICES[<int>out.device], copy=True))
                operands[i] = &(<Tensor>copies[-1]).descriptor
        launch_map(self.settings, operands, self.count, self.numbers)
        mark_written(out)
        return 0


cdef Chain chain_of(const Fusion *fusion):
    cdef Chain chain = Chain.__new__(Chain)
    cdef Writer writer = Writer()
    cdef const Link *link
    cdef int i, j
    chain.numbers, chain.count = [], fusion.operands
    sources = {i: writer.tensor(fusion.dtypes[i]) for i in range(1, fusion.operands)}
    for i in range(fusion.length):
        link = &fusion.links[i]
        values = []
        for j in range(OPS[<int>link.call.op].arity):
            if link.call.numbers >> j & 1:
                chain.numbers.append(number_for(&link.call, j))
                values.append(writer.number(link.call.input_dtypes[j]))
            else:
                values.append(sources[link.sources[j]])
        sources[LMMC_MAX_OPERANDS + i] = writer.link(&link.call, values, link.stored)
    chain.settings = writer.settings()
    return chain
