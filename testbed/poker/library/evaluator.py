"""Asking one evaluator, in any language, about some hands or about whole arrays of them."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import numpy as np
from numpy.typing import ArrayLike

import testbed
from testbed import InputError, Settings, games
from testbed.model.plugin import LoadedPlugin
from testbed.model.settings import PathLike
from testbed.poker.checks.answers import Answers
from testbed.poker.checks.quick_hands import one_hand_per_class
from testbed.poker.evaluators.loaded import as_evaluator
from testbed.poker.library.evaluate import evaluate
from testbed.poker.library.in_worker import evaluate_in_worker
from testbed.poker.library.judgement import Evaluation
from testbed.poker.rules.hands import Classes, Hands, Indexes
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import HOLDEM, all_variants, variant_named
from testbed.util.text import any_of, listing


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
            rows = [[row_of[n] for n in pot if n in row_of] for pot in pots]
            settings = replace(self._settings, variant=self.by_size[size].name)
            with games.connect("poker", self._plugin, settings) as connection:
                answers = connection.call(evaluate_in_worker, [(*hands[n],) for n in some], rows)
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
        classes, size = evaluate(hands, variant=variant), variant_named(variant).cards
        rows = np.asarray(hands).astype(np.uint8)
        if variant not in connections:
            chosen = ChosenEvaluator(plugin, variant, settings)
            if size not in chosen.by_size:
                raise InputError(f"{chosen.name} does not play {variant}")
            in_variant = replace(settings or Settings(), variant=variant)
            connections[variant] = stack.enter_context(games.connect("poker", plugin, in_variant))
        if rows.shape[1] != size:
            raise InputError(f"a hand of {variant} has {size} cards, not {rows.shape[1]}")
        return connections[variant].call(_places, rows, classes.astype(np.uint16))

    with ExitStack() as stack:
        yield evaluate_by_plugin


def _places(plugin: LoadedPlugin, hands: Hands, classes: Classes) -> Indexes:
    """They count from that of the weakest hand that there is."""
    adapter = as_evaluator(plugin).adapter()
    examples = one_hand_per_class(adapter.variant, 0)
    weakest = int(examples.any(axis=1).argmax())
    hands = np.vstack([examples[weakest], hands])
    places = Answers(adapter, hands, np.insert(classes, 0, weakest), adapter.values(hands)).places
    found: Indexes = places[1:] - places[0] + weakest
    return found
