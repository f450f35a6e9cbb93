"""The check of one evaluator in one process. Read `QuickCheck._result` first.

It gives the evaluator the chosen hands. Unless `--quick` was asked for, it goes on with random
hands, and plans the exhaustive check if that is within reach.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from math import comb

import numpy as np
from numpy.typing import NDArray

from testbed.model import heartbeat
from testbed.model.findings import CheckResult, ExhaustivePlan, Finding
from testbed.model.settings import Settings
from testbed.poker.checks import diagnosis, exhaustive
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.batches import SHORT, BatchCheck, differences
from testbed.poker.checks.consistency import ConsistencyCheck
from testbed.poker.checks.conventions import check_with_advice
from testbed.poker.checks.decoding import decode_findings
from testbed.poker.checks.other_rules import IllegalChoiceCheck, other_variant_findings
from testbed.poker.checks.quick_hands import pairs_to_compare, quick_hands
from testbed.poker.checks.random_hands import Budget, random_findings
from testbed.poker.checks.tables import TableCheck
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.rules.ranking import Rank
from testbed.util.stopwatch import Stopwatch

_FEW_HANDS = 3  # a mistake on so few may be a cache's
# A proof is worth more than a pass, so it may take longer than the budget. This is on one core.
_EXHAUSTIVE_WITHIN_SECONDS = 60


class QuickCheck:
    def __init__(self, adapter: Adapter, settings: Settings) -> None:
        self._adapter, self._settings = adapter, settings
        self._variant, self._batch_coverage = adapter.variant, ""
        # This time is left out of the budget, since most of it may be a JIT compiler's.
        self._on_batch_hooks = Stopwatch()

    def result(self) -> CheckResult:
        if isinstance(self._adapter, FunctionAdapter):
            return check_with_advice(self._adapter, self._settings.seed, self._result)
        return self._result()

    def _result(self) -> CheckResult:
        adapter, seed, stopwatch = self._adapter, self._settings.seed, Stopwatch()
        with stopwatch:
            hands, classes = quick_hands(self._variant, seed)
        plan, count = None, len(hands)
        with adapter.started():
            adapter.values(hands[:1])  # making tables, in init or on first use, costs no budget
            with stopwatch:
                answers = Answers(adapter, hands, classes, adapter.values(hands))
                findings = heartbeat.collect(self._findings(answers))
                if self._settings.depth != "quick":
                    plan = self._exhaustive_plan(count, passed=not findings)
            if self._settings.depth != "quick" and not findings:
                spent = stopwatch.total - self._on_batch_hooks.total
                is_thorough = plan is not None and not adapter.comparator
                budget = Budget(spent, count, precedes_every_hand=is_thorough)
                findings = random_findings(answers, seed, budget)
                count = budget.hands
        if not findings:
            with adapter.started(again=True):
                findings = self._restart_findings(answers)

        reached = np.count_nonzero(classes[answers.typical])
        order = hashlib.sha256(answers.places.astype(np.int64).tobytes()).hexdigest()
        return CheckResult(
            count,
            f"{count:,} hands, in all {reached:,} classes{self._batch_coverage}",
            findings,
            details=adapter.details | self._decode_note(),
            answers={"the order of the quick check's hands": order},
            exhaustive=plan if self._settings.depth == "exhaustive" or not findings else None,
        )

    def _exhaustive_plan(self, quick_count: int, *, passed: bool) -> ExhaustivePlan | None:
        """None if the exhaustive check was not asked for, and would take long."""
        adapter, seed, variant = self._adapter, self._settings.seed, self._variant
        is_asked_for = self._settings.depth == "exhaustive"
        if not is_asked_for and not (
            passed and variant.hand_count < exhaustive.MOST_HANDS_BY_DEFAULT
        ):
            return None
        shards, count, options = variant.oracle.shards, variant.hand_count, {}
        covered, is_proof = f"all {count:,} hands", True
        if self._settings.up_to_suits and variant.oracle.shards_are_boards:
            count = shards * comb(len(variant.deck) - variant.board_size, variant.hole_cards)
            options, is_proof = {"up_to_suits": True}, False
            covered = f"{count:,} hands, on all {shards:,} boards up to suit renaming"
        if adapter.comparator:  # it answers for a pair of hands, and there are too many pairs
            covered, is_proof = f"{covered}, each against one of its own class", False
        seconds = count * exhaustive.seconds_a_hand(adapter, seed, **options) if passed else 0.0
        if not is_asked_for and seconds > _EXHAUSTIVE_WITHIN_SECONDS:
            return None
        sampled = "decode and card order" if adapter.decoder else "card order"
        coverage = f"{covered}; {sampled} on {quick_count:,} of them{self._batch_coverage}"
        return ExhaustivePlan(
            shards, count, coverage, is_proof=is_proof, seconds=seconds, options=options
        )

    def _decode_note(self) -> dict[str, str]:
        if not self._adapter.copier:
            return {}
        if not self._adapter.decoder:
            return {"note": "no decode hook (optional)"}
        gives_cards = self._adapter.decoder.gives_cards
        return {} if gives_cards else {"note": "its decode gives only the rank"}

    def _findings(self, answers: Answers) -> Iterator[Finding]:
        heartbeat.current().fraction_done = 0.1
        consistency = ConsistencyCheck(answers, self._settings.seed)
        if any(diagnosis.value_findings(answers)):
            yield from other_variant_findings(answers)
        yield from consistency.findings()
        heartbeat.current().fraction_done = 0.2
        if len((answers := consistency.answers).hands):
            yield from self._answer_findings(answers, keeps_state=consistency.keeps_state)
            if answers.values.dtype == object and not any(diagnosis.value_findings(answers)):
                yield from self._comparison_findings(answers)
            for hook in self._adapter.batch_hooks:
                kind = TableCheck if hook.takes_tables else BatchCheck
                with self._on_batch_hooks:
                    yield from (check := kind(answers, hook, self._settings)).findings()
                if check.counts_left_out:
                    tried = f"{len(SHORT) - check.counts_left_out} short batches"
                    self._batch_coverage += f"; {hook.name} on {tried}, as each new size is slow"

    def _comparison_findings(self, answers: Answers) -> list[Finding]:
        """For values with a comparison of their own, which may be wrong only for some pairs."""
        adapter, rng = self._adapter, np.random.default_rng(self._settings.seed)
        if findings := list(diagnosis.distant_findings(answers, rng)):
            return findings
        if answers.order_matters:  # any new pair would show that again
            return []
        hands = pairs_to_compare(self._variant, rng, answers.hands)
        classes = self._variant.oracle.classes(hands)
        pairs = Answers(adapter, hands, classes, adapter.values(hands))
        return list(diagnosis.findings_two_by_two(pairs))

    def _answer_findings(self, answers: Answers, *, keeps_state: bool = False) -> Iterator[Finding]:
        adapter, findings = self._adapter, list[Finding]()
        may_be_illegal = self._variant.play.illegal_choices() and not answers.order_matters
        if may_be_illegal and any(diagnosis.value_findings(answers)):
            choice_check = IllegalChoiceCheck(answers)
            if of_choices := list(choice_check.findings()):
                yield from of_choices
                answers = answers.only(choice_check.plain_rows)  # the rest would say it again
        rightly_ranked = answers
        if adapter.ranker:
            _, firsts, first_of = np.unique(answers.places, return_index=True, return_inverse=True)
            ranks = adapter.ranker.ranks(answers.hands[firsts], answers.values[firsts])
            own, said = ranks[first_of].T
            findings += diagnosis.rank_findings(answers, own, said)
            rightly_ranked = _without_strays(answers, said == answers.ranks)
        for finding in diagnosis.value_findings(rightly_ranked):
            is_rare = finding.count <= _FEW_HANDS and not (keeps_state or answers.order_matters)
            findings.append(diagnosis.with_a_hint(adapter, finding) if is_rare else finding)
        yield from findings

        # Decode is given the value, so it is asked only about categories whose values are right.
        category = self._variant.oracle.category_of_class
        failed = [self._variant.play.class_of(hand) for f in findings for hand in f.hands]
        sound = np.flatnonzero(~np.isin(answers.categories, category[failed]))
        if adapter.decoder and len(sound) and not keeps_state:
            decoded = adapter.decoder.decodings(answers.hands[sound])
            yield from decode_findings(answers.only(sound), decoded)

    def _restart_findings(self, before: Answers) -> list[Finding]:
        """Values may be addresses, which a new init moves, so they are learnt anew."""
        adapter, again = self._adapter, before.only(before.typical)
        again = replace(again, values=adapter.values(again.hands))
        findings = list(self._answer_findings(again))
        for hook in adapter.batch_hooks:
            findings += differences(again, hook, hook.values(again.hands))
        return [
            replace(finding, kind="reinit", message=f"After cleanup and init: {finding.message}")
            for finding in findings[:1]
        ]


def _without_strays(answers: Answers, rightly_ranked: NDArray[np.bool_]) -> Answers:
    """A hand in the wrong category has been reported, and would show again as ties and order.

    But if most of a category is misnamed, the fault may be in `rank` alone, so its hands stay.
    """
    if rightly_ranked.all():
        return answers
    right = np.bincount(answers.ranks[rightly_ranked], minlength=len(Rank))
    mostly_wrong = 2 * right <= np.bincount(answers.ranks, minlength=len(Rank))
    return answers.only(np.flatnonzero(rightly_ranked | mostly_wrong[answers.ranks]))
