"""What an equity calculator is asked. It needs `equity_count`, `equity_sample` or both.

A calculator returns None for a matchup that it does not handle, such as one with weights. It is
never given one that cannot be dealt.
"""

from testbed import PluginInfo
from testbed.games import hookspec
from testbed_equity.rules import Matchup, Tally


class EquityHooks:
    @hookspec
    def equity_info(self) -> PluginInfo:
        """Name the calculator, and the variants that it plays if they are not just hold'em."""

    @hookspec
    def equity_count(self, matchup: Matchup) -> Tally | None:
        """The exact tally, over every case."""

    @hookspec
    def equity_count_part(self, matchup: Matchup, part: int, parts: int) -> Tally | None:
        """Optional: the tally of one part, from 0, if the cases are cut into so many of like cost.

        Each case is in just one part. The tally must give its `cases`, which may be 0. Without this
        hook, a long count cannot be shared between workers or saved on the way.
        """

    @hookspec
    def equity_sample(self, matchup: Matchup, trials: int, seed: int) -> Tally | None:
        """An unbiased estimate, which is at least as precise as that many independent trials.

        Where ranges overlap heavily it may be somewhat less precise, if its margins show that. The
        same seed, a number below 2**32, must give the same answer.
        """

    @hookspec
    def equity_seconds(self, matchup: Matchup, trials: int | None) -> float:
        """Optional: about how long that many trials take; or, for None, the exact tally.

        It decides whether to count or to sample, and how to cut a long job.
        Work it out from the matchup, and not by timing, so that those choices can be repeated.
        """
