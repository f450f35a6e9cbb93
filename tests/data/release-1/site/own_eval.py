"""Somebody else's installed evaluator, which uses the testbed's own C."""

from pathlib import Path

import testbed
from testbed.poker import Header

options = testbed.PluginOptions(include=[testbed.C_SRC / "evaluators"])
plugin = Header(Path(__file__).with_name("OWN_eval.h"), options=options)
