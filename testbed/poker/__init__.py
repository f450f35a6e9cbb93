"""The poker suite. The names in `__all__`, which `__init__.pyi` lists, are its public API.

The suite is the product of two things. A variant (in `rules`) says what is dealt and what wins. An
adapter (in `evaluators`) runs one kind of evaluator. The checks and the timed workloads work with
any pair of the two.
"""

import lazy_loader

from testbed.util.system import no_fork

_imported, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)


def __getattr__(name: str) -> object:
    with no_fork:
        return _imported(name)
