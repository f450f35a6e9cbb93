"""What a report says of an entrant that failed: each finding, under a heading in words."""

from collections.abc import Iterator, Sequence

from testbed.model.findings import CheckResult, Finding, example_of, worst_findings
from testbed.reporting import cells
from testbed.reporting.document import Block, Cell, Fold, Section, Verbatim, WithCards
from testbed.reporting.runs import Contest
from testbed.util.text import counted

#: Any further failures of a section show only their first finding, so that the page stays small.
MOST_IN_FULL = 30
_LONGEST_IN_A_CELL = 300

# Any other kind, such as `illegal_move`, is its own heading.
_HEADINGS = {
    "answer": "An answer of the wrong form",
    "batch": "A batch differs from single hands",
    "bias": "An estimate is too far from the truth",
    "bound": "A wrong bound on what a player holds",
    "card_order": "The value depends on the order of the cards",
    "cases": "A wrong number of cases",
    "category_only": "Only the categories are told apart",
    "checksum": "A wrong answer while it was timed",
    "compile": "It does not compile",
    "contradicted": "Another entrant's proved answer contradicts it",
    "convention": "It needs other options",
    "crash": "It crashed",
    "decode": "Decode gives the wrong cards",
    "decode_rank": "Decode gives the wrong rank",
    "duplicate_name": "Another plugin has its name",
    "equity": "A wrong equity",
    "exception": "It raised an exception",
    "exit": "It exited",
    "false_bound": "It denies a solution of a length that exists",
    "false_paradox": "It sees a paradox where there is none",
    "false_tie": "Hands that differ are tied",
    "false_unsolvable": "It calls a position unsolvable that can be won",
    "field": "Its result lacks the value",
    "folded": "A player who folded was paid",
    "hole_cards": "It uses the wrong number of hole cards",
    "hook": "A hook is missing or wrong",
    "import": "It cannot be imported",
    "incomparable": "Its values cannot be put in order",
    "init": "It could not start",
    "interval": "Its intervals are wrong",
    "memory": "It used too much memory",
    "missing": "It does not exist at that revision",
    "no_answer": "It answered nothing",
    "non_integer": "A value is not an integer",
    "odd_chips": "An odd chip was divided or lost",
    "order": "The worse hand wins",
    "overflow": "It wrote outside its memory",
    "precision": "Its estimates vary too much",
    "protocol": "It broke the protocol",
    "rank": "A hand has the wrong rank",
    "rank_range": "A rank is out of range",
    "ranktran": "A rank is translated wrongly",
    "reinit": "A value changes after a second init",
    "reuse": "A value changes when a hand is used again",
    "reversed": "Its order is upside down",
    "sanitizer": "A sanitizer found an error",
    "seed": "The seed makes no difference",
    "side_pot": "A side pot went to the wrong player",
    "split": "A pot was shared unevenly",
    "split_tie": "Hands that tie get different values",
    "state": "An answer depends on earlier ones",
    "ties": "A wrong number of ties",
    "timeout": "It stopped making progress",
    "total": "Chips were lost or made",
    "unavailable": "It cannot run here",
    "uncalled": "An uncalled bet did not go back",
    "unfinished": "It did not finish the game",
    "unrepeatable": "One question got two answers",
    "variant": "It plays another variant",
    "winner": "A pot went to the wrong player",
    "wins": "A wrong number of wins",
    "working_tree": "A revision used the working tree's files",
    "worlds": "A wrong count of the possible worlds",
}


def heading(finding: Finding) -> str:
    words = _HEADINGS.get(finding.kind) or finding.kind.replace("_", " ").capitalize()
    return f"{words}: {finding.group}" if finding.group else words


def failure_cell(contest: Contest, check: CheckResult, *, has_a_fold: bool) -> Cell:
    """The first finding in short, with a link to the fold that has them all."""
    first = worst_findings(check.findings)[0][0]
    line = first.message.partition("\n")[0]
    example = line if len(line) <= _LONGEST_IN_A_CELL else example_of(first)
    return Cell(heading(first), WithCards(example), link=_title(contest, check) * has_a_fold)


def failure_folds(failed: Sequence[tuple[Contest, CheckResult]]) -> Iterator[Fold]:
    for contest, check in failed[:MOST_IN_FULL]:
        in_full, in_short = worst_findings(check.findings)
        blocks: list[Block] = [_finding(each, each.message) for each in in_full]
        blocks += [_finding(each, example_of(each) or each.message) for each in in_short]
        if left_out := len(check.findings) - len(blocks):
            blocks.append(f"results.csv has {counted(left_out, 'more finding')}.")
        yield Fold(_title(contest, check), blocks, {**contest.facets, **cells.facets_of(check)})


def _title(contest: Contest, check: CheckResult) -> str:
    return f"Why {contest.run.tagged(check.label)} failed"


def _finding(finding: Finding, message: str) -> Section:
    """Lines after the first may be a compiler's output, or the picture of a position."""
    first, _, rest = message.partition("\n")
    count = f" (seen {finding.count:,} times)" if finding.count > 1 else ""
    blocks: list[Block] = [WithCards(first), Verbatim(rest)] if rest else [WithCards(first)]
    return Section(heading(finding) + count, blocks)
