"""The check of a solver. A solution is replayed; two searches try to refute each proof."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence

from testbed import Settings, games
from testbed.games import DECK, Card, CheckResult, ExhaustivePlan, Finding, LoadedPlugin
from testbed_eightoff.hookspecs import Limits, Outcome
from testbed_eightoff.refereeing import Puzzle, challenge, numbered_puzzle, play, random_puzzle
from testbed_eightoff.rules import (
    CELLS,
    COLUMNS,
    KING,
    LAST_NUMBERED,
    RANK,
    SUIT,
    Position,
    numbered_deal,
)

#: The first deals that fc-solve and Solvitaire both find unsolvable.
_UNSOLVABLE = [numbered_puzzle(number) for number in (465, 644, 2344, 3183, 3540, 3827, 4191, 5344)]
_NUMBERED, _SHUFFLED, _SMALL, _WITH_TIGHT_LIMITS = 30, 12, 200, 20
_DEALS_PER_SHARD = 100


def check(solver: LoadedPlugin, settings: Settings) -> CheckResult:
    answers: dict[str, str] = {}
    tally: Counter[str] = Counter()

    def judge(case: tuple[Puzzle, Limits]) -> None:
        puzzle, limits = case
        outcome, _ = play(solver, puzzle, limits)
        verdict = outcome.verdict
        tally[verdict] += 1
        if verdict != "gave_up":
            answers[puzzle.title] = "solvable" if verdict == "solved" else verdict
        _challenge(solver, puzzle, outcome)

    cases = list(_cases(settings.seed))
    findings = games.examine(cases, judge)
    quick = (
        f"{len(cases)} deals and small positions: {tally['solved']} solved and replayed, "
        f"{tally['unsolvable']} unsolvable, {tally['gave_up']} given up"
    )
    whole = f"all {LAST_NUMBERED:,} numbered deals, and {quick}"
    plan = ExhaustivePlan(LAST_NUMBERED // _DEALS_PER_SHARD, LAST_NUMBERED + len(cases), whole)
    return CheckResult(
        len(cases),
        quick,
        findings,
        answers=answers,
        proved=[title for title, answer in answers.items() if answer == "solvable"],
        exhaustive=plan if settings.depth == "exhaustive" else None,
    )


def check_shard(solver: LoadedPlugin, shard: int) -> Sequence[Finding]:
    def judge(puzzle: Puzzle) -> None:
        _challenge(solver, puzzle, play(solver, puzzle, Limits())[0])

    first = shard * _DEALS_PER_SHARD + 1
    return games.examine(
        [numbered_puzzle(n) for n in range(first, first + _DEALS_PER_SHARD)], judge
    )


def _cases(seed: int) -> Iterator[tuple[Puzzle, Limits]]:
    """The easiest cases to reproduce come first, since only a kind's first finding is shown."""
    rng = random.Random(seed)
    puzzles = [*map(numbered_puzzle, range(1, _NUMBERED + 1)), *_UNSOLVABLE]
    puzzles += [random_puzzle(seed, number) for number in range(1, _SHUFFLED + 1)]
    puzzles += [Puzzle(f"small position {n}", small_position(rng), True) for n in range(_SMALL)]
    puzzles.append(Puzzle("a won position", Position(((),) * 8, (None,) * 8, (13,) * 4), True))
    yield from ((puzzle, Limits()) for puzzle in puzzles)
    # A solver that runs out of room must not call that a proof.
    for number in range(1, _WITH_TIGHT_LIMITS + 1):
        title = f"deal {number} with a limit of {number} positions"
        yield Puzzle(title, numbered_deal(number)), Limits(positions=number)


def _challenge(solver: LoadedPlugin, puzzle: Puzzle, outcome: Outcome) -> None:
    if puzzle in _UNSOLVABLE:  # no search can find a win, and `plain` would try for long
        return
    for checker in ("search", "plain") if outcome.lower_bound is None else ("search", "shortest"):
        challenge(solver, puzzle, outcome, checker)


def small_position(rng: random.Random) -> Position:
    """A late position with nearly full cells and its low cards deep, so that many are lost."""
    foundations = tuple(rng.randint(4, 8) for _ in range(4))
    cards = [card for card in DECK if RANK[card] > foundations[SUIT[card]]]
    # Kings count as low: one that reaches an empty column soon makes room for everything.
    disorder = rng.choice((3, 5, 8))
    cards.sort(key=lambda card: min(RANK[card] % KING or 7, 10) + rng.uniform(0, disorder))
    cells = [cards.pop() if rng.random() < 0.9 else None for _ in CELLS]
    columns: list[list[Card]] = [[] for _ in COLUMNS]
    in_use = rng.choice((2, 3, 4, 6, 8))
    for place, card in enumerate(cards):
        columns[place % in_use].append(card)
    return Position(tuple(map(tuple, columns)), tuple(cells), foundations)
