"""The adapter for an evaluator in another process. docs/plugins.md has the protocol."""

import json
import time
import warnings
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from testbed.model import heartbeat
from testbed.model.cards import DECK, Card
from testbed.model.packages import Packages
from testbed.model.plugin_files import recorder
from testbed.poker.evaluators.building import built_command, starting
from testbed.poker.evaluators.convention import EMPTY, NUMBERINGS, Convention, common_conventions
from testbed.poker.evaluators.function import FunctionAdapter, FunctionLoops
from testbed.poker.evaluators.loops import CallLoop
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.process import Process
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.system.processes import cpu_seconds_of_all, own_descendants
from testbed.util.text import counted, one_line

PROTOCOL = b"1"

_ESBUILD = Packages("npm", ["esbuild@0.25.10"])
_FIRST_CHARACTER = ord("0")
# A batch shows no progress until it is done, so batches grow only while they are this quick.
_BATCH_SECONDS, _LARGEST_BATCH = 0.02, 65_536
# These need a loop of their own, or passes that are too short or too long to send.
_WORKLOADS_LEFT_OUT = ("random", "enumerate", "latency", "call")
# Plain reading of hands takes at most this multiple of the time to evaluate them, even for the
# fastest evaluators, and at most this multiple of the time that the same runtime takes to write
# the values.
_READING_TO_RUNNING, _READING_TO_WRITING = 10, 1.5
# Plain writing of values has a like bound, and one in seconds for each byte.
_WRITING_TO_RUNNING, _SECONDS_TO_WRITE_A_BYTE = 20, 40e-9


class ProgramAdapter(FunctionAdapter):
    """Init starts the program, and cleanup ends it.

    A JavaScript function runs inside our own program, `node.mjs`. A user's own program is built at
    once, so that building is no part of its start-up.
    """

    cleanup_activity = "stopping at the end of its input"

    def __init__(self, manifest: Manifest, variant: Variant) -> None:
        super().__init__(manifest, variant)
        self._folder = manifest.path if manifest.command else Path.cwd()
        self._command = built_command(manifest) if manifest.command else []
        self._esbuild = _esbuild_for(manifest)
        self.loops = FunctionLoops(self, _WORKLOADS_LEFT_OUT)

    def init(self) -> object:
        heartbeat.doing("starting, before it had printed and flushed its first line")
        self._batch_size = 1
        # node.mjs is sent our own numbers, and turns them into the function's cards.
        numbers = NUMBERINGS[self.convention.cards] if self._command else (*DECK, EMPTY)
        self._characters = bytes(_FIRST_CHARACTER + number for number in numbers).ljust(256)
        with ExitStack() as on_failure:
            with starting(self.manifest):
                command, is_node = self._command or self._node_command(), not self._command
                self._process = Process(self.name, command, self._folder, own_pipes=is_node)
                on_failure.callback(self._process.close)
                version, _, runtime = self._process.reply(b"testbed").partition(b" ")
                if version != PROTOCOL or not runtime:
                    what = f"{self.name} did not say `testbed {PROTOCOL.decode()}` and its runtime"
                    raise heartbeat.fault("protocol", what)
                self._process.note_files()
            on_failure.pop_all()
        self.details = {"runtime": one_line(runtime.decode(errors="replace"))[:80]}
        return 0

    def cleanup(self) -> None:
        self._process.close()

    def conventions(self) -> list[Convention]:
        if self.manifest.function:
            every = common_conventions([self.convention.make_card])
            return [each for each in every if each.takes != "array"]
        return [replace(self.convention, cards=cards) for cards in NUMBERINGS]

    def how_it_is_called(self, hands: Sequence[Sequence[Card]]) -> str:
        """A user's own program decides that for itself."""
        return super().how_it_is_called(hands) if self.manifest.function else ""

    def call(self, calls: Hands) -> Sequence[Any]:
        returned: list[Any] = []
        if heartbeat.current().single_cases:
            self._batch_size = 1
        while len(batch := calls[len(returned) :][: self._batch_size]):
            with self._pacing(batch):
                self._process.send(self._hands_request(batch), b"run", b"values")
                self._process.reply(b"ok")
                self._process.reply(b"ok")
                returned += self._values_in(self._process.reply(b"values"), len(batch))
        return returned

    def timed(self, calls: Hands) -> CallLoop:
        transfer = _Transfer(self._process, self._hands_request(calls), is_ours=not self._command)
        return CallLoop(
            calls,
            self.hand_count(calls),
            transfer.run,
            lambda: self._many_values_in(transfer.values, len(calls)),
            transfer,
        )

    @contextmanager
    def _pacing(self, batch: Hands) -> Iterator[None]:
        """Name the batch for a finding, and choose the size of the next from the time it takes."""
        self.current_call(batch, batch=len(batch) > 1)
        start = time.monotonic()
        yield
        if time.monotonic() - start > _BATCH_SECONDS or heartbeat.current().single_cases:
            self._batch_size = max(1, self._batch_size // 2)
        elif len(batch) == self._batch_size:
            self._batch_size = min(2 * self._batch_size, _LARGEST_BATCH)

    def _hands_request(self, calls: Hands) -> bytes:
        size = calls.shape[1] if self.convention.winners else self.variant.cards
        return b"hands %d %b" % (size, calls.tobytes().translate(self._characters))

    def _many_values_in(self, text: bytes, count: int) -> Any:
        """NumPy reads natural numbers several times as fast. It clips those that are too large."""
        if text.translate(None, b"0123456789, ") == b"[]" and text.count(b",") == count - 1:
            with suppress(ValueError), warnings.catch_warnings(action="ignore"):
                values = np.fromstring(text[1:-1], np.int64, sep=",")
                if len(values) == count and values.max() < np.iinfo(np.int64).max:
                    return values
        return self._values_in(text, count)

    def _values_in(self, text: bytes, count: int) -> list[Any]:
        recorder.read_reports()
        try:
            values = json.loads(text)
        except (ValueError, RecursionError):
            values = None
        if not isinstance(values, list):
            what = f"gave the values {text[:80].decode(errors='replace')!r}, not a JSON array,"
        elif len(values) != count:
            what = f"gave {counted(len(values), 'value')} where it owed {count:,},"
        else:
            return values
        raise heartbeat.fault("protocol", f"{self.name} {what}")

    def _node_command(self) -> list[str]:
        manifest, convention = self.manifest, self.convention
        place, _, attribute = manifest.function.rpartition(":")
        maker = convention.make_card
        if maker and manifest.card_file:
            maker = f"{manifest.card_file}:{maker.rpartition(':')[2]}"
        about = {
            "module": str(manifest.path) if manifest.path.is_file() else place,
            "attribute": attribute,
            "folder": str(manifest.path.parent if manifest.path.is_file() else manifest.path),
            "packages": manifest.packages and str(manifest.packages.folder),
            "esbuild": self._esbuild,
            "deck": convention.deck,
            "makeCard": maker,
            "takes": convention.takes,
            "holeCards": self.variant.hole_cards,
            "handsPerCall": 2 if convention.compares else 1,
            "tableBoard": self.variant.board_size if convention.winners else None,
            "field": convention.value,
        }
        return ["node", str(Path(__file__).with_name("node.mjs")), json.dumps(about)]


def _esbuild_for(manifest: Manifest) -> str | None:
    """The program that turns TypeScript into JavaScript, if the function's file needs it."""
    if manifest.command or manifest.path.suffix.lower() not in (".ts", ".mts"):
        return None
    script = Path("esbuild", "bin", "esbuild")
    own = (folder / "node_modules" / script for folder in manifest.path.parents)
    if found := next(filter(Path.is_file, own), None):
        return str(found)
    _ESBUILD.activate()
    return str(_ESBUILD.folder / script)


@dataclass
class _Transfer:
    """The three requests of one timed pass.

    A program may evaluate a hand as it reads it, as when a library's constructor does the work, or
    only as it writes the value. So those requests are measured too, and whatever they take beyond
    plain reading and writing counts.
    """

    process: Process
    hands_request: bytes
    #: Whether the program is `node.mjs`, which calls the user's code only during `run`.
    is_ours: bool
    values: bytes = b""
    #: The program's CPU time on the first request, and on all three.
    reading: float = 0.0
    all_three: float = 0.0

    @contextmanager
    def around(self) -> Iterator[None]:
        processes = [] if self.is_ours else own_descendants()
        start = cpu_seconds_of_all(processes)
        self._ask(self.hands_request, b"ok")
        self.reading = cpu_seconds_of_all(processes) - start
        yield
        self.values = self._ask(b"values", b"values")
        self.all_three = cpu_seconds_of_all(processes) - start

    def run(self) -> None:
        self._ask(b"run", b"ok")

    def seconds_of_work(self, seconds: float) -> float:
        reading, writing = self.reading, max(0.0, self.all_three - self.reading - seconds)
        plain_reading = min(_READING_TO_RUNNING * seconds, _READING_TO_WRITING * writing)
        # Reading that is slow beside the writing holds the work, and stands in for `run` here.
        working = seconds + max(0.0, reading - writing / 2)
        plain_writing = min(
            _WRITING_TO_RUNNING * working, _SECONDS_TO_WRITE_A_BYTE * len(self.values)
        )
        return max(0.0, reading - plain_reading) + max(0.0, writing - plain_writing)

    def _ask(self, request: bytes, reply: bytes) -> bytes:
        self.process.send(request)
        return self.process.reply(reply)
