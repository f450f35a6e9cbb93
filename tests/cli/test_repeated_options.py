"""No command drops a value of an option that is given twice."""

import click
import pytest

from support import cli, cli_json, refused
from testbed.cli import main

ROYAL = "As Ks Qs Js Ts"


def options_of_one_value(command=main, path=()):
    context = click.Context(command)
    for each in command.params:
        if isinstance(each, click.Option) and not (each.multiple or each.is_flag):
            yield path, each.opts
    if isinstance(command, click.Group):
        for name in command.list_commands(context):
            yield from options_of_one_value(command.get_command(context, name), (*path, name))


def test_every_option_of_every_command():
    options = list(options_of_one_value())
    assert (("eightoff", "solve"), ["--deal"]) in options
    for path, names in options:
        message = refused(*path, names[0], "1", f"{names[-1]}=2")
        assert f"{names[-1]} takes one value, but got '1' and '2'" in message
        assert f" {' '.join(path)} [OPTIONS]" in message


def test_the_same_value_twice_loses_nothing():
    twice = cli_json("eval", "--variant", "razz", ROYAL, "--variant=razz", "--json")
    assert twice == cli_json("eval", "--variant=razz", ROYAL)


def test_the_error_is_json_too():
    done = cli("eval", "--variant=razz", "--variant=five", ROYAL, "--json")
    assert (done.returncode, '"error": "--variant takes one value' in done.stdout) == (2, True)


def test_other_mistakes_keep_their_own_messages():
    assert "No such command" in refused("eightoff", "nothing", "--deal=1", "--deal=2")
    assert "No such option" in refused("eval", "--nothing")
    assert "requires an argument" in refused("eval", "--board")


@pytest.fixture
def another_suite(monkeypatch):
    @click.group(chain=True)
    @click.option("--deck")
    @click.option("-v", count=True)
    def dice(deck, v):
        pass

    @dice.command()
    @click.option("-s", "--sides", nargs=2)
    @click.option("--tag", multiple=True)
    def roll(sides, tag):
        click.echo(" ".join([*sides, *tag]))

    monkeypatch.setattr("testbed.cli.group.suite_commands", lambda: iter([dice]))


@pytest.mark.usefixtures("another_suite")
def test_the_commands_of_another_suite():
    done = cli(*["dice", "-vv", "roll", "-s1", "2", "--tag=a", "--tag=b", "roll", "-s3", "4"])
    assert done.stdout == "1 2 a b\n3 4\n"
    assert "--deck takes one value" in refused("dice", "--deck=a", "--deck=b", "roll")
    assert "--sides takes one" in refused(
        "dice", "roll", "-s1", "2", "roll", "-s1", "2", "-s1", "3"
    )
