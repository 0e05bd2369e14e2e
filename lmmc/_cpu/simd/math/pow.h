/* Powers. Included once per precision by functions.h. */

INLINE vreal TYPED(rsqrt)(vreal x) { return 1 / TYPED(square_root)(x); }

INLINE vreal TYPED(unsigned_pow)(vreal a, vreal y); /* It differs by precision. */

INLINE vreal TYPED(pow)(vreal x, vreal y) {
    vreal z = TYPED(unsigned_pow)(TYPED(magnitude)(x), y);
    if (!any_lane(~((x > 0) & (z == z)))) return z;

    /* These are 1 by definition, although y log|x| may be 0 times infinity or NaN. */
    vmask is_one = (y == 0) | (x == 1) | ((x == -1) & (y == y));
    TYPED(integer_split) power = TYPED(split_integer)(TYPED(magnitude)(y));
    vmask whole = power.offset == 0;
    z = TYPED(flip_sign)(SELECT(is_one, SPLAT(1), z), (vbits)x & power.odd & (vbits)whole);
    return SELECT((x < 0) & (x > (real)-INFINITY) & ~whole, SPLAT(NAN), z);
}
