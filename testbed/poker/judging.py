"""Judging hands, by the rules or by one evaluator."""

from collections.abc import Iterable, Sequence

import testbed
from testbed import InputError, Settings, games
from testbed.core import log
from testbed.core.cards import Card
from testbed.core.findings import Fault
from testbed.core.settings import PathLike
from testbed.poker.hand_text import Hand, as_hand
from testbed.poker.judgement import Evaluation, Judgement
from testbed.poker.rules.variants import HOLDEM


def judge(
    *hands: str | Iterable[Card], plugin: PathLike | None = None, settings: Settings | None = None
) -> list[Judgement]:
    """Judge hands of 5 to 7 cards, each given as text or as numbers 0..51.

    With `plugin`, that evaluator judges the hands of seven cards, in a worker process. It cannot
    judge shorter ones, so the rules do, with a warning.

    >>> [hand.rank.name for hand in judge("As Ks Qs Js Ts", "9h 9d 9c 2s 2d 5c Kh")]
    ['STRAIGHT_FLUSH', 'FULL_HOUSE']
    """
    dealt = [as_hand(hand, f"hand {number}") for number, hand in enumerate(hands, start=1)]
    by_plugin = _by_plugin(plugin, dealt, settings) if plugin else {}
    return [by_plugin.get(hand) or _by_the_rules(hand) for hand in dealt]


def _by_the_rules(cards: Hand) -> Judgement:
    best = HOLDEM.best_five(cards)
    return Judgement(cards, HOLDEM.strength(best).rank, HOLDEM.class_of(best), best)


def _by_plugin(
    plugin: PathLike, hands: Sequence[Hand], settings: Settings | None
) -> dict[Hand, Judgement]:
    name = evaluator_name(plugin, settings)
    whole = [hand for hand in hands if len(hand) == HOLDEM.cards]
    if len(whole) < len(hands):
        log.warning("%s takes seven cards, so the rules judge the shorter hands.", name)
    found = evaluations(plugin, whole, settings)
    for each in found:
        # A judgement cannot show that the evaluator has its classes in the wrong order.
        if each.mistake and (not each.judgement or each.mistake.kind == "order"):
            raise Fault(each.mistake)
    return {each.judgement.cards: each.judgement for each in found if each.judgement}


def evaluator_name(plugin: PathLike, settings: Settings | None) -> str:
    """Raises InputError unless `plugin` stands for one evaluator that can run here."""
    entrant, *others = testbed.list_plugins(plugin, settings=settings)
    if entrant.suite:  # otherwise it is broken, and `connect` will say how
        if others or entrant.suite != "poker":
            raise InputError(f"{plugin} is not one poker evaluator; see `testbed list`")
        if not entrant.available:
            raise InputError(f"{entrant.name} is unavailable: {entrant.reason}")
    return entrant.name


def evaluations(
    plugin: PathLike, hands: Sequence[Hand], settings: Settings | None
) -> list[Evaluation]:
    """What the evaluator makes of hands of seven cards."""
    from testbed.poker.judging_by_plugin import evaluate_in_worker

    with games.connect("poker", plugin, settings) as connection:
        return connection.call(evaluate_in_worker, hands)
