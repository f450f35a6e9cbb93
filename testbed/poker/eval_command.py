"""`testbed eval`: name poker hands, and say which wins."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from testbed import Finding, InputError, Settings
from testbed.core import log
from testbed.core.cards import format_cards
from testbed.core.text import counted, some_of
from testbed.games import options
from testbed.poker import hand_text
from testbed.poker.hand_text import Hand
from testbed.poker.judgement import Evaluation, Judgement
from testbed.poker.judging import evaluations, evaluator_name, judge
from testbed.poker.rules import words
from testbed.poker.rules.variants import HOLDEM


@click.command("eval")
@click.argument("hands", nargs=-1, metavar="[HAND]...")
@click.option("-f", "--file", type=click.Path(path_type=Path), help="One hand a line; - is stdin.")
@click.option("-p", "--plugin", help="Ask this evaluator. Each hand needs seven cards.")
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
    settings = options.settings_from(**chosen)
    if plugin:
        _ask_plugin(plugin, dealt, settings, as_json)
    elif as_json:
        options.print_json([each.to_json() for each in judge(*dealt)])
    else:
        click.echo(_text(judge(*dealt)))


def _ask_plugin(plugin: str, hands: Sequence[Hand], settings: Settings, as_json: bool) -> None:
    """Where the evaluator is wrong, the rules' judgement is shown, beside its value and mistake."""
    name = evaluator_name(plugin, settings)
    for number, hand in enumerate(hands, start=1):
        if len(hand) != HOLDEM.cards:
            raise InputError(
                f"{name} cannot evaluate hand {number}, {format_cards(hand)}: it takes "
                f"{HOLDEM.cards} cards, not {len(hand)}. Leave out --plugin to ask the rules"
            )
    theirs = evaluations(plugin, hands, settings)
    judgements = [
        each.judgement if each.judgement and not each.mistake else judge(hand)[0]
        for hand, each in zip(hands, theirs, strict=True)
    ]
    if as_json:
        options.print_json(list(map(_json, judgements, theirs)))
    else:
        remarks = {
            number: _remark(name, each.value, each.mistake)
            for number, each in enumerate(theirs, start=1)
            if each.mistake
        }
        click.echo(_text(judgements, remarks))
    if wrong := sum(1 for each in theirs if each.mistake):
        log.warning("%s is wrong about %s.", name, counted(wrong, "hand"))
        sys.exit(1)


def _remark(name: str, value: object, mistake: Finding) -> str:
    wrong = f"Wrong: {mistake.message}"
    return wrong if value is None else f"{name}'s value: {value}. {wrong}"


def _json(judgement: Judgement, theirs: Evaluation) -> dict[str, Any]:
    mistake = theirs.mistake.to_json() if theirs.mistake else None
    return judgement.to_json() | {"plugin_value": theirs.value, "plugin_mistake": mistake}


def _text(judgements: Sequence[Judgement], mistakes: Mapping[int, str] = {}) -> str:
    """`mistakes` has a line to go under each hand, by its number, that an evaluator got wrong."""
    width, lines = len(str(len(judgements))), []
    for number, each in enumerate(judgements, start=1):
        title = words.title(HOLDEM.strength_of_class(each.hand_class))
        best = format_cards(each.best) or "not decoded"
        label = f"{number:>{width}}. " if len(judgements) > 1 else ""
        lines.append(
            f"{label}{format_cards(each.cards):20}  {title:15}  "
            f"{'true class' if number in mistakes else 'class'} {each.hand_class:4}  "
            f"best five: {best}"
        )
        if number in mistakes:
            lines.append(f"{' ' * len(label)}  {mistakes[number]}")
    if len(judgements) > 1:
        lines.append(f"By the rules: {_outcome(judgements)}" if mistakes else _outcome(judgements))
    return "\n".join(lines)


def _outcome(judgements: Sequence[Judgement]) -> str:
    top = max(each.hand_class for each in judgements)
    winners = [str(n) for n, each in enumerate(judgements, start=1) if each.hand_class == top]
    names = some_of(winners)
    return f"Hands {names} tie." if len(winners) > 1 else f"Hand {names} wins."
