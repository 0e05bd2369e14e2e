# Written by tools/generate. Do not edit.
from lmmc._core.ops.facts cimport (
        FAMILY_REDUCTION, FAMILY_SCAN, FAMILY_GATHER, FAMILY_SORT, FAMILY_PRODUCT, FAMILY_NN,
        FAMILY_CONV, FAMILY_QUANTIZED, FAMILY_KERNEL, FAMILY_SPARSE)


cdef dict family_attributes(const Call *call):
    if OPS[<int>call.op].family == FAMILY_REDUCTION:
        return call.attrs.reduction
    if OPS[<int>call.op].family == FAMILY_SCAN:
        return call.attrs.scan
    if OPS[<int>call.op].family == FAMILY_GATHER:
        return call.attrs.gather
    if OPS[<int>call.op].family == FAMILY_SORT:
        return call.attrs.sort
    if OPS[<int>call.op].family == FAMILY_PRODUCT:
        return call.attrs.product
    if OPS[<int>call.op].family == FAMILY_NN:
        return call.attrs.nn
    if OPS[<int>call.op].family == FAMILY_CONV:
        return call.attrs.conv
    if OPS[<int>call.op].family == FAMILY_QUANTIZED:
        return call.attrs.quantized
    if OPS[<int>call.op].family == FAMILY_KERNEL:
        return call.attrs.kernel
    if OPS[<int>call.op].family == FAMILY_SPARSE:
        return call.attrs.sparse
    return {}


cdef int set_attribute(Call *call, int family, str name, value) except -1:
    if family == FAMILY_REDUCTION and name == "axes":
        call.attrs.reduction.axes = value
    if family == FAMILY_REDUCTION and name == "keepdim":
        call.attrs.reduction.keepdim = value
    if family == FAMILY_REDUCTION and name == "correction":
        call.attrs.reduction.correction = value
    if family == FAMILY_REDUCTION and name == "order":
        call.attrs.reduction.order = value
    if family == FAMILY_SCAN and name == "axis":
        call.attrs.scan.axis = value
    if family == FAMILY_GATHER and name == "axis":
        call.attrs.gather.axis = value
    if family == FAMILY_GATHER and name == "wraps":
        call.attrs.gather.wraps = value
    if family == FAMILY_GATHER and name == "checks_late":
        call.attrs.gather.checks_late = value
    if family == FAMILY_GATHER and name == "wide_values":
        call.attrs.gather.wide_values = value
    if family == FAMILY_SORT and name == "axis":
        call.attrs.sort.axis = value
    if family == FAMILY_SORT and name == "k":
        call.attrs.sort.k = value
    if family == FAMILY_SORT and name == "bins":
        call.attrs.sort.bins = value
    if family == FAMILY_SORT and name == "descending":
        call.attrs.sort.descending = value
    if family == FAMILY_SORT and name == "right":
        call.attrs.sort.right = value
    if family == FAMILY_PRODUCT and name == "batch_axes":
        call.attrs.product.batch_axes = value
    if family == FAMILY_PRODUCT and name == "depth_axes":
        call.attrs.product.depth_axes = value
    if family == FAMILY_NN and name == "normalized_axes":
        call.attrs.nn.normalized_axes = value
    if family == FAMILY_NN and name == "groups":
        call.attrs.nn.groups = value
    if family == FAMILY_NN and name == "eps":
        call.attrs.nn.eps = value
    if family == FAMILY_NN and name == "scale":
        call.attrs.nn.scale = value
    if family == FAMILY_NN and name == "padding_idx":
        call.attrs.nn.padding_idx = value
    if family == FAMILY_NN and name == "ignore_index":
        call.attrs.nn.ignore_index = value
    if family == FAMILY_NN and name == "classes":
        call.attrs.nn.classes = value
    if family == FAMILY_NN and name == "reduction":
        call.attrs.nn.reduction = value
    if family == FAMILY_NN and name == "is_causal":
        call.attrs.nn.is_causal = value
    if family == FAMILY_NN and name == "groups_heads":
        call.attrs.nn.groups_heads = value
    if family == FAMILY_NN and name == "by_frequency":
        call.attrs.nn.by_frequency = value
    if family == FAMILY_CONV and name == "channel_axis":
        call.attrs.conv.channel_axis = value
    if family == FAMILY_CONV and name == "method":
        call.attrs.conv.method = value
    if family == FAMILY_CONV and name == "stride":
        call.attrs.conv.stride = value
    if family == FAMILY_CONV and name == "padding":
        call.attrs.conv.padding = value
    if family == FAMILY_CONV and name == "dilation":
        call.attrs.conv.dilation = value
    if family == FAMILY_CONV and name == "kernel":
        call.attrs.conv.kernel = value
    if family == FAMILY_CONV and name == "size":
        call.attrs.conv.size = value
    if family == FAMILY_CONV and name == "scale":
        call.attrs.conv.scale = value
    if family == FAMILY_CONV and name == "groups":
        call.attrs.conv.groups = value
    if family == FAMILY_CONV and name == "divisor":
        call.attrs.conv.divisor = value
    if family == FAMILY_CONV and name == "same_padding":
        call.attrs.conv.same_padding = value
    if family == FAMILY_CONV and name == "ceil_mode":
        call.attrs.conv.ceil_mode = value
    if family == FAMILY_QUANTIZED and name == "format":
        call.attrs.quantized.format = value
    if family == FAMILY_QUANTIZED and name == "rows":
        call.attrs.quantized.rows = value
    if family == FAMILY_QUANTIZED and name == "columns":
        call.attrs.quantized.columns = value
    if family == FAMILY_QUANTIZED and name == "group_size":
        call.attrs.quantized.group_size = value
    if family == FAMILY_KERNEL and name == "address":
        call.attrs.kernel.address = value
    if family == FAMILY_KERNEL and name == "inputs":
        call.attrs.kernel.inputs = value
    if family == FAMILY_KERNEL and name == "axis":
        call.attrs.kernel.axis = value
    if family == FAMILY_KERNEL and name == "is_elementwise":
        call.attrs.kernel.is_elementwise = value
    if family == FAMILY_SPARSE and name == "columns":
        call.attrs.sparse.columns = value
    if family == FAMILY_SPARSE and name == "transposed":
        call.attrs.sparse.transposed = value
    return 0
