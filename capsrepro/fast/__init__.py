"""Kernels that compute what the plain layers do, faster, and the one switch for all of them."""

from .switch import (
    applies,
    applies_to_convolutions,
    applies_to_primary,
    applies_to_routing,
    convolutions,
    has_hooks,
    is_traced,
    is_unmodified,
    kernels_on,
    primary_capsules,
    routed_capsules,
    stock,
    use_kernels,
)

__all__ = [
    "applies",
    "applies_to_convolutions",
    "applies_to_primary",
    "applies_to_routing",
    "convolutions",
    "has_hooks",
    "is_traced",
    "is_unmodified",
    "kernels_on",
    "primary_capsules",
    "routed_capsules",
    "stock",
    "use_kernels",
]
