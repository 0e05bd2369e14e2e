# Written by tools/generate. Do not edit.
from libc.stdint cimport int64_t, uint32_t, uint64_t
from libc.stdio cimport FILE

from lmmc._core.types cimport *


cdef extern from "lmmc/lmmc.h":
    const char *lmmc_status_string(lmmc_status_t status) noexcept nogil
    const char *lmmc_last_error() noexcept nogil
    lmmc_status_t lmmc_set_error(lmmc_status_t status, const char *message) noexcept nogil
    size_t lmmc_dtype_size(lmmc_dtype_t dtype) noexcept nogil
    const char *lmmc_dtype_name(lmmc_dtype_t dtype) noexcept nogil
    lmmc_status_t lmmc_promote_types(
            lmmc_dtype_t a, lmmc_dtype_t b, lmmc_dtype_t *out) noexcept nogil
    lmmc_status_t lmmc_dims_at(lmmc_dims_t dims, int64_t index, int64_t *out) noexcept nogil
    lmmc_status_t lmmc_dims_front(lmmc_dims_t dims, int64_t *out) noexcept nogil
    lmmc_status_t lmmc_dims_back(lmmc_dims_t dims, int64_t *out) noexcept nogil
    lmmc_status_t lmmc_dims_slice(
            lmmc_dims_t dims, int64_t start, int64_t length, lmmc_dims_t *out) noexcept nogil
    int lmmc_dims_equals(lmmc_dims_t a, lmmc_dims_t b) noexcept nogil
    lmmc_status_t lmmc_tensor_create(
            lmmc_dtype_t dtype, lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_empty(
            lmmc_dtype_t dtype, lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_wrap(
            lmmc_dtype_t dtype, lmmc_dims_t dims, const int64_t *strides, void *data,
            uint32_t flags, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_adopt(
            lmmc_dtype_t dtype, lmmc_dims_t dims, const int64_t *strides, void *data,
            uint32_t flags, lmmc_deleter_t deleter, void *context,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_retain(lmmc_tensor_t *tensor) noexcept nogil
    void lmmc_tensor_destroy(lmmc_tensor_t *tensor) noexcept nogil
    lmmc_status_t lmmc_tensor_clone(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_cast(
            const lmmc_tensor_t *tensor, lmmc_dtype_t dtype, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_copy(
            const lmmc_tensor_t *source, const lmmc_tensor_t *target) noexcept nogil
    lmmc_status_t lmmc_tensor_fill(const lmmc_tensor_t *tensor, double value) noexcept nogil
    void lmmc_tensor_mark_written(const lmmc_tensor_t *tensor) noexcept nogil
    lmmc_dims_t lmmc_tensor_shape(const lmmc_tensor_t *tensor) noexcept nogil
    int64_t lmmc_tensor_numel(const lmmc_tensor_t *tensor) noexcept nogil
    int lmmc_tensor_is_contiguous(const lmmc_tensor_t *tensor) noexcept nogil
    lmmc_status_t lmmc_tensor_at(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, void **out) noexcept nogil
    lmmc_status_t lmmc_tensor_get(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, double *out) noexcept nogil
    lmmc_status_t lmmc_tensor_set(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, double value) noexcept nogil
    lmmc_status_t lmmc_tensor_get_int64(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, int64_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_set_int64(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, int64_t value) noexcept nogil
    lmmc_status_t lmmc_tensor_get_uint64(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, uint64_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_set_uint64(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, uint64_t value) noexcept nogil
    lmmc_status_t lmmc_tensor_get_complex(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, lmmc_complex_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_set_complex(
            const lmmc_tensor_t *tensor, lmmc_dims_t index, lmmc_complex_t value) noexcept nogil
    lmmc_status_t lmmc_tensor_alias(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_reshape(
            const lmmc_tensor_t *tensor, lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_permute(
            const lmmc_tensor_t *tensor, lmmc_dims_t axes, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_transpose(
            const lmmc_tensor_t *tensor, int64_t axis0, int64_t axis1,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_slice(
            const lmmc_tensor_t *tensor, int64_t axis, int64_t start, int64_t stop, int64_t step,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_select(
            const lmmc_tensor_t *tensor, int64_t axis, int64_t index,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_tensor_t lmmc_tensor_sliced(
            const lmmc_tensor_t *tensor, int64_t axis, int64_t start, int64_t stop,
            int64_t step) noexcept nogil
    lmmc_tensor_t lmmc_tensor_selected(
            const lmmc_tensor_t *tensor, int64_t axis, int64_t index) noexcept nogil
    lmmc_status_t lmmc_tensor_expand(
            const lmmc_tensor_t *tensor, lmmc_dims_t dims, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_squeeze(
            const lmmc_tensor_t *tensor, lmmc_dims_t axes, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_unsqueeze(
            const lmmc_tensor_t *tensor, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_reinterpret(
            const lmmc_tensor_t *tensor, lmmc_dtype_t dtype, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_as_strided(
            const lmmc_tensor_t *tensor, lmmc_dims_t dims, lmmc_dims_t strides, int64_t offset,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_unary(
            lmmc_op_t op, const lmmc_tensor_t *x, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_unary_into(
            lmmc_op_t op, const lmmc_tensor_t *x, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_binary(
            lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_binary_into(
            lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_binary_number(
            lmmc_op_t op, const lmmc_tensor_t *x, double number, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_binary_number_into(
            lmmc_op_t op, const lmmc_tensor_t *x, double number,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_number_binary(
            lmmc_op_t op, double number, const lmmc_tensor_t *x, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_number_binary_into(
            lmmc_op_t op, double number, const lmmc_tensor_t *x,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_ternary(
            lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b, const lmmc_tensor_t *c,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_ternary_into(
            lmmc_op_t op, const lmmc_tensor_t *a, const lmmc_tensor_t *b, const lmmc_tensor_t *c,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_elementwise(
            lmmc_op_t op, const lmmc_tensor_t *const *inputs, int count,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_elementwise_into(
            lmmc_op_t op, const lmmc_tensor_t *const *inputs, int count,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_reduce(
            lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes, int keepdim,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_reduce_into(
            lmmc_op_t op, const lmmc_tensor_t *x, lmmc_dims_t axes, int keepdim,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_matmul(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_matmul_into(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_dot(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_dot_into(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, const lmmc_tensor_t *out) noexcept nogil
    const char *lmmc_op_name(lmmc_op_t op) noexcept nogil
    lmmc_status_t lmmc_var(
            const lmmc_tensor_t *x, double correction, lmmc_dims_t axes, int keepdim,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_var_into(
            const lmmc_tensor_t *x, double correction, lmmc_dims_t axes, int keepdim,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_std(
            const lmmc_tensor_t *x, double correction, lmmc_dims_t axes, int keepdim,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_std_into(
            const lmmc_tensor_t *x, double correction, lmmc_dims_t axes, int keepdim,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_vector_norm(
            const lmmc_tensor_t *x, double order, lmmc_dims_t axes, int keepdim,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_vector_norm_into(
            const lmmc_tensor_t *x, double order, lmmc_dims_t axes, int keepdim,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_scan(
            lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_scan_into(
            lmmc_op_t op, const lmmc_tensor_t *x, int64_t axis,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_contract(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_dims_t axes_a, lmmc_dims_t axes_b,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_contract_into(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_dims_t axes_a, lmmc_dims_t axes_b,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_index(
            const lmmc_tensor_t *tensor, const lmmc_tensor_t *const *indices, int count,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_index_put(
            const lmmc_tensor_t *tensor, const lmmc_tensor_t *const *indices, int count,
            const lmmc_tensor_t *values) noexcept nogil
    lmmc_status_t lmmc_gather(
            const lmmc_tensor_t *tensor, int64_t axis, const lmmc_tensor_t *index,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_gather_into(
            const lmmc_tensor_t *tensor, int64_t axis, const lmmc_tensor_t *index,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_scatter(
            lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis, const lmmc_tensor_t *index,
            const lmmc_tensor_t *values, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_scatter_into(
            lmmc_op_t op, const lmmc_tensor_t *tensor, int64_t axis, const lmmc_tensor_t *index,
            const lmmc_tensor_t *values, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_nonzero(const lmmc_tensor_t *tensor, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_concatenate(
            const lmmc_tensor_t *const *tensors, int64_t count, int64_t axis,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_concatenate_into(
            const lmmc_tensor_t *const *tensors, int64_t count, int64_t axis,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_stack(
            const lmmc_tensor_t *const *tensors, int64_t count, int64_t axis,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_stack_into(
            const lmmc_tensor_t *const *tensors, int64_t count, int64_t axis,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_argsort(
            const lmmc_tensor_t *x, int64_t axis, int descending, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_argsort_into(
            const lmmc_tensor_t *x, int64_t axis, int descending,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_topk(
            const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_topk_into(
            const lmmc_tensor_t *x, int64_t k, int64_t axis, int largest,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_order_statistic(
            lmmc_op_t op, const lmmc_tensor_t *x, int64_t k, int64_t axis,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_order_statistic_into(
            lmmc_op_t op, const lmmc_tensor_t *x, int64_t k, int64_t axis,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_searchsorted(
            const lmmc_tensor_t *sequence, const lmmc_tensor_t *values, int right,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_searchsorted_into(
            const lmmc_tensor_t *sequence, const lmmc_tensor_t *values, int right,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_bincount(
            const lmmc_tensor_t *x, const lmmc_tensor_t *weights, int64_t bins,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_bincount_into(
            const lmmc_tensor_t *x, const lmmc_tensor_t *weights, int64_t bins,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_embedding(
            const lmmc_tensor_t *indices, const lmmc_tensor_t *weight,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_embedding_into(
            const lmmc_tensor_t *indices, const lmmc_tensor_t *weight,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_layer_norm(
            const lmmc_tensor_t *x, int64_t axes, const lmmc_tensor_t *weight,
            const lmmc_tensor_t *bias, double eps, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_layer_norm_into(
            const lmmc_tensor_t *x, int64_t axes, const lmmc_tensor_t *weight,
            const lmmc_tensor_t *bias, double eps, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_rms_norm(
            const lmmc_tensor_t *x, int64_t axes, const lmmc_tensor_t *weight, double eps,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_rms_norm_into(
            const lmmc_tensor_t *x, int64_t axes, const lmmc_tensor_t *weight, double eps,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_attention(
            const lmmc_tensor_t *query, const lmmc_tensor_t *key, const lmmc_tensor_t *value,
            const lmmc_tensor_t *mask, double scale, int is_causal,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_attention_into(
            const lmmc_tensor_t *query, const lmmc_tensor_t *key, const lmmc_tensor_t *value,
            const lmmc_tensor_t *mask, double scale, int is_causal,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_conv(
            const lmmc_tensor_t *x, const lmmc_tensor_t *weight, const lmmc_tensor_t *bias,
            lmmc_dims_t stride, lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_conv_into(
            const lmmc_tensor_t *x, const lmmc_tensor_t *weight, const lmmc_tensor_t *bias,
            lmmc_dims_t stride, lmmc_dims_t padding, lmmc_dims_t dilation, int64_t groups,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_max_pool(
            const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride, lmmc_dims_t padding,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_max_pool_into(
            const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride, lmmc_dims_t padding,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_avg_pool(
            const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride, lmmc_dims_t padding,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_avg_pool_into(
            const lmmc_tensor_t *x, lmmc_dims_t window, lmmc_dims_t stride, lmmc_dims_t padding,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_arange(
            lmmc_dtype_t dtype, double start, double stop, double step,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_linspace(
            lmmc_dtype_t dtype, double start, double end, int64_t count,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_eye(
            lmmc_dtype_t dtype, int64_t rows, int64_t columns, lmmc_tensor_t *out) noexcept nogil
    lmmc_generator_t lmmc_generator(uint64_t seed) noexcept nogil
    lmmc_status_t lmmc_rand(
            lmmc_generator_t *generator, lmmc_dtype_t dtype, lmmc_dims_t dims,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_randn(
            lmmc_generator_t *generator, lmmc_dtype_t dtype, lmmc_dims_t dims,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_randint(
            lmmc_generator_t *generator, int64_t low, int64_t high, lmmc_dims_t dims,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_randperm(
            lmmc_generator_t *generator, int64_t count, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_solve(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_solve_triangular(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, int upper,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_lu(
            const lmmc_tensor_t *a, lmmc_tensor_t *factors, lmmc_tensor_t *pivots) noexcept nogil
    lmmc_status_t lmmc_lu_solve(
            const lmmc_tensor_t *factors, const lmmc_tensor_t *pivots, const lmmc_tensor_t *b,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_cholesky(const lmmc_tensor_t *a, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_qr(const lmmc_tensor_t *a, lmmc_tensor_t *q, lmmc_tensor_t *r) noexcept nogil
    lmmc_status_t lmmc_lstsq(
            const lmmc_tensor_t *a, const lmmc_tensor_t *b, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_fft(
            const lmmc_tensor_t *x, int64_t length, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_ifft(
            const lmmc_tensor_t *x, int64_t length, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_rfft(
            const lmmc_tensor_t *x, int64_t length, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_irfft(
            const lmmc_tensor_t *x, int64_t length, int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_load(const char *path, const char *name, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_save(const char *path, const lmmc_tensor_t *tensor) noexcept nogil
    lmmc_status_t lmmc_save_many(
            const char *path, const char *const *names, const lmmc_tensor_t *const *tensors,
            int64_t count, const char *const *metadata) noexcept nogil
    lmmc_status_t lmmc_file_open(const char *path, int mapped, lmmc_file_t **out) noexcept nogil
    lmmc_status_t lmmc_file_get(
            const lmmc_file_t *file, const char *name, lmmc_tensor_t *out) noexcept nogil
    int64_t lmmc_file_count(const lmmc_file_t *file) noexcept nogil
    const char *lmmc_file_name(const lmmc_file_t *file, int64_t position) noexcept nogil
    const char *lmmc_file_metadata(const lmmc_file_t *file, const char *key) noexcept nogil
    void lmmc_file_close(lmmc_file_t *file) noexcept nogil
    lmmc_status_t lmmc_print(const lmmc_tensor_t *tensor, FILE *stream) noexcept nogil
    lmmc_status_t lmmc_quantize(
            const lmmc_tensor_t *weights, lmmc_quantized_format_t format, int64_t group_size,
            lmmc_quantized_t *out) noexcept nogil
    void lmmc_quantized_destroy(lmmc_quantized_t *weights) noexcept nogil
    lmmc_status_t lmmc_dequantize(
            const lmmc_quantized_t *weights, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_linear(
            const lmmc_tensor_t *input, const lmmc_quantized_t *weights, const lmmc_tensor_t *bias,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_linear_into(
            const lmmc_tensor_t *input, const lmmc_quantized_t *weights, const lmmc_tensor_t *bias,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_matmul(
            const lmmc_tensor_t *input, const lmmc_quantized_t *weights,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_matmul_into(
            const lmmc_tensor_t *input, const lmmc_quantized_t *weights,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_embedding(
            const lmmc_tensor_t *indices, const lmmc_quantized_t *weights,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_quantized_embedding_into(
            const lmmc_tensor_t *indices, const lmmc_quantized_t *weights,
            const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_kernel_run(
            const lmmc_kernel_t *kernel, const lmmc_tensor_t *const *inputs, int count,
            int64_t axis, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_kernel_run_into(
            const lmmc_kernel_t *kernel, const lmmc_tensor_t *const *inputs, int count,
            int64_t axis, const lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_graph_load(const char *path, lmmc_graph_t **out) noexcept nogil
    int64_t lmmc_graph_input_count(const lmmc_graph_t *graph) noexcept nogil
    int64_t lmmc_graph_output_count(const lmmc_graph_t *graph) noexcept nogil
    lmmc_status_t lmmc_graph_run(
            const lmmc_graph_t *graph, const lmmc_tensor_t *const *inputs, int64_t input_count,
            lmmc_tensor_t *outputs, int64_t output_count) noexcept nogil
    void lmmc_graph_release(lmmc_graph_t *graph) noexcept nogil
    lmmc_status_t lmmc_iter_init(
            const lmmc_tensor_t *const *operands, int count, lmmc_order_t order,
            lmmc_iter_t *out) noexcept nogil
    int lmmc_iter_next(lmmc_iter_t *iter) noexcept nogil
    lmmc_status_t lmmc_iter_range(lmmc_iter_t *iter, int64_t begin, int64_t end) noexcept nogil
    lmmc_status_t lmmc_set_allocator(const lmmc_allocator_t *allocator) noexcept nogil
    lmmc_status_t lmmc_memory_stats(lmmc_memory_stats_t *out) noexcept nogil
    void lmmc_empty_cache() noexcept nogil
    lmmc_status_t lmmc_init() noexcept nogil
    lmmc_status_t lmmc_deinit() noexcept nogil
    int lmmc_get_num_threads() noexcept nogil
    lmmc_status_t lmmc_set_num_threads(int count) noexcept nogil
    lmmc_status_t lmmc_parallel_for(
            int64_t count, int64_t grain, lmmc_task_t task, void *context) noexcept nogil
    const char *lmmc_get_isa() noexcept nogil
    lmmc_status_t lmmc_tensor_to_dlpack(
            const lmmc_tensor_t *tensor, DLManagedTensorVersioned **out) noexcept nogil
    lmmc_status_t lmmc_tensor_to_dlpack_legacy(
            const lmmc_tensor_t *tensor, DLManagedTensor **out) noexcept nogil
    lmmc_status_t lmmc_tensor_from_dlpack(
            DLManagedTensorVersioned *managed, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_from_dlpack_legacy(
            DLManagedTensor *managed, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_sparse_matmul(
            const lmmc_tensor_t *offsets, const lmmc_tensor_t *indices, const lmmc_tensor_t *values,
            int64_t columns, int transposed, const lmmc_tensor_t *x,
            lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_create(
            size_t ndim, const size_t *dims, lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_create(
            size_t dim0, size_t dim1, size_t dim2, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_mat_create(size_t rows, size_t cols, lmmc_mat_t *out) noexcept nogil
    void lmmc_tensor_nd_destroy(lmmc_tensor_nd_t *tensor) noexcept nogil
    void lmmc_tensor3_destroy(lmmc_tensor3_t *tensor) noexcept nogil
    void lmmc_mat_destroy(lmmc_mat_t *mat) noexcept nogil
    lmmc_status_t lmmc_tensor_from_nd(
            const lmmc_tensor_nd_t *tensor, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_to_nd(
            const lmmc_tensor_t *tensor, lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_from_tensor3(
            const lmmc_tensor3_t *tensor, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_to_tensor3(
            const lmmc_tensor_t *tensor, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_from_mat(const lmmc_mat_t *mat, lmmc_tensor_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_to_mat(const lmmc_tensor_t *tensor, lmmc_mat_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_get(
            const lmmc_tensor_nd_t *tensor, const size_t *index, lmmc_real_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_set(
            const lmmc_tensor_nd_t *tensor, const size_t *index, lmmc_real_t value) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_reshape_view(
            const lmmc_tensor_nd_t *tensor, size_t ndim, const size_t *dims,
            lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_permute(
            const lmmc_tensor_nd_t *tensor, const size_t *perm,
            lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_contract(
            const lmmc_tensor_nd_t *a, const lmmc_tensor_nd_t *b, const size_t *axes_a,
            const size_t *axes_b, size_t naxes, lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor_nd_mode_n_product(
            const lmmc_tensor_nd_t *tensor, const lmmc_mat_t *mat, size_t mode,
            lmmc_tensor_nd_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_wrap(
            size_t dim0, size_t dim1, size_t dim2, size_t stride0, size_t stride1, size_t stride2,
            lmmc_real_t *data, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_reshape_view(
            const lmmc_tensor3_t *tensor, size_t dim0, size_t dim1, size_t dim2,
            lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_slice_view(
            const lmmc_tensor3_t *tensor, size_t begin0, size_t end0, size_t begin1, size_t end1,
            size_t begin2, size_t end2, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_get(
            const lmmc_tensor3_t *tensor, size_t i, size_t j, size_t k,
            lmmc_real_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_set(
            const lmmc_tensor3_t *tensor, size_t i, size_t j, size_t k,
            lmmc_real_t value) noexcept nogil
    lmmc_status_t lmmc_tensor3_fill(const lmmc_tensor3_t *tensor, lmmc_real_t value) noexcept nogil
    lmmc_status_t lmmc_tensor3_add(
            const lmmc_tensor3_t *a, const lmmc_tensor3_t *b, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_sub(
            const lmmc_tensor3_t *a, const lmmc_tensor3_t *b, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_mul(
            const lmmc_tensor3_t *a, const lmmc_tensor3_t *b, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_div(
            const lmmc_tensor3_t *a, const lmmc_tensor3_t *b, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_scale(
            const lmmc_tensor3_t *tensor, lmmc_real_t alpha, lmmc_tensor3_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_sum_axis(
            const lmmc_tensor3_t *tensor, size_t axis, lmmc_mat_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_sum(const lmmc_tensor3_t *tensor, lmmc_real_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_max(const lmmc_tensor3_t *tensor, lmmc_real_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_min(const lmmc_tensor3_t *tensor, lmmc_real_t *out) noexcept nogil
    lmmc_status_t lmmc_tensor3_norm_fro(
            const lmmc_tensor3_t *tensor, lmmc_real_t *out) noexcept nogil
    const char *lmmc_version() noexcept nogil
    int lmmc_abi_version() noexcept nogil
