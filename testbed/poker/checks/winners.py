"""The check of a function that names the winners at a table. It is never asked about one hand."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import count, islice

import numpy as np

from testbed.model import heartbeat
from testbed.model.cards import format_cards
from testbed.model.findings import MOST_FAILING, CheckResult, Finding
from testbed.model.settings import Settings
from testbed.poker.checks.close_tables import chosen_tables, tables_around
from testbed.poker.checks.random_hands import Budget, block_of_hands
from testbed.poker.evaluators import winners
from testbed.poker.evaluators.convention import EMPTY
from testbed.poker.evaluators.function import FunctionAdapter
from testbed.poker.rules import compiled
from testbed.poker.rules.dealing import deal_table_series
from testbed.poker.rules.hands import Hands
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.words import described, why_it_wins
from testbed.util.stopwatch import Stopwatch
from testbed.util.text import listing

_RANDOM_TABLES = 1000


def check_winners(adapter: FunctionAdapter, settings: Settings) -> CheckResult:
    variant, seed, stopwatch = adapter.variant, settings.seed, Stopwatch()
    compiled.load()
    tables = np.vstack([chosen_tables(variant, seed), random_tables(variant, [seed, 0])])
    total = len(tables)
    with adapter.started():
        with stopwatch:
            findings = heartbeat.collect(_findings(adapter, tables))
        budget = Budget(stopwatch.total, adapter.hand_count(tables))
        for block in count(1):
            if findings or settings.depth == "quick" or budget.share_spent >= 1:
                break
            heartbeat.current().fraction_done = budget.share_spent
            with budget.stopwatch:
                tables = _more_tables(variant, seed, block)
                findings = heartbeat.collect(_findings(adapter, tables))
            budget.hands, total = budget.hands + adapter.hand_count(tables), total + len(tables)
    coverage = f"{total:,} tables of 2 to {variant.seats} players"
    return CheckResult(total, coverage, findings, details=adapter.details)


def random_tables(variant: Variant, seed: list[int], how_many: int = _RANDOM_TABLES) -> Hands:
    return winners.from_dealt(variant, deal_table_series(variant, seed, how_many))


def _more_tables(variant: Variant, seed: int, block: int) -> Hands:
    rng = np.random.default_rng([seed, block, *b"tables"])
    hands = rng.choice(block_of_hands(variant, seed, block), _RANDOM_TABLES)
    return np.vstack([tables_around(variant, rng, hands), random_tables(variant, [seed, block])])


def _findings(adapter: FunctionAdapter, tables: Hands) -> Iterator[Finding]:
    """One for each kind of mistake and category of the best hand; or for all the categories."""
    variant, said = adapter.variant, adapter.asked(tables)
    rows = winners.wrong_tables(variant, tables, said)
    wrong, classes = tables[rows], winners.true_classes(variant, tables[rows])
    categories = variant.oracle.category_of_class[classes.max(axis=1, initial=0)].tolist()
    kinds = map(_kind, said[rows].tolist(), winners.best_seats(classes).tolist())
    by_kind = defaultdict[str, dict[str, list[Hands]]](dict)
    for table, kind, category in zip(wrong, kinds, categories, strict=True):
        by_kind[kind].setdefault(variant.oracle.categories[category], []).append(table)
    for kind, groups in by_kind.items():
        if 2 * len(groups) > len(variant.oracle.categories):
            groups = {"": [table for its in groups.values() for table in its]}
        for group, its in groups.items():
            smallest = max(its, key=lambda table: int((table == EMPTY).sum()))
            table = _shrunk(adapter, smallest, kind)
            failing = (hand for each in its for hand in winners.hands_at(variant, each))
            yield Finding(
                kind,
                _explained(adapter, table),
                winners.hands_at(variant, table),
                len(its),
                group=group,
                failing=tuple(islice(failing, MOST_FAILING)),
            )


def _kind(said: int, right: int) -> str:
    if said & right == right:
        return "false_tie"
    return "split_tie" if said and said & right == said else "order"


def _shrunk(adapter: FunctionAdapter, table: Hands, kind: str) -> Hands:
    """The same table without every player that this kind of mistake does not need."""
    variant = adapter.variant
    players = len(winners.hands_at(variant, table))
    for seat in range(players if players > 2 else 0):
        hole = variant.board_size + variant.hole_cards * seat + np.arange(variant.hole_cards)
        fewer = winners.with_empty_seats(variant, np.delete(table, hole)[None], players - 1)
        said, right = adapter.asked(fewer), winners.best_seats(winners.true_classes(variant, fewer))
        if len(winners.wrong_tables(variant, fewer, said)) and _kind(said[0], right[0]) == kind:
            return _shrunk(adapter, fewer[0], kind)
    return table


def _explained(adapter: FunctionAdapter, table: Hands) -> str:
    variant, said = adapter.variant, int(adapter.asked(table[None])[0])
    hands = winners.hands_at(variant, table)
    holes = [format_cards(hand[variant.board_size :]) for hand in hands]
    named = [seat for seat in range(len(hands)) if said >> seat & 1]
    picks = listing([holes[seat] for seat in named] or ["nobody"])
    start = f"Of {winners.in_words(variant, table)}, {adapter.name} picks {picks}."

    strengths = [variant.play.best_strength(hand) for hand in hands]
    top = max(each.order for each in strengths)
    best = [seat for seat, each in enumerate(strengths) if each.order == top]
    winner = described(variant, hands[best[0]])
    if losers := [seat for seat in named if seat not in best]:
        reason = why_it_wins(strengths[best[0]], strengths[losers[0]])
        return f"{start} But {winner} beats {described(variant, hands[losers[0]])}, as {reason}."
    if named == best:
        return f"{start} That is right, but it was wrong when it was first asked."
    if best[1:]:
        return f"{start} But {listing([holes[seat] for seat in best])} tie, as in {winner}."
    return f"{start} But {winner} wins."
