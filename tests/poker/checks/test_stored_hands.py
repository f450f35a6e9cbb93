"""The quick check's hands are kept in the cache, and are the same as if they were chosen anew."""

from inspect import unwrap
from pathlib import Path

import numpy as np
import pytest

from testbed import Settings
from testbed.poker.checks import quick_hands as module
from testbed.poker.rules.variants import variant_named

BADUGI = variant_named("badugi")


def hands_of_a_new_run(seed=Settings.seed):
    return unwrap(module.quick_hands)(BADUGI, seed)[0]


def stored():
    return sorted(Path("cache").rglob("*.hands"))


@pytest.fixture
def chosen(monkeypatch):
    """The hands of a first run, with an empty cache."""
    monkeypatch.setenv("TESTBED_CACHE", str(Path("cache").absolute()))
    return hands_of_a_new_run()


def test_a_later_run_has_the_same_hands_without_choosing_them(chosen, monkeypatch):
    monkeypatch.delattr(module, "_chosen_hands")
    assert np.array_equal(hands_of_a_new_run(), chosen)


def test_another_seed_has_other_hands_and_stores_none(chosen):
    before = stored()
    assert not np.array_equal(hands_of_a_new_run(Settings.seed + 1)[:100], chosen[:100])
    assert stored() == before


@pytest.mark.parametrize(
    "damage", [lambda _: b"", lambda data: data[:-400], lambda data: data.replace(b"\1", b"\2")]
)
def test_a_damaged_file_is_replaced(chosen, damage):
    (file,) = stored()
    file.write_bytes(damage(whole := file.read_bytes()))
    assert np.array_equal(hands_of_a_new_run(), chosen)
    assert file.read_bytes() == whole


@pytest.mark.parametrize("source", ["any_five.py", "similar_hands.py"])
def test_the_hands_of_other_code_are_replaced(chosen, source, monkeypatch):
    (old,), read = stored(), Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda path: read(path) + b"#" * (path.name == source))
    assert np.array_equal(hands_of_a_new_run(), chosen)
    (new,) = stored()
    assert new != old


def test_a_cache_that_cannot_be_written_does_no_harm(chosen, monkeypatch):
    monkeypatch.setenv("TESTBED_CACHE", str(stored()[0].absolute()))  # a file, and no folder
    assert np.array_equal(hands_of_a_new_run(), chosen)
