/* Windows over images. A pair is for the rows and then the columns, and `planes` walks each channel
 * of each image. */
#define TAKE_PIXEL(pixel, at, planes, area, width)                                                 \
    if (POSITION >= planes##_size * (area)) return;                                                \
    const i64 pixel[2] = {POSITION % (area) / (width), POSITION % (width)};                        \
    SEEK(at, planes, POSITION / (area))

#define TAP(side, window, tap) ((window) * stride[side] - padding[side] + (tap) * dilation[side])

/* Lays out what each window sees, in the order plane, tap, window. */
kernel unfold(T *columns, const X *x, Walk planes, i64 size[2], i64 steps[2], i64 windows[2],
              i64 taps[2], i64 stride[2], i64 padding[2], i64 dilation[2]) {
    const i64 area = windows[0] * windows[1];
    TAKE_PIXEL(pixel, at, planes, taps[0] * taps[1] * area, windows[1]);
    const i64 tap = pixel[0] / windows[0];
    const i64 row = TAP(0, pixel[0] % windows[0], tap / taps[1]);
    const i64 column = TAP(1, pixel[1], tap % taps[1]);
    const b8 is_inside = (u64)row < (u64)size[0] && (u64)column < (u64)size[1];
    columns[POSITION] = is_inside ? T_from_X(x[at[0] + row * steps[0] + column * steps[1]]) : 0;
}

/* The window that sees a place by a tap, or -1. */
i64 window_with(i64 place, i64 reach, i64 stride, i64 windows) {
    return place >= reach && (place - reach) % stride == 0 && (place - reach) / stride < windows
               ? (place - reach) / stride
               : -1;
}

/* The adjoint of unfold: each pixel adds up its copies. */
kernel fold(const T *columns, X *x, Walk planes, i64 size[2], i64 steps[2], i64 windows[2],
            i64 taps[2], i64 stride[2], i64 padding[2], i64 dilation[2]) {
    TAKE_PIXEL(pixel, at, planes, size[0] * size[1], size[1]);
    const i64 area = windows[0] * windows[1];
    columns += POSITION / (size[0] * size[1]) * taps[0] * taps[1] * area;
    T sum = 0;
    for (i64 i = 0; i < taps[0]; i++) {
        const i64 row = window_with(pixel[0], TAP(0, 0, i), stride[0], windows[0]);
        for (i64 j = 0; j < taps[1] && row >= 0; j++) {
            const i64 column = window_with(pixel[1], TAP(1, 0, j), stride[1], windows[1]);
            if (column >= 0) sum += columns[(i * taps[1] + j) * area + row * windows[1] + column];
        }
    }
    x[at[0] + pixel[0] * steps[0] + pixel[1] * steps[1]] = X_from_T(sum);
}

/* The first of a window's taps that is not in the padding before the image. */
#define FIRST_TAP(side)                                                                            \
    (GREATER(-TAP(side, pixel[side], 0) + dilation[side] - 1, 0) / dilation[side])

/* The first greatest element of each window, or its last NaN. The results are row-major. */
kernel max_pool(OUT *out, const X *x, Walk planes, i64 size[2], i64 steps[2], i64 windows[2],
                i64 taps[2], i64 stride[2], i64 padding[2], i64 dilation[2]) {
    TAKE_PIXEL(pixel, at, planes, windows[0] * windows[1], windows[1]);
    T best = lowest_T;
    i64 place = -1;
    for (i64 i = FIRST_TAP(0); i < taps[0] && TAP(0, pixel[0], i) < size[0]; i++) {
        for (i64 j = FIRST_TAP(1); j < taps[1] && TAP(1, pixel[1], j) < size[1]; j++) {
            const i64 row = TAP(0, pixel[0], i), column = TAP(1, pixel[1], j);
            const T element = T_from_X(x[at[0] + row * steps[0] + column * steps[1]]);
            if (place < 0 || element > best || element != element)
                best = element, place = row * size[1] + column;
        }
    }
    out[POSITION] = LOCATES ? OUT_from_i64(place) : OUT_from_T(best);
}
