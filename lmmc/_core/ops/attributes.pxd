# Written by tools/generate. Do not edit.
from libc.stdint cimport int32_t, int64_t, uint32_t


cdef extern from "_core/ops/attributes.h" nogil:
    ctypedef struct reduction_attributes_t:
        uint32_t axes
        bint keepdim
        double correction
        double order

    ctypedef struct scan_attributes_t:
        int64_t axis

    ctypedef struct gather_attributes_t:
        int64_t axis
        bint wraps
        bint checks_late
        bint wide_values

    ctypedef struct sort_attributes_t:
        int64_t axis
        int64_t k
        int64_t bins
        bint descending
        bint right

    ctypedef struct product_attributes_t:
        int64_t batch_axes
        int64_t depth_axes

    ctypedef struct nn_attributes_t:
        int64_t normalized_axes
        int64_t groups
        double eps
        double scale
        int64_t padding_idx
        int64_t ignore_index
        int64_t classes
        int32_t reduction
        bint is_causal
        bint groups_heads
        bint by_frequency

    ctypedef struct conv_attributes_t:
        int32_t channel_axis
        int32_t method
        int32_t stride[2]
        int32_t padding[2]
        int32_t dilation[2]
        int32_t kernel[2]
        int64_t size[2]
        double scale[2]
        int64_t groups
        double divisor
        bint same_padding
        bint ceil_mode

    ctypedef struct quantized_attributes_t:
        int64_t format
        int64_t rows
        int64_t columns
        int64_t group_size

    ctypedef struct kernel_attributes_t:
        int64_t address
        int64_t inputs
        int64_t axis
        bint is_elementwise

    ctypedef struct sparse_attributes_t:
        int64_t columns
        bint transposed

    ctypedef union attributes_t:
        reduction_attributes_t reduction
        scan_attributes_t scan
        gather_attributes_t gather
        sort_attributes_t sort
        product_attributes_t product
        nn_attributes_t nn
        conv_attributes_t conv
        quantized_attributes_t quantized
        kernel_attributes_t kernel
        sparse_attributes_t sparse
