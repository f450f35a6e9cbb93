"""`testbed eval`: name poker hands, and say which wins."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from testbed.core import log
from testbed.core.cards import Card, format_cards
from testbed.core.text import listing
from testbed.games import options
from testbed.poker import hand_text
from testbed.poker.judgement import Judgement
from testbed.poker.judging import judge
from testbed.poker.rules import words
from testbed.poker.rules.variants import HOLDEM

_MOST_WINNERS_NAMED = 20


@click.command("eval")
@click.argument("hands", nargs=-1, metavar="[HAND]...")
@click.option("-f", "--file", type=click.Path(path_type=Path), help="One hand a line; - is stdin.")
@click.option("-p", "--plugin", help="Ask this evaluator instead of the rules.")
@options.limits
@options.plugin_options
@options.as_json
def eval_command(
    hands: tuple[str, ...], file: Path | None, plugin: str | None, as_json: bool, **chosen: Any
) -> None:
    """Name hands of 5, 6 or 7 cards, and say which wins.

    Example: testbed eval "As Ks Qs Js 10s" "9h 9d 9c 2s 2d 5c Kh"
    """
    if bool(hands) == bool(file):
        raise click.UsageError("give either hands or --file")
    dealt = hand_text.read_hands(file) if file else hand_text.parse_arguments(hands)
    judgements = judge(*dealt, plugin=plugin, settings=options.settings_from(**chosen))
    if as_json:
        options.print_json([each.to_json() for each in judgements])
    else:
        click.echo(_text(judgements))
    if plugin and not _agrees_with_the_rules(plugin, dealt, judgements):
        sys.exit(1)


def _text(judgements: Sequence[Judgement]) -> str:
    width, lines = len(str(len(judgements))), []
    for number, each in enumerate(judgements, start=1):
        strength = HOLDEM.strength_of_class(each.hand_class)._replace(rank=each.rank)
        best = format_cards(each.best) or "not decoded"
        label = f"{number:>{width}}. " if len(judgements) > 1 else ""
        lines.append(
            f"{label}{format_cards(each.cards):20}  {words.title(strength):15}  "
            f"class {each.hand_class:4}  best five: {best}"
        )
    if len(judgements) > 1:
        top = max(each.hand_class for each in judgements)
        winners = [str(n) for n, each in enumerate(judgements, start=1) if each.hand_class == top]
        if len(winners) > _MOST_WINNERS_NAMED:
            winners[_MOST_WINNERS_NAMED:] = [f"{len(winners) - _MOST_WINNERS_NAMED} more"]
        names = listing(winners)
        lines.append(f"Hands {names} tie." if len(winners) > 1 else f"Hand {names} wins.")
    return "\n".join(lines)


def _agrees_with_the_rules(
    plugin: str, hands: Sequence[Sequence[Card]], theirs: Sequence[Judgement]
) -> bool:
    wrong = [
        true
        for true, given in zip(judge(*hands), theirs, strict=True)
        if (true.rank, true.hand_class) != (given.rank, given.hand_class)
    ]
    for true in wrong:
        hand = words.described(HOLDEM, true.cards)
        log.warning("%s is wrong: %s is class %d.", plugin, hand, true.hand_class)
    return not wrong
