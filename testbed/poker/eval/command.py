"""`testbed eval`: name poker hands, and say which wins."""

import gc
import re
import sys
from itertools import islice
from pathlib import Path
from typing import Any

import click

from testbed import InputError
from testbed.games import options
from testbed.model.cards import count_cards
from testbed.poker.eval.read import HandFile
from testbed.poker.eval.show import json_lines, text_lines
from testbed.poker.library.given_hands import HandReader
from testbed.poker.library.judge import Judge
from testbed.poker.library.pots import held_twice, pots_among
from testbed.util import log
from testbed.util.text import counted

_LINES_AT_ONCE = 1 << 12


@click.command("eval")
@click.argument("hands", nargs=-1, metavar="[HAND]...")
@click.option(
    "-f", "--file", type=click.Path(path_type=Path), help="Text, CSV or JSON; - is stdin."
)
@click.option("--variant", metavar="NAME", help="Such as razz or omaha-hilo.  [default: holdem]")
@click.option("--board", metavar="CARDS", help="The shared cards. Each HAND is then hole cards.")
@click.option(
    "--stakes",
    metavar="CHIPS",
    help="What each player put in, such as 20,50,50. Each is then paid, with side pots.",
)
@click.option("-p", "--plugin", help="Ask this evaluator, by default in its first variant.")
@options.limits
@options.plugin_options
@options.as_json
def eval_command(
    hands: tuple[str, ...],
    file: Path | None,
    variant: str | None,
    board: str | None,
    stakes: str | None,
    plugin: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Name poker hands, and share the pot among them. In hold'em, a hand has 5, 6 or 7 cards.

    \b
    Examples:
      testbed eval "As Ks Qs Js 10s" "9h 9d 9c 2s 2d 5c Kh"
      testbed eval --board "6s Jc 5h" "Ad Kd" "Ac As"
      testbed eval --board "Kd 9s 5c 2h 2d" AsKs KhQh 9d8d --stakes 20,50,50
      testbed eval --variant omaha-hilo --board "2d 5c 8h" "5d Qs Qc 7d" "Kd Kh Ad 3s"
    """
    if bool(hands) == bool(file):
        raise click.UsageError("give either hands or --file")
    if file:  # its hands form no cycles, and looking for some would take a third of the time
        gc.disable()
        click.get_current_context().call_on_close(gc.enable)
    judge = Judge(plugin, variant, options.settings_from(**chosen))
    reader = HandReader(judge.variants[0], board)
    source = HandFile(file, reader, judge.variants) if file else None
    if all(count_cards(hand) <= 1 for hand in hands):  # one hand, typed without quotes
        hands = (" ".join(hands),)
    given = source.hands() if source else reader.compared(hands)
    pots = pots_among(given)
    for pot in pots:
        if found := held_twice(judge.variants[0], given, pot):
            hand, said = found
            if source and given[pot[0]].place != hand.place:
                said += ". If they are of different deals, number those in a column `deal`"
            raise InputError(f"{source.place(hand.place)}: {said}" if source else said)

    showdown = judge.showdown(given, pots, None if stakes is None else _chips_in(stakes))
    name = judge.evaluator.name if judge.evaluator else ""
    click.get_current_context().meta[options.JSON_PRINTED] = as_json
    lines = json_lines(showdown) if as_json else text_lines(showdown, name)
    while some := list(islice(lines, _LINES_AT_ONCE)):
        click.echo("\n".join(some))
    if wrong := sum(1 for each in showdown.evaluations if each.mistake):
        log.warning("%s is wrong about %s.", name, counted(wrong, "hand"))
        sys.exit(1)


def _chips_in(stakes: str) -> list[int]:
    words = re.split(r"\s*[,;]\s*|\s+", stakes.strip())
    for word in words:
        if len(word) > 18:
            raise InputError("--stakes: a stake may have at most 18 digits")
        if not re.fullmatch(r"0|[1-9][0-9]*", word):
            raise InputError(
                f"--stakes: {word!r:.40} is not a whole number of chips, 0 or more. Write "
                "them as in 20,1500,1500, with no commas inside a number, and cents as chips"
            )
    return [*map(int, words)]
