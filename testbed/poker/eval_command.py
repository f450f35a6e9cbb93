"""`testbed eval`: name poker hands, and say which wins."""

import sys
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from testbed import Finding, InputError
from testbed.core import log
from testbed.core.cards import card_name, format_cards
from testbed.core.text import any_of, counted, some_of
from testbed.games import options
from testbed.poker.hand_text import Hand, HandReader
from testbed.poker.judgement import Evaluation, Judgement
from testbed.poker.judging import ChosenEvaluator, by_the_rules
from testbed.poker.rules import words
from testbed.poker.rules.best_hand import rules_of
from testbed.poker.rules.variant import Variant, board_and_hole
from testbed.poker.rules.variants import HOLDEM, variant_named


@click.command("eval")
@click.argument("hands", nargs=-1, metavar="[HAND]...")
@click.option("-f", "--file", type=click.Path(path_type=Path), help="One hand a line; - is stdin.")
@click.option("--variant", metavar="NAME", help="Such as omaha or razz.  [default: holdem]")
@click.option("--board", metavar="CARDS", help="The shared cards. Each HAND is then hole cards.")
@click.option("-p", "--plugin", help="Ask this evaluator, by default in its first variant.")
@options.limits
@options.plugin_options
@options.as_json
def eval_command(
    hands: tuple[str, ...],
    file: Path | None,
    variant: str | None,
    board: str | None,
    plugin: str | None,
    as_json: bool,
    **chosen: Any,
) -> None:
    """Name poker hands, and say which wins. In hold'em, a hand has 5, 6 or 7 cards.

    \b
    Examples:
      testbed eval "As Ks Qs Js 10s" "9h 9d 9c 2s 2d 5c Kh"
      testbed eval --variant omaha --board "2d 5c Qh" "5d Qs Qc 7d" "Kd Kh Ad Ks"
    """
    if bool(hands) == bool(file):
        raise click.UsageError("give either hands or --file")
    settings = options.settings_from(**chosen)
    evaluator = ChosenEvaluator(plugin, variant, settings) if plugin else None
    played = evaluator.variant if evaluator else variant_named(variant or HOLDEM)
    reader = HandReader(played, board)
    dealt = reader.file(file) if file else reader.arguments(hands)
    if board and not file:  # a file may list many hands that could be held, and not one table
        _require_one_deck(played, dealt)
    if evaluator:
        _ask_evaluator(evaluator, dealt, as_json)
        return
    judgements = [by_the_rules(played, hand) for hand in dealt]
    if as_json:
        options.print_json([each.to_json() for each in judgements])
    else:
        click.echo(_text(played, judgements))


def _require_one_deck(variant: Variant, hands: Sequence[Hand]) -> None:
    holders: dict[int, int] = {}
    for number, hand in enumerate(hands, start=1):
        for card in board_and_hole(variant, hand)[1]:
            if (first := holders.setdefault(card, number)) != number:
                raise InputError(f"hands {first} and {number} both hold {card_name(card)}")


def _ask_evaluator(evaluator: ChosenEvaluator, hands: Sequence[Hand], as_json: bool) -> None:
    """Where the evaluator is wrong, the rules' judgement is shown, beside its value and mistake."""
    name, variant = evaluator.name, evaluator.variant
    for number, hand in enumerate(hands, start=1):
        if len(hand) not in evaluator.by_size:
            raise InputError(
                f"{name} cannot evaluate hand {number}, {words.written(variant, hand)}: it takes "
                f"{any_of(sorted(evaluator.by_size))} cards, not {len(hand)}. Leave out --plugin "
                "to ask the rules"
            )
    theirs = evaluator.evaluations(hands)
    judgements = [
        each.judgement if each.judgement and not each.mistake else by_the_rules(variant, hand)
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
        click.echo(_text(variant, judgements, remarks))
    if wrong := sum(1 for each in theirs if each.mistake):
        log.warning("%s is wrong about %s.", name, counted(wrong, "hand"))
        sys.exit(1)


def _remark(name: str, value: object, mistake: Finding) -> str:
    wrong = f"Wrong: {mistake.message}"
    return wrong if value is None else f"{name}'s value: {value}. {wrong}"


def _json(judgement: Judgement, theirs: Evaluation) -> dict[str, Any]:
    mistake = theirs.mistake.to_json() if theirs.mistake else None
    return judgement.to_json() | {"plugin_value": theirs.value, "plugin_mistake": mistake}


def _text(
    variant: Variant, judgements: Sequence[Judgement], mistakes: Mapping[int, str] = {}
) -> str:
    """`mistakes` has a line to go under each hand, by its number, that an evaluator got wrong."""
    width, lines = len(str(len(judgements))), []
    shown = [words.written(variant, each.cards) for each in judgements]
    longest = max(20, *map(len, shown))
    for number, (cards, each) in enumerate(zip(shown, judgements, strict=True), start=1):
        strength = rules_of(variant).strengths[each.hand_class]
        label = f"{number:>{width}}. " if len(judgements) > 1 else ""
        lines.append(
            f"{label}{cards:{longest}}  {words.title(strength):15}  "
            f"{'true class' if number in mistakes else 'class'} {each.hand_class:4}"
        )
        if strength.faces:
            best = "best five" if len(strength.faces) == 5 else "best cards"
            lines[-1] += f"  {best}: {format_cards(each.best) or 'not decoded'}"
        if number in mistakes:
            lines.append(f"{' ' * len(label)}  {mistakes[number]}")
    if len(judgements) > 1:
        lines.append(f"By the rules: {_outcome(judgements)}" if mistakes else _outcome(judgements))
    return "\n".join(lines)


def _outcome(judgements: Sequence[Judgement]) -> str:
    top = max(each.hand_class for each in judgements)
    if not top:
        return "No hand qualifies."
    winners = [str(n) for n, each in enumerate(judgements, start=1) if each.hand_class == top]
    names = some_of(winners)
    return f"Hands {names} tie." if len(winners) > 1 else f"Hand {names} wins."
