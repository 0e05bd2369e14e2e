/* Elementwise ops, alone or fused. maps.pyx writes OPERANDS and LINKS.
 *
 * A thread works out several elements before it stores any, so that their loads overlap. Past the
 * end it takes its own first element again. */
kernel map(OUT *out, OPERANDS Walk elements) {
    const i64 first = BLOCK * GROUP * BATCH + THREAD;
    if (first >= elements_size) return;
    OUT results[BATCH];
    i64 places[BATCH];
    UNROLL for (int k = 0; k < BATCH; k++) {
        SEEK(at, elements, first + k * GROUP < elements_size ? first + k * GROUP : first);
        LINKS
        results[k] = RESULT, places[k] = at[0];
    }
    UNROLL for (int k = 0; k < BATCH; k++)
        if (first + k * GROUP < elements_size) out[places[k]] = results[k];
}
