"""The built-in variants, and those that other packages add."""

from dataclasses import replace
from functools import cache

from testbed.poker.rules import ranking
from testbed.poker.rules.ranking import ACE, SIX
from testbed.poker.rules.variant import Variant
from testbed.util import PROJECT, log
from testbed.util.errors import InputError, did_you_mean

HOLDEM = Variant("holdem", 7, ranking.high_hand, summary="the best five cards play")
OMAHA = Variant(
    "omaha",
    9,
    ranking.high_hand,
    hole_cards=4,
    plays="two hole cards",
    summary="exactly two hole cards play, with three of the board",
)
OMAHA5 = replace(OMAHA, name="omaha5", cards=10, hole_cards=5)
OMAHA_LOW = replace(
    OMAHA,
    name="omaha-low",
    ranking=ranking.eight_or_better_low,
    summary="a low is five different faces from the ace to the eight: exactly two hole cards, "
    "with three of the board",
)
OMAHA5_LOW = replace(OMAHA_LOW, name="omaha5-low", cards=10, hole_cards=5)
#: It only judges the high half of `stud-hilo`. To an evaluator, its hands are those of hold'em.
STUD = replace(HOLDEM, name="stud", hole_cards=7)
STUD_LOW = replace(
    STUD,
    name="stud-low",
    ranking=ranking.eight_or_better_low,
    summary="a low is any five different faces from the ace to the eight",
)
#: These are not variants, but pots that a high variant and a low one split.
SPLIT_GAMES = {
    "omaha-hilo": (OMAHA, OMAHA_LOW),
    "omaha5-hilo": (OMAHA5, OMAHA5_LOW),
    "stud-hilo": (STUD, STUD_LOW),
}
SHORT_DECK = Variant(
    "short-deck",
    7,
    ranking.short_deck_high,
    faces=range(SIX, ACE + 1),
    summary="A-6-7-8-9 is a straight, a flush beats a full house, and a straight still beats "
    "three of a kind",
)

BUILT_IN = (
    HOLDEM,
    replace(HOLDEM, name="six", cards=6),
    replace(HOLDEM, name="five", cards=5),
    OMAHA,
    OMAHA5,
    replace(OMAHA, name="omaha6", cards=11, hole_cards=6),
    OMAHA_LOW,
    OMAHA5_LOW,
    SHORT_DECK,
    replace(
        SHORT_DECK,
        name="short-deck-trips",
        ranking=ranking.short_deck_trips_high,
        summary="A-6-7-8-9 is a straight, a flush beats a full house, and three of a kind beats "
        "a straight",
    ),
    Variant(
        "razz",
        7,
        ranking.ace_to_five_low,
        hole_cards=7,
        summary="the lowest five cards play, the ace is low, and straights and flushes do not "
        "count",
    ),
    STUD_LOW,
    Variant(
        "deuce-seven",
        5,
        ranking.deuce_to_seven_low,
        hole_cards=5,
        summary="the worst high hand wins, and the ace is always high, so A-2-3-4-5 is no straight",
    ),
    Variant(
        "badugi",
        4,
        ranking.badugi_low,
        hole_cards=4,
        plays="different faces and suits",
        summary="the most cards of different faces and suits win, and then the lowest, with the "
        "ace low",
    ),
)


def variant_named(name: str | Variant) -> Variant:
    if isinstance(name, Variant):
        return name
    for variant in BUILT_IN:  # these need no search of the installed packages
        if variant.name == name:
            return variant
    if name in SPLIT_GAMES:
        high, low = (HOLDEM if half == STUD else half for half in SPLIT_GAMES[name])
        raise InputError(
            f"{name} is a split pot, and an evaluator ranks one half at a time: use the variant "
            f"{high.name} for the high, or {low.name} for the low"
        )
    known = {variant.name: variant for variant in all_variants()}
    if name not in known:
        hint = did_you_mean(str(name), [*known, *SPLIT_GAMES])
        hint = hint or f" The variants are {', '.join(known)}."
        raise InputError(f"there is no variant {name!r:.60}.{hint}")
    return known[name]


@cache
def all_variants() -> tuple[Variant, ...]:
    """A package's broken variant gets a warning, and leaves the others working."""
    from importlib.metadata import entry_points

    found = {variant.name: variant for variant in BUILT_IN}
    for entry in sorted(entry_points(group=f"{PROJECT}.variants"), key=lambda each: each.name):
        try:
            variant = entry.load()
        except Exception as error:
            log.warning("the variant %s cannot be loaded: %s", entry.name, error)
            continue
        if not isinstance(variant, Variant):
            log.warning("%s is left out, since it is not a testbed.poker.Variant", entry.value)
        elif found.setdefault(variant.name, variant) != variant:
            log.warning("two variants are called %s; %s is left out", variant.name, entry.value)
    return tuple(found.values())
