"""The quick check of one evaluator. Read `QuickCheck.result` first."""

import hashlib
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from testbed.core import heartbeat, saved_findings
from testbed.core.findings import CheckResult, ExhaustivePlan, Finding
from testbed.core.settings import Settings
from testbed.poker.adapters.adapter import Adapter
from testbed.poker.adapters.functions.adapter import FunctionAdapter
from testbed.poker.checks import diagnosis, exhaustive
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.batches import BatchCheck, differences
from testbed.poker.checks.consistency import ConsistencyCheck
from testbed.poker.checks.conventions import check_with_advice
from testbed.poker.checks.quick_hands import RANDOM_HANDS, quick_hands
from testbed.poker.rules.ranking import Rank

_EXHAUSTIVE_WITHIN_SECONDS = 60


class QuickCheck:
    def __init__(self, adapter: Adapter, settings: Settings) -> None:
        self._adapter, self._settings = adapter, settings
        self._variant = adapter.variant

    def result(self) -> CheckResult:
        if isinstance(self._adapter, FunctionAdapter):
            return check_with_advice(self._adapter, self._result)
        return self._result()

    def _result(self) -> CheckResult:
        adapter, goes_on = self._adapter, self._settings.depth == "exhaustive"
        hands, classes = quick_hands(self._variant, self._settings.seed)
        with adapter.started():
            answers = Answers(adapter, hands, classes, adapter.values(hands))
            findings = saved_findings.collect(self._findings(answers))
            if self._settings.depth == "auto" and not findings:
                seconds = exhaustive.estimated_seconds(adapter, self._settings.seed)
                goes_on = seconds < _EXHAUSTIVE_WITHIN_SECONDS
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
        if not self._adapter.has_hooks:
            return {}
        if not self._adapter.decodes_rank:
            return {"note": "no decode hook (optional)"}
        return {} if self._adapter.decodes_cards else {"note": "its decode gives only the rank"}

    def _findings(self, answers: Answers) -> Iterator[Finding]:
        heartbeat.current().fraction_done = 0.3
        consistency = ConsistencyCheck(answers, self._settings.seed)
        yield from consistency.findings()
        heartbeat.current().fraction_done = 0.5
        if len((answers := consistency.answers).hands):
            yield from self._answer_findings(answers, keeps_state=consistency.keeps_state)
            if answers.values.dtype == object and not any(diagnosis.value_findings(answers)):
                rng = np.random.default_rng(self._settings.seed)
                yield from diagnosis.distant_findings(answers, rng)
            for hook in self._adapter.batch_hooks:
                yield from BatchCheck(answers, hook, self._settings).findings()

    def _answer_findings(self, answers: Answers, *, keeps_state: bool = False) -> Iterator[Finding]:
        adapter, rightly_ranked = self._adapter, answers
        findings: list[Finding] = []
        if adapter.has_rank:
            _, firsts, first_of = np.unique(answers.places, return_index=True, return_inverse=True)
            own, said = adapter.ranks(answers.hands[firsts], answers.values[firsts])[first_of].T
            findings += diagnosis.rank_findings(answers, own, said)
            rightly_ranked = _without_strays(answers, said == answers.ranks)
        findings += diagnosis.value_findings(rightly_ranked)
        yield from findings

        # Decode is given the value, so it is asked only about categories whose values are right.
        failed = [self._variant.best_strength(hand).rank for f in findings for hand in f.hands]
        sound = np.flatnonzero(~np.isin(answers.ranks, failed))
        if adapter.decodes_rank and len(sound) and not keeps_state:
            decoded = adapter.decodings(answers.hands[sound])
            yield from diagnosis.decode_findings(answers.only(sound), decoded)

    def _restart_findings(self, before: Answers) -> list[Finding]:
        """Values may be addresses, which a new init moves, so they are learnt anew."""
        adapter, again = self._adapter, before.only(before.typical)
        again = replace(again, values=adapter.values(again.hands))
        findings = list(self._answer_findings(again))
        for hook in adapter.batch_hooks:
            findings += differences(again, hook, adapter.batch_values(hook, again.hands))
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
