"""The check of a solver: legal guesses, an end to every game, and the same play from one seed."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from math import comb

from testbed import Settings, games
from testbed.games import DECK, CheckResult, ExhaustivePlan, Finding, LoadedPlugin
from testbed_guess.hands import Hands
from testbed_guess.randomness import seed_solver
from testbed_guess.refereeing import (
    FEEDBACK_SHARDS,
    most_cards,
    play_twice,
    seeded_guess,
    walk,
    walk_feedbacks,
)
from testbed_guess.rules import Round, as_hand, feedback

# For hands of these sizes every answer is played. The exhaustive check does so for the others too.
_WALKED = (1, 2)
_GAMES = {1: 12, 2: 12, 3: 8, 4: 2}  # by the number of cards


def check(solver: LoadedPlugin, settings: Settings) -> CheckResult:
    walked, deeper = _sizes(solver)
    played = list(_games(solver, [*walked, *deeper], random.Random(settings.seed)))
    steps = [partial(_walk_all, solver, cards, settings.seed) for cards in walked] + played
    findings = games.examine(steps, lambda step: step())

    def covering(sizes: Sequence[int]) -> tuple[int, str]:
        answers = sum(comb(len(DECK), cards) for cards in sizes)
        words = (
            f"all {answers:,} answers of up to {max(sizes)} cards, and {len(played)} seeded games "
            f"of up to {max(walked + deeper)}, each played twice"
        )
        return answers + len(played), words

    cases, words = covering(walked)
    all_cases, all_words = covering(walked + deeper)
    plan = ExhaustivePlan(FEEDBACK_SHARDS * len(deeper), all_cases, all_words)
    goes_on = settings.depth == "exhaustive" and deeper
    return CheckResult(cases, words, findings, exhaustive=plan if goes_on else None)


def check_shard(solver: LoadedPlugin, shard: int, seed: int) -> Sequence[Finding]:
    def judge(cards: int) -> None:
        opening = seeded_guess(solver, cards, (), seed)
        seed_solver(solver, seed, shard)
        for _ in walk_feedbacks(solver, opening, shard % FEEDBACK_SHARDS):
            pass

    return games.examine([_sizes(solver)[1][shard // FEEDBACK_SHARDS]], judge)


def _sizes(solver: LoadedPlugin) -> tuple[list[int], list[int]]:
    sizes = [cards for cards in _GAMES if cards <= most_cards(solver)]
    return sizes[: len(_WALKED)], sizes[len(_WALKED) :]


def _walk_all(solver: LoadedPlugin, cards: int, seed: int) -> None:
    seed_solver(solver, seed)
    for _ in walk(solver, (), Hands.every(cards)):
        pass


def _games(
    solver: LoadedPlugin, sizes: list[int], rng: random.Random
) -> Iterator[Callable[[], None]]:
    """In every other game the first guess is not the solver's own, as when it gives a hint."""
    for cards in sizes:
        for number in range(_GAMES[cards]):
            answer, stray = (as_hand(rng.sample(DECK, cards)) for _ in range(2))
            start = (Round(stray, feedback(answer, stray)),) if number % 2 else ()
            yield partial(play_twice, solver, answer, start, rng.getrandbits(32))
