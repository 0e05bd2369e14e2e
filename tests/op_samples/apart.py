"""Random ops, whose stream is not PyTorch's, and others that have no counterpart to match."""

from .table import tested_apart

tested_apart(
    "ops/random/test_random.py",
    """manual_seed seed initial_seed get_rng_state set_rng_state rand randn randint randperm
    rand_like randn_like randint_like normal bernoulli bernoulli_ poisson multinomial uniform_
    normal_ log_normal_ exponential_ geometric_ cauchy_ random_""",
)
tested_apart("nested/test_nested.py", "to_padded_tensor")
tested_apart("tensor/test_printing.py", "set_printoptions")
tested_apart("array_api/test_namespace.py", "to_device")
tested_apart("ops/linalg/test_low_rank.py", "svd_lowrank pca_lowrank")
tested_apart("storage/test_files.py", "save load load_metadata")
tested_apart("runtime/test_startup.py", "get_isa empty_cache memory_stats")
tested_apart("runtime/test_thread_count.py", "get_num_threads set_num_threads")
tested_apart("toolchain.py", "get_include")
tested_apart("graph/test_custom_ops.py", "custom_op")
tested_apart("graph/test_compile.py", "compile is_symbolic")
tested_apart(
    "autograd/test_engine.py",
    """backward register_hook register_post_accumulate_grad_hook requires_grad requires_grad_
    retain_grad retains_grad grad grad_fn output_nr is_leaf is_inference detach detach_ data no_grad
    enable_grad set_grad_enabled inference_mode is_grad_enabled is_inference_mode_enabled""",
)
tested_apart(
    "devices/test_without_a_gpu.py",
    "cuda pin_memory is_pinned record_stream get_default_device set_default_device",
)
tested_apart("named/test_names.py", "names has_names rename rename_ refine_names align_to align_as")
tested_apart(
    "quantized/test_affine.py",
    """quantize_per_tensor quantize_per_channel dequantize int_repr qscheme q_scale q_zero_point
    q_per_channel_scales q_per_channel_zero_points q_per_channel_axis""",
)
tested_apart("quantized/test_stored_affine.py", "rebuild_composite")
tested_apart(
    "sparse/test_layouts.py",
    """sparse_coo_tensor sparse_compressed_tensor sparse_csr_tensor sparse_csc_tensor
    sparse_bsr_tensor sparse_bsc_tensor to_sparse to_sparse_coo to_sparse_csr to_sparse_csc
    to_sparse_bsr to_sparse_bsc to_dense sparse_dim dense_dim coalesce is_coalesced indices values
    crow_indices col_indices ccol_indices row_indices is_sparse_csr sparse_resize_
    sparse_resize_and_clear_ resize_as_sparse_""",
)
tested_apart("sparse/test_against_dense.py", "sparse_mask smm sspaddmm")
tested_apart("tensor/test_default_dtype.py", "set_default_dtype")
tested_apart(
    "porting/test_small_names.py",
    """scalar_tensor layout is_sparse is_nested set_default_tensor_type set_float32_matmul_precision
    get_float32_matmul_precision use_deterministic_algorithms are_deterministic_algorithms_enabled
    is_deterministic_algorithms_warn_only_enabled""",
)
tested_apart(
    "amp/test_autocast.py",
    "is_autocast_enabled set_autocast_enabled get_autocast_dtype set_autocast_dtype",
)
