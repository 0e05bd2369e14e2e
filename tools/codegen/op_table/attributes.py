"""The settings that ops take besides their operands. A row names those of its family that it has.

Each family's make one struct, which is `call.attrs.FAMILY`. They all start as zeros.
"""

from typing import Literal, NamedTuple

from .row import Family


class Attribute(NamedTuple):
    name: str
    type: Literal["bool", "int32_t", "int64_t", "uint32_t", "double"]
    doc: str
    length: int = 1


AXIS = Attribute("axis", "int64_t", "to work along; inference makes it non-negative")

ATTRIBUTES: dict[Family, list[Attribute]] = {
    "reduction": [
        Attribute("axes", "uint32_t", "a bit for each axis to reduce"),
        Attribute("keepdim", "bool", "the reduced axes stay, at size 1"),
        Attribute("correction", "double", "is taken from a variance's count"),
        Attribute("order", "double", "of a norm"),
    ],
    "scan": [AXIS],
    "gather": [
        AXIS,
        Attribute("wraps", "bool", "a negative index counts from the end, and is not refused"),
        Attribute("checks_late", "bool", "the output is new, so a refusal may follow some writes"),
        Attribute("wide_values", "bool", "those added to a half type may be float32"),
    ],
    "sort": [
        AXIS,
        Attribute("k", "int64_t", "how many to keep, or which one, counting from 1"),
        Attribute("bins", "int64_t", "how many there are"),
        Attribute("descending", "bool", "the greatest comes first"),
        Attribute("right", "bool", "a search passes equal elements"),
    ],
    "product": [
        Attribute("batch_axes", "int64_t", "how many both operands start with"),
        Attribute("depth_axes", "int64_t", "how many are summed over"),
    ],
    "nn": [
        Attribute("normalized_axes", "int64_t", "how many of the last axes"),
        Attribute("groups", "int64_t", "of channels in each item, or 0 for each over the batch"),
        Attribute("eps", "double", "is added to the variance"),
        Attribute("scale", "double", "of the scores"),
        Attribute("padding_idx", "int64_t", "the row that gets no gradient, or -1"),
        Attribute("ignore_index", "int64_t", "the target that has no loss"),
        Attribute("classes", "int64_t", "how many there are"),
        Attribute("reduction", "int32_t", "NO_REDUCTION, MEAN_REDUCTION or SUM_REDUCTION"),
        Attribute("is_causal", "bool", "a query sees no later key"),
        Attribute("groups_heads", "bool", "several of the query's heads may share a key's"),
        Attribute("by_frequency", "bool", "a row's gradient is divided by how often it is used"),
    ],
    # A pair is for the rows and then the columns. A signal is an image of one row.
    "conv": [
        Attribute("channel_axis", "int32_t", "1, or 0 without a batch; one or two axes follow"),
        Attribute("method", "int32_t", "of resampling, as conv_options.pxd lists them"),
        Attribute("stride", "int32_t", "from one window to the next", 2),
        Attribute("padding", "int32_t", "before the first element", 2),
        Attribute("dilation", "int32_t", "from one tap to the next", 2),
        Attribute("kernel", "int32_t", "a pool's window", 2),
        Attribute("size", "int64_t", "the result's, where no window settles it", 2),
        Attribute("scale", "double", "inputs per output, or 0 for the ratio of the sizes", 2),
        Attribute("groups", "int64_t", "of channels, each with filters of its own"),
        Attribute("divisor", "double", "of an average's sum, or 0 for the count"),
        Attribute("same_padding", "bool", "inference sets the padding, to keep the input's size"),
        Attribute("ceil_mode", "bool", "a last window may reach past the padding"),
    ],
    "quantized": [
        Attribute("format", "int64_t", "an lmmc_quantized_format_t"),
        Attribute("rows", "int64_t", "of the weights"),
        Attribute("columns", "int64_t", "of the weights"),
        Attribute("group_size", "int64_t", "how many weights of a row share a scale"),
    ],
    "kernel": [
        Attribute("address", "int64_t", "of its lmmc_kernel_t"),
        Attribute("inputs", "int64_t", "how many operands are not absent"),
        Attribute("axis", "int64_t", "where each operand's one named axis is"),
        Attribute("is_elementwise", "bool", "inference finds that it names no axis"),
    ],
    "sparse": [
        Attribute("columns", "int64_t", "of the matrix whose rows are compressed"),
        Attribute("transposed", "bool", "the product is with that matrix's transpose"),
    ],
}
