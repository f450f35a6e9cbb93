"""`testbed eightoff`."""

import re
import sys
from contextlib import ExitStack
from pathlib import Path
from typing import Any

import click

from testbed import InputError, Settings, games
from testbed.games import counted, options
from testbed_eightoff import par, refereeing, surveys
from testbed_eightoff.board_text import format_board
from testbed_eightoff.cli import display, parameters
from testbed_eightoff.cli.play import Session
from testbed_eightoff.cli.transcripts import parse_solution
from testbed_eightoff.hookspecs import Limits, Outcome, Verdict
from testbed_eightoff.rules import HOME, IllegalMove, Position, numbered_deal, replay

_FILE = click.Path(path_type=Path)


@click.group()
def eightoff() -> None:
    """Play, solve and survey Eight Off patience.

    \b
    Examples:
      testbed eightoff play --winnable
      testbed eightoff solve --deal 1
      testbed eightoff hint my-board.txt
      testbed eightoff survey --deals 1-32000

    A FILE is a board, as fc-solve or these commands print it; - is standard input.
    """


@eightoff.command()
@parameters.board
@parameters.which_deal
@click.option("--boards", is_flag=True, help="Show the board after every move.")
@click.option("--notation", is_flag=True, help="Print only the moves, in fc-solve's notation.")
@options.solver("search")
@parameters.shorten
@parameters.shortest
@parameters.limits
@options.as_json
def solve(boards: bool, notation: bool, solver: str, as_json: bool, **chosen: Any) -> None:
    """Solve a deal or a position, or prove that it cannot be won.

    Example: testbed eightoff solve --deal 617 --shortest
    """
    if boards + notation + as_json > 1:
        raise click.UsageError("give only one of --boards, --notation and --json")
    position, wants_proof = parameters.position(chosen), chosen["shortest"]
    solver = parameters.solver(solver, chosen)
    outcome = refereeing.solve(position, solver, *parameters.limits_and_settings(chosen))
    score = position.after(*outcome.moves).score
    if as_json:
        facts = {"verdict": outcome.verdict, "moves": outcome.moves, "score": score}
        if wants_proof or outcome.lower_bound is not None:
            is_proved = outcome.lower_bound == len(outcome.moves)
            facts |= {"shortest": is_proved, "lower_bound": outcome.lower_bound}
        options.print_json(facts)
        return
    solved = outcome.verdict == "solved"
    summary = display.solved(outcome) if solved else display.no_win(outcome.verdict, score)
    if notation:
        click.echo(display.notation(outcome.moves if solved else ()), nl=solved)
        click.echo(summary, err=True)
        return
    click.echo(display.board(position) + "\n")
    if outcome.verdict != "unsolvable":
        for number, (words, after) in enumerate(display.steps(position, outcome.moves), start=1):
            click.echo(f"{number:3}. {words}")
            if boards:
                click.echo(f"\n{display.board(after)}\n")
    click.echo(summary)


@eightoff.command("deal")
@click.argument("number", type=int, required=False)
@parameters.which_deal
@parameters.winnable
@options.as_json
def deal_(number: int | None, as_json: bool, **chosen: Any) -> None:
    """Print a deal in the text that fc-solve reads.

    Example: testbed eightoff deal 617 > board.txt
    """
    if number is not None and chosen["deal"] is not None:
        raise click.UsageError("give the number once")
    if number is not None:
        chosen["deal"] = number
    if chosen["winnable"] and not parameters.is_given(chosen):
        parameters.draw_a_seed(chosen)
    position = parameters.position(chosen)
    if as_json:
        cells = [None if card is None else games.card_name(card) for card in position.cells]
        columns = [list(map(games.card_name, cards)) for cards in position.columns]
        options.print_json({"cells": cells, "columns": columns})
    else:
        click.echo(format_board(position))


@eightoff.command()
@parameters.board
@parameters.which_deal
@parameters.winnable
@click.option("--save", type=_FILE, help="Save the game in this new file, after every move.")
@click.option("--resume", type=_FILE, help="Go on with this saved game, and keep saving it.")
@options.solver("search")
def play(save: Path | None, resume: Path | None, solver: str, **chosen: Any) -> None:
    """Play a game in the terminal. With no deal given, it is a random one.

    Example: testbed eightoff play --winnable --save game.txt
    """
    settings = Settings(timeout=chosen.pop("timeout"), memory_limit=chosen.pop("memory_limit"))
    if resume and (parameters.is_given(chosen) or chosen["winnable"]):
        raise click.UsageError("a saved game has its own deal, so give --resume no other")
    if Path("-") in (resume, chosen["file"]):
        raise click.UsageError("the moves come from standard input, so the board cannot")
    with ExitStack() as stack:
        saved = stack.enter_context(
            games.SavedGame.open("testbed eightoff play", resume=resume, save=save)
        )
        if resume:
            game = parameters.resumed(saved.resumed, str(resume))
        else:
            if not parameters.is_given(chosen):
                parameters.draw_a_seed(chosen)
            game = parameters.game(chosen)
        connection = stack.enter_context(games.connect("eightoff", solver, settings))

        def decide(position: Position, limits: Limits) -> Outcome:
            puzzle = refereeing.Puzzle("this position", position)
            return connection.call(refereeing.decide, puzzle, limits)[0]

        Session(game, decide, saved).run()


@eightoff.command()
@parameters.board
@parameters.which_deal
@options.solver("search")
@parameters.limits
@options.as_json
def hint(solver: str, as_json: bool, **chosen: Any) -> None:
    """Give a next move that keeps the game winnable.

    Example: testbed eightoff hint my-board.txt
    """
    position = parameters.position(chosen)
    limits, settings = parameters.limits_and_settings(
        chosen | {"shorten": refereeing.HINT_SEARCHES}
    )
    outcome = refereeing.solve(position, solver, limits, settings)
    moves = outcome.moves if outcome.verdict == "solved" else []
    # Up to the next card home, so that whoever follows hints cannot go round in circles.
    plan = moves[: next((n for n, move in enumerate(moves, start=1) if move[1] == HOME), 0)]
    if as_json:
        move = plan[0] if plan else None
        options.print_json({"verdict": outcome.verdict, "move": move, "plan": plan})
    elif plan:
        first, *rest = (words for words, _ in display.steps(position, plan))
        click.echo("\n".join([f"Move {first} ({plan[0]}).", *(f"  then {each}" for each in rest)]))
    elif position.won:
        click.echo("The game is already won.")
    else:
        click.echo(display.no_win(outcome.verdict, position.after(*outcome.moves).score))


@eightoff.command()
@click.argument("files", nargs=-1, metavar="[FILE] SOLUTION", type=_FILE)
@parameters.which_deal
@options.as_json
def verify(files: tuple[Path, ...], as_json: bool, **chosen: Any) -> None:
    """Replay a solution or a game in progress; exit 1 unless it wins.

    A SOLUTION that starts with its board needs no other.

    Example: testbed eightoff verify --deal 617 moves.txt
    """
    if len(files) not in (1, 2) or files == (Path("-"),) * 2:
        raise click.UsageError("give a solution, after a board or with --deal; only one may be -")
    *board, solution = files
    text, name = games.read_text(solution, limit_mb=4), games.file_name(solution)
    chosen["file"] = board[0] if board else None
    if parameters.is_given(chosen):
        position = parameters.position(chosen)
    else:
        position = parameters.board_in_solution(text, name)
    written = parse_solution(text, name)
    moves, illegal, verdict = [move for _, move in written], None, None
    try:
        end, singles = replay(position, moves)
    except IllegalMove as error:
        end, singles = replay(position, moves[: error.number - 1])
        line, move = written[error.number - 1]
        illegal = {"number": error.number, "line": line, "move": move, "reason": error.reason}
        text = f"FAILED: on line {line}, {error}.\n\n{display.board(end)}"
    else:
        text = f"It wins, in {counted(len(singles), 'single-card move')}."
        verdict = "solved" if end.won else _prospects(end)
        if not end.won:
            text = display.in_progress(end, len(singles), verdict)
    valid = end.won and not illegal
    if as_json:
        facts = {"valid": valid, "moves": len(singles), "score": end.score, "illegal": illegal}
        options.print_json(facts | {"verdict": verdict})
    else:
        click.echo(text)
    sys.exit(0 if valid else 1)


def _prospects(position: Position) -> Verdict:
    try:
        return refereeing.solve(position).verdict
    except games.Unavailable:  # `search` needs a compiler, and replaying moves should not
        return "gave_up"


@eightoff.command()
@click.option("--deals", metavar="A-B", help="These numbered deals.")
@click.option(
    "--games",
    "count",
    type=click.IntRange(1, 10**10),
    metavar="N",
    help="The first N deals of --seed.",
)
@options.seed
@options.solver("search")
@parameters.shorten
@parameters.shortest
@parameters.limits
@options.long_job
@options.as_json
def survey(deals: str | None, count: int | None, solver: str, as_json: bool, **chosen: Any) -> None:
    """Play many deals, for the win rate and the scores.

    Example: testbed eightoff survey --games 100000 --seed 7
    """
    if (count is None) == (deals is None):
        raise click.UsageError("give either --deals A-B or --games N")
    solver = parameters.solver(solver, chosen)
    limits, settings = parameters.limits_and_settings(chosen)
    numbers = range(1, count + 1) if count else _deal_range(str(deals))
    result = surveys.survey(solver, numbers, settings.seed if count else None, limits, settings)
    options.show(result, display.survey, as_json)


@eightoff.command()
@click.option("--batches", type=click.IntRange(1, 100_000), default=20, show_default=True)
@options.seed
@options.solver("greedy")
@parameters.limits
@options.long_job
@options.as_json
def experiment(batches: int, solver: str, as_json: bool, **chosen: Any) -> None:
    """Play batches of 100 random deals, for the mean and variance of their wins.

    Example: testbed eightoff experiment --batches 24
    """
    result = surveys.experiment(solver, batches, *parameters.limits_and_settings(chosen))
    options.show(result, display.experiment, as_json)


@eightoff.command("par")
@click.argument("file", type=_FILE)
@click.option("--deals", metavar="A-B", default="1-32000", show_default=True, help="These deals.")
@options.long_job
def par_(file: Path, deals: str, **chosen: Any) -> None:
    """Prove the fewest moves that win each numbered deal, and write them to FILE.

    Example: testbed eightoff par par.json --checkpoint par-job.json
    """
    output, numbers = games.Output(file, "par", "json"), _deal_range(deals)
    output.require_replaceable()
    output.write(par.file_text(numbers.start, par.prove(numbers, Settings(**chosen))))


def _deal_range(text: str) -> range:
    found = re.fullmatch(r"\s*(\d{1,9})\s*(?:(?:-|\.\.|\u2013)\s*(\d{1,9})\s*)?", text)
    if not found or int(found[1]) > int(found[2] or found[1]):
        raise InputError(f"--deals takes a range such as 1-1000, not {text[:40]!r}")
    first, last = int(found[1]), int(found[2] or found[1])
    for end in (first, last):
        numbered_deal(end)  # which refuses a number that is no deal's
    return range(first, last + 1)
