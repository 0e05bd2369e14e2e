/* Written by tools/generate. Do not edit. */
#include <stddef.h>

#include "attributes.h"
#include "facts.h"

typedef struct {
    int family;
    const char *name;
    int offset, size, length;
    int64_t least, most;
} attribute_field_t;

static const attribute_field_t ATTRIBUTE_FIELDS[] = {
    {FAMILY_REDUCTION, "axes", offsetof(attributes_t, reduction.axes), sizeof(uint32_t), 1, 0, UINT32_MAX},
    {FAMILY_REDUCTION, "keepdim", offsetof(attributes_t, reduction.keepdim), sizeof(bool), 1, 0, 1},
    {FAMILY_REDUCTION, "correction", offsetof(attributes_t, reduction.correction), sizeof(double), 1, INT64_MIN, INT64_MAX},
    {FAMILY_REDUCTION, "order", offsetof(attributes_t, reduction.order), sizeof(double), 1, INT64_MIN, INT64_MAX},
    {FAMILY_SCAN, "axis", offsetof(attributes_t, scan.axis), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_GATHER, "axis", offsetof(attributes_t, gather.axis), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_GATHER, "wraps", offsetof(attributes_t, gather.wraps), sizeof(bool), 1, 0, 1},
    {FAMILY_GATHER, "checks_late", offsetof(attributes_t, gather.checks_late), sizeof(bool), 1, 0, 1},
    {FAMILY_GATHER, "wide_values", offsetof(attributes_t, gather.wide_values), sizeof(bool), 1, 0, 1},
    {FAMILY_SORT, "axis", offsetof(attributes_t, sort.axis), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_SORT, "k", offsetof(attributes_t, sort.k), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_SORT, "bins", offsetof(attributes_t, sort.bins), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_SORT, "descending", offsetof(attributes_t, sort.descending), sizeof(bool), 1, 0, 1},
    {FAMILY_SORT, "right", offsetof(attributes_t, sort.right), sizeof(bool), 1, 0, 1},
    {FAMILY_PRODUCT, "batch_axes", offsetof(attributes_t, product.batch_axes), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_PRODUCT, "depth_axes", offsetof(attributes_t, product.depth_axes), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "normalized_axes", offsetof(attributes_t, nn.normalized_axes), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "groups", offsetof(attributes_t, nn.groups), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "eps", offsetof(attributes_t, nn.eps), sizeof(double), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "scale", offsetof(attributes_t, nn.scale), sizeof(double), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "padding_idx", offsetof(attributes_t, nn.padding_idx), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "ignore_index", offsetof(attributes_t, nn.ignore_index), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "classes", offsetof(attributes_t, nn.classes), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_NN, "reduction", offsetof(attributes_t, nn.reduction), sizeof(int32_t), 1, INT32_MIN, INT32_MAX},
    {FAMILY_NN, "is_causal", offsetof(attributes_t, nn.is_causal), sizeof(bool), 1, 0, 1},
    {FAMILY_NN, "groups_heads", offsetof(attributes_t, nn.groups_heads), sizeof(bool), 1, 0, 1},
    {FAMILY_NN, "by_frequency", offsetof(attributes_t, nn.by_frequency), sizeof(bool), 1, 0, 1},
    {FAMILY_CONV, "channel_axis", offsetof(attributes_t, conv.channel_axis), sizeof(int32_t), 1, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "method", offsetof(attributes_t, conv.method), sizeof(int32_t), 1, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "stride", offsetof(attributes_t, conv.stride), sizeof(int32_t), 2, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "padding", offsetof(attributes_t, conv.padding), sizeof(int32_t), 2, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "dilation", offsetof(attributes_t, conv.dilation), sizeof(int32_t), 2, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "kernel", offsetof(attributes_t, conv.kernel), sizeof(int32_t), 2, INT32_MIN, INT32_MAX},
    {FAMILY_CONV, "size", offsetof(attributes_t, conv.size), sizeof(int64_t), 2, INT64_MIN, INT64_MAX},
    {FAMILY_CONV, "scale", offsetof(attributes_t, conv.scale), sizeof(double), 2, INT64_MIN, INT64_MAX},
    {FAMILY_CONV, "groups", offsetof(attributes_t, conv.groups), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_CONV, "divisor", offsetof(attributes_t, conv.divisor), sizeof(double), 1, INT64_MIN, INT64_MAX},
    {FAMILY_CONV, "same_padding", offsetof(attributes_t, conv.same_padding), sizeof(bool), 1, 0, 1},
    {FAMILY_CONV, "ceil_mode", offsetof(attributes_t, conv.ceil_mode), sizeof(bool), 1, 0, 1},
    {FAMILY_QUANTIZED, "format", offsetof(attributes_t, quantized.format), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_QUANTIZED, "rows", offsetof(attributes_t, quantized.rows), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_QUANTIZED, "columns", offsetof(attributes_t, quantized.columns), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_QUANTIZED, "group_size", offsetof(attributes_t, quantized.group_size), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_KERNEL, "address", offsetof(attributes_t, kernel.address), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_KERNEL, "inputs", offsetof(attributes_t, kernel.inputs), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_KERNEL, "axis", offsetof(attributes_t, kernel.axis), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_KERNEL, "is_elementwise", offsetof(attributes_t, kernel.is_elementwise), sizeof(bool), 1, 0, 1},
    {FAMILY_SPARSE, "columns", offsetof(attributes_t, sparse.columns), sizeof(int64_t), 1, INT64_MIN, INT64_MAX},
    {FAMILY_SPARSE, "transposed", offsetof(attributes_t, sparse.transposed), sizeof(bool), 1, 0, 1},
    {0},
};
