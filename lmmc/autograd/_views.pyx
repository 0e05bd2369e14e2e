"""The gradients of views, and of writes through them. Both follow from the geometry alone."""
cimport cython
from libc.stdint cimport int64_t

from lmmc._core.api cimport *
from lmmc._core.tensor.dtypes cimport real_dtype, size_of
from lmmc._core.tensor.shape cimport copy_axes, has_shape, itemsize, numel, set_header
from lmmc._tensor.dispatch.calls cimport allocate_on, assign, binary, copy, finish_view
from lmmc._tensor.dispatch.modes cimport is_recording
from lmmc._tensor.layouts cimport tangled_axis
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, new_tensor
from lmmc.autograd._geometry cimport cover, find_image, same_elements
from lmmc.autograd._nodes cimport Flow, Sweep, is_half, no_change_to, wider_than, zeros_for

from lmmc._errors import invalid

# Small parts may all be the same one, which a half type soon stops counting.
cdef double LEAST_HALF_SHARE = 1.0 / 8


cdef Tensor laid_over(Tensor source, const lmmc_tensor_t *layout, void *data):
    """A view. Unless it is recorded it holds only the memory, so that it can become private."""
    cdef Tensor view = new_tensor(None)
    copy_axes(&view.descriptor, layout)
    set_header(&view.descriptor, data, source.descriptor.storage, layout.dtype, layout.ndim,
               source.descriptor.flags & ~LMMC_OWNS_DATA)
    if is_recording():
        return finish_view(view, source, LMMC_STATUS_OK)
    check(lmmc_tensor_retain(&view.descriptor))
    return view


cdef Tensor image_of(const lmmc_tensor_t *part, const lmmc_tensor_t *whole, Tensor image):
    """`find_image` as a tensor, or None."""
    cdef lmmc_tensor_t found
    if image.descriptor.dtype != whole.dtype or not has_shape(&image.descriptor, whole.ndim,
                                                              whole.dims):
        raise invalid("backward: a tensor or its gradient has changed its shape or dtype in place")
    if not find_image(part, whole, &image.descriptor, &found):
        return None
    return laid_over(image, &found, found.data)


cdef Tensor writable_part(Flow flow, const lmmc_tensor_t *part, const lmmc_tensor_t *whole):
    """Where `part` lies in the flow's total, which is first made safe to write."""
    if flow.total is None:
        flow.total = zeros_for(flow.node)
    flow.make_private()
    cdef Tensor region = image_of(part, whole, flow.total)
    if region is not None:
        return region
    # No view of a row-major total takes those elements, so it moves to a model of the memory.
    cdef char *low = <char *>whole.data
    cdef char *high = low
    cover(part, &low, &high)
    cover(whole, &low, &high)
    cdef lmmc_dtype_t unit = real_dtype(whole.dtype)
    cdef int64_t count = (high - low) // size_of(unit)
    cdef Tensor memory = allocate_on("backward", flow.node.device, unit, lmmc_dims(&count, 1), True)
    cdef char *first = <char *>memory.descriptor.data
    flow.total = assign(laid_over(memory, whole, first + (<char *>whole.data - low)), flow.total)
    return laid_over(memory, part, first + (<char *>part.data - low))


cdef int add_into(Tensor region, Tensor gradient) except -1:
    """An element that occurs several times in the region gets a term for each."""
    cdef int axis = tangled_axis(&region.descriptor)
    if axis < 0:
        binary(LMMC_OP_ADD, region, gradient, region)
    elif region.descriptor.strides[axis] == 0:
        add_into(region.select(axis, 0), gradient.sum(axis))
    else:
        for i in range(region.descriptor.dims[axis]):
            add_into(region.select(axis, i), gradient.select(axis, i))
    return 0


cdef double terms_from(lmmc_tensor_t part, const lmmc_tensor_t *whole) noexcept:
    """About how many terms `add_into` gives each element of the whole."""
    cdef int axis
    for axis in range(part.ndim):
        if part.strides[axis] == 0:
            part.dims[axis] = 1
    axis = tangled_axis(&part)
    if axis >= 0:
        return part.dims[axis]
    return max(<double>numel(&part) / numel(whole), LEAST_HALF_SHARE * is_half(whole.dtype))


cdef int add_part(Flow flow, lmmc_tensor_t part, lmmc_tensor_t whole, Tensor gradient) except -1:
    cdef int64_t offset = <char *>part.data - <char *>whole.data, size = itemsize(&whole)
    flow.expect(terms_from(part, &whole))
    if flow.total is not None and flow.total.descriptor.dtype == wider_than(whole.dtype):
        part.dtype, whole.dtype = wider_than(part.dtype), wider_than(whole.dtype)
        part.data = <char *>whole.data + offset * (itemsize(&whole) // size)
    return add_into(writable_part(flow, &part, &whole), gradient)


@cython.final
@cython.auto_pickle(False)
cdef class View(Node):
    cdef Node twin(self):
        cdef View node = Node.twin(self)
        node.part, node.whole, node.is_settled = self.part, self.whole, True
        return node

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Node source = self.inputs[0]
        cdef Tensor gradient = flow.total, inverse
        if len(self.inputs) > 1 and sweep.wants(self.inputs[1]):  # the source that it bypassed
            sweep.flow_to(self.inputs[1]).is_incomplete = True
        if gradient is None or not sweep.wants(source):
            return 0
        if numel(&self.part) == 0 or numel(&self.whole) == 0:
            return sweep.give(source, no_change_to(source))
        if same_elements(&self.part, &self.whole):
            return sweep.give(source, gradient)
        if numel(&self.part) >= numel(&self.whole):
            # The source may be a view of the view, as it is of a transpose or a reshape.
            inverse = image_of(&self.whole, &self.part, gradient)
            if inverse is not None:
                return sweep.give(source, inverse)
        return add_part(sweep.flow_to(source), self.part, self.whole, gradient)


@cython.final
@cython.auto_pickle(False)
cdef class Write(Node):
    cdef Node twin(self):
        cdef Write node = Node.twin(self)
        node.part, node.whole = self.part, self.whole
        return node

    cdef int propagate(self, Flow flow, Sweep sweep) except -1:
        cdef Node former = self.inputs[0], value = self.inputs[1]
        cdef Tensor region
        if same_elements(&self.part, &self.whole):
            region, flow.total = flow.total, no_change_to(self)
        elif numel(&self.part) == 0:
            region = None if value is None else no_change_to(value)
        else:
            region = None if sweep.wants(former) else image_of(&self.part, &self.whole, flow.total)
            if region is None:
                written = writable_part(flow, &self.part, &self.whole)
                region = copy(written, LMMC_DTYPE_NONE, False) if sweep.wants(value) else None
                assign(written, 0)
        if sweep.wants(value):
            sweep.give(value, region)
        if sweep.wants(former):
            sweep.give(former, flow.total)
        return 0
