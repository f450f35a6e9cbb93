"""Asking one evaluator, in any language, about some hands or about whole arrays of them."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from itertools import pairwise
from numbers import Integral

import numpy as np
from numpy.typing import ArrayLike

import testbed
from testbed import InputError, Settings, games
from testbed.model.findings import Finding
from testbed.model.plugin import LoadedPlugin
from testbed.model.settings import PathLike
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.checks.rank_and_decode import are_best_cards
from testbed.poker.evaluators.adapter import NO_CARD, Adapter
from testbed.poker.evaluators.loaded import as_evaluator
from testbed.poker.library.evaluate import evaluate
from testbed.poker.library.showdown import Evaluation, Judgement
from testbed.poker.rules.hands import Hands, Indexes
from testbed.poker.rules.ranking import Rank
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, all_variants, variant_named
from testbed.poker.rules.words import a_rank, described
from testbed.util.text import any_of, listing

_MOST_OPPONENTS = 22  # a deck deals no more, and all the pairs in a longer list would take too long


class ChosenEvaluator:
    """The evaluator that a user named, and the variant to ask it about.

    Raises InputError unless `plugin` stands for one evaluator that can run here and play that.
    """

    def __init__(
        self, plugin: PathLike, variant: str | Variant | None, settings: Settings | None
    ) -> None:
        self._plugin, self._settings = plugin, replace(settings or Settings(), variant=())
        entrant, *others = testbed.list_plugins(plugin, settings=self._settings)
        if entrant.suite:  # otherwise it is broken, and `connect` will say how
            if others or entrant.suite != "poker":
                raise InputError(f"{plugin} is not one poker evaluator; see `testbed list`")
            if not entrant.available:
                raise InputError(f"{entrant.name} is unavailable: {entrant.unavailable}")
        self.name = entrant.name
        wanted = variant_named(variant or entrant.variant or HOLDEM)
        if wanted not in all_variants():  # the evaluator's process has only the variant's name
            raise InputError(f"to ask an evaluator, {wanted.name} must have an entry point")
        played = [*map(variant_named, entrant.variants)] or [wanted]
        #: For each number of cards that it can judge by those rules, the variant that has so many.
        self.by_size = {each.cards: each for each in played if each.has_the_rules_of(wanted)}
        if not self.by_size:
            own = listing(entrant.variants)
            raise InputError(f"{self.name} does not play {wanted.name}; it plays {own}")
        self.variant = wanted if variant else self.by_size[max(self.by_size)]

    def evaluations(
        self, hands: Sequence[bytes], pots: Sequence[Sequence[int]]
    ) -> list[Evaluation]:
        """What it makes of each hand. Raises InputError for one of a size that it does not play."""
        for number, hand in enumerate(hands, start=1):
            if len(hand) not in self.by_size:
                raise InputError(
                    f"{self.name} cannot evaluate hand {number}, {self.variant.play.written(hand)}"
                    f": it takes {any_of(sorted(self.by_size))} cards, not {len(hand)}. Leave out "
                    "the plugin to ask the rules"
                )
        found: dict[int, Evaluation] = {}
        for size in {*map(len, hands)} or [max(self.by_size)]:  # a broken one is still reported
            some = [n for n, hand in enumerate(hands) if len(hand) == size]
            row_of = {n: row for row, n in enumerate(some)}
            own_pots = [[row_of[n] for n in pot if n in row_of] for pot in pots]
            rows = np.array([[*hands[n]] for n in some], dtype=np.uint8).reshape(-1, size)
            settings = replace(self._settings, variant=self.by_size[size].name)
            with games.connect("poker", self._plugin, settings) as connection:
                answers = connection.call(_evaluations, rows, own_pots)
            found.update(zip(some, answers, strict=True))
        return [found[n] for n in range(len(hands))]


@contextmanager
def evaluator(
    plugin: PathLike, *, settings: Settings | None = None
) -> Iterator[Callable[..., Indexes]]:
    """Yield a function like `evaluate`, whose answers come from that evaluator, right or wrong.

    The evaluator runs in a worker process for the length of the block. A row has all the variant's
    cards. The numbers are not classes: they only say how the evaluator orders the rows of one call.
    The larger wins, and 0 is what it gives to a hand with no low.

    >>> with evaluator("HSH") as by_hsh:
    ...     royal, pair = by_hsh([[51, 50, 49, 48, 47, 0, 1], [51, 38, 0, 15, 30, 45, 22]])
    >>> bool(royal > pair)
    True
    """
    connections: dict[str, games.Connection] = {}

    def evaluate_by_plugin(hands: ArrayLike, *, variant: str = HOLDEM.name) -> Indexes:
        evaluate(hands, variant=variant)  # it refuses whatever is not a hand
        rows, size = np.asarray(hands).astype(np.uint8), variant_named(variant).cards
        if variant not in connections:
            chosen = ChosenEvaluator(plugin, variant, settings)
            if size not in chosen.by_size:
                raise InputError(f"{chosen.name} does not play {variant}")
            in_variant = replace(settings or Settings(), variant=variant)
            connections[variant] = stack.enter_context(games.connect("poker", plugin, in_variant))
        if rows.shape[1] != size:
            raise InputError(f"a hand of {variant} has {size} cards, not {rows.shape[1]}")
        return connections[variant].call(_order, rows)

    with ExitStack() as stack:
        yield evaluate_by_plugin


# The rest runs in the evaluator's worker.


def _order(plugin: LoadedPlugin, hands: Hands) -> Indexes:
    """The evaluator's order of the hands, counted from the class of the variant's weakest hand."""
    adapter = as_evaluator(plugin).adapter()
    examples, classes = one_hand_per_class(adapter.variant, Settings.seed)
    order = Answers.for_hands(np.vstack([examples[0], hands]), adapter).order
    return np.asarray(order[1:] - order[0] + classes[0])


def _evaluations(
    plugin: LoadedPlugin, hands: Hands, pots: Sequence[Sequence[int]]
) -> list[Evaluation]:
    """`pots` have the rows of the hands that play against each other."""
    return _Examiner(as_evaluator(plugin).adapter(), hands).evaluations(pots)


class _Examiner:
    """Values mean nothing alone, so each is compared with those of one known hand of each class.

    The rows of `_answers` are the hands to judge, and then the known ones.
    """

    def __init__(self, adapter: Adapter, hands: Hands) -> None:
        self._adapter, self._play, self._count = adapter, adapter.variant.play, len(hands)
        known, known_classes = one_hand_per_class(adapter.variant, Settings.seed)
        known_values = adapter.values(known)
        values = np.concatenate([*(adapter.values(hand[None]) for hand in hands), known_values])
        every = np.vstack([hands, known])
        self._answers = Answers(adapter, every, adapter.variant.oracle.classes(every), values)
        self._row_of_class = {c: row for row, c in enumerate(known_classes.tolist(), len(hands))}
        #: The known classes at each place in the evaluator's order.
        self._classes_at = defaultdict[int, list[int]](list)
        for hand_class, row in self._row_of_class.items():
            self._classes_at[self._answers.order[row]].append(hand_class)

    def evaluations(self, pots: Sequence[Sequence[int]]) -> list[Evaluation]:
        answers, found = self._answers, [*map(self._evaluation, range(self._count))]
        # Each hand may have the value of its class, and the classes still be in the wrong order.
        sound = (row for row, each in enumerate(found) if not each.mistake)
        pairs = [*pairwise(sorted(sound, key=answers.order.item))]
        # A comparison may also be wrong for just those two hands, so the opponents meet directly.
        for pot in pots if answers.values.dtype == object else ():
            seats = [row for row in pot if not found[row].mistake]
            for at, row in enumerate(seats):
                nearby = seats[max(0, at - _MOST_OPPONENTS) : at + _MOST_OPPONENTS + 1]
                pairs += [(row, other) for other in nearby if other != row]
        for kind, wrong in answers.miscompared(*np.array(pairs).T).items() if pairs else ():
            for wronged, other in wrong.tolist():
                mistake = self._wrong_comparison(kind, wronged, other)
                found[wronged] = Evaluation(self._value(wronged), None, mistake)
        return found

    def _evaluation(self, row: int) -> Evaluation:
        adapter, play, alone = self._adapter, self._play, self._answers.only(np.array([row]))
        cards, value = alone.hand_as_given(0), self._value(row)
        valued_as = self._classes_at[self._answers.order[row]]
        strength = play.strengths[valued_as[-1] if valued_as else alone.classes[0]]
        rank: int = strength.rank
        if adapter.ranker:
            rank = int(adapter.ranker.ranks(alone.hands, alone.values)[0, 1])
        mistake = self._mistake(row, rank)
        is_a_rank = Rank.HIGH_CARD <= rank <= Rank.STRAIGHT_FLUSH or rank == strength.rank
        if not (valued_as and is_a_rank):
            return Evaluation(value, None, mistake)
        playing = []
        if adapter.decoder and adapter.decoder.gives_cards:
            chosen = adapter.decoder.decodings(alone.hands)[:, 1:]
            playing = [card for card in chosen[0].tolist() if card != NO_CARD]
            if not are_best_cards(alone, chosen)[0]:
                message = (
                    f"{adapter.name} decodes {play.written(cards)} as the cards {playing}, which "
                    "are not the cards that play."
                )
                return Evaluation(value, None, mistake or Finding("decode", message, (cards,)))
        best = play.in_deciding_order(playing) if playing else ()
        judgement = Judgement(cards, Rank(rank), valued_as[-1], best, strength.category)
        return Evaluation(value, judgement, mistake)

    def _mistake(self, row: int, rank: int) -> Finding | None:
        answers, name = self._answers, self._adapter.name
        cards, true_class = answers.hand_as_given(row), int(answers.classes[row])
        shown = self._play.written(cards)
        if self._adapter.ranker and rank != answers.ranks[row]:
            return Finding("rank", f"{name} says that {shown} is {a_rank(rank)}.", (cards,))
        if others := [each for each in self._classes_at[answers.order[row]] if each != true_class]:
            other = answers.hand_as_given(self._row_of_class[others[0]])
            message = f"{name} says that {shown} ties with {described(answers.variant, other)}."
            return Finding("false_tie", message, (cards, other))
        if answers.order[known := self._row_of_class[true_class]] != answers.order[row]:
            other, usual = answers.hand_as_given(known), self._value(known)
            said = f"but {name} says not" if usual is None else f"to which {name} gives {usual}"
            message = f"{shown} ties with {self._play.written(other)}, {said}."
            return Finding("split_tie", message, (cards, other))
        return None

    def _wrong_comparison(self, kind: str, *rows: int) -> Finding:
        hands = tuple(map(self._answers.hand_as_given, rows))
        own, other = (described(self._answers.variant, hand) for hand in hands)
        is_tie = kind == "false_tie"
        said = f"says that {own} ties with {other}" if is_tie else f"prefers {other} to {own}"
        return Finding(kind, f"{self._adapter.name} {said}.", hands)

    def _value(self, row: int) -> int | str | None:
        value = self._answers.values[row]
        if self._adapter.comparator:
            return None
        return int(value) if isinstance(value, Integral) else str(value)
