/* Written by tools/generate. Do not edit. */
#ifndef LMMC_ATTRIBUTES_H
#define LMMC_ATTRIBUTES_H

#include <stdbool.h>
#include <stdint.h>

typedef struct {
    uint32_t axes; /* a bit for each axis to reduce */
    bool keepdim; /* the reduced axes stay, at size 1 */
    double correction; /* is taken from a variance's count */
    double order; /* of a norm */
} reduction_attributes_t;

typedef struct {
    int64_t axis; /* to work along; inference makes it non-negative */
} scan_attributes_t;

typedef struct {
    int64_t axis; /* to work along; inference makes it non-negative */
    bool wraps; /* a negative index counts from the end, and is not refused */
    bool checks_late; /* the output is new, so a refusal may follow some writes */
    bool wide_values; /* those added to a half type may be float32 */
} gather_attributes_t;

typedef struct {
    int64_t axis; /* to work along; inference makes it non-negative */
    int64_t k; /* how many to keep, or which one, counting from 1 */
    int64_t bins; /* how many there are */
    bool descending; /* the greatest comes first */
    bool right; /* a search passes equal elements */
} sort_attributes_t;

typedef struct {
    int64_t batch_axes; /* how many both operands start with */
    int64_t depth_axes; /* how many are summed over */
} product_attributes_t;

typedef struct {
    int64_t normalized_axes; /* how many of the last axes */
    int64_t groups; /* of channels in each item, or 0 for each over the batch */
    double eps; /* is added to the variance */
    double scale; /* of the scores */
    int64_t padding_idx; /* the row that gets no gradient, or -1 */
    int64_t ignore_index; /* the target that has no loss */
    int64_t classes; /* how many there are */
    int32_t reduction; /* NO_REDUCTION, MEAN_REDUCTION or SUM_REDUCTION */
    bool is_causal; /* a query sees no later key */
    bool groups_heads; /* several of the query's heads may share a key's */
    bool by_frequency; /* a row's gradient is divided by how often it is used */
} nn_attributes_t;

typedef struct {
    int32_t channel_axis; /* 1, or 0 without a batch; one or two axes follow */
    int32_t method; /* of resampling, as conv_options.pxd lists them */
    int32_t stride[2]; /* from one window to the next */
    int32_t padding[2]; /* before the first element */
    int32_t dilation[2]; /* from one tap to the next */
    int32_t kernel[2]; /* a pool's window */
    int64_t size[2]; /* the result's, where no window settles it */
    double scale[2]; /* inputs per output, or 0 for the ratio of the sizes */
    int64_t groups; /* of channels, each with filters of its own */
    double divisor; /* of an average's sum, or 0 for the count */
    bool same_padding; /* inference sets the padding, to keep the input's size */
    bool ceil_mode; /* a last window may reach past the padding */
} conv_attributes_t;

typedef struct {
    int64_t format; /* an lmmc_quantized_format_t */
    int64_t rows; /* of the weights */
    int64_t columns; /* of the weights */
    int64_t group_size; /* how many weights of a row share a scale */
} quantized_attributes_t;

typedef struct {
    int64_t address; /* of its lmmc_kernel_t */
    int64_t inputs; /* how many operands are not absent */
    int64_t axis; /* where each operand's one named axis is */
    bool is_elementwise; /* inference finds that it names no axis */
} kernel_attributes_t;

typedef struct {
    int64_t columns; /* of the matrix whose rows are compressed */
    bool transposed; /* the product is with that matrix's transpose */
} sparse_attributes_t;

typedef union {
    reduction_attributes_t reduction;
    scan_attributes_t scan;
    gather_attributes_t gather;
    sort_attributes_t sort;
    product_attributes_t product;
    nn_attributes_t nn;
    conv_attributes_t conv;
    quantized_attributes_t quantized;
    kernel_attributes_t kernel;
    sparse_attributes_t sparse;
} attributes_t;

#endif
