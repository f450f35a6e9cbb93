"""Building C and C++ into shared libraries: in the same way for built-in and outside code."""

from pathlib import Path

_PACKAGE = Path(__file__).parents[1]

#: The folder of `pet_utils.h`: inside the package once installed, and beside it in a checkout.
C_SRC = _PACKAGE / "c_src" if (_PACKAGE / "c_src").is_dir() else _PACKAGE.parent / "c_src"
