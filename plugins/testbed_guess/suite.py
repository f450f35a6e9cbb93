"""GuessMyCards as the host sees it."""

import random
from collections.abc import Sequence
from functools import cache, partial
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from testbed import Settings, games
from testbed.games import (
    CheckResult,
    Fault,
    Figure,
    Finding,
    LoadedPlugin,
    Quality,
    Suite,
    Task,
    Workload,
)
from testbed_guess import checks, randomness, refereeing
from testbed_guess.hands import Hands
from testbed_guess.hookspecs import GuessHooks
from testbed_guess.rules import Hand, Rounds

_Turn: TypeAlias = tuple[Rounds, Hands, Hand]  # what the solver was told, and what it guessed
_Game: TypeAlias = tuple[int, list[_Turn]]  # with its number, which seeds the solver

_CARDS = {"three-cards": 3, "two-cards": 2}
_TIMED_GAMES = 240
_GAMES_TO_FIND_RANDOMNESS = 8
_WALK_SECONDS, _SAMPLE_SECONDS = 40, 5  # a solver too slow for every answer is judged on a sample


class GuessMyCards(Suite):
    name = "guess"
    hooks = GuessHooks
    required = ("choose",)
    template = Path(__file__).with_name("solver.py.jinja")
    workloads = tuple(
        Workload(
            name,
            _TIMED_GAMES,
            f"Seeded hands of {cards} cards. Only the solver's choices are timed, and not the "
            "referee's list of the hands that remain. Guesses are counted over every hand.",
            f"To guess {name.replace('-', ' ')}",
            smallest=24,
        )
        for name, cards in _CARDS.items()
    )

    def check(self, solver: LoadedPlugin, settings: Settings) -> CheckResult:
        return checks.check(solver, settings)

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        return checks.check_shard(solver, shard, seed)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        cards, choose = _CARDS[workload], solver.hooks["choose"]

        def case(number: int) -> _Game:
            randomness.seed_solver(solver, seed, number)
            game = refereeing.play(solver, _shuffled(cards, seed)[number])
            before = [game[:done] for done in range(len(game))]
            return number, [(r, refereeing.remaining(cards, r), game[len(r)].guess) for r in before]

        def attempt(game: _Game) -> list[tuple[object, ...]]:
            return [tuple(choose(cards, rounds, hands)) for rounds, hands, _ in game[1]]

        def first_change(game: _Game, guesses: list[tuple[object, ...]]) -> Fault | None:
            changes = [
                refereeing.changed_its_mind(solver, rounds, refereed, timed)
                for (rounds, hands, refereed), guess in zip(game[1], guesses, strict=True)
                if (timed := refereeing.legal(solver, rounds, hands, guess)) != refereed
            ]
            return changes[0] if changes else None

        def verify(game: _Game, guesses: list[tuple[object, ...]]) -> None:
            # Seeding takes longer than a quick solver's guess, so a timed game is not seeded. It
            # may differ only if the solver uses random numbers, and repeats it from the seed.
            if change := first_change(game, guesses):
                again, is_random = randomness.watch(solver, partial(attempt, game), seed, game[0])
                if not is_random or first_change(game, again):
                    raise change

        plays = cards <= refereeing.most_cards(solver)
        return Task(case, attempt, verify, uses_solver=True) if plays else None

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality | None:
        if (cards := _CARDS[workload]) > refereeing.most_cards(solver):
            return None
        hands, walked = _shuffled(cards, seed), dict[Hand, int]()
        if not _plays_at_random(solver, cards, seed):
            every = refereeing.walk(solver, (), Hands.every(cards))
            walked = dict(games.within(_WALK_SECONDS, every))
        if len(walked) == len(hands):
            taken = [walked[hand] for hand in hands]  # in the order that a sample has
        else:
            randomness.seed_solver(solver, seed)
            taken = games.within(_SAMPLE_SECONDS, (len(refereeing.play(solver, h)) for h in hands))
        return Quality.with_prefixes(taken, _quality)


def _quality(taken: Sequence[int]) -> Quality:
    mean = Figure("Mean guesses", fmean(taken), f"{fmean(taken):.4f}", lower_wins=True)
    worst = Figure("Worst", max(taken), str(max(taken)), lower_wins=True)
    return Quality(len(taken), [mean, worst])


def _plays_at_random(solver: LoadedPlugin, cards: int, seed: int) -> bool:
    """A random solver must be sampled: a walk over every answer would show one opening's luck."""
    answers = [_shuffled(cards, seed)[number] for number in range(_GAMES_TO_FIND_RANDOMNESS)]
    played = randomness.unless_random(
        solver, lambda: [refereeing.play(solver, answer) for answer in answers], seed
    )
    return played is None


@cache
def _shuffled(cards: int, seed: int) -> Hands:
    masks = Hands.every(cards).masks
    return Hands(cards, masks[random.Random(seed).sample(range(len(masks)), len(masks))])
