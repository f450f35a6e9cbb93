"""Quantum Go Fish. docs/api.md describes the names in `__all__`. The modules are not public."""

from testbed_gofish.facts import Bounds, Fact, Gives, Holds, Lacks
from testbed_gofish.rules import Ask, Table

__all__ = ["Ask", "Bounds", "Fact", "Gives", "Holds", "Lacks", "Table"]
