"""The reference engine against the list of worlds, and `flow` against the reference."""

import inspect
from itertools import permutations, product
from random import Random

import pytest

from support import QUICK, check_one, kinds, write
from testbed.games import LoadedPlugin
from testbed_gofish import Gives, Holds, Lacks, checks, reference
from testbed_gofish.engines import flow, worlds


def every_fact(players):
    for suit in range(players):
        yield from (kind(player, suit) for kind, player in product((Holds, Lacks), range(players)))
        yield from (Gives(player, suit, to) for player, to in permutations(range(players), 2))


@pytest.mark.parametrize(("players", "runs"), [(2, 20), (3, 40), (4, 15)])
def test_the_reference_agrees_with_the_list_of_worlds(players, runs):
    """On facts in any order, and not only those that a game can give."""
    rng, facts, paradoxes = Random(runs), list(every_fact(players)), 0
    for _ in range(runs):
        ours, listed = reference.begin(players), worlds.gofish_begin(players)
        for fact in rng.choices(facts, k=40):
            after, left = reference.observe(ours, fact), worlds.gofish_observe(listed, fact)
            assert (after is None) == (left is None)
            paradoxes += after is None
            ours, listed = after or ours, left or listed
            assert reference.bounds(ours) == worlds.gofish_bounds(listed)
            assert reference.worlds(ours) == len(listed)
    assert paradoxes > runs


def test_the_reference_draws_a_conclusion_from_half_of_a_table_of_twelve():
    """If six players lack six suits, they hold all of the other six, and nobody else has any."""
    hands = reference.begin(12)
    *earlier, last = (Lacks(player, suit) for player, suit in product(range(6), repeat=2))
    for fact in earlier:
        hands = reference.observe(hands, fact)
    assert reference.observe(hands, Holds(11, 11))
    hands = reference.observe(hands, last)
    assert reference.observe(hands, Holds(11, 11)) is None
    assert reference.bounds(hands)[11] == ((0, 4),) * 6 + ((0, 0),) * 6


def flow_with(right, wrong):
    source = inspect.getsource(flow)
    assert source.count(right) == 1
    return write("mine.py", source.replace(right, wrong).replace('"flow"', '"mine"'))


SEARCHED = "waiting = [other for other in seats if other != player]"
REFUSED = "if not _shift(after, player, suit, 1 if count < least else -1):\n            return None"
MOST = "most[suit] = counts[suit]"


@pytest.mark.slow
@pytest.mark.parametrize(
    ("right", "wrong", "kind", "players"),
    [
        # Too strict: it misses worlds.
        (SEARCHED, f"{SEARCHED}[:10]", "bound", 12),
        ("if least > most:", "if least > most or player > 6:", "false_paradox", 8),
        ("sum(ways.values())", "sum(ways.values()) % 2**16", "worlds", 5),
        # Too permissive: it allows what no world has.
        (REFUSED, f"{REFUSED} if len(after.world) < 12 else after", "missed_paradox", 12),
        (MOST, f"{MOST} if len(seats) < 5 else most[suit]", "bound", 5),
    ],
    ids=["short search", "refused seat", "overflow", "ignored search", "no search"],
)
def test_the_quick_check_catches_a_bug_of_large_tables_in_flow(right, wrong, kind, players):
    result = check_one(flow_with(right, wrong))
    assert kinds(result) == [kind]
    seats = ", ".join(f"P{seat}" for seat in range(players))
    assert f"players: {seats}" in result.findings[0].message.splitlines()


def test_a_bug_in_the_built_in_flow_cannot_hide_in_the_referee_or_the_reference(monkeypatch):
    shift = flow._shift
    monkeypatch.setattr(flow, "_shift", lambda *move: move[1] < 4 and shift(*move))
    monkeypatch.setitem(checks._QUICK, "engine", {4: 1, 5: 1})
    built_in = LoadedPlugin("flow", flow.ENGINE._asdict())
    (finding,) = checks.check(built_in, QUICK).findings
    assert (finding.kind, finding.count) == ("bound", 1)
    assert "P4 has" in finding.message
