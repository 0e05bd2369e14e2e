"""Tables of learnt vectors."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Self

from lmmc._arguments import typechecked
from lmmc._errors import invalid, mismatch, wrong_type
from lmmc._tensor.tensor import Tensor
from lmmc.nn import functional as F
from lmmc.nn import init
from lmmc.nn.modules._layer import (
    listed,
    new_parameter,
    shown,
)
from lmmc.nn.modules.module import Module
from lmmc.nn.parameter import Parameter

if TYPE_CHECKING:
    from lmmc._typing import Device, DType


USUAL = {"max_norm": None, "norm_type": 2, "scale_grad_by_freq": False}


class _Table(Module):
    def __init__(
        self,
        shape: tuple[int, int],
        padding_idx: int | None,
        weight: Tensor | None,
        device: Device | None,
        dtype: DType | None,
    ) -> None:
        super().__init__()
        op, (rows, _) = self._get_name(), shape
        if padding_idx is not None and not -rows <= padding_idx < rows:
            raise invalid(f"{op}: padding_idx {padding_idx} is none of its {rows} rows")
        if weight is not None and weight.shape != shape:
            raise mismatch(f"{op}: the weight has shape {tuple(weight.shape)}, not {shape}")
        self.num_embeddings, self.embedding_dim = shape
        self.padding_idx = None if padding_idx is None else padding_idx % rows
        if weight is None:
            self.weight = new_parameter(shape, device, dtype)
            self.reset_parameters()
        else:
            self.weight = Parameter(weight, weight.is_floating_point() or weight.is_complex())

    @classmethod
    def from_pretrained(
        cls, embeddings: Tensor, freeze: bool = True, *args: Any, **kwargs: Any
    ) -> Self:
        """A table over these vectors, with the settings that follow the sizes in `__init__`."""
        if not isinstance(embeddings, Tensor) or embeddings.ndim != 2:
            raise wrong_type("from_pretrained", "a matrix", embeddings)
        make: Callable[..., Self] = cls
        table = make(*embeddings.shape, *args, _weight=embeddings, **kwargs)
        return table.requires_grad_(not freeze)

    def reset_parameters(self) -> None:
        init.normal_(self.weight)
        if self.padding_idx is not None:
            init.zeros_(self.weight.detach()[self.padding_idx])


class Embedding(_Table):
    """Looks up a row for each index. Its gradient is dense, even if it is `sparse`."""

    @typechecked
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        padding_idx: int | None = None,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        sparse: bool = False,
        _weight: Tensor | None = None,
        _freeze: bool = False,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__((num_embeddings, embedding_dim), padding_idx, _weight, device, dtype)
        self.max_norm, self.norm_type = max_norm, norm_type
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        if _freeze:
            self.requires_grad_(False)

    def forward(self, input: Tensor) -> Tensor:
        settings = self.max_norm, self.norm_type, self.scale_grad_by_freq, self.sparse
        return F.embedding(input, self.weight, self.padding_idx, *settings)

    def extra_repr(self) -> str:
        settings = shown(self, padding_idx=None, **USUAL, sparse=False)
        return listed(self.num_embeddings, self.embedding_dim, settings)


class EmbeddingBag(_Table):
    """The sum, mean or greatest of the rows in each bag of indices."""

    @typechecked
    def __init__(
        self,
        num_embeddings: int,
        embedding_dim: int,
        max_norm: float | None = None,
        norm_type: float = 2.0,
        scale_grad_by_freq: bool = False,
        mode: str = "mean",
        sparse: bool = False,
        _weight: Tensor | None = None,
        include_last_offset: bool = False,
        padding_idx: int | None = None,
        device: Device | None = None,
        dtype: DType | None = None,
    ) -> None:
        super().__init__((num_embeddings, embedding_dim), padding_idx, _weight, device, dtype)
        self.max_norm, self.norm_type, self.mode = max_norm, norm_type, mode
        self.scale_grad_by_freq, self.sparse = scale_grad_by_freq, sparse
        self.include_last_offset = include_last_offset

    def forward(
        self, input: Tensor, offsets: Tensor | None = None, per_sample_weights: Tensor | None = None
    ) -> Tensor:
        names = *USUAL, "mode", "sparse", "include_last_offset", "padding_idx"
        settings = {name: getattr(self, name) for name in names}
        return F.embedding_bag(
            input, self.weight, offsets, per_sample_weights=per_sample_weights, **settings
        )

    def extra_repr(self) -> str:
        settings = shown(self, **USUAL), f"mode={self.mode!r}", shown(self, padding_idx=None)
        return listed(self.num_embeddings, self.embedding_dim, *settings)
