"""GuessMyCards as the host sees it."""

import random
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean
from typing import TypeAlias

from testbed import Settings, games
from testbed.games import CheckResult, Figure, Finding, LoadedPlugin, Quality, Suite, Task, Workload
from testbed_guess import checking, refereeing
from testbed_guess.hands import Hands
from testbed_guess.hookspecs import GuessHooks
from testbed_guess.rules import Hand, Rounds

_Turn: TypeAlias = tuple[Rounds, Hands, Hand]  # what the solver was told, and what it guessed

_CARDS = {"three-cards": 3, "two-cards": 2}
_TIMED_GAMES = 240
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
        return checking.check(solver, settings)

    def check_shard(self, solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
        return checking.check_shard(solver, shard)

    def task(self, solver: LoadedPlugin, workload: str, seed: int) -> Task | None:
        cards, choose = _CARDS[workload], solver.hooks["choose"]

        def case(number: int) -> list[_Turn]:
            game = refereeing.play(solver, _shuffled(cards, seed)[number])
            before = [game[:done] for done in range(len(game))]
            return [(r, refereeing.remaining(cards, r), game[len(r)].guess) for r in before]

        def attempt(turns: list[_Turn]) -> list[tuple[object, ...]]:
            return [tuple(choose(cards, rounds, hands)) for rounds, hands, _ in turns]

        def verify(turns: list[_Turn], guesses: list[tuple[object, ...]]) -> None:
            for (rounds, hands, refereed), guess in zip(turns, guesses, strict=True):
                if (timed := refereeing.legal(solver, rounds, hands, guess)) != refereed:
                    raise refereeing.changed_its_mind(solver, rounds, refereed, timed)

        plays = cards <= refereeing.most_cards(solver)
        return Task(case, attempt, verify, uses_solver=True) if plays else None

    def quality(self, solver: LoadedPlugin, workload: str, seed: int) -> Quality | None:
        if (cards := _CARDS[workload]) > refereeing.most_cards(solver):
            return None
        every = Hands.every(cards)
        taken = games.within(_WALK_SECONDS, (n for _, n in refereeing.walk(solver, (), every)))
        if len(taken) < len(every):
            played = (len(refereeing.play(solver, hand)) for hand in _shuffled(cards, seed))
            taken = games.within(_SAMPLE_SECONDS, played)
        mean = Figure("Mean guesses", fmean(taken), f"{fmean(taken):.4f}", lower_wins=True)
        worst = Figure("Worst", max(taken), str(max(taken)), lower_wins=True)
        return Quality(len(taken), [mean, worst])


@cache
def _shuffled(cards: int, seed: int) -> Hands:
    masks = Hands.every(cards).masks
    return Hands(cards, masks[random.Random(seed).sample(range(len(masks)), len(masks))])
