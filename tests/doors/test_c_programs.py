"""Builds and runs each program in c/. To add one, put a file there that includes check.h."""

import functools
import re
from pathlib import Path

import pytest
from toolchain import HEADERS, build_program, run

PROGRAMS = sorted(Path(__file__).with_name("c").rglob("*.c"))

# No other function asks lmmc's allocator for memory. The float64 structs' is from calloc, which
# their own tests make fail.
NEED_NO_TRIAL = """
    abi_version deinit dims_at dims_back dims_equals dims_front dims_slice dtype_name dtype_size
    empty_cache get_isa get_num_threads graph_input_count graph_output_count graph_release
    init iter_init iter_next iter_range last_error mat_create mat_destroy memory_stats op_name
    promote_types quantized_destroy set_allocator set_num_threads status_string tensor3_create
    tensor3_destroy tensor3_fill tensor3_get tensor3_reshape_view tensor3_set tensor3_slice_view
    tensor3_wrap tensor_alias tensor_as_strided tensor_at tensor_destroy tensor_expand tensor_fill
    tensor_from_mat tensor_from_nd tensor_from_tensor3 tensor_get tensor_get_complex
    tensor_get_int64 tensor_get_uint64 tensor_is_contiguous tensor_nd_create tensor_nd_destroy
    tensor_nd_get tensor_nd_permute tensor_nd_reshape_view tensor_nd_set tensor_numel tensor_permute
    tensor_reinterpret tensor_reshape tensor_retain tensor_select tensor_set tensor_set_complex
    tensor_set_int64 tensor_set_uint64 tensor_shape tensor_slice tensor_squeeze tensor_to_mat
    tensor_to_nd tensor_to_tensor3 tensor_transpose tensor_unsqueeze tensor_wrap version
    parallel_for set_error tensor_mark_written tensor_selected tensor_sliced
    generator file_close file_count file_metadata file_name
""".split()


def declared_functions():
    headers = "".join(header.read_text() for header in HEADERS.glob("*.h"))
    return set(re.findall(r"^LMMC_API [^(]*?(\w+)\(", headers, re.MULTILINE))


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    return functools.cache(lambda source: build_program(source, tmp_path_factory.mktemp("c")))


@pytest.mark.parametrize("source", PROGRAMS, ids=lambda source: source.stem)
def test_program_passes_and_the_library_prints_nothing(source, built):
    assert run("sh", "-c", '"$0" 2>&1', built(source)) == ""


def test_every_public_function_is_called(built):
    """In liblmmc.so a function can link and still crash, since no module initialisation runs."""
    declared = declared_functions()
    imported = run("nm", "--undefined-only", *map(built, PROGRAMS))
    assert "lmmc_tensor_create" in declared
    assert declared - set(re.findall(r"\w+", imported)) == set()


@pytest.mark.parametrize(
    ("header", "name"),
    [
        ("tensor", "lmmc_tensor3_t"), ("tensor", "lmmc_tensor_nd_t"), ("tensor3", "lmmc_mat_t"),
        ("tensor_nd", "lmmc_tensor_nd_create"), ("status", "lmmc_status_t"), ("init", "lmmc_init"),
    ],
)  # fmt: skip
def test_the_maths_librarys_header_names(header, name, tmp_path):
    source = tmp_path / "main.c"
    source.write_text(
        f"#include <lmmc/{header}.h>\n__typeof__({name}) *used;\nint main(void) {{}}\n"
    )
    run(build_program(source, tmp_path))


def test_every_function_that_allocates_is_made_to_fail():
    trials = "".join(source.read_text() for source in PROGRAMS)
    tried = set(re.findall(r"SURVIVES\w*\((\w+)", trials))
    tried |= {f"{name}_into" for name in re.findall(r"IN_BOTH_FORMS\((\w+)", trials)}
    assert declared_functions() - tried == {f"lmmc_{name}" for name in NEED_NO_TRIAL}
