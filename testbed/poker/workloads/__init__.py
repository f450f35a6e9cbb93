"""The timed workloads. Each is a description, the rows that it runs on, and an adapter's loop."""

from collections.abc import Callable
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from testbed.model.cards import format_cards
from testbed.model.findings import Fault, Finding
from testbed.model.suite import Task, Workload
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.loops import CallLoop, Loop, Loops
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.poker.workloads import inputs
from testbed.poker.workloads.checksums import total_value, wrong_call
from testbed.poker.workloads.inputs import Draw, Sample

_DEALT_HANDS, _SHOWDOWN_HANDS = 2_000_000, 1_100_000
_PREBUILT_HANDS = 65_536  # few enough that evaluate is timed, and not the memory that holds them
# For a report: what each workload is, and the need that it stands for, if any.
_WORDS = {
    "deal": ["Random hands, each built from its cards and evaluated.", "To simulate random hands"],
    "random": [
        "Random hands that were built beforehand, so only evaluate is timed. This flatters "
        "evaluators that do their work in addcard."
    ],
    "enumerate": ["All hands in order, sharing their first cards.", "To enumerate every hand"],
    "showdown": ["One board that is shared by 2 to {seats} players.", "For an equity calculator"],
    "latency": ["As deal, but no two hands may overlap.", "When each hand waits for the last"],
    "call": ["One call of evaluate from Python (for C, through cffi), on a hand built beforehand."],
}


@dataclass(frozen=True)
class PreparedLoop:
    loop: Loop | CallLoop
    sample: Sample

    def __len__(self) -> int:
        return self.sample.hands


@dataclass(frozen=True)
class PokerWorkload:
    description: Workload
    #: Its second argument is `Loops.head_size`.
    sample: Callable[[Draw, int], Sample]
    loop: Callable[[Loops], Callable[[Hands], Loop | CallLoop]]

    def task(self, adapter: Adapter, seed: int, is_baseline: bool) -> Task | None:
        loops, name = adapter.loops, self.description.name
        if name in loops.left_out:
            return None

        def case(numbers: range) -> PreparedLoop:
            draw = Draw(adapter.variant, (seed, *name.encode(), numbers.start), len(numbers))
            sample = self.sample(draw, loops.head_size)
            return PreparedLoop(self.loop(loops)(sample.rows), sample)

        def verify(case: PreparedLoop, checksum: int) -> None:
            loop, sample = case.loop, case.sample
            if isinstance(loop, CallLoop):
                if hands := wrong_call(loop, adapter, seed):
                    given = " with ".join(map(format_cards, hands))
                    message = f"{adapter.name} was wrong about {given} in the workload {name}."
                    raise Fault(Finding("checksum", message, hands))
                return
            right = sample.card_total if is_baseline else total_value(sample, adapter, seed)
            if not loop.sums_to(checksum, right):
                message = (
                    f"{adapter.name} gave a wrong value to at least one hand of the workload "
                    f"{name}: its checksum is off. `check --exhaustive` may name the hand."
                )
                raise Fault(Finding("checksum", message))

        loop = case(range(1, 2)).loop  # no pass starts at 1
        return Task(
            case,
            lambda case: case.loop.run(),
            verify,
            bulk=True,
            batch=isinstance(loop, Loop) and loop.batch,
            around=(lambda case: case.loop.around()) if isinstance(loop, CallLoop) else nullcontext,
            complete_within=loops.complete_within,
            population=adapter.variant.hand_count,
        )


def workloads_of(variant: Variant) -> dict[str, PokerWorkload]:
    table = {  # the number of hands, where they come from, and which of an adapter's loops runs
        "deal": (_DEALT_HANDS, inputs.random_hands, attrgetter("deal")),
        "random": (_PREBUILT_HANDS, inputs.random_hands, attrgetter("prebuilt")),
        "enumerate": (variant.hand_count, inputs.heads, attrgetter("enumerate")),
        "showdown": (_SHOWDOWN_HANDS, inputs.tables, attrgetter("showdown")),
        "latency": (_DEALT_HANDS // 4, inputs.random_hands, attrgetter("latency")),
        "call": (_PREBUILT_HANDS, inputs.random_hands, attrgetter("call")),
    }
    if variant.play.board_is_apart:  # its loops cannot keep a board apart from the hole cards
        del table["enumerate"]
    if not variant.board_size:
        del table["showdown"]
    describe = partial(Workload, item="hand", smallest=256)
    words = {name: [text.format(seats=variant.seats) for text in _WORDS[name]] for name in table}
    return {
        name: PokerWorkload(describe(name, size, *words[name]), sample, loop)
        for name, (size, sample, loop) in table.items()
    }
