"""The prompt of the interactive commands, at a real terminal and from a pipe."""

import os
import pty
import re
import select
import subprocess

import pytest

from support import COMMAND

pytest.importorskip("readline")

UP, LEFT, BACKSPACE = "\x1b[A", "\x1b[D", "\x7f"


def read_until(terminal, pattern):
    seen = ""
    while not re.search(pattern, seen, re.DOTALL):
        assert select.select([terminal], [], [], 60)[0], seen
        seen += os.read(terminal, 1000).decode()
    return seen


def test_a_line_can_be_brought_back_and_edited():
    terminal, theirs = pty.openpty()
    command = [*COMMAND, "guess", "play", "--cards=1", "--seed=1"]
    environment = os.environ | {"TERM": "xterm", "INPUTRC": os.devnull}
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as game:
        try:
            read_until(terminal, "Guess 1: ")
            os.write(terminal, b"Xc\r")
            assert "unknown card 'Xc'" in read_until(terminal, "Sorry.*Guess 1: ")
            os.write(terminal, f"{UP}{LEFT}{BACKSPACE}Y\r".encode())
            assert "unknown card 'Yc'" in read_until(terminal, "Sorry.*Guess 1: ")
        finally:
            game.kill()
            os.close(terminal)
            os.close(theirs)


def test_piped_lines_may_end_in_any_way_and_a_bad_byte_spoils_only_its_own():
    done = subprocess.run(
        [*COMMAND, "guess", "play", "--cards=1", "--seed=1"],
        input=b"2c\r3c\r\n\xff\n4c\r",
        capture_output=True,
        env=os.environ | {"PYTHONIOENCODING": "utf-8:strict"},
    )
    assert (done.stdout.count(b"Sorry"), done.stdout.count(b"same suit)")) == (1, 3)
