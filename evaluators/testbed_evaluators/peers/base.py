"""What the entrants from PyPI share."""

from importlib import metadata
from typing import Any, ClassVar

import testbed


def info_of(name: str, package: str, variants: tuple[str, ...]) -> testbed.PluginInfo:
    try:
        version, missing = f" {metadata.version(package)}", ""
    except metadata.PackageNotFoundError:
        version, missing = "", f"not installed; run: pip install {package}"
    return testbed.PluginInfo(
        name,
        summary=f"The PyPI package {package}{version}",
        unavailable=missing,
        installation=f"pip install {package}",
        revision="1",
        variants=variants,
    )


class Peer:
    """Hooks for which a hand is the list of the package's own cards.

    A subclass imports its package in `pet_init`, so that `list` stays quick without it.
    """

    name: ClassVar[str]
    package: ClassVar[str]
    variants: ClassVar[tuple[str, ...]]
    lower_wins: ClassVar[bool] = False

    @testbed.hookimpl
    def pet_info(self) -> testbed.EvaluatorInfo:
        info = info_of(self.name, self.package, self.variants)
        # A hand starts as an empty list.
        return testbed.EvaluatorInfo(**vars(info), hand_size=0, lower_wins=self.lower_wins)

    @testbed.hookimpl
    def pet_addcard(self, hand: list[Any], card: Any) -> None:
        hand.append(card)

    @testbed.hookimpl
    def pet_ranktran(self, rank: int) -> int:
        return rank
