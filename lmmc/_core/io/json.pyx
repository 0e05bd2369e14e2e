"""JSON, as RFC 8259 has it. A document is checked once, and is then read where it lies.

So reading allocates nothing, and needs no checks of syntax. Of numbers, only integers are read.
"""
from libc.string cimport strchr, strcmp, strlen, strncmp, strspn

from lmmc._core.types cimport *
from lmmc._runtime.builtins cimport add_overflows, multiply_overflows
from lmmc._runtime.error cimport fail


cdef enum:
    DEEPEST = 128
    LONGEST_WORD = 64


cdef inline const char *past_blanks(const char *at) noexcept nogil:
    while at[0] in b" \t\r\n":
        at += 1
    return at


cdef inline bint is_digit(char character) noexcept nogil:
    return c"0" <= character <= c"9"


cdef int code_unit(const char *at) noexcept nogil:
    """Of a backslash, a u and four hexadecimal digits; otherwise -1."""
    cdef int i, unit = 0
    if at[0] != c"\\" or at[1] != c"u":
        return -1
    for i in range(2, 6):
        if not (is_digit(at[i]) or c"a" <= at[i] | 32 <= c"f"):
            return -1
        unit = unit * 16 + (at[i] & 15) + 9 * (not is_digit(at[i]))
    return unit


cdef int read_escape(const char **at) noexcept nogil:
    """Gives the code point and steps past it, or gives -1."""
    cdef const char *letters = '"\\/bfnrt'
    cdef const char *meanings = '"\\/\b\f\n\r\t'
    cdef const char *letter = strchr(letters, at[0][1])
    if letter != NULL and letter[0]:
        at[0] += 2
        return meanings[letter - letters]
    cdef int high = code_unit(at[0])
    if high < 0 or high >> 10 == 0x37:
        return -1
    if high >> 10 != 0x36:
        at[0] += 6
        return high
    cdef int low = code_unit(at[0] + 6)
    if low >> 10 != 0x37:
        return -1
    at[0] += 12
    return 0x10000 + ((high & 0x3ff) << 10 | low & 0x3ff)


cdef inline int utf8_length(int point) noexcept nogil:
    return 1 + (point >= 0x80) + (point >= 0x800) + (point >= 0x10000)


cdef bint skip_utf8(const char **at) noexcept nogil:
    """Past a character that is not ASCII, if it is in its shortest form."""
    cdef const unsigned char *units = <const unsigned char *>at[0]
    cdef int i, length = 2 + (units[0] >= 0xe0) + (units[0] >= 0xf0)
    cdef int point = units[0] & 0xff >> length
    for i in range(1, length):
        if units[i] >> 6 != 2:
            return False
        point = point << 6 | units[i] & 0x3f
    at[0] += length
    return (units[0] >= 0xc0 and utf8_length(point) == length and point <= 0x10ffff
            and point >> 11 != 0x1b)


cdef const char *check_string(const char **at) noexcept nogil:
    """Like the next two, it steps past its value, or else gives the fault and stops there."""
    if at[0][0] != c'"':
        return "a key must be a string"
    at[0] += 1
    while at[0][0] != c'"':
        if at[0][0] == c"\\":
            if read_escape(at) < 0:
                return "an escape is unknown, or is one of two surrogates"
        elif <unsigned char>at[0][0] >= 0x80:
            if not skip_utf8(at):
                return "it is not UTF-8"
        elif at[0][0] < c" ":
            return "a string is not closed"
        else:
            at[0] += 1
    at[0] += 1
    return NULL


cdef const char *check_scalar(const char **at) noexcept nogil:
    cdef const char *end = at[0] + (at[0][0] == c"-")
    cdef size_t digits = 1 if end[0] == c"0" else strspn(end, "0123456789")
    if not (strncmp(at[0], "true", 4) and strncmp(at[0], "null", 4) and strncmp(at[0], "false", 5)):
        at[0] += 4 + (at[0][0] == c"f")
        return NULL
    if digits and end[digits] == c".":
        end += digits + 1
        digits = strspn(end, "0123456789")
    if digits and end[digits] in b"eE":
        end += digits + 1 + (end[digits + 1] in b"+-")
        digits = strspn(end, "0123456789")
    at[0] = end + digits
    if digits == 0:
        return "a value is missing"
    return NULL


cdef const char *check_value(const char **at, int depth) noexcept nogil:
    cdef char closing = c"}" if is_object(at[0]) else c"]"
    cdef const char *fault = NULL
    if not (is_array(at[0]) or is_object(at[0])):
        return check_string(at) if is_string(at[0]) else check_scalar(at)
    if depth == DEEPEST:
        return "it nests too deeply"
    at[0] = past_blanks(at[0] + 1)
    cdef bint has_more = at[0][0] != closing
    while has_more:
        if closing == c"}":
            fault = check_string(at)
            if fault != NULL or past_blanks(at[0])[0] != c":":
                return fault if fault != NULL else <const char *>"a colon is missing"
            at[0] = past_blanks(past_blanks(at[0]) + 1)
        fault = check_value(at, depth + 1)
        if fault != NULL:
            return fault
        at[0] = past_blanks(at[0])
        has_more = at[0][0] == c","
        at[0] = past_blanks(at[0] + has_more)
    if at[0][0] != closing:
        return "a comma or a bracket is missing"
    at[0] += 1
    return NULL


cdef lmmc_status_t check_json(const char *text, int64_t length, Json *root) noexcept nogil:
    cdef const char *at = past_blanks(text)
    root[0] = at
    cdef const char *fault = check_value(&at, 0)
    if fault == NULL and past_blanks(at) == text + length:
        return LMMC_STATUS_OK
    return fail(LMMC_STATUS_INVALID_ARGUMENT, "not valid JSON at byte %ld: %s", at - text,
                fault if fault != NULL else <const char *>"more follows its end")


cdef Json json_first(Json container) noexcept nogil:
    if not (is_array(container) or is_object(container)):
        return NULL
    cdef Json item = past_blanks(container + 1)
    if item[0] in b"]}":
        return NULL
    return item


cdef Json json_next(Json item) noexcept nogil:
    cdef int depth = 0
    while item != NULL and item[0]:
        if item[0] == c'"':
            item += 1
            while item[0] != c'"':
                item += 1 + (item[0] == c"\\")
        elif depth == 0 and item[0] in b",:":
            return past_blanks(item + 1)
        elif depth == 0 and item[0] in b"]}":
            break
        else:
            depth += (item[0] in b"[{") - (item[0] in b"]}")
        item += 1
    return NULL


cdef int64_t json_count(Json container) noexcept nogil:
    cdef Json item = json_first(container)
    cdef int64_t count = 0
    while item != NULL:
        item, count = json_next(item), count + 1
    return count // 2 if is_object(container) else count


cdef Json json_item(Json array, int64_t position) noexcept nogil:
    cdef Json item = json_first(array) if is_array(array) else NULL
    for _ in range(position):
        item = json_next(item)
    return item


cdef void json_items(Json array, Json *out, int count) noexcept nogil:
    cdef int i
    for i in range(count):
        out[i] = json_next(out[i - 1]) if i else json_item(array, 0)


cdef Json json_member(Json object, const char *key) noexcept nogil:
    cdef Json item = json_first(object) if is_object(object) else NULL
    while item != NULL and not json_is(item, key):
        item = json_next(json_next(item))
    return json_next(item)


cdef int64_t json_text(Json value, char *room, int64_t size) noexcept nogil:
    cdef int64_t length = 0
    cdef int i, point, count
    room[0] = 0
    if not is_string(value):
        return -1
    value += 1
    while value[0] != c'"':
        if value[0] == c"\\":
            point = read_escape(&value)
            count = utf8_length(point)
        else:
            point, count, value = <unsigned char>value[0], 1, value + 1
        for i in range(min(count, size - 1 - length)):
            if i == 0:
                room[length] = point if count == 1 else 0xff00 >> count | point >> 6 * (count - 1)
            else:
                room[length + i] = 0x80 | point >> 6 * (count - 1 - i) & 0x3f
        length += count
    room[min(length, size - 1)] = 0
    return length


cdef bint json_is(Json value, const char *word) noexcept nogil:
    cdef char room[LONGEST_WORD]
    if not is_string(value) or value[1] not in (word[0], c"\\", c'"'):  # as most are, at once
        return False
    return json_text(value, room, sizeof(room)) == <int64_t>strlen(word) and not strcmp(room, word)


cdef bint json_integer(Json value, int64_t *out) noexcept nogil:
    if value == NULL or not (is_digit(value[0]) or value[0] == c"-" and value[1] != c"0"):
        return False
    cdef int64_t number = 0, sign = -1 if value[0] == c"-" else 1
    value += sign < 0
    while is_digit(value[0]):
        if (multiply_overflows(number, 10, &number)
                or add_overflows(number, sign * (value[0] - c"0"), &number)):
            return False
        value += 1
    out[0] = number
    return value[0] not in b".eE"


cdef int64_t json_integers(Json array, int64_t *out, int64_t most) noexcept nogil:
    cdef Json item = json_item(array, 0)
    cdef int64_t number, count = 0
    while json_integer(item, &number):
        if count < most:
            out[count] = number
        item, count = json_next(item), count + 1
    return count if is_array(array) and item == NULL else -1
