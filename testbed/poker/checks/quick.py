"""The check of one evaluator in one process. Read `QuickCheck._result` first.

It gives the evaluator the chosen hands. Unless `--quick` was asked for, it goes on with random
hands, and plans the exhaustive check if that is within reach.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from testbed.model import heartbeat
from testbed.model.findings import CheckResult, Finding
from testbed.model.settings import Settings
from testbed.poker.checks import diagnosis
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.batches import SHORT, BatchCheck, differences
from testbed.poker.checks.consistency import ConsistencyCheck
from testbed.poker.checks.conventions import check_with_advice
from testbed.poker.checks.other_rules import IllegalChoiceCheck, other_variant_findings
from testbed.poker.checks.quick_hands import pairs_to_compare, quick_hands
from testbed.poker.checks.random_hands import Budget, random_findings
from testbed.poker.checks.rank_and_decode import check_ranks, decode_findings
from testbed.poker.checks.shards import exhaustive_plan
from testbed.poker.checks.tables import TableCheck
from testbed.poker.checks.winners import check_winners
from testbed.poker.evaluators.adapter import Adapter
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.rules import compiled
from testbed.util.stopwatch import Stopwatch

_FEW_HANDS = 3  # a mistake on so few may be a cache's


class QuickCheck:
    def __init__(self, adapter: Adapter, settings: Settings) -> None:
        self._adapter, self._settings = adapter, settings
        self._variant, self._batch_coverage = adapter.variant, ""
        # This time is left out of the budget, since most of it may be a JIT compiler's.
        self._on_batch_hooks = Stopwatch()

    def result(self) -> CheckResult:
        adapter, settings = self._adapter, self._settings
        if not isinstance(adapter, FunctionAdapter):
            return self._result()
        if adapter.convention.winners:
            return check_with_advice(
                adapter, settings.seed, lambda: check_winners(adapter, settings)
            )
        return check_with_advice(adapter, settings.seed, self._result)

    def _result(self) -> CheckResult:
        adapter, seed, stopwatch = self._adapter, self._settings.seed, Stopwatch()
        compiled.load()
        with stopwatch:
            hands, classes = quick_hands(self._variant, seed)
        plan, count = None, len(hands)
        with adapter.started():
            adapter.values(hands[:1])  # lookup tables made in init or on first use cost no budget
            with stopwatch:
                answers = Answers(adapter, hands, classes, adapter.values(hands))
                findings = heartbeat.collect(self._findings(answers))
                if self._settings.depth != "quick":
                    plan = exhaustive_plan(adapter, self._settings, passed=not findings)
            if self._settings.depth != "quick" and not findings:
                spent = stopwatch.total - self._on_batch_hooks.total
                is_thorough = plan is not None and not adapter.comparator
                budget = Budget(spent, count, precedes_every_hand=is_thorough)
                findings = random_findings(answers, seed, budget)
                count = budget.hands
        if not findings:
            with adapter.started(again=True):
                findings = self._restart_findings(answers)

        if plan:
            sampled = "decode and card order" if adapter.decoder else "card order"
            also = f"{sampled} on {len(hands):,} of them{self._batch_coverage}"
            plan = replace(plan, coverage=f"{plan.coverage}; {also}")
        reached = np.count_nonzero(classes[answers.modal_rows])
        order = hashlib.sha256(answers.order.astype(np.int64).tobytes()).hexdigest()
        return CheckResult(
            count,
            f"{count:,} hands, in all {reached:,} classes{self._batch_coverage}",
            findings,
            details=adapter.details | self._decode_note(),
            answers={"the order of the quick check's hands": order},
            exhaustive=plan if self._settings.depth == "exhaustive" or not findings else None,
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
        if only_categories := diagnosis.only_categories(answers):
            yield only_categories
            return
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
        if answers.card_order_matters:  # any new pair would show that again
            return []
        pairs = Answers.for_hands(pairs_to_compare(self._variant, rng, answers.hands), adapter)
        return list(diagnosis.findings_two_by_two(pairs))

    def _answer_findings(self, answers: Answers, *, keeps_state: bool = False) -> Iterator[Finding]:
        may_be_illegal = self._variant.play.illegal_choices() and not answers.card_order_matters
        if may_be_illegal and any(diagnosis.value_findings(answers)):
            choice_check = IllegalChoiceCheck(answers)
            if of_choices := list(choice_check.findings()):
                yield from of_choices
                answers = answers.only(choice_check.plain_rows)  # the rest would say it again
        findings, rightly_ranked = check_ranks(answers)
        is_steady = not (keeps_state or answers.card_order_matters)
        for finding in diagnosis.value_findings(rightly_ranked):
            is_rare = is_steady and finding.count <= _FEW_HANDS
            findings.append(diagnosis.with_a_hint(self._adapter, finding) if is_rare else finding)
        yield from findings

        # Decode is given the value, so it is asked only about categories whose values are right.
        category = self._variant.oracle.category_of_class
        failed = [self._variant.play.class_of(hand) for f in findings for hand in f.hands]
        if self._adapter.decoder and not keeps_state:
            is_sound = ~np.isin(answers.categories, category[failed])
            yield from decode_findings(answers.only(np.flatnonzero(is_sound)))

    def _restart_findings(self, before: Answers) -> list[Finding]:
        """Values may be addresses, which a new init moves, so they are learnt anew."""
        again = Answers.for_hands(before.hands[before.modal_rows], self._adapter)
        findings = list(self._answer_findings(again))
        for hook in self._adapter.batch_hooks:
            findings += differences(again, hook, hook.values(again.hands))
        return [
            replace(finding, kind="reinit", message=f"After cleanup and init: {finding.message}")
            for finding in findings[:1]
        ]
