"""Writing a working plugin to start from."""

import shutil
from pathlib import Path

from testbed.core.errors import InputError
from testbed.core.files import write_text
from testbed.core.settings import PathLike
from testbed.core.text import listing
from testbed.loading.suites import each_suite


def new(kind: str, name: str, parent: PathLike = ".", *, variant: str | None = None) -> list[Path]:
    """Make the folder `name` in `parent`, with a plugin of that kind. Returns its files.

    An evaluator plays `variant`, by default hold'em. It never overwrites: the folder must not exist
    yet.
    """
    suite_of = {each: suite for suite in each_suite() for each in suite.plugin_templates()}
    if kind not in suite_of:
        raise InputError(f"there is no kind {kind!r}; the kinds are {listing(suite_of)}")
    suite = suite_of[kind] if variant is None else suite_of[kind].in_variant(variant)
    suite.name_rule.require(name)
    if not (templates := suite.plugin_templates().get(kind)):
        raise InputError(
            f"there is no template for {variant}, which another package adds; start from a "
            "built-in variant, and change its rules and the variant that it declares"
        )

    folder = Path(parent, name)
    words = {"NAME": name, "name": name.lower(), "kind": kind, "variant": suite.variant}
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
