"""Ops that rank, search and count."""

from .row import Op, X


def rank(id: int, name: str, attributes: str, cost: int, doc: str) -> Op:
    return Op(id, name, X, "bif", doc, "index", "sort", attributes, "indices values", cost=cost,
              regular=False)


ROWS: list[Op] = [
    rank(154, "argsort", "axis descending", 16, "The indices that sort an axis."),
    rank(155, "topk", "axis k descending", 4,
         "The indices of an axis's k greatest or least values."),
    rank(156, "kthvalue", "axis k", 8, "The index of an axis's k-th least value."),
    rank(157, "median", "axis", 8, "The index of an axis's lower median, or of its first NaN."),
    rank(158, "nanmedian", "axis", 8, "The index of an axis's lower median, ignoring NaN."),
    rank(159, "mode", "axis", 16, "The last index of an axis's commonest value."),
    Op(160, "searchsorted", "sequence values", "bif", "Where values fit in sorted rows.", "index",
       "sort", "right", cost=16, regular=False),
    Op(161, "bincount", X, "i", "How often each bin's number occurs.", "index", "sort", "bins",
       cost=2, regular=False),
    Op(162, "weighted_bincount", "input weights", "i", "The sum of each bin's weights.", "index",
       "sort", "bins", cost=2, regular=False),
]
