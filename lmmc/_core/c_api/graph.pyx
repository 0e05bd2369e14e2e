"""The C functions that run a compiled graph."""
from libc.stdint cimport int64_t

from lmmc._core.graph.executable cimport Executable, run_graph
from lmmc._core.tensor.shape cimport check_not_owning_input
from lmmc._core.types cimport *
from lmmc._runtime.error cimport fail, refuse_null


cdef extern int64_t lmmc_graph_input_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0 if graph == NULL else (<const Executable *>graph).program.input_count


cdef extern int64_t lmmc_graph_output_count(const lmmc_graph_t *graph) noexcept nogil:
    return 0 if graph == NULL else (<const Executable *>graph).program.output_count


cdef extern lmmc_status_t lmmc_graph_run(const lmmc_graph_t *graph,
                                         const lmmc_tensor_t *const *inputs, int64_t input_count,
                                         lmmc_tensor_t *outputs,
                                         int64_t output_count) noexcept nogil:
    cdef const Executable *known = <const Executable *>graph
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int64_t i
    if graph == NULL or (input_count and inputs == NULL) or (output_count and outputs == NULL):
        return refuse_null("graph")
    if input_count != known.program.input_count or output_count != known.program.output_count:
        return fail(LMMC_STATUS_INVALID_ARGUMENT,
                    "graph: it takes %ld tensors and gives %ld, not %ld and %ld",
                    known.program.input_count, known.program.output_count, input_count,
                    output_count)
    for i in range(input_count):
        if outputs <= inputs[i] < outputs + output_count:
            status = status or check_not_owning_input("graph", inputs[i], inputs[i])
    return status or run_graph(known, inputs, outputs, NULL)


cdef extern void lmmc_graph_release(lmmc_graph_t *graph) noexcept nogil:
    if graph != NULL:
        (<Executable *>graph).release((<Executable *>graph).owner)
