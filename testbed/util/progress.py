"""Progress bars on stderr, when that is a terminal."""

import sys
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from typing import TypeAlias

#: Moves a bar to a fraction between 0 and 1.
Advance: TypeAlias = Callable[[float], None]
NewBar: TypeAlias = Callable[[str], AbstractContextManager[Advance]]


@contextmanager
def progress(label: str) -> Iterator[Advance]:
    """Show one bar for the length of the block, and yield a function that moves it."""
    with progress_bars() as new_bar, new_bar(label) as advance:
        yield advance


@contextmanager
def progress_bars() -> Iterator[NewBar]:
    """For several bars at once. Yields a function like `progress`, which any thread may call."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield lambda label: nullcontext(lambda fraction: None)
        return

    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeElapsedColumn

    display = Progress(
        TextColumn("{task.description}", markup=False),
        BarColumn(),
        TaskProgressColumn(),
        TimeElapsedColumn(),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        refresh_per_second=4,  # drawing competes with what is being timed
    )

    @contextmanager
    def new_bar(label: str) -> Iterator[Advance]:
        task = display.add_task(label, total=1)
        try:
            yield lambda fraction: display.update(task, completed=fraction)
        finally:
            display.remove_task(task)

    with display:
        yield new_bar
