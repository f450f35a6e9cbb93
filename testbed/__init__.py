"""Find out whether a card-game plugin is right, and how fast it is.

docs/api.md describes the public API. `__init__.pyi` lists this module's part of it. Each name is
imported on first use, so that commands start quickly.
"""

import lazy_loader

__getattr__, __dir__, __all__ = lazy_loader.attach_stub(__name__, __file__)
