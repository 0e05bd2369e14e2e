"""Noticing what other libraries write to saved tensors, which the engine cannot count.

A checksum costs a pass over the elements. So it is taken only of memory that another library can
reach: at once if that is so already, and otherwise when the memory is first exported.

It also serves for a write through `.data`, which moves the version but may touch no saved element.
"""
cimport cython
from libc.stdint cimport int64_t, uintptr_t
from libc.string cimport memcpy

from lmmc._core.tensor.exposure cimport is_exposed
from lmmc._core.tensor.shape cimport itemsize, numel
from lmmc._core.tensor.storage cimport Storage
from lmmc._core.types cimport LMMC_MAX_RANK
from lmmc._runtime.builtins cimport counter_read


cdef extern from *:
    ctypedef unsigned long long uint128_t "unsigned __int128"


cdef enum:
    LANES = 4  # independent chains, to hide the time that a multiplication takes
    BUCKETS = 4096


cdef Checksum *waiting[2][BUCKETS]  # lists, by `is_taken` and a hash of the storage's address
cdef object waiting_lock = object()


cdef inline uint64_t mix(uint64_t state, uint64_t word) noexcept:
    cdef uint128_t product = <uint128_t>(state ^ word) * 0x9E3779B97F4A7C15ULL
    return (<uint64_t>product ^ <uint64_t>(product >> 64)) + 1


cdef inline uint64_t word_at(const char *data, size_t size) noexcept:
    cdef uint64_t word = 0
    memcpy(&word, data, size)
    return word


cdef inline uint64_t mix_bytes(uint64_t state, const char *data, int64_t size) noexcept:
    cdef uint64_t lanes[LANES]
    cdef int lane
    if size >= 8 * LANES:
        lanes[:] = [0, 1, 2, 3]
        while size >= 8 * LANES:
            for lane in range(LANES):
                lanes[lane] = mix(lanes[lane], word_at(data + 8 * lane, 8))
            data, size = data + 8 * LANES, size - 8 * LANES
        for lane in range(LANES):
            state = mix(state, lanes[lane])
    while size >= 4:
        state = mix(state, word_at(data, 4))
        data, size = data + 4, size - 4
    return mix(state, word_at(data, size)) if size else state


cdef uint64_t mix_runs(uint64_t state, const char *data, const int64_t *dims,
                       const int64_t *steps, int ndim, int64_t run) noexcept:
    cdef int64_t i
    if ndim == 0:
        return mix_bytes(state, data, run)
    for i in range(dims[0]):
        state = mix_runs(state, data + i * steps[0], dims + 1, steps + 1, ndim - 1, run)
    return state


cdef uint64_t checksum_of(const lmmc_tensor_t *tensor) noexcept:
    """It reads in the order of memory, in the longest runs of bytes, and skips broadcast axes."""
    cdef int64_t dims[LMMC_MAX_RANK]
    cdef int64_t steps[LMMC_MAX_RANK]  # in bytes, the greatest first
    cdef int64_t step, run = itemsize(tensor)
    cdef const char *data = <const char *>tensor.data
    cdef int axis, place, ndim = 0
    if numel(tensor) == 0 or tensor.device:  # see _gpu/checksums.py
        return 0
    for axis in range(tensor.ndim):
        if tensor.dims[axis] == 1 or tensor.strides[axis] == 0:
            continue
        step, place = tensor.strides[axis] * run, ndim
        if step < 0:
            data, step = data + step * (tensor.dims[axis] - 1), -step
        while place and steps[place - 1] < step:
            dims[place], steps[place] = dims[place - 1], steps[place - 1]
            place -= 1
        dims[place], steps[place] = tensor.dims[axis], step
        ndim += 1
    while ndim and steps[ndim - 1] <= run:
        ndim -= 1
        run += steps[ndim] * (dims[ndim] - 1)
    return mix_runs(0, data, dims, steps, ndim, run)


cdef inline Checksum **bucket_for(const void *storage, bint is_taken) noexcept:
    return &waiting[is_taken][mix(0, <uintptr_t>storage) % BUCKETS]


cdef inline void take(Checksum *checksum) noexcept:
    checksum.value, checksum.is_taken = checksum_of(checksum.tensor), True


cdef inline void unlink(Checksum *checksum) noexcept:
    checksum.link[0] = checksum.next
    if checksum.next != NULL:
        checksum.next.link = checksum.link
    checksum.link = NULL


cdef inline void link(Checksum *checksum) noexcept:
    cdef Checksum **bucket = bucket_for(checksum.tensor.storage, checksum.is_taken)
    checksum.next, checksum.link = bucket[0], bucket
    if checksum.next != NULL:
        checksum.next.link = &checksum.next
    bucket[0] = checksum


cdef void track(Checksum *checksum, const lmmc_tensor_t *tensor) noexcept:
    checksum.tensor = tensor
    checksum.version = counter_read(&(<Storage *>tensor.storage).version)
    with cython.critical_section(waiting_lock):
        if is_exposed(tensor):
            take(checksum)
        link(checksum)


cdef void track_as(Checksum *checksum, const Checksum *original) noexcept:
    with cython.critical_section(waiting_lock):
        checksum[0] = original[0]
        if original.link != NULL:
            link(checksum)


cdef void forget(Checksum *checksum) noexcept:
    with cython.critical_section(waiting_lock):
        if checksum.link != NULL:
            unlink(checksum)


cdef void take_checksums(const void *storage) noexcept:
    cdef Checksum *checksum
    cdef Checksum *following
    with cython.critical_section(waiting_lock):
        following = bucket_for(storage, False)[0]
        while following != NULL:
            checksum, following = following, following.next
            if <const void *>checksum.tensor.storage == storage:
                unlink(checksum)
                take(checksum)
                link(checksum)


cdef void let_checksums_decide(const void *storage) noexcept:
    """Before a write through `.data`. A tensor that an earlier write may have changed stays so."""
    cdef int64_t version = counter_read(&(<Storage *>storage).version)
    cdef Checksum *checksum
    take_checksums(storage)
    with cython.critical_section(waiting_lock):
        checksum = bucket_for(storage, True)[0]
        while checksum != NULL:
            if <const void *>checksum.tensor.storage == storage:
                checksum.decides = checksum.version == version
                unlink(checksum)
            checksum = checksum.next


cdef bint has_changed(const Checksum *checksum) noexcept:
    cdef bint is_taken
    with cython.critical_section(waiting_lock):
        is_taken = checksum.is_taken
    return is_taken and checksum_of(checksum.tensor) != checksum.value
