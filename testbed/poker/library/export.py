"""`testbed export`: the vector kernels as a library of one header and one source file.

The source file is made from the kernels' own files, which are written for one variant and one
vector path at a time. So it has each of them once, as a numbered part, and includes itself for each
variant and path. Each time, macros give the kernels' functions and types names of their own.
"""

import re
import textwrap
from collections.abc import Iterator
from pathlib import Path
from string import Template

import click

from testbed.games import options
from testbed.native import C_SRC
from testbed.poker.library.kernels import kernel_macros
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN
from testbed.util.files import make_folder
from testbed.util.outputs import Output

HEADER, SOURCE = "testbed_poker.h", "testbed_poker.c"
_INCLUDE = re.compile(r'(?m)^#include "(.+)"$')
_SYSTEM_INCLUDE = re.compile(r"(?m)^#include <.+>\n")
#: The names that depend on the variant or the path. The others are defined only once.
_OWN_NAME = r"(?:vec|VEC|oma|OMA|classify|CLASSIFY)_\w+"


@click.command("export")
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@options.as_json
def export_command(folder: Path, as_json: bool) -> None:
    """Write the fastest evaluators as a C library, for your own programs.

    The library is testbed_poker.h and testbed_poker.c. It plays every built-in variant, needs no
    flags, and picks its vector instructions when it runs.

    Example: testbed export vendor/poker
    """
    files = [str(path) for path in export(folder)]
    if as_json:
        options.print_json(files)
    else:
        click.echo("\n".join([*files, f"Next: read {HEADER}, and compile {SOURCE} with -O2"]))


def export(folder: Path) -> list[Path]:
    """Write both files. Neither is written if one that is there has been changed."""
    contents = {
        Output(folder / HEADER, "library", "c"): _filled(HEADER, functions=_declarations()),
        Output(folder / SOURCE, "library", "c"): _source(),
    }
    make_folder(folder)
    for output in contents:
        output.require_replaceable()
    for output, content in contents.items():
        output.write(content)
    return [output.path for output in contents]


def _filled(name: str, **sections: str) -> str:
    return Template((C_SRC / "export" / f"{name}.in").read_text()).substitute(sections)


def _c_name(variant: Variant) -> str:
    return variant.name.replace("-", "_")


def _signature(variant: Variant) -> str:
    parameters = "const uint8_t *cards, size_t n, uint16_t *classes"
    return f"void testbed_evaluate_{_c_name(variant)}({parameters})"


def _declarations() -> str:
    blocks = []
    for variant in BUILT_IN:
        row = f"{variant.cards} cards"
        if variant.play.board_is_apart:
            row += f": a board of {variant.board_size}, and then {variant.hole_cards} hole cards"
        if len(variant.deck) < 52:
            row += ", none below a six"
        rules = variant.summary[0].upper() + variant.summary[1:]
        best = max(variant.play.class_of_order.values())
        words = f"A row is {row}. {rules}. The best class is {best}."
        comment = "\n * ".join(textwrap.wrap(words, 94))
        blocks.append(f"/* {comment} */\n{_signature(variant)};")
    return "\n\n".join(blocks)


def _source() -> str:
    files = list(dict.fromkeys(_included_from(C_SRC / "classify.h")))
    code = re.sub(r"(?s)/\*.*?\*/", "", "".join(path.read_text() for path in files))
    macros = set(re.findall(rf"#define ({_OWN_NAME})", code))
    names = set(re.findall(rf"\b{_OWN_NAME}(?!##)\b", code)) - macros

    def part(path: Path) -> str:
        def included(found: re.Match[str]) -> str:
            number = files.index((path.parent / found[1]).resolve()) + 1
            choice = f"#undef TESTBED_PART\n#define TESTBED_PART {number} /* {found[1]} */"
            return f'{choice}\n#include "{SOURCE}"'

        title = f"/* {'-' * 20} {path.relative_to(C_SRC.resolve())} {'-' * 20} */"
        text = _INCLUDE.sub(included, _SYSTEM_INCLUDE.sub("", path.read_text()))
        return f"#elif TESTBED_PART == {files.index(path) + 1} {title}\n\n{text}"

    return _filled(
        SOURCE,
        variants="\n".join(map(_definition, BUILT_IN)),
        renaming="\n".join(f"#define {name} TESTBED_OWN({name})" for name in sorted(names)),
        forgetting="\n".join(f"#undef {name}" for name in sorted(macros)),
        parts="\n".join(map(part, files)),
    )


def _included_from(path: Path) -> Iterator[Path]:
    """The file, and then all of ours that it leads to, under any condition."""
    yield path.resolve()
    for name in _INCLUDE.findall(path.read_text()):
        yield from _included_from(path.parent / name)


def _definition(variant: Variant) -> str:
    macros = {"TESTBED_VARIANT": _c_name(variant), **kernel_macros(variant)}
    lines = [
        *(f"#define {name} {value}" for name, value in macros.items()),
        f'#include "{SOURCE}"',
        *(f"#undef {name}" for name in macros),
    ]
    return "\n".join(lines) + "\n"
