"""Shifted and overlapping digits, and the readers of other images."""

from .scenes import LAYOUTS, Batch, Layout, Scenes, image_error, missed_digits

__all__ = ["LAYOUTS", "Batch", "Layout", "Scenes", "image_error", "missed_digits"]
