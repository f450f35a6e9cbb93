"""The parts of testbed.games that a suite's check is written with."""

import pytest

from testbed import games


@pytest.mark.parametrize(("kind", "tried"), [("answer", 5), ("compile", 1)])
def test_c_that_does_not_compile_is_tried_only_once(kind, tried):
    def judge(case):
        raise games.Fault(games.Finding(kind, "no"))

    assert [finding.count for finding in games.examine(range(5), judge)] == [tried]
