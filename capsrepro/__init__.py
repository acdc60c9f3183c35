"""A replication of "Dynamic Routing Between Capsules" (Sabour, Frosst and Hinton, 2017)."""

from . import fast
from .model.capsnet import CapsNet
from .model.capsules import squash
from .model.classifier import Classifier, Logits
from .model.layers import Decoder, DigitCaps, PrimaryCaps
from .model.losses import margin_loss
from .model.routing import route
from .weights import pretrained

__all__ = [
    "CapsNet",
    "Classifier",
    "Decoder",
    "DigitCaps",
    "Logits",
    "PrimaryCaps",
    "fast",
    "margin_loss",
    "pretrained",
    "route",
    "squash",
]
