# Written by tools/generate. Do not edit.
MODULES = (
    "lmmc._ops.arithmetic",
    "lmmc._ops.conversion",
    "lmmc._ops.creation",
    "lmmc._ops.delegated.random",
    "lmmc._ops.delegated.saving",
    "lmmc._ops.exchange",
    "lmmc._ops.inspection",
    "lmmc._ops.iteration",
    "lmmc._ops.numpy_protocols",
    "lmmc._ops.pickling",
    "lmmc._ops.printing",
    "lmmc._ops.reduction",
    "lmmc._ops.regular",
    "lmmc._ops.runtime",
    "lmmc._ops.sharing",
    "lmmc._ops.views",
)
