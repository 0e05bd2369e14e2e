"""A tensor's values as text, in PyTorch's style."""
from libc.math cimport INFINITY, fabs, floor, isfinite, isnan
from libc.stdio cimport ferror, fprintf, fputc, fputs, snprintf
from libc.string cimport memmove

from lmmc._core.api cimport lmmc_tensor_selected
from lmmc._core.execution.calls cimport copy_into
from lmmc._core.ops.call cimport saturating_product
from lmmc._core.tensor.dtypes cimport (
    KIND_BOOL, KIND_COMPLEX, KIND_FLOAT, KIND_INTEGER, Scalar, is_signed, kind_of, name_of,
)
from lmmc._core.tensor.shape cimport check_arguments, numel, set_header, shape_text
from lmmc._core.tensor.storage cimport Storage, storage_new, storage_release
from lmmc._core.types cimport *
from lmmc._runtime.error cimport in_context, system_error


cdef extern from "<locale.h>" nogil:
    ctypedef void *locale_t
    int LC_ALL_MASK
    locale_t newlocale(int mask, const char *name, locale_t base)
    locale_t uselocale(locale_t locale)
    void freelocale(locale_t locale)


cdef enum:
    MOST_SUMMARISED = 2000  # elements, unless the options ask for more
    INDENT = 7  # "tensor("
    LONGEST_REAL = 320  # characters, besides those after the point


# One for all the real parts and one for all the imaginary, so that their columns line up.
ctypedef struct Notation:
    const char *format
    int precision


ctypedef struct Printer:
    const lmmc_tensor_t *tensor
    const PrintOptions *options
    FILE *stream
    int64_t edges[LMMC_MAX_RANK]  # how many items show at each end; 0 shows only the first
    lmmc_dtype_t wide  # of the values
    Scalar *next  # of the values that show, in order
    Notation notations[2]
    char *text  # room for one value
    int64_t room, width


cdef inline int64_t shown(const Printer *printer, int axis) noexcept nogil:
    return min(printer.tensor.dims[axis], max(saturating_product(2, printer.edges[axis]), 1))


cdef int64_t count_shown(const Printer *printer) noexcept nogil:
    cdef int64_t count = 1
    cdef int axis
    for axis in range(printer.tensor.ndim):
        count *= shown(printer, axis)
    return count


cdef void choose_edges(Printer *printer) noexcept nogil:
    cdef int64_t edge = printer.options.edgeitems
    cdef bint summarises = numel(printer.tensor) > printer.options.threshold
    cdef int axis
    for axis in range(printer.tensor.ndim):
        printer.edges[axis] = edge if summarises else printer.tensor.dims[axis]
    # Many short axes would still print too much, so the outer ones give way.
    for axis in range(printer.tensor.ndim):
        if summarises and count_shown(printer) > max(MOST_SUMMARISED, 4 * edge * edge):
            printer.edges[axis] = 0


cdef lmmc_status_t collect(Printer *printer, const lmmc_tensor_t *part) noexcept nogil:
    cdef lmmc_tensor_t item
    cdef lmmc_status_t status = LMMC_STATUS_OK
    cdef int axis = printer.tensor.ndim - part.ndim
    cdef int64_t i
    if part.ndim == 0:
        set_header(&item, printer.next, NULL, printer.wide, 0, 0)
        printer.next += 1
        return copy_into(part, &item)
    for i in range(shown(printer, axis)):
        item = lmmc_tensor_selected(part, 0, i if i < max(printer.edges[axis], 1)
                                    else i - shown(printer, axis))
        status = status or collect(printer, &item)
    return status


cdef Notation notation_for(const Printer *printer, int64_t count, int part) noexcept nogil:
    cdef double size, least = INFINITY, greatest = 0
    cdef bint is_whole = True, is_scientific = printer.options.sci_mode
    cdef int64_t i
    for i in range(count):
        size = fabs((<const double *>&printer.next[i])[part])
        if size and isfinite(size):
            least, greatest = min(least, size), max(greatest, size)
            is_whole = is_whole and size == floor(size)
    if printer.options.sci_mode < 0:
        is_scientific = greatest > 1e8 or least < 1e-4 or (greatest > 1000 * least and not is_whole)
    cdef Notation notation
    notation.format, notation.precision = "%+.*e", printer.options.precision
    if is_whole and not is_scientific:
        notation.format, notation.precision = "%+#.*f", 0
    elif not is_scientific:
        notation.format = "%+.*f"
    return notation


cdef int64_t spell(const Printer *printer, const Scalar *value) noexcept nogil:
    """Into the printer's text. It gives the length."""
    cdef int part, kind = kind_of(printer.wide)
    cdef int64_t length = 0
    cdef double number
    if kind == KIND_BOOL:
        return snprintf(printer.text, printer.room, "%s",
                        <const char *>"True" if value.boolean else <const char *>"False")
    if kind == KIND_INTEGER:
        return snprintf(printer.text, printer.room, <const char *>"%ld" if is_signed(printer.wide)
                        else <const char *>"%lu", value.signed_integer)
    for part in range(1 + (kind == KIND_COMPLEX)):
        number = (<const double *>value)[part]
        length += snprintf(printer.text + length, printer.room - length,
                           printer.notations[part].format, printer.notations[part].precision,
                           fabs(number) if isnan(number) else number)
    if printer.text[0] == c"+":  # only an imaginary part shows it
        memmove(printer.text, printer.text + 1, length)
        length -= 1
    return length + snprintf(printer.text + length, 2, "%.*s", kind == KIND_COMPLEX, "j")


cdef void write_items(Printer *printer, int axis) noexcept nogil:
    cdef int below = printer.tensor.ndim - axis - 1, indent = INDENT + axis
    if below < 0:
        spell(printer, printer.next)
        fprintf(printer.stream, "%*s", <int>printer.width, printer.text)
        printer.next += 1
        return
    cdef bint has_gap = shown(printer, axis) < printer.tensor.dims[axis]
    cdef int64_t i, per_line = max((printer.options.linewidth - indent) // (printer.width + 2), 1)
    fputc(c"[", printer.stream)
    for i in range(shown(printer, axis) + has_gap):
        if i and (below or i % per_line == 0):
            fprintf(printer.stream, ",%.*s%*s", <int>max(below, 1),
                    "\n\n\n\n\n\n\n\n\n\n\n\n\n\n\n", indent + 1, "")
        elif i:
            fputs(", ", printer.stream)
        if has_gap and i == max(printer.edges[axis], 1):
            fputs(<const char *>" ..." + (below > 0), printer.stream)
        else:
            write_items(printer, axis + 1)
    fputc(c"]", printer.stream)


cdef void write_values(Printer *printer, int64_t count) noexcept nogil:
    cdef locale_t plain = newlocale(LC_ALL_MASK, "C", NULL)  # the program's may write 0,5
    cdef locale_t former = uselocale(plain)
    cdef int64_t i
    for i in range((kind_of(printer.wide) >= KIND_FLOAT) + (printer.wide == LMMC_COMPLEX128)):
        printer.notations[i] = notation_for(printer, count, i)
    for i in range(count):
        printer.width = max(printer.width, spell(printer, &printer.next[i]))
    write_items(printer, 0)
    uselocale(former)
    if plain != NULL:
        freelocale(plain)


cdef lmmc_dtype_t widest_like(lmmc_dtype_t dtype) noexcept nogil:
    if kind_of(dtype) >= KIND_FLOAT:
        return LMMC_FLOAT64 if kind_of(dtype) == KIND_FLOAT else LMMC_COMPLEX128
    return dtype if dtype in (LMMC_BOOL, LMMC_UINT64) else LMMC_INT64


cdef lmmc_status_t print_values(const lmmc_tensor_t *tensor, const PrintOptions *options,
                                FILE *stream) noexcept nogil:
    cdef Printer printer
    printer.tensor, printer.options, printer.stream = tensor, options, stream
    printer.wide, printer.width = widest_like(tensor.dtype), 0
    printer.room = 2 * (LONGEST_REAL + <int64_t>options.precision)
    choose_edges(&printer)
    cdef int64_t count = count_shown(&printer)
    cdef Storage *memory = storage_new("print", min(count, 1LL << 56) * sizeof(Scalar)
                                       + printer.room, False)
    if memory == NULL:
        return LMMC_STATUS_ALLOCATION_FAILED
    printer.next, printer.text = <Scalar *>memory.begin, memory.end - printer.room
    cdef lmmc_status_t status = collect(&printer, tensor)
    printer.next = <Scalar *>memory.begin
    if not status:
        write_values(&printer, count)
    storage_release(memory)
    return status


cdef extern lmmc_status_t lmmc_print(const lmmc_tensor_t *tensor, FILE *stream) noexcept nogil:
    cdef PrintOptions usual = PrintOptions(precision=4, edgeitems=3, linewidth=80, sci_mode=-1,
                                           threshold=1000)
    cdef lmmc_status_t status = check_arguments("print", tensor, stream)
    if status:
        return status
    fputs("tensor(", stream)
    if numel(tensor):
        status = print_values(tensor, &usual, stream)
    else:
        fprintf(stream, <const char *>"[]" if tensor.ndim == 1 else <const char *>"[], size=%s",
                shape_text(tensor))
    if tensor.dtype != LMMC_FLOAT32 and not (
            numel(tensor) and tensor.dtype in (LMMC_BOOL, LMMC_INT64, LMMC_COMPLEX64)):
        fprintf(stream, ", dtype=lmmc.%s", name_of(tensor.dtype))
    fputs(")\n", stream)
    return in_context(system_error(), "print") if ferror(stream) else status
