"""Writing a working plugin to start from."""

import shutil
from collections.abc import Mapping
from pathlib import Path

from testbed.loading.suites import each_suite
from testbed.model.loader import loader_of
from testbed.model.plugin import NameRule
from testbed.model.settings import PathLike
from testbed.util import PROJECT
from testbed.util.errors import InputError
from testbed.util.files import write_text
from testbed.util.text import listing

_GAME = "game"
_GAME_NAMES = NameRule(
    "a game", "[A-Za-z][A-Za-z0-9]{0,23}", "a letter and then up to 23 letters or digits"
)


def new(kind: str, name: str, parent: PathLike = ".", *, variant: str | None = None) -> list[Path]:
    """Make the folder `name` in `parent`, with a plugin of that kind. Returns its files.

    An evaluator plays `variant`, by default hold'em. The kind "game" is a new game, with a solver.
    It never overwrites: the folder must not exist yet.
    """
    if kind == _GAME:
        templates, variant = _game_templates(name, variant), ""
    else:
        templates, variant = _entrant_templates(kind, name, variant)

    folder = Path(parent, name)
    words = {"NAME": name, "name": name.lower(), "kind": kind, "variant": variant}
    texts = {
        folder / file.format(**words): _render(path, words) for file, path in templates.items()
    }
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        raise InputError(f"{folder} already exists; nothing was written") from None
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    try:
        for path, text in texts.items():
            write_text(path, text)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return list(texts)


def _entrant_templates(kind: str, name: str, variant: str | None) -> tuple[Mapping[str, Path], str]:
    """The template of each file, and the variant that the entrant will play."""
    suite_of = {each: suite for suite in each_suite() for each in loader_of(suite).templates()}
    if kind not in suite_of:
        raise InputError(f"there is no kind {kind!r}; the kinds are {listing([*suite_of, _GAME])}")
    suite = suite_of[kind] if variant is None else suite_of[kind].in_variant(variant)
    loader_of(suite).name_rule.require(name)
    if not (templates := loader_of(suite).templates().get(kind)):
        raise InputError(
            f"there is no template for {variant}, which another package adds; start from a "
            "built-in variant, and change its rules and the variant that it declares"
        )
    return templates, suite.variant


def _game_templates(name: str, variant: str | None) -> Mapping[str, Path]:
    _GAME_NAMES.require(name)
    if variant is not None:
        raise InputError("a new game has no variants, so leave out --variant")
    prefixes = {loader_of(suite).hook_prefix: suite.name for suite in each_suite()}
    if name.lower() in prefixes.values() or f"{name.lower()}_" in (*prefixes, f"{PROJECT}_"):
        raise InputError(f"the name {name} is taken; choose another")
    folder = Path(__file__).with_name("templates") / _GAME
    files = {"{name}_game.py": "game.py", "{name}_sums.py": "solver.py"}
    files |= {"test_{name}.py": "test.py", "pyproject.toml": "pyproject.toml"}
    return {file: folder / f"{template}.jinja" for file, template in files.items()}


def _render(template: Path, words: dict[str, str]) -> str:
    """A template may import another, by its path from the template's folder or any above that."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(template.parents),
        keep_trailing_newline=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
    return environment.get_template(template.name).render(words)
