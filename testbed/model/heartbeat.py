"""A few bytes that a worker process shares with the host: what it is doing, and to which cards.

The bytes outlive a crash, so the host can name the case that caused it. The host counts any change
in them as progress, and stops a worker that makes none. A check also sends the host its findings as
it goes, so that a later crash or hang does not lose them.
"""

import ctypes
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple

from testbed.model.cards import DECK, Card, card_name
from testbed.model.findings import CheckResult, Fault, Finding

_ACTIVITY_BYTES = 128


class Heartbeat(ctypes.Structure):
    timeout_suspended: bool

    _fields_ = (
        ("beats", ctypes.c_uint64),
        ("fraction_done", ctypes.c_double),
        # Which block of random cases a check is on, from 1; or else 0. After a fault in a batch of
        # such a block, the host sets this for the next worker, which tries only that block.
        ("block", ctypes.c_uint32),
        ("timeout_suspended", ctypes.c_bool),
        # The entrant has been given many cases in one call, and `cards` holds the first of them.
        ("in_batch", ctypes.c_bool),
        # Set by the host after a fault in a batch: it asks for batches of one, to find the case.
        ("single_cases", ctypes.c_bool),
        # `cards` holds two hands of one size, which the entrant is comparing.
        ("two_hands", ctypes.c_bool),
        ("card_count", ctypes.c_uint8),
        ("cards", ctypes.c_uint8 * len(DECK)),
        ("activity", ctypes.c_char * _ACTIVITY_BYTES),
    )

    def doing(self, activity: str, cards: Sequence[Card] = (), *, two_hands: bool = False) -> None:
        """Begin a step. A finding will say "while ACTIVITY CARDS"."""
        self.beats += 1
        self.activity = activity.encode()[:_ACTIVITY_BYTES]
        self.in_batch, self.two_hands = False, two_hands
        self.card_count = len(cards)
        self.cards[: len(cards)] = cards

    def current_case(
        self, activity: str, first: Sequence[Card], *, batch: bool = False, two_hands: bool = False
    ) -> memoryview:
        """Begin a loop. It must write the cards of each case into the returned bytes."""
        self.doing(activity, first, two_hands=two_hands)
        self.in_batch = batch
        return memoryview(self.cards).cast("B")[: len(first)]

    @contextmanager
    def without_timeout(self, activity: str) -> Iterator[None]:
        """For slow work that is not the entrant's own, such as compiling it."""
        was_suspended = self.timeout_suspended
        earlier_step = self.activity.decode(errors="ignore"), self.cards[: self.card_count]
        self.doing(activity)
        self.timeout_suspended = True
        try:
            yield
        finally:
            self.timeout_suspended = was_suspended
        self.doing(*earlier_step)

    def finding(self, kind: str, what: str, advice: str = "") -> Finding:
        """A finding that says `what` happened, and during which step."""
        # A wild write by the entrant may have reached these bytes too.
        cards = tuple(card for card in self.cards[: self.card_count] if card in DECK)
        half = len(cards) // 2
        hands = tuple(filter(None, (cards[:half], cards[half:]) if self.two_hands else (cards,)))
        words = [what, "while", self.activity.decode(errors="replace") or "starting"]
        if self.in_batch:
            words.append("a batch that starts with")
        if hands:
            words.append(" with ".join(" ".join(map(card_name, hand)) for hand in hands))
        return Finding(kind, f"{' '.join(words)}.{advice}", hands)


class Saved(NamedTuple):
    """A message from a check to the host: its findings so far, or else its whole result."""

    progress: Sequence[Finding] | CheckResult


_current = Heartbeat()
_send: Callable[[Saved], None] | None = None


def current() -> Heartbeat:
    """This process's heartbeat. Outside a worker, nothing reads it."""
    return _current


def share(heartbeat: Heartbeat, send: Callable[[Saved], None]) -> None:
    """A worker calls this as it starts, with the shared bytes and its way to reach the host."""
    global _current, _send
    _current, _send = heartbeat, send


def alive() -> None:
    """Tell the testbed that a long step is still making progress, so that it is not stopped."""
    _current.beats += 1


def doing(activity: str, cards: Sequence[Card] = ()) -> None:
    """Name the next step, so that a crash or a hang can be reported as "while solving deal 7"."""
    _current.doing(activity, cards)


def fault(kind: str, what: str) -> Fault:
    """A Fault whose message is `what`, followed by the current step."""
    return Fault(_current.finding(kind, what))


def collect(findings: Iterable[Finding]) -> list[Finding]:
    """The findings as a list. Each is sent to the host before the next is looked for."""
    found = []
    for finding in findings:
        found.append(finding)
        _save(found)
    return found


def conclude(result: CheckResult) -> None:
    """The check is over. What follows only adds advice, so if that crashes, this result stands."""
    _save(result)


def _save(progress: Sequence[Finding] | CheckResult) -> None:
    if _send:
        with suppress(OSError):  # the host learns of a broken connection by itself
            _send(Saved(progress))
