"""Games and results in words. A record is described as it stands after its last turn.

`transcripts` reads this text back, so it must know each kind of line that is printed here.
"""

import textwrap
from collections.abc import Iterator
from typing import Any

from testbed import games
from testbed.games import LoadedPlugin
from testbed_gofish.cli import transcripts
from testbed_gofish.cli.paradoxes import contradicted
from testbed_gofish.cli.record import Record
from testbed_gofish.facts import FOUR
from testbed_gofish.refereeing import engine_of


def replay(solver: LoadedPlugin, text: str, place: str, as_json: bool) -> tuple[object, list[str]]:
    """What `testbed gofish replay` prints, and its notes."""
    record, notes = transcripts.parse(text, place, lambda players: engine_of(solver, players))
    if as_json:
        return in_json(record), notes
    turns = [turn(record.until(n + 1)) for n in range(len(record.turns))]
    body = "\n\n".join([*(turns or [hands(record)]), ending(record)])
    return f"{transcripts.heading(record)}\n{body}", notes


def hands(record: Record) -> str:
    """Known cards by name, and others as `???` or by what they cannot be."""
    table, rows = record.table, []
    for name, bounds, size in zip(record.players, table.bounds, table.hands, strict=True):
        cards = [
            _suit(record, suit) for suit, (least, _) in enumerate(bounds) for _ in range(least)
        ]
        closed = [record.suits[s] for s in range(table.named) if bounds[s][0] == bounds[s][1]]
        cards += [f"(not {' or '.join(closed)})" if closed else "???"] * (size - len(cards))
        rows.append((name, " ".join(cards) or "(no cards)"))
    return textwrap.indent(games.columns(rows, "<<"), "  ")


def turn(record: Record) -> str:
    heading = f"{len(record.turns)}. {record.line_for(record.turns[-1])}"
    if record.table.result == "paradox":
        return heading
    worlds = record.table.worlds()
    left = [] if worlds is None else [f"  {games.counted(worlds, 'world')} left."]
    return "\n".join([heading, hands(record), *_newly_provable(record), *left])


def ending(record: Record) -> str:
    table, players = record.table, record.players
    if table.loser is not None:
        too_many_suits = len(record.suits) > len(players)
        cause = "there is no room for another suit, so " if too_many_suits else ""
        lines = [f"Paradox: {cause}{players[table.loser]} broke reality, and loses."]
        lines.append(f"Turn {len(record.turns)} contradicts:")
        lines += [f"  {n}. {record.line_for(record.turns[n - 1])}" for n in contradicted(record)]
        return "\n".join(lines)
    if waiting := record.unanswered:
        asked = f"{len(record.turns) + 1}. {record.line_for(waiting)}"
        return f"{asked}\nIt is {players[waiting.ask.target]}'s turn to answer."
    if table.winner is None:
        repeated = "The position has been seen before: a draw."
        return repeated if table.result else f"It is {players[table.turn]}'s turn."
    if table.result == "all_known":
        return f"{players[table.winner]} wins by determining every card."
    suit = max(range(len(players)), key=table.bounds[table.winner].__getitem__)
    return f"{players[table.winner]} wins with all four cards of {_suit(record, suit)}."


def in_json(record: Record) -> dict[str, Any]:
    def name(player: int | None) -> str | None:
        return None if player is None else record.players[player]

    turns = [
        {
            "worlds": table.worlds(),
            "bounds": {
                player: dict(zip(record.suits[: table.named], bounds, strict=False))
                for player, bounds in zip(record.players, table.bounds, strict=True)
                if table.result != "paradox"
            },
        }
        for table in record.tables[1:]
    ]
    return {
        "turns": turns,
        "winner": name(record.table.winner),
        "loser": name(record.table.loser),
        "result": record.table.result,
        "contradicts": contradicted(record) if record.table.result == "paradox" else [],
    }


def tournament(result: dict[str, Any]) -> str:
    rows = [
        (
            player["name"],
            "won",
            f"{player['won']:,}",
            f"{player['win_rate']:.1%}",
            "(95% interval {:.1%} to {:.1%})".format(*player["interval"]),
        )
        for player in result["players"]
    ]
    played = games.counted(result["games"], "game")
    return f"{games.columns(rows, '<<>><')}\n{played}, of which {result['draws']:,} drawn."


def solution(result: dict[str, Any]) -> str:
    lines = [f"{result['positions']:,} positions, up to renaming suits and rotating seats."]
    if result["result"] == "draw":
        lines.append("No seat can force a win: a draw.")
    else:
        lines.append(f"Seat {result['result']} can force a win, whatever the others do.")
    if beaten := result["beaten_by_the_rest"]:
        seats = games.listing(map(str, beaten))
        lines.append(f"Each of seats {seats} can be made to lose, if all the others join forces.")
    return "\n".join(lines)


def best_play(result: dict[str, Any]) -> str:
    """A transcript, with the outcome in a comment."""
    outcome = "the game is a draw" if result["result"] == "draw" else f"P{result['result']} wins"
    return "\n".join(
        [f"# If each plays for themselves, {outcome}. One such game:", *result["line"]]
    )


def estimate(result: dict[str, Any]) -> str:
    return (
        "Draws: {draws:,}. Reached by a game: {reached:,}. Undecided: {undecided:,}.\n"
        "With at least 95% confidence, there are {interval[0]:,} to {interval[1]:,} positions."
    ).format(**result)


def _newly_provable(record: Record) -> Iterator[str]:
    """A line for each suit whose bounds say more than the old ones and the card that moved."""
    (asker, ask, yes), before, now = record.turns[-1], *record.tables[-2:]
    for suit in range(min(now.named + 1, now.players)):
        holders: dict[str, list[str]] = {}
        for player, name in enumerate(record.players):
            moved = {asker: 1, ask.target: -1}.get(player, 0) if yes and suit == ask.suit else 0
            least, most = (max(0, bound + moved) for bound in before.bounds[player][suit])
            most = min(most, now.hands[player], FOUR)
            if amount := _amount(now.bounds[player][suit], least, most):
                holders.setdefault(amount, []).append(name)
        if holders:
            claims = (
                f"{games.listing(who)} {'has' if len(who) == 1 else 'have'} {amount}"
                for amount, who in holders.items()
            )
            yield f"  Now provable of {_suit(record, suit)}: {'; '.join(claims)}."


def _amount(bounds: tuple[int, int], was_least: int, was_most: int) -> str:
    least, most = bounds
    if least <= was_least and most >= was_most:
        return ""
    if least == most:
        return f"exactly {least}" if least else "none"
    if least > was_least and most < was_most:
        return f"{least} to {most}"
    return f"at least {least}" if least > was_least else f"at most {most}"


def _suit(record: Record, suit: int) -> str:
    return record.suits[suit] if suit < record.table.named else "[unnamed suit]"
