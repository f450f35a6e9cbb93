"""In a worker: stopping in the middle of a call, while other workers take their turns."""

from multiprocessing.connection import Connection
from typing import NamedTuple

#: The worker's program sets this as it starts.
host: Connection | None = None


class Waiting(NamedTuple):
    """The reply to a call that has not ended. The host goes on with it through `Worker.resume`."""

    #: Of several workers that are waiting, the one with the lowest place goes next.
    place: float


def wait_for_turn(place: float) -> None:
    assert host is not None
    host.send(Waiting(place))
    host.recv()
