"""What the workers of one run share must not outlive the run."""

from pathlib import Path

import pytest

from support import c_evaluator, check_one
from testbed.util import run_cache

calls = []


@run_cache.once_per_run
def double(number):
    calls.append(number)
    return 2 * number


def test_functions_that_may_share_a_name_are_refused():
    with pytest.raises(TypeError, match="top-level"):
        run_cache.once_per_run(lambda: 0)


def test_a_result_is_shared_within_a_run_by_its_arguments_and_then_forgotten():
    for _ in range(2):
        with run_cache.one_run(), run_cache.one_run():
            assert [double(1), double(2), double(1)] == [2, 4, 2]
            folder = Path(run_cache.folder.get())
        assert not folder.exists()
    assert (double(1), calls) == (2, [1, 2, 1, 2, 1])


def test_a_header_that_is_edited_between_two_checks_is_built_again():
    assert check_one(c_evaluator()).passed
    assert not check_one(c_evaluator(ranktran="r - 1")).passed
