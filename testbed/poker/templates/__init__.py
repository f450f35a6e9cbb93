"""The templates from which `testbed new` writes an evaluator."""

from collections.abc import Mapping
from pathlib import Path

from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN, HOLDEM

_TEMPLATES = {
    "python": {"{name}_eval.py": "evaluator.py"},
    "c": {"{NAME}_eval.h": "evaluator.h", "{name}_eval.py": "header.py"},
    "cpp": {"{NAME}_eval.hpp": "evaluator.hpp", "{name}_eval.py": "header.py"},
}
_COMMON_TEMPLATES = {"test_{name}.py": "test.py", "pyproject.toml": "pyproject.toml"}
# Each of these has a folder of templates, laid out as the folder that is written.
_TEMPLATE_FOLDERS = ("js", "rust", "java", "go")


def templates_for(variant: Variant) -> Mapping[str, Mapping[str, Path]]:
    if variant not in BUILT_IN:
        return {}
    folder = Path(__file__).parent
    templates = {}
    for kind, own in _TEMPLATES.items():
        names = own | _COMMON_TEMPLATES
        templates[kind] = {file: folder / f"{name}.jinja" for file, name in names.items()}
    for kind in _TEMPLATE_FOLDERS:
        paths = sorted((folder / kind).rglob("*.jinja"))
        templates[kind] = {str(p.relative_to(folder / kind).with_suffix("")): p for p in paths}
    if variant == HOLDEM:
        return templates

    # In any other variant, a template in variants/ takes the place of the one with its name.
    others = {path.name: path for path in (folder / "variants").iterdir()}
    for kind, files in templates.items():
        files.update({file: others.get(path.name, path) for file, path in files.items()})
        if kind in ("c", "cpp"):
            files["{NAME}.toml"] = others["manifest.toml.jinja"]
    return templates
