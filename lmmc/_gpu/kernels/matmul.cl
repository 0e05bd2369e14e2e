/* A group takes a tile of the result, and each of its threads SPAN rows by SPAN columns of that.
 * Slices of both operands pass through shared memory. */
#define SIDE 16 /* of the square of threads */
#define SPAN (TILE / SIDE)
#define SLICE 8

/* Brings in a slice of a matrix whose lines are rows of a, or columns of b. Adjacent threads read
 * adjacent elements. */
#define LOAD_SLICE(slice, convert, matrix, first, count, line_step, depth_step)                    \
    UNROLL for (int n = (int)THREAD; n < SLICE * TILE; n += GROUP) {                               \
        const int line = depth_step == 1 ? n / SLICE : n % TILE;                                   \
        const int k = depth_step == 1 ? n % SLICE : n / TILE;                                      \
        const i64 place = (first + line) * line_step + (start + k) * depth_step;                   \
        const b8 is_inside = first + line < count && start + k < shape[2];                         \
        slice[k][line] = is_inside ? convert(matrix[place]) : zero;                                \
    }

/* `shape` has the rows, the columns and the depth. `batch` walks the three matrices. */
kernel matmul(OUT *out, const A *a, const B *b, Walk batch, i64 shape[3], i64 out_steps[2],
              i64 a_steps[2], i64 b_steps[2]) {
    SHARED T left[SLICE][TILE + 1], right[SLICE][TILE + 1];
    const i64 down = (shape[0] + TILE - 1) / TILE, across = (shape[1] + TILE - 1) / TILE;
    const i64 top = BLOCK / across % down * TILE, edge = BLOCK % across * TILE;
    const int row = (int)THREAD / SIDE, column = (int)THREAD % SIDE;
    SEEK(at, batch, BLOCK / across / down);
    out += at[0], a += at[1], b += at[2];
    const T zero = T_from_i32(0);
    T sums[SPAN * SPAN];
    UNROLL for (int n = 0; n < SPAN * SPAN; n++) sums[n] = zero;
    for (i64 start = 0; start < shape[2]; start += SLICE) {
        LOAD_SLICE(left, T_from_A, a, top, shape[0], a_steps[0], a_steps[1]);
        LOAD_SLICE(right, T_from_B, b, edge, shape[1], b_steps[1], b_steps[0]);
        BARRIER();
        UNROLL for (int k = 0; k < SLICE; k++)
            UNROLL for (int n = 0; n < SPAN * SPAN; n++)
                sums[n] = multiply_add_T(left[k][row + n / SPAN * SIDE],
                                         right[k][column + n % SPAN * SIDE], sums[n]);
        BARRIER();
    }
    UNROLL for (int n = 0; n < SPAN * SPAN; n++) {
        const i64 i = top + row + n / SPAN * SIDE, j = edge + column + n % SPAN * SIDE;
        if (i < shape[0] && j < shape[1])
            out[i * out_steps[0] + j * out_steps[1]] = OUT_from_T(sums[n]);
    }
}
