"""How the sweep calls each method of Tensor. sweep.py makes the inputs that are named here."""

# For each input and list of arguments, the methods that take them. In-place forms follow suit.
CALLS = {
    ("x", ""): """abs acos adjoint all amax amin aminmax angle any argmax argmin argsort argwhere
        asin asinh atan atanh bernoulli bfloat16 bool byte cauchy_ cdouble ceil cfloat char clone
        conj contiguous corrcoef cos cosh count_nonzero cov cpu data_ptr deg2rad diag diagonal diff
        digamma dim dim_order double element_size erf erfc erfinv exp exp2 expm1 exponential_
        flatten fliplr flipud float floor frac frexp get_device half hardshrink histc histogram i0
        int is_complex is_conj is_contiguous is_floating_point is_neg is_shared is_signed isfinite
        isinf isnan isneginf isposinf isreal lgamma log log10 log1p log2 log_normal_ logical_not
        logit long max mean median min mode msort nan_to_num nanmean nanmedian nansum neg new
        nelement nonzero norm normal_ numel numpy positive prod rad2deg random_ ravel reciprocal
        relu resolve_conj resolve_neg rot90 round rsqrt sgn short sigmoid sign signbit sin sinc sinh
        size sort sqrt square squeeze std storage storage_offset stride sum t tan tanh tolist trace
        tril triu trunc unbind uniform_ unique unique_consecutive untyped_storage var zero_""",
    ("x", "y"): """add allclose atan2 copy_ copysign dist div eq equal expand_as float_power
        floor_divide fmax fmin fmod ge gt heaviside hypot igamma igammac inner is_same_size
        is_set_to isclose le logaddexp logaddexp2 logical_and logical_or logical_xor lt matmul
        maximum minimum mm mul ne nextafter pow remainder reshape_as resize_as_ set_ sub type_as
        true_divide view_as xlogy""",
    ("x", "y, y"): "addcdiv addcmul addmm",
    ("x", "y, 0.25"): "lerp",
    ("x", "0.25, 0.75"): "clamp",
    ("x", "0.5"): "clamp_max clamp_min fill_ fill_diagonal_ geometric_ nanquantile quantile",
    ("x", "1"): """cummax cummin cumprod cumsum flip log_softmax logcumsumexp logsumexp multinomial
        mvlgamma polygamma roll softmax unsqueeze""",
    ("x", "2"): "chunk hsplit kthvalue repeat_interleave tensor_split topk unsafe_chunk vsplit",
    ("x", "2, 0, 1.0"): "renorm",
    ("x", "n // 2"): "split unsafe_split",
    ("x", "[1, n - 1]"): "split_with_sizes unsafe_split_with_sizes",
    ("x", "0, 1"): "moveaxis movedim select swapaxes swapdims transpose",
    ("x", "1, 0"): "permute",
    ("x", "0, 1, n - 2"): "narrow narrow_copy",
    ("x", "0, 2, 2"): "unfold",
    ("x", "0, (2, -1)"): "unflatten",
    ("x", "-1"): "reshape view",
    ("x", "(n, n)"): "broadcast_to expand new_empty new_ones new_zeros resize_",
    ("x", "(n, n), 2.0"): "new_full",
    ("x", "(n, n), (1, n)"): "as_strided new_empty_strided",
    ("x", "y, (n, n), (1, n)"): "as_strided_scatter",
    ("x", "(2, 1)"): "repeat tile",
    ("x", "(1, n)"): "sum_to_size",
    ("x", "[1.0, 2.0]"): "new_tensor",
    ("x", "xp.float64"): "to type",
    ("x", "xp.Tensor"): "as_subclass",
    ("x", "size=n"): "nonzero_static",
    ("x", "row"): "diagonal_scatter mv prelu",
    ("x", "row, row"): "addr",
    ("x", "row, 0, 1"): "select_scatter",
    ("x", "y, 0"): "slice_scatter",
    ("x", "i"): "ldexp take",
    ("x", "i, 1"): "take_along_dim",
    ("x", "1, i"): "gather",
    ("x", "1, i, y"): "scatter scatter_add",
    ("x", "1, i, y, 'amax'"): "scatter_reduce",
    ("x", "0, order"): "index_select",
    ("x", "0, order, y"): "index_add index_copy",
    ("x", "0, order, y, 'amax'"): "index_reduce",
    ("x", "0, order, 2.0"): "index_fill",
    ("x", "(order,), y"): "index_put",
    ("x", "places, y"): "put",
    ("x", "mask"): "masked_select",
    ("x", "mask, 2.0"): "masked_fill",
    ("x", "mask, y"): "masked_scatter where",
    ("sheet", "batch, batch"): "addbmm",
    ("above_one", ""): "acosh",
    ("row", ""): "diag_embed diagflat",
    ("row", "row"): "kron outer",
    ("row", "x, row"): "addmv",
    ("flat", "flat"): "dot vdot",
    ("flat", "16, return_complex=True"): "stft",
    ("spectra", "16"): "istft",
    ("triples", "vectors, 1"): "cross",
    ("batch", "batch"): "bmm",
    ("batch", "batch, batch"): "baddbmm",
    ("batch", "2"): "dsplit",
    ("z", ""): "conj_physical",
    ("i", ""): "bitwise_not",
    ("i", "j"): """bitwise_and bitwise_left_shift bitwise_or bitwise_right_shift bitwise_xor gcd
        lcm""",
    ("labels", ""): "bincount",
    ("one", ""): "is_nonzero item",
    ("x", "abs"): "apply_",
    ("x", "y, max"): "map_",
    ("x", "y, y, max"): "map2_",
    ("definite", ""): """cholesky det geqrf inverse logdet lu matrix_exp pinverse qr slogdet svd""",
    ("definite", "3"): "matrix_power",
    ("factor", ""): "cholesky_inverse",
    ("x", "factor"): "cholesky_solve",
    ("x", "factor, False"): "triangular_solve",
    ("x", "definite, pivots"): "lu_solve",
    ("reflectors", "scales"): "orgqr",
    ("reflectors", "scales, x"): "ormqr",
}

# Their results are random, unset, not unique, or not numbers.
UNCOMPARED = """bernoulli cauchy data_ptr exponential geometric geqrf log_normal mode multinomial
    new_empty new_empty_strided normal qr random storage svd uniform untyped_storage""".split()

# These come last. OpenBLAS's workers would still be spinning from the one before.
AFTER_OTHER_POOLS = """cholesky cholesky_inverse cholesky_solve det geqrf inverse logdet lu lu_solve
    matrix_exp matrix_power orgqr ormqr pinverse qr slogdet svd triangular_solve""".split()
