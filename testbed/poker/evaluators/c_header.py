"""The adapter for a C or C++ header. Its loops are C, in c_src/driver."""

import os
import shlex
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.findings import Fault, Finding
from testbed.model.plugin_files import recorder
from testbed.native import sanitizers
from testbed.poker.evaluators.adapter import Adapter, Copier, Decoder, Ranker, Values
from testbed.poker.evaluators.batch_hooks import BatchHook, Offsets
from testbed.poker.evaluators.c_build import BATCH_HOOKS, build
from testbed.poker.evaluators.c_loops import FFI, CLoops, pointer
from testbed.poker.evaluators.manifest import Manifest
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant

_FACTS = FFI.typeof("struct pet_facts *")  # parsed here, so that each forked worker need not


class HeaderAdapter(Adapter):
    """The header is compiled at once. It is loaded by the first `started`, as part of start-up."""

    def __init__(self, manifest: Manifest, variant: Variant) -> None:
        super().__init__(manifest.name, manifest.lower_wins, variant)
        self._workdir = manifest.workdir or manifest.path.parent
        self._build = build(manifest, variant, sanitizers.are_loaded())
        self._library: Any = None
        self._facts = FFI.new(_FACTS)
        compiler = self._build.compiler
        self.details = {
            "language": compiler.language,
            "compiler": compiler.version,
            "flags": shlex.join([*compiler.flags, *manifest.flags]),
        }

    @contextmanager
    def started(self, *, again: bool = False) -> Iterator[None]:
        if self._library is None:
            self._load()
        with super().started(again=again):
            yield

    def init(self) -> object:
        status = self._library.pet_hook_init()
        recorder.read_reports()  # now, while they are as it read them
        return status

    def cleanup(self) -> None:
        self._library.pet_hook_cleanup()

    def values(self, hands: Hands) -> Values:
        loop = self._library.pet_check_single
        return self._run(loop, "evaluating", hands, self._blank(len(hands)), self._the_hand)

    def _values_in_runs(self, hands: Hands) -> Values:
        loop = self._library.pet_check_runs
        try:
            return self._run(loop, "evaluating", hands, self._blank(len(hands)), self._the_hand)
        except Fault:
            self.values(hands)  # this looks for a stray write after every hand, and so names it
            raise

    def _values_from_copies(self, hands: Hands) -> Values:
        loop, out = self._library.pet_check_copies, self._blank(len(hands))
        return self._run(loop, "evaluating a copy of", hands, out, self._the_hand)

    def _batch_hook(self, name: str) -> BatchHook:
        takes_bytes = name in ("evaluate_batch", "evaluate_tables")
        of_input = 1 if takes_bytes else self._library.pet_hand_alignment()
        call = partial(self._one_batch, getattr(self._library, f"pet_check_{name}"))
        return BatchHook(name, self.variant, call, Offsets(of_input, self._facts.value_bytes))

    def _one_batch(self, call: Any, rows: Hands, count: int, offsets: Offsets) -> Values:
        out = self._blank(count)
        if not call(pointer(rows), len(rows), pointer(out), len(out), *offsets):
            raise heartbeat.fault("overflow", f"{self.name} wrote outside its array of results")
        return out

    def _decodings(self, hands: Hands) -> NDArray[np.int64]:
        out = np.empty((len(hands), 6), dtype=np.int64)
        memory = f"{self._the_hand} or decode's five cards"
        return self._run(self._library.pet_check_decode, "decoding", hands, out, memory)

    def touch_tables(self, hands: Hands) -> None:
        self.loops.deal(hands).run()

    def _load(self) -> None:
        os.chdir(self._workdir)
        heartbeat.doing("being loaded")
        try:
            library = FFI.dlopen(str(self._build.library))
        except OSError as error:
            raise Fault(Finding("compile", f"{self.name} cannot be loaded: {error}")) from None
        library.pet_describe(self._facts)
        if self._facts.value_is_real or self._facts.value_bytes > 8:
            message = f"{self.name}'s EquivClass must be an integer type of at most 64 bits."
            raise Fault(Finding("non_integer", message))
        self._library, present = library, self._build.optional_hooks
        self.loops = CLoops(library, self._facts, present, self.variant)
        self.batch_hooks = [self._batch_hook(name) for name in BATCH_HOOKS if name in present]
        self.copier = Copier(self._values_from_copies, self._values_in_runs, guards_memory=True)
        if "rank" in present:
            ranktran = library.pet_hook_ranktran if "ranktran" in present else None
            self.ranker = Ranker(lambda value: library.pet_hook_rank(value % 2**64), ranktran)
        if "decode" in present:
            self.decoder = Decoder(self._decodings, bool(self._facts.decodes_cards))

    @property
    def _the_hand(self) -> str:
        return f"Card[{self.name}HAND], which is {self._facts.hand_size} long,"

    def _blank(self, count: int) -> Values:
        kind = "i" if self._facts.value_is_signed else "u"
        return np.empty(count, dtype=f"{kind}{max(4, self._facts.value_bytes)}")

    def _run(self, loop: Any, activity: str, hands: Hands, out: Values, memory: str) -> Values:
        """`loop` is one of check_loops.h. `memory` describes what the evaluator may write to."""
        current_case = heartbeat.current().current_case(activity, hands[0].tolist())
        done = loop(pointer(hands), len(hands), pointer(out), FFI.from_buffer(current_case))
        if done < len(hands):
            raise heartbeat.fault("overflow", f"{self.name} wrote outside {memory}")
        return out
