# cython: language_level=3
"""A user's Cython module: built with lmmc's include path alone, and linked against nothing."""
from libc.stdlib cimport free, malloc

from lmmc.capi cimport *


def last_column(obj):         # a Tensor, an ndarray, or any buffer or DLPack exporter
    cdef lmmc_tensor_t t, column
    cdef lmmc_status_t status
    lmmc_from_object(obj, &t)                      # owning, no copy
    with nogil:
        status = lmmc_tensor_select(&t, 1, t.dims[1] - 1, &column)
    try:
        lmmc_check(status)                         # raises the matching exception
        return lmmc_to_object(&column)  # moves an owner, retains a view, copies raw memory
    finally:
        lmmc_tensor_destroy(&t)


def round_trip(obj):
    """The object as a Tensor, and whether the owning descriptor was moved into that."""
    cdef lmmc_tensor_t t
    lmmc_from_object(obj, &t)
    return lmmc_to_object(&t), t.data == NULL


def from_the_stack():
    cdef double values[2]
    cdef lmmc_tensor_t t
    values[:] = [1, 2]
    lmmc_check(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(2), NULL, values, LMMC_READONLY, &t))
    result = lmmc_to_object(&t)
    values[0] = -1
    return result


cdef int deleter_calls = 0


cdef void count_and_free(void *block) noexcept nogil:
    global deleter_calls
    deleter_calls += 1
    free(block)


def from_the_heap():
    cdef void *block = malloc(8)
    cdef lmmc_tensor_t t
    lmmc_check(lmmc_tensor_adopt(LMMC_INT8, LMMC_DIMS(8), NULL, block, 0, count_and_free, block,
                                 &t))
    return lmmc_to_object(&t)


def blocks_freed():
    return deleter_calls


def sum_of_even_squares(int64_t count):
    """Creates, fills, slices and computes, all without the GIL."""
    cdef lmmc_tensor_t numbers, even, total
    cdef int64_t i
    with nogil:
        lmmc_check(lmmc_tensor_create(LMMC_INT64, lmmc_dims(&count, 1), &numbers))
        try:
            for i in range(count):
                lmmc_check(lmmc_tensor_set_int64(&numbers, LMMC_DIMS(i), i))
            lmmc_check(lmmc_tensor_slice(&numbers, 0, 0, count, 2, &even))
            lmmc_check(lmmc_binary_into(LMMC_OP_MUL, &even, &even, &even))
            lmmc_check(lmmc_reduce(LMMC_OP_SUM, &even, LMMC_DIMS(), False, &total))
        finally:
            lmmc_tensor_destroy(&numbers)
    return lmmc_to_object(&total)


def fill_and_release_without_the_gil(obj, double value):
    cdef lmmc_tensor_t t
    cdef lmmc_status_t status
    lmmc_from_object(obj, &t)
    with nogil:
        status = lmmc_tensor_fill(&t, value)
        lmmc_tensor_destroy(&t)
    lmmc_check(status)


def destroyed_to_object():
    cdef lmmc_tensor_t t
    lmmc_check(lmmc_tensor_create(LMMC_BOOL, LMMC_DIMS(), &t))
    lmmc_tensor_destroy(&t)
    return lmmc_to_object(&t)


def null_to_object():
    return lmmc_to_object(NULL)


def into_null(obj):
    lmmc_from_object(obj, NULL)


def check(int status):
    lmmc_check(<lmmc_status_t>status)


def thread_count():
    return lmmc_get_num_threads()


def double_in_place(double[:, :] values):
    cdef Py_ssize_t i, j
    for i in range(values.shape[0]):
        for j in range(values.shape[1]):
            values[i, j] *= 2


def last_of(const double[:, ::1] values):
    return values[values.shape[0] - 1, values.shape[1] - 1]


cdef class HeldGraph:
    """A graph of one input and one output."""

    cdef lmmc_graph_t *graph

    def __cinit__(self, source):
        lmmc_graph_from_object(source, &self.graph)

    def __dealloc__(self):
        with nogil:
            lmmc_graph_release(self.graph)

    def counts(self):
        return lmmc_graph_input_count(self.graph), lmmc_graph_output_count(self.graph)

    def iterate(self, start, int times):
        """Feeds each result back in, without the GIL."""
        cdef lmmc_tensor_t state, result
        cdef const lmmc_tensor_t *inputs = &state
        cdef lmmc_status_t status = LMMC_STATUS_OK
        lmmc_from_object(start, &state)
        with nogil:
            while times and not status:
                status = lmmc_graph_run(self.graph, &inputs, 1, &result, 1)
                if not status:
                    lmmc_tensor_destroy(&state)
                    state, times = result, times - 1
        try:
            lmmc_check(status)
            return lmmc_to_object(&state)
        finally:
            lmmc_tensor_destroy(&state)

    def on_the_stack(self):
        cdef double values[2]
        cdef lmmc_tensor_t wrapped, result
        cdef const lmmc_tensor_t *inputs = &wrapped
        values[:] = [1, 2]
        lmmc_check(lmmc_tensor_wrap(LMMC_FLOAT64, LMMC_DIMS(2), NULL, values, 0, &wrapped)
                   or lmmc_graph_run(self.graph, &inputs, 1, &result, 1))
        values[:] = [0, 0]
        return lmmc_to_object(&result)


def dequantized(obj):
    cdef lmmc_quantized_t weights
    cdef lmmc_tensor_t t
    cdef lmmc_status_t status
    lmmc_quantized_from_object(obj, &weights)
    with nogil:
        status = lmmc_dequantize(&weights, &t)
        lmmc_quantized_destroy(&weights)
    lmmc_check(status)
    return lmmc_to_object(&t)
