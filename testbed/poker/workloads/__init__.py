"""The timed workloads. Each is a description, the rows that it runs on, and an adapter's loop."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from operator import attrgetter

from testbed.core import heartbeat
from testbed.core.findings import Fault, Finding
from testbed.core.suite import Task, Workload
from testbed.poker.adapters.adapter import Adapter, Loop, Loops
from testbed.poker.rules.oracle import Hands
from testbed.poker.rules.variants import Variant
from testbed.poker.workloads import inputs
from testbed.poker.workloads.inputs import DEALT_HANDS, SHOWDOWN_TABLES, Sample

_PREBUILT_HANDS = 65_536  # few enough that evaluate is timed, and not the memory that holds them


@dataclass(frozen=True)
class PreparedLoop:
    loop: Loop
    hands: int
    right_checksum: int

    def __len__(self) -> int:
        return self.hands


@dataclass(frozen=True)
class PokerWorkload:
    description: Workload
    #: Takes the variant, the seed, about how many hands are wanted, and `Loops.head_size`.
    sample: Callable[[Variant, int, int, int], Sample]
    loop: Callable[[Loops], Callable[[Hands], Loop]]

    def task(self, adapter: Adapter, seed: int, is_baseline: bool) -> Task:
        loops, name = adapter.loops, self.description.name

        def case(numbers: range) -> PreparedLoop:
            sample = self.sample(adapter.variant, seed, len(numbers), loops.head_size)
            checksum = sample.card_total if is_baseline else sample.total_value(adapter, seed)
            heartbeat.doing(f"preparing the workload {name}")
            return PreparedLoop(self.loop(loops)(sample.rows), sample.hands, checksum)

        def verify(case: PreparedLoop, checksum: int) -> None:
            if (checksum - case.right_checksum) % 2**case.loop.checksum_bits:
                message = (
                    f"{adapter.name} gave a wrong value to at least one hand of the workload "
                    f"{name}: its checksum is off. `check --exhaustive` may name the hand."
                )
                raise Fault(Finding("checksum", message))

        return Task(
            case,
            lambda case: case.loop.run(),
            verify,
            bulk=True,
            batch=case(range(1)).loop.batch,
            complete_within=loops.complete_within,
        )


def workloads_of(variant: Variant) -> dict[str, PokerWorkload]:
    described = partial(Workload, item="hand", smallest=256)
    workloads = (
        PokerWorkload(
            described(
                "deal",
                DEALT_HANDS,
                "Random hands, each built from its cards and then evaluated.",
                "To simulate random hands",
            ),
            inputs.random_hands,
            attrgetter("deal"),
        ),
        PokerWorkload(
            described(
                "random",
                _PREBUILT_HANDS,
                "Random hands that were built beforehand, so only evaluate is timed. This flatters "
                "evaluators that do their work in addcard.",
            ),
            inputs.random_hands,
            attrgetter("prebuilt"),
        ),
        PokerWorkload(
            described(
                "enumerate",
                variant.hand_count,
                "Every hand in order. Hands that start with the same cards share that work.",
                "To enumerate every hand",
            ),
            inputs.heads,
            attrgetter("enumerate"),
        ),
        PokerWorkload(
            described(
                "showdown",
                SHOWDOWN_TABLES * 11 // 2,
                "One board shared by 2 to 9 players, as in an equity calculator.",
                "For an equity calculator",
            ),
            inputs.tables,
            attrgetter("showdown"),
        ),
        PokerWorkload(
            described(
                "latency",
                DEALT_HANDS // 4,
                "As deal, but each hand waits for the last one's value, so that nothing overlaps.",
                "When each hand waits for the last",
            ),
            inputs.random_hands,
            attrgetter("latency"),
        ),
        PokerWorkload(
            described(
                "call",
                _PREBUILT_HANDS,
                "One call of evaluate from Python, on a hand that was built beforehand. For C, "
                "that is one call through cffi.",
            ),
            inputs.random_hands,
            attrgetter("call"),
        ),
    )
    return {each.description.name: each for each in workloads}
