"""Importing a user's Python file, wherever it is. Only workers do so."""

import inspect
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType


def import_file(path: Path) -> ModuleType:
    root = import_root(path)
    sys.path.insert(0, str(root))
    if root != path.parent:  # part of a package, whose imports may be relative
        name = ".".join(path.relative_to(root).with_suffix("").parts)
        return import_module(name.removesuffix(".__init__"))

    # Compiled afresh, since a cached .pyc can miss an edit made within the same second.
    module = ModuleType(f"testbed_plugin_{path.stem}")
    module.__file__ = str(path)
    sys.modules[module.__name__] = module
    exec(compile(path.read_bytes(), path, "exec"), vars(module))
    return module


def import_root(file: Path) -> Path:
    """The folder that holds a Python file, or the outermost package that it is part of."""
    root = file.parent
    while (root / "__init__.py").is_file():
        root = root.parent
    return root


def functions_in(module: ModuleType) -> list[str]:
    """The public functions of a module or of its package, and their classes' methods."""
    package, names = module.__name__.partition(".")[0], []
    for name, value in vars(module).items():
        is_own = str(getattr(value, "__module__", "")).partition(".")[0] == package
        if is_own and inspect.isclass(value):
            methods = vars(value).items()
            names += [f"{name}.{n}" for n, m in methods if inspect.isroutine(m)]
        elif is_own and callable(value):
            names.append(name)
    return [name for name in names if "._" not in f".{name}"]
