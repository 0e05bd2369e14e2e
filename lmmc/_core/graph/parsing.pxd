from libc.stdint cimport int64_t

from lmmc._core.graph.program cimport Program
from lmmc._core.io.json cimport Json
from lmmc._core.types cimport lmmc_file_t, lmmc_status_t


cdef extern from *:
    const int64_t LARGEST_BUFFER "(1LL << 40)"  # bytes, so that no sum over a file overflows

cdef enum:
    MOST_ENTRIES = 1 << 21

cdef enum:
    INPUT, WEIGHTS, RESULT, TEMPORARY, FUSED, BUFFER_KINDS


# A block of memory as a file has it. A loaded program's places count from these, until it has been
# verified.
ctypedef struct Buffer:
    int kind
    int64_t bytes
    int64_t offset  # in the file, or in the arena
    int64_t number  # in the program that runs
    bint has_values


# Where a graph's lists are, and how long. The program's counts stand in the first.
ctypedef struct Extent:
    Program program
    int64_t buffer_count, text_bytes
    Json buffers, views, inputs, outputs, steps


cdef extern nogil:
    # `allowance` is how many more entries the file's tables may have.
    lmmc_status_t measure_graph(Json graph, int64_t *allowance, Extent *out) noexcept
    # The program has its counts, and is otherwise zeros, as the buffers are.
    lmmc_status_t parse_graph(const Extent *graph, const lmmc_file_t *file, Program *program,
                              Buffer *buffers) noexcept
