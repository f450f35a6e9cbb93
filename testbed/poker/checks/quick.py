"""The quick check of one evaluator. Read `QuickCheck.result` first."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise, permutations

import numpy as np

from testbed.core import heartbeat
from testbed.core.cards import FACES, format_cards
from testbed.core.findings import CheckResult, ExhaustivePlan, Finding
from testbed.core.settings import Settings
from testbed.poker.adapters.adapter import TAIL_CARDS, Adapter, Values
from testbed.poker.checks import diagnosis, exhaustive
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.quick_hands import RANDOM_HANDS, quick_hands
from testbed.poker.rules.oracle import Hands, Indexes, oracle_for
from testbed.poker.rules.ranking import Rank

_EXHAUSTIVE_WITHIN_SECONDS = 60
_MOST_SUSPECTS = 2000
# The first batches have 1, 2, 3... hands: every remainder, for vectors of up to 128 lanes.
_SMALL_BATCH_STARTS = np.arange(130).cumsum().tolist()


class QuickCheck:
    def __init__(self, adapter: Adapter, settings: Settings) -> None:
        self._adapter, self._settings = adapter, settings
        self._name, self._variant = adapter.name, adapter.variant

    def result(self) -> CheckResult:
        """Later steps run only once earlier ones pass, so that one mistake is reported once."""
        adapter, findings = self._adapter, list[Finding]()
        hands, classes = quick_hands(self._variant, self._settings.seed)
        goes_on = self._settings.depth == "exhaustive"
        try:
            with adapter.started():
                answers = Answers(adapter, hands, classes, adapter.values(hands))
                findings = self._first_findings(answers)
                if self._settings.depth == "auto" and not findings:
                    seconds = exhaustive.estimated_seconds(adapter, self._settings.seed)
                    goes_on = seconds < _EXHAUSTIVE_WITHIN_SECONDS
        except Exception:
            if not findings:  # a failing cleanup must not hide wrong answers
                raise
        if not findings:
            with adapter.started(again=True):
                findings = self._restart_findings(answers)

        coverage = (
            f"quick: {len(hands):,} hands in all {len(answers.typical):,} classes (every "
            f"combination of faces, every flush, and {RANDOM_HANDS:,} random hands)"
        )
        order = hashlib.sha256(answers.places.astype(np.int64).tobytes()).hexdigest()
        return CheckResult(
            len(hands),
            coverage,
            findings,
            details=adapter.details | self._decode_note(),
            answers={"the order of the quick check's hands": order},
            exhaustive=self._exhaustive_plan(len(hands)) if goes_on else None,
        )

    def _exhaustive_plan(self, quick_count: int) -> ExhaustivePlan:
        count = self._variant.hand_count
        sampled = "decode and card order" if self._adapter.decodes_rank else "card order"
        coverage = f"exhaustive: all {count:,} hands; {sampled} on {quick_count:,} of them"
        return ExhaustivePlan(exhaustive.SHARDS, count, coverage)

    def _decode_note(self) -> dict[str, str]:
        if not self._adapter.decodes_rank:
            return {"note": "no decode hook (optional)"}
        return {} if self._adapter.decodes_cards else {"note": "its decode gives only the rank"}

    def _first_findings(self, answers: Answers) -> list[Finding]:
        # A value that depends on more than the cards would look like every other kind of mistake.
        rows = np.sort(np.append(answers.typical, answers.untypical[:_MOST_SUSPECTS]))
        heartbeat.current().fraction_done = 0.3
        if unstable := self._state_finding(answers, rows) or self._order_finding(answers, rows):
            return [unstable]
        heartbeat.current().fraction_done = 0.5
        return self._answer_findings(answers)

    def _answer_findings(self, answers: Answers) -> list[Finding]:
        findings = [*self._rank_findings(answers), *diagnosis.value_findings(answers)]
        if self._adapter.decodes_rank and not findings:
            findings += diagnosis.decode_findings(answers, self._adapter.decodings(answers.hands))
        return [*findings, *self._batch_findings(answers)]

    def _state_finding(self, answers: Answers, chosen: Indexes) -> Finding | None:
        """Evaluate the same hands again in another sequence, and then from copied hands."""
        adapter, head = self._adapter, self._variant.cards - TAIL_CARDS
        some = np.random.default_rng(self._settings.seed).permutation(chosen)
        for evaluate, rows, kind, occasion, rule in (
            (adapter.values, some, "state", "later", "Keep no state between hands."),
            (
                adapter.values_from_copies,
                np.arange(len(answers.hands)) if adapter.guards_memory else some,
                "reuse",
                f"when built from a copy of its first {head} cards and evaluated twice",
                "A copy of a hand must stand alone, and evaluate must not use a hand up.",
            ),
        ):
            again = evaluate(answers.hands[rows])
            if len(changed := np.flatnonzero(again != answers.values[rows])):
                at = changed[np.argmin(answers.classes[rows[changed]])]
                hand = tuple(answers.hands[rows[at]].tolist())
                message = (
                    f"{self._name} gave {format_cards(hand)} the value {answers.values[rows[at]]}, "
                    f"but {again[at]} {occasion}. {rule}"
                )
                return Finding(kind, message, (hand,), len(changed))
        return None

    def _order_finding(self, answers: Answers, rows: Indexes) -> Finding | None:
        """Shuffled hands are almost never sorted, so sorted orders are tried on purpose."""
        by_suit = np.sort(answers.hands[rows])
        by_face = np.take_along_axis(by_suit, np.argsort(by_suit % len(FACES), kind="stable"), 1)
        # One hand is tried in every order. It is a straight, since there each face matters.
        ranks = oracle_for(self._variant).rank_of_class[answers.classes[answers.typical]]
        straights = answers.typical[ranks == Rank.STRAIGHT]
        one = straights[len(straights) // 2]
        every_order = answers.hands[one][np.array(list(permutations(range(self._variant.cards))))]
        hands = np.vstack([by_suit, by_suit[:, ::-1], by_face, by_face[:, ::-1], every_order])
        origins = np.concatenate([np.tile(rows, 4), np.full(len(every_order), one)])

        values = self._adapter.values(hands)
        if not len(changed := np.flatnonzero(values != answers.values[origins])):
            return None
        at = changed[np.argmin(answers.classes[origins[changed]])]
        first, second = tuple(answers.hands[origins[at]].tolist()), tuple(hands[at].tolist())
        message = (
            f"The order of addcard calls must not matter, but {self._name} gives "
            f"{format_cards(first)} the value {answers.values[origins[at]]}, and the same cards "
            f"as {format_cards(second)} the value {values[at]}."
        )
        return Finding("card_order", message, (first, second), len(changed))

    def _rank_findings(self, answers: Answers) -> Iterator[Finding]:
        _, firsts, first_of_row = np.unique(answers.places, return_index=True, return_inverse=True)
        ranks = self._adapter.ranks(answers.hands[firsts], answers.values[firsts])
        return diagnosis.rank_findings(answers, *ranks[first_of_row].T)

    def _batch_findings(self, answers: Answers) -> Iterator[Finding]:
        for hook in self._adapter.batch_hooks:
            values = self._batch_values(hook, answers.hands)
            if len(differing := np.flatnonzero(values != answers.values)):
                row = answers.simplest(differing)
                given = (answers.hands[row], values[row], answers.values[row])
                yield diagnosis.batch_differs(self._adapter, hook, *given, len(differing))

    def _batch_values(self, hook: str, hands: Hands) -> Values:
        run = self._adapter.batch_values
        if heartbeat.current().single_cases:
            return run(hook, hands, 1)
        starts = [start for start in _SMALL_BATCH_STARTS if start < len(hands)]
        small = [run(hook, hands[start:stop], stop - start) for start, stop in pairwise(starts)]
        return np.concatenate([*small, run(hook, hands[starts[-1] :])])

    def _restart_findings(self, before: Answers) -> list[Finding]:
        """Values may be addresses, which a new init moves, so they are learnt anew."""
        hands, classes = before.hands[before.typical], before.classes[before.typical]
        again = Answers(self._adapter, hands, classes, self._adapter.values(hands))
        return [
            replace(finding, kind="reinit", message=f"After cleanup and init: {finding.message}")
            for finding in self._answer_findings(again)[:1]
        ]
