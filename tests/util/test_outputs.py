"""The guard: we replace only a file that we wrote, and that nobody has changed since."""

import csv
import io
import json
import os
import shutil
import stat
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from support import write
from testbed import InputError
from testbed.games import Output, locked
from testbed.util.outputs import HeldFile


def png():
    Image.new("RGB", (3, 2), "red").save(image := io.BytesIO(), "png")
    return image.getvalue()


SAMPLES = {
    "json": b'{\n "a": [1, 2]\n}\n',
    "csv": '\ufeffname,note\nx,"two\nlines, quoted"\ny,\n'.encode(),
    "markup": b"<svg><g/></svg>\n",
    "png": png(),
}


def written(format="json", path="out"):
    output = Output(Path(path), "sample", format)
    output.write(SAMPLES[format])
    return output


def test_each_format_is_still_read_by_its_usual_reader():
    assert json.loads(written("json", "a").path.read_text())["a"] == [1, 2]
    assert ElementTree.parse(written("markup", "b").path).getroot()[0].tag == "g"
    with written("csv", "c").path.open(encoding="utf-8-sig") as file:
        rows = [row[:-1] for row in csv.reader(file, strict=True)]
    assert rows == [["name", "note"], ["x", "two\nlines, quoted"], ["y", ""]]
    with Image.open(written("png", "d").path) as image:
        image.verify()  # every chunk's CRC
    with Image.open("d") as image:
        assert image.getpixel((2, 1)) == (255, 0, 0)


@pytest.mark.parametrize("format", SAMPLES)
def test_our_file_is_known_wherever_it_goes_and_nothing_is_left_beside_it(format, monkeypatch):
    output = written(format, "a/b/out")
    written(format, "a/b/out")
    assert list(Path("a/b").iterdir()) == [output.path]
    monkeypatch.setenv("TESTBED_CACHE", "another")
    replace(output, path=Path(shutil.copy(output.path, "copy"))).write(SAMPLES[format])
    with pytest.raises(InputError, match="for another purpose"):
        replace(output, kind="other").require_replaceable()


@pytest.mark.parametrize("format", SAMPLES)
def test_any_insertion_or_deletion_makes_the_file_the_users(format):
    output = written(format)
    ours = output.path.read_bytes()

    @given(st.integers(0, len(ours) - 1), st.integers(0, 3), st.sampled_from([b"", b"#", b" "]))
    def check(place, removed, added):
        edited = ours[:place] + added + ours[place + removed :]
        output.path.write_bytes(edited)
        # The digest cannot cover the CRC of its own chunk.
        in_own_crc = format == "png" and len(edited) == len(ours) and -16 <= place - len(ours) < -12
        assert bool(output.objection()) == (edited != ours) or in_own_crc

    check()


def test_a_write_that_is_refused_keeps_its_content_elsewhere():
    mine = write("out", "mine")
    with pytest.raises(InputError, match=r"out was not written by .* Move or delete") as error:
        written()
    assert mine.read_text() == "mine"
    assert json.loads(Path(str(error.value).split(" is kept in ")[1]).read_text())["a"] == [1, 2]


def test_the_mode_stays_and_a_link_is_followed():
    Path("link").symlink_to("far/target")
    written(path="link")
    Path("far/target").chmod(0o640)
    Output(Path("link"), "sample", "json").write('{"b": 1}')
    assert Path("link").is_symlink()
    assert json.loads(Path("far/target").read_text())["b"] == 1
    assert stat.S_IMODE(Path("far/target").stat().st_mode) == 0o640


def test_what_is_not_an_ordinary_writable_file_is_refused_and_no_folder_is_made():
    written(path="kept").path.chmod(0o444)
    os.mkfifo("pipe")
    Path("loop").symlink_to("loop")
    for path, words in [
        ("kept", "it is read-only"),
        ("pipe", "a pipe"),
        (".", "it is a folder"),
        ("-", "standard output"),
        ("kept/below", "Not a directory"),
        ("loop", "symbolic links"),
    ]:
        with pytest.raises(InputError, match=f"cannot write {path}: .*{words}"):
            written(path=path)
        with pytest.raises(InputError, match=words), HeldFile.open(Path(path), limit_mb=1):
            pass
    Output(Path("new/out"), "sample", "json").require_replaceable()
    assert sorted(os.listdir()) == ["kept", "loop", "pipe"]  # noqa: PTH208


def test_a_failed_write_leaves_the_old_file_whole(monkeypatch):
    output = written()
    before = output.path.read_bytes()

    def full(descriptor):
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(os, "fsync", full)
    with pytest.raises(InputError, match=r"cannot write out: No space left on device$"):
        output.write('{"b": 1}')
    assert (output.path.read_bytes(), list(Path().iterdir())) == (before, [output.path])


def test_a_held_file_has_one_holder_by_any_name_and_keeps_an_edit():
    path = write("game", "one")
    Path("link").symlink_to(path)
    with HeldFile.open(path, limit_mb=1) as file:
        assert file.content == b"one"
        file.write("two")
        with (
            pytest.raises(InputError, match="another process is using link"),
            HeldFile.open(Path("link"), limit_mb=1),
        ):
            pass
        write(path, "two, and a note")
        with pytest.raises(InputError, match="game has been changed"):
            file.write("three")
    assert path.read_text() == "two, and a note"
    assert {each.name for each in Path().iterdir()} == {"game", "link"}


def test_a_lock_ends_with_its_process():
    code = "import os, pathlib, testbed.games as g\nwith g.locked(pathlib.Path('f')): os._exit(7)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 7
    with locked(Path("f")):
        assert Path(".f.lock").exists()
    assert not list(Path().iterdir())


def test_those_who_wait_for_a_lock_take_turns():
    count = write("count", "0")

    def add(_):
        with locked(count, wait=True):
            count.write_text(str(int(count.read_text()) + 1))

    with ThreadPoolExecutor(4) as pool:
        list(pool.map(add, range(200)))
    assert count.read_text() == "200"
