"""Giving each entrant of a run a name of its own."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path

from testbed.loading.entrants import Entrant
from testbed.loading.sources import Installed
from testbed.model.findings import Finding
from testbed.util.files import without_local_paths


def disambiguate_names(plugins: Sequence[Sequence[Entrant]]) -> list[Entrant]:
    """Plugins that were given by path, and have one name, get longer ones.

    Each plugin is one entrant, or those of a history. The file's name is put in front, or a
    folder's if the files have one name too. So `old.py:score` and `old/mine.py:score` can each
    become `old_score`. An entrant from a revision gets that after its name: `score@a1b2c3d`.
    """
    # A history is named after its newest entrant that could be asked for its name.
    newest = [max(reversed(versions), key=lambda each: not each.fault) for versions in plugins]
    namesakes = defaultdict[str, list[Entrant]](list)
    for entrant in newest:
        namesakes[entrant.name.lower()].append(entrant)
    entrants = []
    for versions, entrant in zip(plugins, newest, strict=True):
        name = _longer_name(entrant, namesakes[entrant.name.lower()])
        entrants += [_named(version, name) for version in versions]
    return list(_numbered(entrants))


def _longer_name(entrant: Entrant, namesakes: Sequence[Entrant]) -> str:
    if isinstance(entrant.source, Installed):
        return entrant.name
    files = {_file(each) for each in namesakes if not isinstance(each.source, Installed)}
    if len(files) > 1:
        words = {file: [file.stem, *reversed(file.parent.parts)] for file in files}
        kinds_at = [len(set(level)) for level in zip(*words.values(), strict=False)]
        prefix = words[_file(entrant)][kinds_at.index(max(kinds_at))]
    elif not entrant.commit and any(isinstance(each.source, Installed) for each in namesakes):
        prefix = "local"
    else:
        return entrant.name
    prefix = re.sub(r"\W|^(?=\d)", "_", prefix, flags=re.ASCII)
    game = f"{entrant.suite}." if entrant.name.startswith(f"{entrant.suite}.") else ""
    return f"{game}{prefix}_{entrant.name.removeprefix(game)}"


def _file(entrant: Entrant) -> Path:
    """As in the working tree, so that the revisions of one plugin need no prefix."""
    source = entrant.source
    return source.export.working_path(source.file) if source.export else source.file


def _named(entrant: Entrant, name: str) -> Entrant:
    if not (commit := entrant.commit):
        return replace(entrant, name=name)
    commit = replace(commit, history=commit.history and f"{name}@{commit.history}")
    return replace(entrant, name=f"{name}@{commit.short_id}", commit=commit)


def _numbered(entrants: Sequence[Entrant]) -> Iterator[Entrant]:
    """The first keeps a name that is still shared. Of two that are installed, the second fails."""
    counts, installed = Counter[str](), dict[str, Installed]()
    for entrant in entrants:
        key, source = entrant.name.lower(), entrant.source
        counts[key] += 1
        if isinstance(source, Installed) and installed.setdefault(key, source) != source:
            message = without_local_paths(
                f"Two plugins are called {entrant.name}: {installed[key].origin} and "
                f"{source.origin}. The second was left out; rename one of them."
            )
            fault = entrant.fault or Finding("duplicate_name", message)
            entrant = replace(entrant, unavailable=fault.message, fault=fault)
        yield replace(entrant, name=f"{entrant.name}#{counts[key]}") if counts[key] > 1 else entrant
