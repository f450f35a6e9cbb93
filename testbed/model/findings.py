"""What a check has to say about an entrant."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any, Literal

from testbed.model.cards import Card, card_name, format_cards, parse_cards
from testbed.model.mixins import AsJson, InVariant
from testbed.util.text import counted, one_line, printable

#: The most failing hands that one finding keeps.
MOST_FAILING = 1000
_FINDINGS_IN_FULL, _FINDINGS_IN_SHORT = 4, 30

# The metadata of fields; see `AsJson`.
_NOT_IN_JSON = {"omit": True}
_CARDS_BY_NAME = {
    "unstruct_hook": lambda hands: [[card_name(card) for card in hand] for hand in hands],
    "struct_hook": lambda hands, _: tuple(parse_cards(" ".join(hand)) for hand in hands),
}


@dataclass(frozen=True)
class Finding(AsJson):
    """One mistake: how often it was seen, and its simplest example in words and cards.

    `group` tells apart mistakes of one kind, by where they show, such as the category "flush".
    `failing` has more hands that show the mistake. A results file does not keep those.
    `example` is `hands` as text, where a plain list of their cards would be unclear.
    """

    kind: str
    message: str
    hands: tuple[tuple[Card, ...], ...] = field(default=(), metadata=_CARDS_BY_NAME)
    count: int = 1
    _: KW_ONLY
    group: str = ""
    example: str = field(default="", repr=False, metadata={"omit_if_default": True})
    failing: tuple[tuple[Card, ...], ...] = field(
        default=(), repr=False, compare=False, metadata=_NOT_IN_JSON
    )


def by_kind(findings: Iterable[Finding]) -> list[Finding]:
    """The first of each kind and group, with the counts and the failing hands of all added up.

    A finding with no group stands for its whole kind, so it takes in all that come after it.
    """
    kept: dict[tuple[str, str], Finding] = {}
    for finding in findings:
        key = finding.kind, "" if (finding.kind, "") in kept else finding.group
        if first := kept.get(key):
            failing = (first.failing + finding.failing)[:MOST_FAILING]
            finding = replace(first, count=first.count + finding.count, failing=failing)
        kept[key] = finding
    return list(kept.values())


class Fault(Exception):
    """Raised to report a finding that ends the work on an entrant."""

    def __init__(self, finding: Finding) -> None:
        super().__init__(finding)
        self.finding = finding

    def __str__(self) -> str:
        return self.finding.message


@dataclass(frozen=True)
class ExhaustivePlan:
    """The exhaustive check: how many shards it has, and what is covered once they have all run.

    `seconds` is about how long it takes on one core, if that is known. `options` is JSON data that
    `Suite.check_shard` gets as keyword arguments. A checkpoint resumes only with the same ones.
    `is_proof` says that its cases are all that there are, so that an entrant that passes is proved.
    """

    shards: int
    cases: int
    coverage: str
    _: KW_ONLY
    is_proof: bool = False
    seconds: float = 0.0
    options: Mapping[str, Any] = field(default_factory=dict, hash=False)


@dataclass(frozen=True)
class Commit:
    """The git commit that an entrant comes from.

    With `has_changes`, the entrant was in the working tree, and its own files were not as that
    commit has them. `history` is set for one of a range, as in `score@v1..HEAD`.
    """

    id: str
    subject: str = ""
    has_changes: bool = False
    history: str = ""

    @property
    def short_id(self) -> str:
        return self.id[:7]


@dataclass(frozen=True)
class CheckResult(InVariant, AsJson):
    """The outcome of checking one entrant.

    A suite gives the number of `cases` that it examined, their `coverage` in words that can follow
    "passed on", and its `findings`. It may also give:

    - `details`: facts about the entrant for a report, such as its compiler.
    - `answers`: the entrant's answer to each of some questions. The host compares the entrants
      that were asked the same question.
    - `proved`: the questions whose answers the suite has confirmed. Another entrant that answers
      one of them differently fails.
    - `exhaustive`: if the quick check finds nothing, the host runs the exhaustive check that this
      describes.

    The host fills in `name`, `suite`, `variant`, `default_variant`, `agrees_with` and
    `disagrees_with`; `is_proof`, from the exhaustive check's plan; and `commit`, unless the plugin
    is installed or is in no git repository.
    """

    cases: int = 0
    coverage: str = "the check did not finish"
    findings: Sequence[Finding] = ()
    _: KW_ONLY
    name: str = ""
    suite: str = ""
    variant: str = ""
    default_variant: str = field(default="", repr=False)
    is_proof: bool = False
    agrees_with: tuple[str, ...] = ()
    disagrees_with: tuple[str, ...] = ()
    details: dict[str, str] = field(default_factory=dict)
    commit: Commit | None = field(default=None, repr=False)
    answers: Mapping[str, str] = field(
        default_factory=dict, repr=False, compare=False, metadata=_NOT_IN_JSON
    )
    proved: Collection[str] = field(default=(), repr=False, compare=False, metadata=_NOT_IN_JSON)
    exhaustive: ExhaustivePlan | None = field(
        default=None, repr=False, compare=False, metadata=_NOT_IN_JSON
    )

    first_in_json = ("name", "suite", "variant", "passed", "verdict")

    @property
    def passed(self) -> bool:
        return not self.findings

    @property
    def verdict(self) -> Literal["proved", "passed", "failed"]:
        """An entrant is proved if it passed on every case that there is."""
        if not self.passed:
            return "failed"
        return "proved" if self.is_proof else "passed"


def finding_line(finding: Finding) -> str:
    return printable(f"{_label(finding)} {finding.message}")


def worst_findings(findings: Sequence[Finding]) -> tuple[list[Finding], list[Finding]]:
    """The few to show in full, and those to show in short, each in the order in which they came.

    The worst are the commonest of each kind, and then the commonest of the rest.
    """
    commonest = sorted(findings, key=lambda finding: -finding.count)
    of_each_kind = list({finding.kind: finding for finding in reversed(commonest)}.values())
    ranked = of_each_kind + [finding for finding in commonest if finding not in of_each_kind]
    in_full = ranked[: max(_FINDINGS_IN_FULL, len(of_each_kind))]
    in_short = ranked[len(in_full) :][:_FINDINGS_IN_SHORT]
    return [f for f in findings if f in in_full], [f for f in findings if f in in_short]


def finding_lines(findings: Sequence[Finding]) -> list[str]:
    in_full, in_short = worst_findings(findings)
    lines = [*map(finding_line, in_full)]
    lines += [one_line(f"{_label(each)} {example_of(each) or each.message}") for each in in_short]
    if left_out := len(findings) - len(lines):
        lines.append(f"And {counted(left_out, 'rarer finding')}; --json has them all.")
    return lines


def example_of(finding: Finding) -> str:
    return finding.example or " and ".join(map(format_cards, finding.hands))


def _label(finding: Finding) -> str:
    group = f": {finding.group}" if finding.group else ""
    count = f", {finding.count:,} times" if finding.count > 1 else ""
    return f"[{finding.kind}{group}{count}]"
