"""Every kind of callable, as a hook, gets the arguments that it names."""

import functools
import operator
from types import SimpleNamespace

import pluggy
import pytest

from testbed import hookimpl
from testbed.games import Fault, hookspec
from testbed.model.hooks import bind_hooks, has_hooks


class Hooks:
    @hookspec
    def my_move(self, table, hand): ...


def bound(plugin):
    return bind_hooks(plugin, Hooks, prefix="my_", required=())


def move(function, **options):
    return bound(SimpleNamespace(my_move=hookimpl(function, **options)))["move"]


class Compiled:
    """Like a Cython function: it has a signature, but is not a Python function."""

    def __init__(self, function):
        functools.update_wrapper(self, function)

    def __call__(self, *arguments, **keywords):
        return self.__wrapped__(*arguments, **keywords)


OTHER_KINDS = [functools.cache, functools.partial, Compiled]


@pytest.mark.parametrize("kind", [lambda function: function, *OTHER_KINDS])
@pytest.mark.parametrize(
    ("function", "expected"),
    [
        (lambda table, hand: (table, hand), ("T", "H")),
        (lambda hand, table: (table, hand), ("T", "H")),
        (lambda hand, table, /: (table, hand), ("T", "H")),
        (lambda hand: hand, "H"),
        (lambda: 0, 0),
        (lambda table, hand=None: (table, hand), ("T", "H")),
        (lambda hand=None, table=None: (table, hand), ("T", "H")),
        (lambda table, depth=3, hand=None: (table, depth, hand), ("T", 3, "H")),
        (lambda table, depth=3: (table, depth), ("T", 3)),
        (lambda *, hand, table=None: (table, hand), ("T", "H")),
    ],
)
def test_arguments_are_matched_by_name(kind, function, expected):
    assert move(kind(function))("T", "H") == expected


@pytest.mark.parametrize("kind", [lambda function: function, *OTHER_KINDS])
@pytest.mark.parametrize(
    "function",
    [
        lambda hand, t: 0,
        lambda t, h: 0,
        lambda hand, table, *, more: 0,
        lambda depth=3, hand=None, /: 0,
        lambda *both, **others: 0,
        lambda table, *rest: 0,
    ],
)
def test_parameters_that_cannot_be_matched_by_name_are_a_finding(kind, function):
    with pytest.raises(Fault, match=r"write the hook as my_move\(table, hand\)"):
        move(kind(function))


@pytest.mark.parametrize("function", [functools.cache(operator.add), functools.partial(max)])
def test_so_is_a_built_in_with_other_names_or_with_no_signature(function):
    with pytest.raises(Fault, match=r"write the hook as my_move\(table, hand\)"):
        move(function)


def test_a_decorator_that_uses_wraps_shows_the_names():
    def inner(hand):
        return hand

    def wrapper(*given):
        return inner(*given)

    with pytest.raises(Fault, match=r"use functools\.wraps"):
        move(wrapper)
    assert move(functools.wraps(inner)(wrapper))("T", "H") == "H"


def test_a_hook_that_needs_no_matching_is_called_directly():
    function = functools.cache(lambda table, hand, depth=3: 0)
    assert move(function) is function


@pytest.mark.parametrize(
    "method",
    [
        hookimpl(functools.cache(lambda self, hand: hand)),
        functools.cache(hookimpl(lambda self, hand: hand)),
        hookimpl(staticmethod(lambda hand: hand)),
        staticmethod(hookimpl(functools.cache(lambda hand: hand))),
        hookimpl(classmethod(lambda cls, hand: hand)),
        classmethod(pluggy.HookimplMarker("testbed")(lambda cls, hand: hand)),
    ],
)
def test_methods_with_their_decorators_in_any_order(method):
    plugin = type("Plugin", (), {"my_move": method, "other": property(lambda self: 1 / 0)})
    assert has_hooks(plugin)
    assert bound(plugin())["move"]("T", "H") == "H"


def test_pluggys_options():
    renamed = hookimpl(functools.cache(lambda hand: hand), specname="my_move")
    optional = hookimpl(lambda: 0, optionalhook=True)
    assert list(bound(SimpleNamespace(quick=renamed, my_future=optional))) == ["move"]
    with pytest.raises(Fault, match="cannot be a wrapper"):
        move(lambda: (yield), wrapper=True)


def test_a_cached_hook_that_is_misspelt_is_a_finding_but_a_cached_copy_is_not():
    hook = hookimpl(lambda hand: hand)
    assert list(bound(SimpleNamespace(my_move=hook, quick=functools.cache(hook)))) == ["move"]
    with pytest.raises(Fault, match="Did you mean my_move"):
        bound(SimpleNamespace(my_mvoe=functools.cache(hook)))


def test_an_object_that_cannot_be_looked_into_is_no_hook():
    class Proxy:
        __call__ = print
        __dict__ = property(lambda self: 1 / 0)

    assert list(bound(SimpleNamespace(my_move=hookimpl(lambda: 0), proxy=Proxy()))) == ["move"]
