"""Writing a working plugin to start from."""

import shutil
from pathlib import Path

from testbed.core.errors import InputError
from testbed.core.files import write_text
from testbed.core.settings import PathLike
from testbed.core.text import listing
from testbed.loading.suites import each_suite


def new(kind: str, name: str, parent: PathLike = ".") -> list[Path]:
    """Make the folder `name` in `parent`, with a plugin of that kind. Returns its files.

    It never overwrites: the folder must not exist yet.
    """
    import jinja2

    suite_of = {each: suite for suite in each_suite() for each in suite.plugin_templates()}
    if kind not in suite_of:
        raise InputError(f"there is no kind {kind!r}; the kinds are {listing(suite_of)}")
    suite_of[kind].name_rule.require(name)

    environment = jinja2.Environment(
        keep_trailing_newline=True, trim_blocks=True, undefined=jinja2.StrictUndefined
    )
    folder, words = Path(parent, name), {"NAME": name, "name": name.lower(), "kind": kind}
    texts = {}
    for file, path in suite_of[kind].plugin_templates()[kind].items():
        template = environment.from_string(path.read_text(encoding="utf-8"))
        texts[folder / file.format(**words)] = template.render(words)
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
