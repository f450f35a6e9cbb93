"""GuessMyCards. docs/api.md describes the names in `__all__`. The modules are not public."""

from typing import TYPE_CHECKING

import lazy_loader

from testbed_guess.rules import Feedback, Round, feedback

# These two need NumPy, which `testbed --help` cannot wait for. So they load on first use.
if TYPE_CHECKING:
    from testbed_guess.hands import Hands
    from testbed_guess.refereeing import solve
else:
    __getattr__, _, _ = lazy_loader.attach(
        __name__, submod_attrs={"hands": ["Hands"], "refereeing": ["solve"]}
    )

__all__ = ["Feedback", "Hands", "Round", "feedback", "solve"]
