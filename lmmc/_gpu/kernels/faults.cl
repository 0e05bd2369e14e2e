/* The first fault since the host last looked is kept, as its code and two numbers. `is_refused` is
 * the op's own flag, for its later kernels. */
void report(GLOBAL i64 *fault, GLOBAL b8 *is_refused, i64 code, i64 culprit, i64 limit) {
    *is_refused = 1;
    if (CLAIM(fault, (int)code)) fault[1] = culprit, fault[2] = limit;
}

kernel find_zero(const X *x, Walk elements, i64 *fault, b8 *is_refused, i64 code) {
    TAKE_POSITION(at, elements);
    if (x[at[0]] == 0) report(fault, is_refused, code, 0, 0);
}

/* Turns indices into offsets along an axis, and adds those to `earlier`. A bad one counts as 0. */
kernel locate(const X *x, i64 *places, const i64 *earlier, Walk elements, i64 size, i64 stride,
              i64 wraps, i64 *fault, b8 *is_refused, i64 code) {
    TAKE_POSITION(at, elements);
    const X given = x[at[1]];
    i64 index = given < 0 && wraps ? given + size : (i64)given;
    if ((u64)index >= (u64)size) report(fault, is_refused, code, (i64)given, size), index = 0;
    places[at[0]] = index * stride + (has_earlier ? earlier[at[0]] : 0);
}
