"""A hand's best cards, strength and class, in plain Python. The oracle is tested on this."""

from collections.abc import Iterator, Sequence
from functools import cache, cached_property
from itertools import combinations, combinations_with_replacement, product

from testbed.model.cards import Card, face_of, suit_of
from testbed.poker.rules.ranking import NO_LOW, Strength
from testbed.poker.rules.variant import Faces, Variant, board_and_hole
from testbed.util.errors import InputError, exception_at


class Rules:
    """What follows from a variant's data, in plain Python. `rules_of` makes one."""

    def __init__(self, variant: Variant) -> None:
        self._variant, self._ranking = variant, cache(self._checked_ranking)

    def choices(self, cards: Sequence[Card]) -> Iterator[tuple[Card, ...]]:
        """Every set of a hand's cards that may play."""
        match self._variant.plays:
            case "any five":
                yield from combinations(cards, 5)
            case "two hole cards":
                board, hole = board_and_hole(self._variant, cards)
                for three, two in product(combinations(board, 3), combinations(hole, 2)):
                    yield three + two
            case "different faces and suits":
                for size in range(1, len(cards) + 1):
                    for some in combinations(cards, size):
                        if len({*map(face_of, some)}) == len({*map(suit_of, some)}) == size:
                            yield some

    def strength(self, playing: Sequence[Card]) -> Strength:
        suited = len(playing) == 5 and len({*map(suit_of, playing)}) == 1
        return self._ranking(tuple(sorted(map(face_of, playing))), suited)

    def best_strength(self, cards: Sequence[Card]) -> Strength:
        return max(map(self.strength, self.choices(cards)), key=lambda strength: strength.order)

    def best_cards(self, cards: Sequence[Card]) -> tuple[Card, ...]:
        """The cards that play, in the order in which they decide."""
        best = max(self.choices(cards), key=lambda playing: self.strength(playing).order)
        return self.in_deciding_order(best) if self.strength(best).order else ()

    def in_deciding_order(self, playing: Sequence[Card]) -> tuple[Card, ...]:
        faces = self.strength(playing).faces
        return tuple(sorted(playing, key=lambda card: (faces.index(face_of(card)), card)))

    def class_of(self, cards: Sequence[Card]) -> int:
        return self.class_of_order[self.best_strength(cards).order]

    @cached_property
    def strengths(self) -> tuple[Strength, ...]:
        """The strength of each class, by its number. The first is there even if no hand has it."""
        by_order = {NO_LOW.order: NO_LOW}
        for strength in (*self.unsuited.values(), *self.suited.values()):
            if strength.order and by_order.get(strength.order, strength).rank != strength.rank:
                raise InputError(f"in {self._variant.name}, hands that tie have different ranks")
            by_order[strength.order] = strength
        if self._variant.cards > 5 and self.suited_may_be_weaker:
            raise InputError(
                f"in {self._variant.name}, suited cards may be weaker than the same faces "
                "unsuited. Only a variant of five cards can have such a ranking"
            )
        return tuple(by_order[order] for order in sorted(by_order))

    @cached_property
    def class_of_order(self) -> dict[tuple[int, ...], int]:
        return {strength.order: number for number, strength in enumerate(self.strengths)}

    @cached_property
    def unsuited(self) -> dict[Faces, Strength]:
        """The strength of all faces that may play, when they are not five of one suit."""
        faces = self._variant.faces
        if self._variant.plays == "different faces and suits":
            every = [some for size in range(1, 5) for some in combinations(faces, size)]
        else:
            every = [five for five in combinations_with_replacement(faces, 5) if five[0] != five[4]]
        return {some: self._ranking(some, False) for some in every}

    @cached_property
    def suited(self) -> dict[Faces, Strength]:
        variant = self._variant
        if variant.plays == "different faces and suits":
            return {}
        return {five: self._ranking(five, True) for five in combinations(variant.faces, 5)}

    @cached_property
    def suited_may_be_weaker(self) -> bool:
        return any(each.order < self.unsuited[five].order for five, each in self.suited.items())

    def _checked_ranking(self, faces: Faces, suited: bool) -> Strength:
        """The ranking may be another package's."""
        try:
            strength = self._variant.ranking(faces, suited)
        except Exception as error:
            problem = f"raised {exception_at(error)}"
        else:
            if isinstance(strength, Strength) and (
                not strength.order or sorted(strength.faces) == list(faces)
            ):
                return strength if strength.order else NO_LOW._replace(name=strength.category)
            problem = f"must return a Strength with those faces, not {strength!r:.80}"
        raise InputError(f"for the faces {faces}, the ranking of {self._variant.name} {problem}")


@cache
def rules_of(variant: Variant) -> Rules:
    return Rules(variant)
