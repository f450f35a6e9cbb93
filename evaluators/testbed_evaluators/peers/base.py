"""What the adapters share: a hand is the list of the package's own cards."""

from importlib import metadata
from typing import Any, ClassVar

import testbed


class Peer:
    """A subclass imports its package in `pet_init`, so that `list` stays quick without it."""

    name: ClassVar[str]
    package: ClassVar[str]
    variants: ClassVar[tuple[str, ...]]
    lower_wins: ClassVar[bool] = False

    @testbed.hookimpl
    def pet_info(self) -> testbed.EvaluatorInfo:
        try:
            version, missing = f" {metadata.version(self.package)}", ""
        except metadata.PackageNotFoundError:
            version, missing = "", f"not installed; run: pip install {self.package}"
        return testbed.EvaluatorInfo(
            self.name,
            hand_size=0,  # a hand starts as an empty list
            summary=f"The PyPI package {self.package}{version}",
            lower_wins=self.lower_wins,
            unavailable=missing,
            installation=f"pip install {self.package}",
            revision="1",
            variants=self.variants,
        )

    @testbed.hookimpl
    def pet_addcard(self, hand: list[Any], card: Any) -> None:
        hand.append(card)

    @testbed.hookimpl
    def pet_ranktran(self, rank: int) -> int:
        return rank
