from libc.stdint cimport int64_t

from lmmc._core.types cimport lmmc_status_t


# A value in a document that `check_json` has accepted, by its first character. Null stands for one
# that is missing, and every function takes that.
ctypedef const char *Json


cdef extern nogil:
    # A NUL follows the text.
    lmmc_status_t check_json(const char *text, int64_t length, Json *root) noexcept
    # The items of an array, or an object's keys and values in turn.
    Json json_first "lmmc_private_json_first"(Json container) noexcept
    Json json_next "lmmc_private_json_next"(Json item) noexcept
    int64_t json_count(Json container) noexcept
    Json json_item(Json array, int64_t position) noexcept
    void json_items(Json array, Json *out, int count) noexcept  # the first ones, in one pass
    Json json_member(Json object, const char *key) noexcept
    # Writes a string and a NUL, cut to fit the room. It gives the whole length, or -1 for any other
    # value, which reads as empty.
    int64_t json_text(Json value, char *room, int64_t size) noexcept
    bint json_is(Json value, const char *word) noexcept
    bint json_integer "lmmc_private_json_integer"(Json value, int64_t *out) noexcept
    # The length of an array of integers, of which it keeps the first `most`; otherwise -1.
    int64_t json_integers(Json array, int64_t *out, int64_t most) noexcept


cdef inline bint is_array(Json value) noexcept nogil:
    return value != NULL and value[0] == c"["


cdef inline bint is_object(Json value) noexcept nogil:
    return value != NULL and value[0] == c"{"


cdef inline bint is_string(Json value) noexcept nogil:
    return value != NULL and value[0] == c'"'


cdef inline bint is_null(Json value) noexcept nogil:
    return value != NULL and value[0] == c"n"
