"""Importing a user's Python file, wherever it is."""

import inspect
import sys
from importlib import import_module
from importlib.machinery import PathFinder
from importlib.util import find_spec
from pathlib import Path
from pkgutil import iter_modules
from types import ModuleType

from testbed.util.errors import InputError

#: In a forked worker: the modules that it has inherited, and that a new one would not yet have.
preloaded: set[str] = set()


def search_first(folder: Path) -> None:
    """Let a plugin import the modules in its folder, as if Python had been started there.

    If the folder has a `secrets.py`, say, the plugin must get that, even if Python's own module of
    that name was preloaded for the sake of another plugin.
    """
    sys.path.insert(0, str(folder))
    own = {each.name for each in iter_modules([str(folder)])}
    hidden = own & preloaded & sys.stdlib_module_names
    for name in [name for name in preloaded if name.partition(".")[0] in hidden]:
        preloaded.remove(name)
        sys.modules.pop(name, None)


def import_file(path: Path) -> ModuleType:
    """For an entrant. Only workers do so."""
    root = import_root(path)
    search_first(root)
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


def file_of_module(module: str, folder: Path) -> Path:
    """Where Python would find it if it were started in `folder`. No package is imported."""
    top, *inner = module.split(".")
    spec = PathFinder.find_spec(top, [str(folder), *sys.path]) or find_spec(top)
    for part in inner:
        spec = spec and PathFinder.find_spec(part, list(spec.submodule_search_locations or ()))
    if not spec or not spec.origin or not spec.has_location:
        raise InputError(f"there is no module {module}, here or installed")
    return Path(spec.origin)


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
