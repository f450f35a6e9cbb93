"""Naming what belongs to one variant of a suite: an entrant, a verdict or a time."""

from typing import Protocol

#: As the value of `--variant`, it stands for every variant that an entrant declares.
ALL_VARIANTS = "all"
#: The first release had only this variant, so names leave it out.
DEFAULT_VARIANT = "holdem"


class InAVariant(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def variant(self) -> str:
        """Empty if the suite has no variants."""


def is_named(variant: str) -> bool:
    """Whether names and titles mention this variant."""
    return variant not in ("", DEFAULT_VARIANT)


def label(each: InAVariant) -> str:
    """`REF/omaha`, or just `REF` in hold'em and in a suite that has no variants."""
    return f"{each.name}/{each.variant}" if is_named(each.variant) else each.name
