"""Importing a user's Python file, wherever it is."""

import inspect
import sys
from importlib import import_module
from pathlib import Path
from types import ModuleType


def import_file(path: Path) -> ModuleType:
    """For an entrant. Only workers do so."""
    root = import_root(path)
    sys.path.insert(0, str(root))
    if root != path.parent:  # part of a package, whose imports may be relative
        name = ".".join(path.relative_to(root).with_suffix("").parts)
        return import_module(name.removesuffix(".__init__"))
    return _run(path, f"testbed_plugin_{path.stem}")


def import_shared_file(path: Path) -> ModuleType:
    """For a file that its neighbours import by its name. They must all get the same module."""
    known = sys.modules.get(path.stem)
    if known and getattr(known, "__file__", None) == str(path):
        return known
    sys.path.append(str(path.parent))
    return _run(path, path.stem)


def _run(path: Path, name: str) -> ModuleType:
    # Compiled afresh, since a cached .pyc can miss an edit made within the same second.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = str(path)
    try:
        exec(compile(path.read_bytes(), path, "exec"), vars(module))
    except BaseException:
        del sys.modules[name]  # as after any import that fails
        raise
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
