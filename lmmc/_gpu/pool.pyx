"""The caching allocator. The queue runs in order, so a freed block can be used again at once."""
cimport cython

from lmmc._enums import Status
from lmmc._errors import error


cdef enum:
    SMALLEST = 512
    STEPS = 8  # sizes in each doubling, so that at most an eighth of a block is wasted
    MOST_HOARDED = 3  # times the most that tensors have held, plus SLACK
    SLACK = 1 << 26


cdef int64_t rounded(int64_t size) noexcept:
    cdef int64_t step = SMALLEST
    while step * STEPS * 2 <= size and step < 1 << 21:
        step *= 2
    return size if size >> 62 else max((size + step - 1) // step, 1) * step


@cython.final
@cython.no_gc
@cython.auto_pickle(False)
cdef class Block:
    def __dealloc__(self):
        if self.pool is not None:
            self.pool.give_back(self.memory, self.size, self.is_shared)


@cython.final
@cython.auto_pickle(False)
cdef class Pool:
    def __cinit__(self, driver, str name):
        self.driver, self.name, self.cached, self.draining = driver, name, {}, []

    cdef Block take(self, int64_t size, bint zeroed):
        cdef Block block = Block.__new__(Block)
        if self.driver.largest_block < size <= self.driver.total_memory:
            raise error(Status.ALLOCATION_FAILED, f"{self.name} allows {self.driver.largest_block} "
                        f"bytes in one tensor, and this needs {size}; split it")
        block.size = min(rounded(size), max(size, <int64_t>self.driver.largest_block))
        memory = self.reuse(block.size)
        # Sizes that keep growing would leave a block of each behind.
        if memory is None and (self.reserved - SLACK) // MOST_HOARDED <= self.most_allocated:
            memory = self.grow(block.size)
        if memory is None:
            self.release()
            memory = self.grow(block.size)
        if memory is None:
            raise error(Status.ALLOCATION_FAILED,
                        f"{self.name} is full: it has {self.driver.total_memory} bytes, tensors "
                        f"hold {self.allocated}, and {size} more are needed; drop some tensors, "
                        "or use smaller ones")
        block.pool, block.memory = self, memory
        block.buffer, block.address, block.origin = memory
        with cython.critical_section(self):
            self.allocated += block.size
            self.most_allocated = max(self.most_allocated, self.allocated)
        if zeroed and size:
            self.driver.clear(block.buffer, size)
        return block

    cdef object reuse(self, int64_t size):
        if self.draining and not self.cached.get(size):
            self.drain()
        with cython.critical_section(self):
            spare = self.cached.get(size)
            return spare.pop() if spare else None

    cdef object grow(self, int64_t size):
        if size > self.driver.total_memory - self.reserved:
            return None
        memory = self.driver.allocate(size)
        if memory is not None:
            with cython.critical_section(self):
                self.reserved += size
                self.most_reserved = max(self.most_reserved, self.reserved)
        return memory

    cdef void give_back(self, object memory, int64_t size, bint is_shared) noexcept:
        """It calls no driver, so it is safe in a forked child, and runs no signal's handler."""
        with cython.critical_section(self):
            self.allocated -= size
            if is_shared:
                self.draining.append((size, memory))
            else:
                self.cached.setdefault(size, []).append(memory)

    def drain(self):
        with cython.critical_section(self):
            waiting, self.draining = self.draining, []
        try:
            self.driver.synchronize()
        finally:
            with cython.critical_section(self):
                for size, memory in waiting:
                    self.cached.setdefault(size, []).append(memory)

    def release(self):
        """Gives the cached blocks back to the driver."""
        self.drain()
        for size in list(self.cached):
            while (memory := self.reuse(size)) is not None:
                with cython.critical_section(self):
                    self.reserved -= size
                self.driver.free(memory[0])
