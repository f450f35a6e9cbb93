"""NumPy, imported only when it is first used.

One class has both the plain rules of a way to play and its work on arrays. `testbed list`, and
`testbed eval` with a few hands, need only the plain rules, and take less time than NumPy's import.
`importlib.util.LazyLoader` is not used, because it would also hand the lazy module to plugins, and
it is not safe with threads before Python 3.12.3.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any, TypeAlias

__all__ = ["Array", "np"]

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
else:

    class _LazyNumPy:
        def __getattr__(self, name):
            setattr(self, name, value := getattr(import_module("numpy"), name))
            return value

    np, Array = _LazyNumPy(), Any
