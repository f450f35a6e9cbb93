import pytest

from testbed.poker.checks.random_hands import Budget


@pytest.fixture(autouse=True)
def quick_compiles(monkeypatch):
    """At -O3, compiling takes most of a check. A test that needs -O3 deletes this variable."""
    monkeypatch.setenv("CFLAGS", "-Og")


@pytest.fixture
def few_random_hands(monkeypatch):
    monkeypatch.setattr(Budget, "SECONDS", 0.01)
    monkeypatch.setattr(Budget, "SECONDS_FOR_MANY_HANDS", 0)
    monkeypatch.setattr(Budget, "SECONDS_BEFORE_EVERY_HAND", 0.01)
