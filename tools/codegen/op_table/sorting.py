"""Ops that rank, search and count."""

from .row import Op, X


def order(id: int, name: str, operands: str, kinds: str, cost: int, doc: str) -> Op:
    return Op(id, name, operands, kinds, doc, "index", "sort", cost=cost, regular=False)


ROWS: list[Op] = [
    order(154, "argsort", X, "bif", 16, "The indices that sort an axis."),
    order(155, "topk", X, "bif", 4, "The indices of an axis's k greatest or least values."),
    order(156, "kthvalue", X, "bif", 8, "The index of an axis's k-th least value."),
    order(157, "median", X, "bif", 8, "The index of an axis's lower median, or of its first NaN."),
    order(158, "nanmedian", X, "bif", 8, "The index of an axis's lower median, ignoring NaN."),
    order(159, "mode", X, "bif", 16, "The last index of an axis's commonest value."),
    order(160, "searchsorted", "sequence values", "bif", 16, "Where values fit in sorted rows."),
    order(161, "bincount", X, "i", 2, "How often each bin's number occurs."),
    order(162, "weighted_bincount", "input weights", "i", 2, "The sum of each bin's weights."),
]
