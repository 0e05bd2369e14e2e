"""Automatic mixed precision."""

from lmmc.amp.autocast_mode import autocast, custom_bwd, custom_fwd, is_autocast_available
from lmmc.amp.grad_scaler import GradScaler

__all__ = ["GradScaler", "autocast", "custom_bwd", "custom_fwd", "is_autocast_available"]
