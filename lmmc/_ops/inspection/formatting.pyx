"""The core's text for a tensor's values."""
from libc.stdio cimport FILE, fclose, ferror
from libc.stdlib cimport free
from posix.stdio cimport open_memstream

from lmmc._core.api cimport *
from lmmc._core.io.printing cimport PrintOptions, print_values
from lmmc._tensor.dispatch.watching cimport check_readable, is_watched
from lmmc._tensor.status cimport check
from lmmc._tensor.tensor cimport Tensor, live

from lmmc._errors import error


cdef enum:
    LARGEST_OPTION = 1 << 30


def values_text(Tensor tensor not None, precision: int, threshold: float, edgeitems: int,
                linewidth: int, sci_mode: bool | None) -> str:
    """The nested brackets, for a tensor that has elements."""
    cdef PrintOptions options = PrintOptions(
        precision=min(precision, LARGEST_OPTION), edgeitems=min(edgeitems, LARGEST_OPTION),
        linewidth=min(linewidth, LARGEST_OPTION), threshold=min(threshold, 2.0 ** 63),
        sci_mode=-1 if sci_mode is None else bool(sci_mode))
    cdef lmmc_tensor_t held
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef char *text = NULL
    cdef size_t length = 0
    if is_watched(tensor):
        check_readable("repr", tensor, False)
    lmmc_tensor_alias(live("repr", tensor), &held)
    lmmc_tensor_retain(&held)  # a GPU's backend runs Python
    cdef FILE *stream = open_memstream(&text, &length)
    try:
        if stream != NULL:
            status = print_values(&held, &options, stream)
        if stream == NULL or ferror(stream) | fclose(stream) or text == NULL:
            raise error(LMMC_STATUS_ALLOCATION_FAILED, "repr: could not allocate the text")
        check(status)
        return text[:length].decode()
    finally:
        free(text)
        lmmc_tensor_destroy(&held)
