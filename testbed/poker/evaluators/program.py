"""The adapter for an evaluator in another process. docs/plugins.md has the protocol."""

import json
import math
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from testbed.model import heartbeat
from testbed.model.cards import DECK, Card
from testbed.model.findings import Fault
from testbed.model.plugin_files import recorder
from testbed.poker.evaluators.building import built_command, starting
from testbed.poker.evaluators.convention import NUMBERINGS, Convention
from testbed.poker.evaluators.function import FunctionAdapter, FunctionLoops
from testbed.poker.evaluators.loops import CallLoop
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.evaluators.process import Process
from testbed.poker.rules.dealing import deal
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.util.text import counted, one_line

PROTOCOL = b"1"

_FIRST_CHARACTER = ord("0")
# A batch shows no progress until it is done, so batches grow only while they are this quick.
_BATCH_SECONDS, _LARGEST_BATCH = 0.02, 65_536
# Sending a hand takes far longer than a fast program takes to evaluate it, so passes are short.
_COMPLETE_WITHIN = 0.02
# These need a loop of their own, or passes that are too short or too long to send.
_WORKLOADS_LEFT_OUT = ("random", "enumerate", "latency", "call")
# The warm-up ends when the program has not gained a tenth for so long.
_STEADY_SECONDS, _LONGEST_WARM_UP = 0.5, 10.0
# No core reads a hand and writes a value in less.
_LEAST_SECONDS_A_CALL = 0.1e-9


class ProgramAdapter(FunctionAdapter):
    """Init starts the program, and cleanup ends it.

    A JavaScript function runs inside our own program, `node.mjs`. A user's own program is built at
    once, so that building is no part of its start-up.
    """

    cleanup_activity = "stopping at the end of its input"

    def __init__(self, manifest: Manifest, variant: Variant) -> None:
        super().__init__(manifest, variant)
        self._manifest = manifest
        self._folder = manifest.path if manifest.command else Path.cwd()
        self._command = built_command(manifest) if manifest.command else []
        self.loops = FunctionLoops(self, _COMPLETE_WITHIN, _WORKLOADS_LEFT_OUT)

    def init(self) -> object:
        heartbeat.doing("starting, before it had printed and flushed its first line")
        self._batch_size, self._is_warm = 1, False
        # node.mjs is sent our own numbers, and turns them into the function's cards.
        numbers = NUMBERINGS[self.convention.cards] if self._command else DECK
        self._characters = bytes(_FIRST_CHARACTER + number for number in numbers).ljust(256)
        with ExitStack() as on_failure:
            with starting(self._manifest):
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
        if self._manifest.function:
            return super().conventions()
        return [replace(self.convention, cards=cards) for cards in NUMBERINGS]

    def how_it_is_called(self, hands: Sequence[Sequence[Card]]) -> str:
        """A user's own program decides that for itself."""
        return super().how_it_is_called(hands) if self._manifest.function else ""

    def call(self, calls: Hands) -> Sequence[Any]:
        returned: list[Any] = []
        if heartbeat.current().single_cases:
            self._batch_size = 1
        while len(batch := calls[len(returned) :][: self._batch_size]):
            with self._pacing(batch):
                self._process.send(self._hands_request(batch), b"run", b"values")
                self._process.reply(b"ok")
                self._process.reply(b"ok")
                returned += self._values_reply(len(batch))
        return returned

    def timed(self, calls: Hands) -> CallLoop:
        if not self._is_warm:
            self._is_warm = True
            self._warm_up()
        returned: list[Any] = []

        @contextmanager
        def around() -> Iterator[None]:
            self._ask(self._hands_request(calls))
            yield
            self._process.send(b"values")
            returned.extend(self._values_reply(len(calls)))

        def run() -> None:
            if self._ask(b"run") < _LEAST_SECONDS_A_CALL * len(calls):
                what = f"{self.name} answered `run` too soon to have read {len(calls):,} hands,"
                advice = " It must evaluate during `run`, and not before or after."
                raise Fault(heartbeat.current().finding("protocol", what, advice))

        return CallLoop(calls, run, returned, around)

    def _warm_up(self) -> None:
        """A JIT compiles in steps, as it sees which code is hot. So run until the speed settles."""
        rng, best = np.random.default_rng([*b"warm-up"]), math.inf
        start = gained_at = time.monotonic()
        while time.monotonic() < min(gained_at + _STEADY_SECONDS, start + _LONGEST_WARM_UP):
            calls = self.calls_for(deal(self.variant, rng, self._batch_size))
            with self._pacing(calls, full=True):
                self._ask(self._hands_request(calls))
                seconds = self._ask(b"run") / len(calls)
                self._process.send(b"values")
                self._values_reply(len(calls))
            if seconds < 0.9 * best:
                best, gained_at = seconds, time.monotonic()

    @contextmanager
    def _pacing(self, batch: Hands, *, full: bool = False) -> Iterator[None]:
        """Name the batch for a finding, and choose the size of the next from the time it takes."""
        self.current_call(batch, batch=len(batch) > 1)
        start = time.monotonic()
        yield
        if time.monotonic() - start > _BATCH_SECONDS or heartbeat.current().single_cases:
            self._batch_size = max(1, self._batch_size // 2)
        elif full or len(batch) == self._batch_size:
            self._batch_size = min(2 * self._batch_size, _LARGEST_BATCH)

    def _ask(self, request: bytes) -> float:
        """Returns the seconds until its `ok`."""
        start = time.perf_counter()
        self._process.send(request)
        self._process.reply(b"ok")
        return time.perf_counter() - start

    def _hands_request(self, calls: Hands) -> bytes:
        return b"hands %d %b" % (self.variant.cards, calls.tobytes().translate(self._characters))

    def _values_reply(self, count: int) -> list[Any]:
        text = self._process.reply(b"values")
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
        about = {
            "file": str(self._manifest.path),
            "attribute": self._manifest.function.rpartition(":")[2],
            "deck": self.convention.deck,
            "takes": self.convention.takes,
            "holeCards": self.variant.hole_cards,
            "handsPerCall": 2 if self.convention.compares else 1,
        }
        return ["node", str(Path(__file__).with_name("node.mjs")), json.dumps(about)]
