kernel gather(OUT *out, const OUT *x, const i64 *places, Walk elements) {
    TAKE_POSITION(at, elements);
    out[at[0]] = x[at[1] + places[at[2]]];
}

/* Along one axis the places are sorted, and `order` tells where each came from. The thread at the
 * last of a run of equal places writes there, so the result does not depend on timing. `elements`
 * walks the target, the values' first, the places and the position on the axis. */
kernel scatter(OUT *out, const X *x, const i64 *places, const i64 *order, Walk elements,
               i64 length, i64 x_step, const b8 *is_refused) {
    TAKE_POSITION(at, elements);
    const i64 place = places[at[2]];
    if (*is_refused || (at[3] + 1 < length && places[at[2] + 1] == place)) return;
    out += at[0] + place, x += at[1];
    #if ASSIGNS
    *out = x[order[at[2]] * x_step];
    #else
    i64 back = 0;
    while (back < at[3] && places[at[2] - back - 1] == place) back++;
    OP_T total = lift_OP_T(W_from_OUT(*out), 0);
    for (; back >= 0; back--)
        total = merge_OP_T(total, lift_OP_T(W_from_X(x[order[at[2] - back] * x_step]), 1));
    *out = OUT_from_W(result_OP_T(total, 1));
    #endif
}

/* For one value, whose writes need no order. */
kernel fill_places(OUT *out, const OUT *x, const i64 *places, Walk elements, const b8 *is_refused) {
    TAKE_POSITION(at, elements);
    if (!*is_refused) out[at[0] + places[at[1]]] = *x;
}

/* `ranks` is the running count of a mask. Each true element writes its position. */
kernel list_trues(i64 *out, const i64 *ranks, i64 size, i64 count) {
    if (POSITION >= size) return;
    const i64 before = POSITION ? ranks[POSITION - 1] : 0;
    if (ranks[POSITION] > before && before < count) out[before] = POSITION;
}
