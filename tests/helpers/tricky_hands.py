"""A cheap proof that a plugin is loaded and called rightly, for where a check proves no more."""

import testbed
from support import TRICKY
from testbed.poker import judge


def judges_rightly(plugin, **options):
    """The evaluator meets the tricky hands, and one hand of every class to compare them with."""
    settings = testbed.Settings(options=testbed.PluginOptions(**options))
    judged = judge(*(row["cards"] for row in TRICKY), plugin=plugin, settings=settings)
    return [hand.hand_class for hand in judged] == [int(row["class"]) for row in TRICKY]
