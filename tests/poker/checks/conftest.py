import pytest

from testbed.poker.checks.random_hands import Budget


@pytest.fixture
def few_random_hands(monkeypatch):
    monkeypatch.setattr(Budget, "SECONDS", 0.01)
    monkeypatch.setattr(Budget, "SECONDS_FOR_MANY_HANDS", 0)
    monkeypatch.setattr(Budget, "SECONDS_BEFORE_EVERY_HAND", 0.01)
