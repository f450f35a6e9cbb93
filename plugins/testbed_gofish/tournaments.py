"""Many games between the same players, who move round one seat after each."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

from testbed import Settings, games
from testbed.games import LoadedPlugin, Shards
from testbed_gofish import refereeing

_LARGEST_SHARD = 500


def tournament(players: Sequence[str], played: int, settings: Settings) -> dict[str, Any]:
    shards = Shards(range(played), _LARGEST_SHARD)
    wins = games.map_shards(
        "gofish",
        players,
        _tournament,
        shards,
        settings.seed,
        shards=len(shards),
        settings=settings,
        name="tournament",
        parameters={"start": 0, "stop": played},
    )
    rows = [(name, wins.get(str(entry), 0)) for entry, name in enumerate(players)]
    return {
        "games": played,
        "draws": played - sum(won for _, won in rows),
        "players": [
            {
                "name": name,
                "won": won,
                "win_rate": won / played,
                "interval": games.wilson_interval(won, played),
            }
            for name, won in rows
        ],
    }


def seating(entries: Sequence[LoadedPlugin], game: int) -> list[LoadedPlugin]:
    """The first entry sits in seat `game`, counting round the table."""
    return [entries[(seat - game) % len(entries)] for seat in range(len(entries))]


def seed_of(game: int, seed: int) -> str:
    return f"seed {seed}, game {game}"


def winning_entry(entries: Sequence[LoadedPlugin], game: int, seed: int) -> int | None:
    seat = refereeing.winner(seating(entries, game), seed_of(game, seed))
    return None if seat is None else (seat - game) % len(entries)


def _tournament(
    entries: Sequence[LoadedPlugin], shard: int, shards: Shards, seed: int
) -> dict[str, int]:
    for entry in entries:
        refereeing.require(entry, "player", len(entries))
    return Counter(str(winning_entry(entries, game, seed)) for game in shards[shard])
