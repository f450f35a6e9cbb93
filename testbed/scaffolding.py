"""Writing a working plugin to start from.

Each kind of plugin has a folder of Jinja templates, laid out as the folder that is written. A
template's path may hold `{NAME}`, `{name}` (the same in lower case) and `{kind}`.
"""

import shutil
from collections.abc import Mapping
from functools import cache
from pathlib import Path

import jinja2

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
    words = {"NAME": name, "name": name.lower(), "kind": kind}
    texts = _game_texts(words, variant) if kind == _GAME else _plugin_texts(words, variant)
    folder = Path(parent, name)
    try:
        folder.mkdir(parents=True)
    except FileExistsError:
        raise InputError(f"{folder} already exists; nothing was written") from None
    except OSError as error:
        raise InputError(f"cannot make the folder {folder}: {error.strerror}") from None
    try:
        for file, text in texts.items():
            write_text(folder / file, text)
    except BaseException:
        shutil.rmtree(folder)
        raise
    return [folder / file for file in texts]


def _plugin_texts(words: Mapping[str, str], variant: str | None) -> dict[str, str]:
    kind = words["kind"]
    suite_of = {each: suite for suite in each_suite() for each in loader_of(suite).templates()}
    if kind not in suite_of:
        raise InputError(f"there is no kind {kind!r}; the kinds are {listing([*suite_of, _GAME])}")
    suite = suite_of[kind] if variant is None else suite_of[kind].in_variant(variant)
    loader = loader_of(suite)
    loader.name_rule.require(words["NAME"])
    about_the_variant = {"variant": suite.variant, "v": loader.template_facts()}
    return _rendered(loader.templates()[kind], {**words, **about_the_variant}, suite.template)


def _game_texts(words: Mapping[str, str], variant: str | None) -> dict[str, str]:
    _GAME_NAMES.require(words["NAME"])
    if variant is not None:
        raise InputError("a new game has no variants, so leave out --variant")
    prefixes = {loader_of(suite).hook_prefix: suite.name for suite in each_suite()}
    if words["name"] in prefixes.values() or f"{words['name']}_" in (*prefixes, f"{PROJECT}_"):
        raise InputError(f"the name {words['NAME']} is taken; choose another")
    return _rendered(Path(__file__).with_name("templates") / _GAME, words)


def _rendered(
    folder: Path, words: Mapping[str, object], suite_template: Path | None = None
) -> dict[str, str]:
    """The path and text of each file. A template may use those beside its folder, by name."""
    environment = _environment(folder.parent, *(suite_template.parents if suite_template else ()))
    words = {**words, "suite_template": suite_template and suite_template.name}
    files = [path.relative_to(folder).with_suffix("") for path in folder.rglob("*.jinja")]
    # The plugin's own code is listed first, and its settings last.
    files.sort(key=lambda file: (file.suffix == ".toml", not file.name.startswith("{"), file))
    texts = {}
    for file in files:
        template = environment.get_template(f"{folder.name}/{file.as_posix()}.jinja")
        texts[str(file).format_map(words)] = template.render(words)
    return texts


@cache  # an environment keeps the templates that it has compiled
def _environment(*folders: Path) -> jinja2.Environment:
    return jinja2.Environment(
        loader=jinja2.FileSystemLoader(folders),
        keep_trailing_newline=True,
        trim_blocks=True,
        undefined=jinja2.StrictUndefined,
    )
