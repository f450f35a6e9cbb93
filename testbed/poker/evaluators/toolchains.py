"""What the testbed adds to a program's commands for the sake of Cargo, Go, Java and Node.js.

It is done here, and not in the templates, so that it also holds for folders that users have.
"""

import json
import os
import platform
import re
import tomllib
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import takewhile
from pathlib import Path
from typing import Any

import platformdirs

from testbed.model.plugin_files import recorder
from testbed.native.compiler import BASELINE_VARIABLE
from testbed.native.library import dependencies_in

_NATIVE_RUST = "-Ctarget-cpu=native"
_TARGET_VARIABLES = ("CARGO_TARGET_DIR", "CARGO_BUILD_TARGET_DIR")
_CHOOSES_A_CPU = re.compile("target[-_](cpu|feature)")
# What each GOAMD64 level needs beyond the one before it, as /proc/cpuinfo names the features.
_GO_LEVELS = {
    "v2": "cx16 lahf_lm popcnt pni sse4_1 sse4_2 ssse3",
    "v3": "avx avx2 bmi1 bmi2 f16c fma abm movbe xsave",
    "v4": "avx512f avx512bw avx512cd avx512dq avx512vl",
}
# The first words of a go.mod whose version is still one that `testbed new` wrote.
_SCAFFOLDS_MODULES = [[b"module", b"entrant", b"go", version] for version in (b"1.19", b"1.21")]


def adjusted(command: Sequence[str], folder: Path) -> list[str]:
    tool, arguments = Path(command[0]).name, list(command[1:])
    if tool == "java":  # standard output is for the protocol
        arguments.insert(0, "-XX:+DisplayVMOutputToStderr")
    elif tool == "rustc" and _may_choose_rusts_cpu(folder, arguments):
        arguments.insert(sum(word.startswith("+") for word in arguments[:1]), _NATIVE_RUST)
    elif tool == "cargo" and not any(word.startswith("--message-format") for word in arguments):
        for place in [n for n, word in enumerate(arguments) if word in ("build", "b", "rustc")][:1]:
            arguments.insert(place + 1, "--message-format=json-render-diagnostics")
    return [command[0], *arguments]


def environment_for(command: Sequence[str], folder: Path) -> dict[str, str]:
    """The variables to add. Any command gets those of Rust and Go, since it may run either."""
    added = {}
    if _may_choose_rusts_cpu(folder, command):
        # Cargo reads only the first of these that is set. It joins the last to its configuration.
        names = ("CARGO_ENCODED_RUSTFLAGS", "RUSTFLAGS", "CARGO_BUILD_RUSTFLAGS")
        name = next((each for each in names if each in os.environ), names[-1])
        flags = filter(None, (_NATIVE_RUST, os.environ.get(name)))
        added[name] = ("\x1f" if name == names[0] else " ").join(flags)
    if BASELINE_VARIABLE not in os.environ:
        if not _go_setting("GOAMD64") and (level := _go_level()):
            added["GOAMD64"] = level
        with suppress(OSError):
            # That version is the least that builds the scaffold, but Go also takes it for the
            # version of the language. An empty -lang means the compiler's own.
            if (folder / "go.mod").read_bytes().split()[:4] in _SCAFFOLDS_MODULES:
                added["GOFLAGS"] = f"-gcflags=entrant/...=-lang= {_go_setting('GOFLAGS')}"
    if Path(command[0]).name == "node" and recorder.record:
        watcher = json.dumps(str(Path(__file__).with_name("watching.cjs")), ensure_ascii=False)
        added["NODE_OPTIONS"] = f"--require {watcher} {os.environ.get('NODE_OPTIONS', '')}"
    return added


def cargo_results(output: str) -> tuple[list[Path], list[Path], list[str]]:
    """The programs that Cargo says it built, their local sources, and the other lines."""
    programs, sources, others = [], [], []
    for line in output.splitlines():
        try:
            message = json.loads(line) if line.startswith('{"reason":') else {}
        except ValueError:
            message = {}
        if not message:
            others.append(line)
        elif message["reason"] == "compiler-artifact" and "path+file:" in message["package_id"]:
            manifest = Path(message["manifest_path"])
            sources += [manifest, manifest.with_name("Cargo.lock")]
            if message["executable"]:
                programs.append(program := Path(message["executable"]))
                with suppress(OSError):
                    rule = os.fsdecode(program.with_suffix(".d").read_bytes())
                    sources += map(Path, dependencies_in(rule))
    # A build script's own output lies beside the program, and another machine makes its own.
    made_here = {program.parent for program in programs}
    return programs, [each for each in sources if made_here.isdisjoint(each.parents)], others


def cargo_target_folder(folder: Path) -> Path | None:
    """Where Cargo builds a package in `folder`, if a variable or its configuration says so."""
    chosen = [folder / os.environ[name] for name in _TARGET_VARIABLES if os.environ.get(name)]
    for place, config in _cargo_configurations(folder):
        if isinstance(given := config.get("build", {}).get("target-dir"), str):
            chosen.append(place.parent / given)
    return chosen[0] if chosen else None


def _may_choose_rusts_cpu(folder: Path, command: Sequence[str]) -> bool:
    """Not if the user has chosen a CPU, or builds for another kind of machine."""
    settings, targets = list(command), re.findall(r"--target[= ](\S+)", " ".join(command))
    settings += [value for name, value in os.environ.items() if name.endswith("RUSTFLAGS")]
    targets += filter(None, [os.environ.get("CARGO_BUILD_TARGET")])
    for _, config in _cargo_configurations(folder):
        settings.append(repr(config))
        given = config.get("build", {}).get("target", [])
        targets += [given] if isinstance(given, str) else given
    this_machine = (platform.machine().replace("arm64", "aarch64"), "host-tuple")
    return (
        BASELINE_VARIABLE not in os.environ
        and not any(map(_CHOOSES_A_CPU.search, settings))
        and all(target.startswith(this_machine) for target in targets)
    )


def _cargo_configurations(folder: Path) -> Iterator[tuple[Path, dict[str, Any]]]:
    """Each with the folder that holds it, nearest first."""
    home = Path(os.environ.get("CARGO_HOME") or os.path.expanduser("~/.cargo"))  # noqa: PTH111
    for place in (*(each / ".cargo" for each in (folder, *folder.parents)), home):
        for name in ("config", "config.toml"):
            with suppress(OSError, ValueError):  # Cargo will say what is wrong with it
                yield place, tomllib.loads((place / name).read_text(encoding="utf-8-sig"))


def _go_setting(name: str) -> str:
    """From the environment, or else as `go env -w` saved it."""
    saved = Path(os.environ.get("GOENV") or platformdirs.user_config_path("go") / "env")
    lines: list[str] = []
    with suppress(OSError):
        lines = os.fsdecode(saved.read_bytes()).splitlines()
    values = (line.removeprefix(f"{name}=") for line in lines if line.startswith(f"{name}="))
    return os.environ.get(name) or next(values, "")


def _go_level() -> str:
    """The highest that this CPU has. Every x86 Mac that Go supports has the second."""
    if platform.machine() != "x86_64":
        return ""
    try:
        with Path("/proc/cpuinfo").open(encoding="utf-8") as lines:
            features = set(next((line for line in lines if line.startswith("flags")), "").split())
    except OSError:
        return "v2"
    levels = takewhile(lambda level: features >= set(_GO_LEVELS[level].split()), _GO_LEVELS)
    return max(levels, default="")
