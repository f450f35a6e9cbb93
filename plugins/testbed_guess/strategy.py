"""How the built-in solvers choose a guess: from the opening book, or by a search in C.

c_src/games/guess.h describes the search. `testbed guess book` writes the book, book.json.
"""

import json
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

import testbed
from testbed import games
from testbed_guess.hands import Hands, hand_of, mask_of
from testbed_guess.rules import Hand, Round, as_hand

EXPECTED, ENTROPY, TOTAL = range(3)
EVERY_GUESS = -1
EVERY_HAND = 2**31 - 1


class Effort(NamedTuple):
    """The fields of `guess_effort`. The defaults choose the best-rated possible hand."""

    measure: int
    sample: int = EVERY_HAND
    climbers: int = 0
    width: int = 1
    largest_set: int = 0
    prove: bool = False
    few_hands: int = 0


#: Numbers of cards. Up to the first, `best` proves its guesses optimal. Up to the second, the
#: greedy solvers rate guesses on every hand that remains, and the book has openings.
PROVED_UP_TO = 2
FULL_STRENGTH_UP_TO = 4
BOOK_SIZES = range(1, FULL_STRENGTH_UP_TO + 1)

PROOF = Effort(TOTAL, climbers=EVERY_GUESS, width=4, largest_set=EVERY_HAND, prove=True)

#: For `best`, by the number of cards. Its own book leaves sets that are within `largest_set`, or
#: FEW_OF_FOUR's. The larger ones that follow a person's guess must be quick.
LOOK_AHEAD = {
    1: PROOF,
    2: PROOF._replace(largest_set=200),
    3: Effort(TOTAL, sample=4000, climbers=96, width=32, largest_set=200),
    4: Effort(TOTAL, sample=6000, climbers=32),
    5: Effort(TOTAL, sample=6000, climbers=16, width=4, largest_set=300),
    6: Effort(TOTAL, sample=6000, climbers=16, width=4, largest_set=300),
}

#: For up to 500 hands of four cards, which are few enough to rate every guess on.
FEW_OF_FOUR = Effort(TOTAL, climbers=1, width=4, largest_set=500, few_hands=500)
#: The most guesses played out there, times the hands. It keeps a move under a second.
_MOST_WORK = 16_000

_SAMPLE = 6000


def next_guess(solver: str, rounds: Sequence[Round], hands: Hands, *efforts: Effort) -> Hand:
    """The book's guess for this solver if the book has one, or else the result of a search."""
    return book_move(solver, hands.size, rounds) or choose(rounds, hands, *efforts)[0]


def choose(
    rounds: Sequence[Round], hands: Hands, effort: Effort, later: Effort | None = None
) -> tuple[Hand, int]:
    """A guess, and its total if the effort plays it out."""
    choice = _call("guess_choose", rounds, hands, [effort], [later or effort])
    return hand_of(choice.guess), choice.total


def total_after(rounds: Sequence[Round], hands: Hands, guess: Hand, later: Effort) -> int:
    return int(_call("guess_total", rounds, hands, mask_of(guess), [later]))


def shortlist(rounds: Sequence[Round], hands: Hands, effort: Effort) -> list[Hand]:
    guesses = _library()[0].new("uint64_t[]", effort.width)
    count = _call("guess_shortlist", rounds, hands, [effort], guesses)
    return [hand_of(mask) for mask in guesses[0:count]]


def look_ahead(hands: Hands, left_book: bool = False) -> tuple[Effort, ...]:
    """The effort of `best` for its next guess, and for those that it plays out if that differs."""
    if hands.size != 4 or (count := len(hands)) > FEW_OF_FOUR.few_hands:
        return (LOOK_AHEAD[hands.size],)
    # Other guesses than the book's leave sets that split less evenly, and take longer to play out.
    later = FEW_OF_FOUR._replace(width=2) if left_book else FEW_OF_FOUR
    work = _MOST_WORK // 2 if left_book else _MOST_WORK
    return later._replace(width=max(later.width, min(count, work // max(count, 1)))), later


def has_left_book(cards: int, rounds: Sequence[Round]) -> bool:
    """Whether a guess so far differs from one that the book has for `best`."""
    return any(
        book_move("best", cards, rounds[:turn]) not in (None, guess)
        for turn, (guess, _) in enumerate(rounds)
    )


def greedy(solver: str, cards: int) -> Effort:
    """`expected` tries the hands that remain, and `entropy` every guess, while that is quick."""
    is_full = cards <= FULL_STRENGTH_UP_TO
    sample = EVERY_HAND if is_full else _SAMPLE
    if solver == "expected":
        return Effort(EXPECTED, sample)
    return Effort(ENTROPY, sample, climbers=EVERY_GUESS if is_full else 8)


def lower_bound(cards: int) -> int:
    """A total that no strategy can beat. Up to PROVED_UP_TO cards, some strategy reaches it."""
    every = Hands.every(cards)
    if cards <= PROVED_UP_TO:
        return choose((), every, PROOF)[1]
    return quick_bound(every)


def quick_bound(hands: Hands) -> int:
    """A lower bound on the total guesses for these hands, found without a search of the game."""
    return int(_call("guess_lower_bound", (), hands))


def bound_after(guess: Hand, hands: Hands, enough: int = 2**30) -> int:
    """For four cards, a stronger bound if this is the next guess. It stops rising at `enough`."""
    return int(_call("guess_bound_after", (), hands, mask_of(guess), enough))


def book_move(solver: str, cards: int, rounds: Sequence[Round]) -> Hand | None:
    """The book's guess, if any.

    The book has openings, and `best`'s replies after its own opening.
    """
    page = book_page(cards)
    if not page or len(rounds) > 1:
        return None
    opening = as_hand(page["openings"][solver])
    if not rounds:
        return opening
    guess, told = rounds[0]
    reply = page["replies"].get(str(told)) if solver == "best" and guess == opening else None
    return as_hand(reply) if reply else None


def recorded_bound(cards: int) -> int | None:
    """The lower bound that was proved when the book was made.

    Up to three cards, it is the optimum.
    """
    return book_page(cards).get("lower_bound")


@cache
def book_page(cards: int) -> dict[str, Any]:
    pages = json.loads(Path(__file__).with_name("book.json").read_text(encoding="utf-8"))
    return dict(pages.get(str(cards), {}))


def _call(function: str, rounds: Sequence[Round], hands: Hands, *arguments: object) -> Any:
    if not len(hands):
        raise testbed.InputError("no hand fits the feedback")
    games.alive()  # C does so only within one long call
    ffi, library, alive = _library()
    masks = ffi.from_buffer("uint64_t[]", hands.masks)
    earlier = ffi.new("uint64_t[]", [mask_of(each.guess) for each in rounds])
    return getattr(library, function)(
        [(masks, earlier, len(hands), len(rounds), alive)], *arguments
    )


@cache
def _library() -> tuple[Any, Any, Any]:
    ffi, library = games.load_c(testbed.C_SRC / "games" / "guess.c")
    # Ctrl-C surfaces in the callback, where cffi would print it. The host then ends the worker.
    return ffi, library, ffi.callback("void(void)", games.alive, onerror=lambda *_: None)
