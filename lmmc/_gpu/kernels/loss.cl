/* Each target's class, and its weight, which is 0 if it is ignored or out of bounds. */
kernel weigh_targets(const X *x, i64 *classes, f64 *shares, const WEIGHT *weight, Walk targets,
                     i64 count, i64 ignored, i64 *fault, b8 *is_refused, i64 code) {
    TAKE_POSITION(at, targets);
    const i64 chosen = (i64)x[at[1]];
    const b8 is_ignored = chosen == ignored && (chosen >= 0 || is_signed_X);
    const b8 counts = !is_ignored && (u64)chosen < (u64)count;
    if (!is_ignored && !counts) report(fault, is_refused, code, chosen, count);
    classes[at[0]] = counts ? chosen : 0;
    shares[at[0]] = !counts ? 0 : has_weight ? f64_from_WEIGHT(weight[chosen]) : 1;
}
