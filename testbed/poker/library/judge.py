"""Judging hands, and settling their pots. `judge` and `testbed eval` both do it here."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import starmap
from numbers import Integral

from testbed import InputError, Settings
from testbed.model.findings import Fault
from testbed.model.settings import PathLike, as_names
from testbed.poker.library.given_hands import Given, Hand, HandReader
from testbed.poker.library.pots import deciding_variants, held_twice, pots_among, shares
from testbed.poker.library.showdown import Judgement, Ranked, Showdown
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM
from testbed.util.text import counted


class Judge:
    """Judges hands by the rules, and asks the evaluator `plugin` about them if there is one."""

    def __init__(
        self, plugin: PathLike | None, variant: str | Variant | None, settings: Settings | None
    ) -> None:
        self.evaluator = None
        if plugin:
            from testbed.poker.library.evaluator import ChosenEvaluator  # it imports NumPy

            self.evaluator = ChosenEvaluator(plugin, variant, settings)
            variant = self.evaluator.variant
        #: The variants that decide a pot.
        self.variants = deciding_variants(variant or HOLDEM)

    def showdown(
        self, hands: Sequence[Hand], pots: Sequence[Sequence[int]], stakes: Sequence[int] | None
    ) -> Showdown:
        """The classes are the true ones. If an evaluator is right, the best cards are its own."""
        if stakes is not None:
            _require_one_table(self.variants[0], hands, pots, stakes)
        cards = [hand.cards for hand in hands]
        evaluations = self.evaluator.evaluations(cards, pots) if self.evaluator else []
        rankings = [Ranked.by_the_rules(each, cards) for each in self.variants]
        for index, each in enumerate(evaluations):
            if each.judgement and not each.mistake:
                rankings[0].best[index] = bytes(each.judgement.best)
        return Showdown(hands, pots, rankings, evaluations, [*map(int, stakes or ())])


def _require_one_table(
    variant: Variant, hands: Sequence[Hand], pots: Sequence[Sequence[int]], stakes: Sequence[object]
) -> None:
    for stake in stakes:
        if not isinstance(stake, Integral) or isinstance(stake, bool) or stake < 0:
            raise InputError(f"a stake is a whole number of chips, 0 or more, not {stake!r:.40}")
    if len(stakes) != len(hands):
        found = f"{counted(len(stakes), 'stake')} for {counted(len(hands), 'player')}"
        raise InputError(f"that is {found}; give one for each, in the order of the hands")
    # Hands that are only compared may share cards, but those that are paid come from one deck.
    dealt = [replace(hand, table=None) for hand in hands]
    if found_twice := held_twice(variant, dealt, range(len(hands))):
        raise InputError(found_twice[1])
    if [*map(len, pots)] != [len(hands)]:
        raise InputError("stakes are for one table, and these hands are not all in one pot")


def judge(
    *hands: Given | Iterable[Given],
    plugin: PathLike | None = None,
    settings: Settings | None = None,
    variant: str | Variant | None = None,
    board: Given | None = None,
    stakes: Iterable[int] | None = None,
) -> list[Judgement]:
    """Judge hands, and share a pot among them. In hold'em, a hand has 5 to 7 cards.

    A hand is a text, or a list of cards by name or by number 0..51. The hands may come in one list.
    With a `board`, each hand is a player's hole cards. Without one, an Omaha hand is the text
    `HOLE on BOARD`, or a list of the board and then the hole cards.

    Hands on different boards share no pot, and nor do players who hold the same card. They are
    still judged, and a hand that is in no pot has the share None.

    `stakes` are the chips that each player put in. Each hand then has a `payout`, with side pots.

    With `plugin`, that evaluator judges the hands, in a worker process. They must have a size that
    it plays. `variant` is by default the evaluator's first, and without an evaluator it is hold'em.
    It may be a split game such as `omaha-hilo`, if there is no evaluator.

    >>> [hand.rank.name for hand in judge("As Ks Qs Js Ts", "9h 9d 9c 2s 2d 5c Kh")]
    ['STRAIGHT_FLUSH', 'FULL_HOUSE']
    >>> [hand.category for hand in judge("As 2d 3d 9c", variant="omaha", board="Ks Qs Js Ts")]
    ['high card']
    >>> table = judge("As 2s Kd Kh", "Ad 2d Qc Jc", variant="omaha-hilo", board="3c 6h 8d Ks 9s")
    >>> [(hand.category, hand.low.category, hand.share) for hand in table]
    [('three of a kind', 'eight-high', 0.75), ('high card', 'eight-high', 0.25)]
    """
    if not variant and settings and settings.variant:
        variant, *others = as_names(settings.variant)
        if others:
            raise InputError("hands are judged in one variant; name just one")
    own = Judge(plugin, variant, settings)
    given = HandReader(own.variants[0], board).compared(hands)
    pots = [pot for pot in pots_among(given) if not held_twice(own.variants[0], given, pot)]
    showdown = own.showdown(given, pots, None if stakes is None else [*stakes])
    judged, *lows = ([*starmap(each.judgement, enumerate(given))] for each in showdown.rankings)
    # What the evaluator says of a hand takes the place of what the rules say.
    for index, evaluation in enumerate(showdown.evaluations):
        if evaluation.mistake and not evaluation.judgement:
            raise Fault(evaluation.mistake)
        judged[index] = evaluation.judgement or judged[index]
        showdown.rankings[0].classes[index] = judged[index].hand_class
    share = {
        index: float(part)
        for pot in pots
        for index, part in zip(pot, shares(showdown.who_wins(pot)), strict=True)
    }
    low = {n: each for half in lows for n, each in enumerate(half) if each.hand_class}
    paid = dict(enumerate(showdown.payouts()))
    return [
        replace(each, share=share.get(n), low=low.get(n), payout=paid.get(n))
        for n, each in enumerate(judged)
    ]
