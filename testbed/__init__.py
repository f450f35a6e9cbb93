"""Find out whether a card-game plugin is right, and how fast it is.

The public API is the names in `__all__`, and the modules `testbed.poker`, `testbed.games` and
`testbed.testing`. `__init__.pyi` lists the names. Each is imported on first use, so that commands
start quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
