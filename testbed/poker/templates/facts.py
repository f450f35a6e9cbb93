"""What the templates need to know about a variant, which is learnt by asking it to rank hands.

Each subfolder here is a kind of evaluator, laid out as the folder that `testbed new` writes. Its
templates get the `Facts` as `v`. They may import shared.jinja, and include the files beside that.
"""

from pathlib import Path

from testbed.model.cards import FACE_NAMES, FACES
from testbed.poker.rules.ranking import Rank, Strength, rank_name
from testbed.poker.rules.variant import Variant
from testbed.poker.rules.variants import BUILT_IN
from testbed.util.errors import InputError

# A hand of each category, in faces that every deck has. An "s" means that the cards are suited.
_EXAMPLES = ("KQJT9s", "KKKKQ", "KKKQQ", "AKQJ9s", "KQJT9", "KKKQJ", "KKQQJ", "KKQJT", "AKQJ9")


def template_folders() -> dict[str, Path]:
    folders = sorted(Path(__file__).parent.iterdir())
    return {folder.name: folder for folder in folders if any(folder.glob("*.jinja"))}


class Facts:
    """These describe every built-in variant. Another package's may rank hands in any other way."""

    def __init__(self, variant: Variant) -> None:
        if variant not in BUILT_IN:
            raise InputError(
                f"there is no template for {variant.name}, which another package adds; start from "
                "a built-in variant, and change its rules and the variant that it declares"
            )
        self._ranking = variant.ranking
        self.cards, self.summary = variant.cards, variant.summary
        self.lowest_face, self.lowest_name = variant.faces[0], FACE_NAMES[variant.faces[0]]
        #: The size of the board if exactly two hole cards play, or else 0.
        self.separate_board = variant.board_size if variant.play.board_is_apart else 0
        #: Whether any number of cards may play, so long as their suits differ. Otherwise five do.
        self.suits_differ = any(len(faces) < 5 for faces in variant.play.playable_faces())

        # Neither a two, a king nor an ace makes a straight with these.
        others = "3467"[: min(self.cards, 5) - 1]
        with_two, with_king, with_ace = (self._strength(face + others).order for face in "2KA")
        self.lowest_wins = with_two > with_king
        self.ace_is_low = self.lowest_wins and with_ace > with_two
        #: Whether a hand must be an eight or lower to qualify.
        self.needs_eight = not with_king

    @property
    def categories(self) -> list[str]:
        """Their names, from high card up. There are none if the faces that play must differ."""
        if self.suits_differ or self.needs_eight:
            return []
        hands = sorted(map(self._strength, _EXAMPLES), reverse=self.lowest_wins)
        return list(dict.fromkeys(rank_name(hand.rank) for hand in hands))

    @property
    def has_wheel(self) -> bool:
        """Whether an ace makes a straight with the four lowest faces of the deck."""
        lowest = FACES[self.lowest_face :][:4]
        return bool(self.categories) and self._strength(f"A{lowest}").rank == Rank.STRAIGHT

    def _strength(self, hand: str) -> Strength:
        faces = sorted(map(FACES.index, hand.removesuffix("s")))
        return self._ranking(tuple(faces), hand.endswith("s"))
