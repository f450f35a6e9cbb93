"""What `--save`, `--resume` and `save FILE` do with a file, which is the same in both games."""

import stat
from pathlib import Path
from typing import NamedTuple

import pytest

from support import cli, refused
from testbed.games import options
from testbed_eightoff import format_board, numbered_deal


class Game(NamedTuple):
    name: str
    text: str
    move: str
    written: str

    def play(self, *arguments, typed=""):
        return cli(self.name, "play", *arguments, stdin=f"{typed}\n")


GAMES = [
    Game("eightoff", f"# Friday\n{format_board(numbered_deal(1))}\nMoves:\n1b # bold", "2 d", "2d"),
    Game(
        "gofish",
        "# Friday\nplayers: A, B, C\nA asks B for Owl: no # bold",
        "C Yak no",
        "B asks C for Yak: no",
    ),
]
FILE = Path("game.txt")


@pytest.fixture(params=GAMES, ids=lambda game: game.name)
def game(request):
    FILE.write_text(request.param.text)
    return request.param


@pytest.fixture
def at_the_first_prompt(monkeypatch):
    def do(action):
        prompt = options.prompt

        def once(*arguments):
            monkeypatch.setattr(options, "prompt", prompt)
            action()
            return prompt(*arguments)

        monkeypatch.setattr(options, "prompt", once)

    return do


def test_quitting_at_once_does_not_touch_the_file(game):
    before = FILE.stat()
    assert "--resume game.txt" in game.play("--resume", FILE, typed="quit").stdout
    assert (FILE.read_text(), FILE.stat().st_ino) == (game.text, before.st_ino)
    assert list(Path().iterdir()) == [FILE]


@pytest.mark.parametrize(("mark", "end"), [("", "\n"), ("\ufeff", "\r\n")])
def test_comments_mode_line_ends_and_a_link_are_kept(game, mark, end):
    FILE.write_bytes((mark + game.text.replace("\n", end)).encode())
    FILE.chmod(0o600)
    Path("link").symlink_to(FILE)
    assert game.play("--resume", "link", typed=game.move).returncode == 0
    expected = f"{mark}{game.text}\n{game.written}\n".replace("\n", end)
    assert (FILE.read_bytes().decode(), stat.S_IMODE(FILE.stat().st_mode)) == (expected, 0o600)


def test_a_second_player_of_one_file_is_refused(game, at_the_first_prompt):
    said = []
    at_the_first_prompt(lambda: said.append(refused(game.name, "play", "--resume", FILE, stdin="")))
    game.play("--resume", FILE, typed=game.move)
    assert "another process is using game.txt" in said[0]
    assert FILE.read_text().endswith(f"{game.written}\n")


def test_an_edit_during_play_stays_and_so_do_the_moves(game, at_the_first_prompt):
    at_the_first_prompt(lambda: FILE.write_text(game.text + "er"))
    done = game.play("--resume", FILE, typed=game.move)
    assert (done.returncode, "Not saved: game.txt has been changed" in done.stdout) == (2, True)
    assert done.stdout.endswith(f"{game.text}\n{game.written}\n")
    assert FILE.read_text() == game.text + "er"

    at_the_first_prompt(lambda: FILE.write_text(game.text))
    assert game.play("--resume", FILE, typed=f"{game.move}\nsave\nsave new.txt").returncode == 0
    assert FILE.read_text() == game.text
    assert Path("new.txt").read_text() == f"{game.text}er\n{game.written}\n"


def test_a_read_only_game_goes_on_unsaved(game):
    FILE.chmod(0o444)
    done = game.play("--resume", FILE, typed=game.move)
    assert (done.returncode, "game.txt is read-only" in done.stdout) == (0, True)
    assert done.stdout.endswith(f"{game.written}\n")
    assert FILE.read_text() == game.text


def test_saving_goes_on_in_the_file_that_was_last_named(game):
    game.play("--resume", FILE, typed=f"save new.txt\n{game.move}")
    assert FILE.read_text() == game.text
    assert Path("new.txt").read_text() == f"{game.text}\n{game.written}\n"
    assert "already exists" in game.play("--resume", FILE, typed="save new.txt").stdout
    assert "already exists" in game.play("--resume", FILE, "--save", "new.txt").stderr
