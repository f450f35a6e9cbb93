"""A program as an entrant: the protocol, and each way of breaking it."""

import json
import os
import shutil
import sys
from pathlib import Path

import pytest

import testbed
from long_jobs import digests, sent_copy
from programs import program
from support import c_mask, check_one, cli, cli_json, only_finding, refused, slow, write
from testbed.model.findings import Fault
from testbed.poker.evaluators import program as adapters
from testbed.poker.rules.variants import HOLDEM


@pytest.mark.slow
def test_a_program_is_built_once_checked_timed_and_described(brief_rounds):
    folder = program()
    manifest = Path("own/OWN.toml")
    manifest.write_text(manifest.read_text().replace("build = [", "build = ['sh', 'counted', "))
    write("own/counted", 'echo built >> builds; exec "$@"')
    results = testbed.run(
        folder,
        "BIT",
        output="report",
        settings=testbed.Settings(depth="quick", workloads=["deal", "showdown", "latency"]),
    )
    assert results.checks[0].agrees_with == ("BIT",)
    assert [t.workload for t in results.timings if t.name == "OWN"] == ["deal", "showdown"]
    assert Path("own/builds").read_text() == "built\n"
    assert "C, Own 1.0" in Path("report/index.html").read_text()


@pytest.mark.parametrize(
    ("code", "kind", "said"),
    [
        (
            'fputs("index 9 is out of range\\n", stderr), abort()',
            "crash",
            "index 9 is out of range",
        ),
        ("exit(3)", "exit", "exit status 3"),
        ('puts("debugging")', "protocol", "printed 'debugging', where `ok` was due"),
        ('printf("ok then ")', "protocol", "printed 'ok then ok'"),
        ('puts("error no such card")', "exception", "OWN failed with no such card"),
        ('printf("o"), exit(0)', "exit", "partway through a line"),
        ("count--", "protocol", "gave 0 values where it owed 1"),
        slow("close(1), pause()", "protocol", "closed its standard output"),
        slow("pause()", "timeout", "no progress"),
    ],
)
def test_a_failure_on_one_hand_names_its_cause_and_the_hand(code, kind, said):
    timeout = 1.5 if kind == "timeout" else 20
    finding = only_finding(program(each_hand=f"if (RARE) {code}"), timeout=timeout)
    assert finding.kind == kind
    assert said in finding.message
    assert "while evaluating As 2c " in finding.message
    assert finding.hands[0][:2] == (51, 0)


@pytest.mark.parametrize(
    ("parts", "kind", "said"),
    [
        ({"first_line": '"Welcome!"'}, "protocol", "printed 'Welcome!', where `testbed` was due"),
        ({"first_line": '"testbed 2 Own"'}, "protocol", "did not say `testbed 1`"),
        ({"first_line": '"error no tables"'}, "import", "OWN could not start: no tables."),
        ({"on_values": 'puts("values 1 2")'}, "protocol", "'1 2', not a JSON array"),
        ({"on_values": 'puts("values [null]")'}, "incomparable", "returned None while evaluating"),
        ({"on_values": "count -= count > 100"}, "protocol", "a batch that starts with"),
        ({"status": "4"}, "exit", "exit status 4 while stopping"),
        ({"each_hand": "value = nothing"}, "compile", "nothing"),
    ],
)
@pytest.mark.slow
def test_other_failures(parts, kind, said):
    finding = only_finding(program(**parts))
    assert (finding.kind, said in finding.message) == (kind, True), finding.message


def test_a_wrong_value_gets_the_usual_finding():
    finding = only_finding(program(each_hand="if (RARE) value = 2 * value + 1; else value *= 2"))
    assert finding.kind == "card_order"


def test_the_other_numbering_is_suggested():
    face_major = "for (char *c = hands; *c >= 48; c++) *c = 48 + (*c - 48) / 4 + (*c - 48) % 4 * 13"
    finding = only_finding(program(on_hands=face_major))
    assert (finding.kind, " --cards face-major`." in finding.message) == ("convention", True)
    assert check_one(program('cards = "face-major"', on_hands=face_major)).passed


@pytest.mark.parametrize(
    ("reading", "running", "writing", "true"),
    [
        (7, 9, 40, 9),  # the times of Rust's scaffold
        (27, 8, 45, 8),  # Java's
        (7, 2, 35, 2),  # the fastest evaluators of one hand at a time
        (7 + 41, 0.55, 40, 41),  # the work is in a constructor
        (27 + 3000, 2000, 45, 5000),  # most of it is
        (7, 1.4, 35 + 22, 30),  # a quick evaluation that is put off; 22 at least
        (7, 0.01, 40 + 5000, 5000),  # it is put off until the value is written
    ],
)
def test_work_outside_run_counts_and_plain_reading_and_writing_do_not(
    reading, running, writing, true
):
    """The times are in nanoseconds, for one hand."""
    transfer = adapters._Transfer(None, b"", is_ours=False, values=b"12345678, ")
    transfer.reading, transfer.all_three = reading / 1e9, (reading + running + writing) / 1e9
    assert running + 1e9 * transfer.seconds_of_work(running / 1e9) == pytest.approx(true, rel=0.1)


@pytest.mark.parametrize("text", [b"[1, 22,3]", b"[1, -2, 3.5]", b"[1, 99999999999999999999, 3]"])
def test_the_values_of_a_timed_pass_are_read_as_json(text):
    adapter = adapters.ProgramAdapter(testbed.list_plugins(program())[0].source.opened, HOLDEM)
    assert list(adapter._many_values_in(text, 3)) == json.loads(text)
    for malformed in (b"[1 2, 3, 4]", b"[1,, 3]", b"[1, 2,]", b"1, [2], 3", b"[1, 2]"):
        with pytest.raises(Fault, match="gave"):
            adapter._many_values_in(malformed, 3)


@pytest.mark.slow
def test_a_crash_in_the_exhaustive_check_names_the_hand():
    hand = "2c 3c 4c 5c 7c 8d 9c"
    crash = f"if (hand[0] == {c_mask(hand)}) abort()"
    assert check_one(program(each_hand=crash)).passed
    finding = only_finding("./own", depth="exhaustive")
    assert (finding.kind, sorted(finding.hands[0])) == ("crash", sorted(testbed.parse_cards(hand)))


def test_a_missing_toolchain_makes_it_unavailable():
    write("XYZ.toml", 'language = "Zig"\nbuild = ["no-such-zig", "build"]\ncommand = ["./xyz"]')
    (listed,) = cli_json("list", "XYZ.toml")
    assert (listed["available"], listed["language"]) == (False, "Zig")
    assert "it needs no-such-zig, which is not on the PATH" in refused("check", "XYZ.toml")


def test_a_file_beside_the_manifest_is_not_taken_for_a_tool():
    write("mine/run", "")
    write("mine/testbed.toml", 'language = "Zig"\ncommand = ["run"]')
    assert "mine is unavailable" in (message := refused("check", "./mine"))
    assert "write ./run" in message


def test_a_program_that_is_not_there():
    write("XYZ.toml", 'language = "Zig"\ncommand = ["./xyz"]')
    assert "could not run ./xyz (No such file" in only_finding("XYZ.toml").message


@pytest.mark.parametrize(
    ("manifest", "said"),
    [
        ('command = ["x"]', "say what the program is written in"),
        ('command = []\nlanguage = "Go"', "command must name the program"),
        ('command = "go run ."\nlanguage = "Go"', "command must be a list of strings"),
        ('command = ["x"]\nlanguage = "Go"\ncards = "Ts"', "suit-major or face-major"),
        ('command = ["x"]\nlanguage = "Go"\nsources = ["src"]', "there is no file or folder"),
        ('comand = ["x"]\nlanguage = "Go"', "Did you mean command?"),
    ],
)
def test_bad_manifests(manifest, said):
    write("XYZ.toml", manifest)
    message = refused("check", "XYZ.toml")
    assert "XYZ.toml" in message
    assert said in message


def test_neither_the_sanitizers_nor_the_profiler_claim_to_cover_it():
    done = cli("check", program(), "--quick", "--sanitize")
    assert (done.returncode, "ASan" in done.stdout, "does nothing" in done.stderr) == (
        0,
        False,
        True,
    )
    write("PY.toml", f'language = "Python"\ncommand = ["{sys.executable}"]')
    assert "Use a profiler for Python" in refused("profile", "PY.toml")


def test_it_travels_with_its_sources_but_not_with_what_is_built_or_private(tmp_path):
    write("own/lib/deep/more.zig", "1").chmod(0o755)
    for name in (".env", "notes.txt"):
        write(f"own/{name}", "private")
    folder, manifest = program('sources = ["lib/**/*.zig"]'), Path("own/OWN.toml")
    text = manifest.read_text().replace('"./main"]', '"./main", ".env"]')
    manifest.write_text(text.replace("build = [", "build = ['env', '-C', '.', "))
    assert {"main", ".env", "main.c"} <= digests(folder).keys()
    moved = sent_copy(folder, tmp_path / "elsewhere")
    sent = sorted(str(path.relative_to(moved)) for path in moved.rglob("*") if path.is_file())
    assert sent == ["OWN.toml", "lib/deep/more.zig", "main.c"]
    assert os.access(moved / "lib/deep/more.zig", os.X_OK)


def test_a_script_without_sources_is_known_by_the_scripts_beside_it():
    write("own/main.sh", ". lib/more.sh; echo testbed 1 sh; cat")
    write("own/lib/more.sh", "")
    write("own/notes.txt", "")
    write("own/testbed.toml", 'language = "sh"\ncommand = ["sh", "main.sh"]')
    assert digests("./own").keys() == {"testbed.toml", "main.sh", "lib/more.sh"}


def test_a_pattern_that_matches_nothing_is_refused():
    assert "no file or folder matches" in refused("check", program('sources = ["lib/*.zig"]'))


def test_a_build_that_no_longer_makes_the_program_does_not_pass_on_the_old_one():
    folder = program()
    assert check_one(folder).passed
    manifest, old = Path("own/OWN.toml"), Path("own/main").read_bytes()
    manifest.write_text(manifest.read_text().replace("'main']", "'elsewhere']"))
    finding = only_finding(folder, timeout=60)
    assert (finding.kind, "does not make main," in finding.message) == ("compile", True)
    assert Path("own/main").read_bytes() == old
    assert not list(Path("own").glob("*.old"))
    manifest.write_text(manifest.read_text() + 'data_files = ["main"]')
    assert check_one(folder).passed


def test_a_program_that_was_set_aside_when_a_run_was_killed_is_put_back():
    folder = program()
    assert check_one(folder).passed
    old = Path("own/main").read_bytes()
    build = "['sh', '-c', '[ -f main ] || ! mkdir killed || kill -9 $PPID']"
    write("own/OWN.toml", f'language = "C"\nbuild = {build}\ncommand = ["./main"]')
    assert only_finding(folder).kind == "crash"
    assert "does not make main," in only_finding(folder).message
    assert (Path("own/main").read_bytes(), list(Path("own").glob("*.old"))) == (old, [])


@pytest.mark.parametrize("command", [["./run"], ["sh", "-c", "exec ./main"]])
def test_nor_does_it_when_a_script_starts_the_program(command):
    folder, manifest = program(), Path("own/OWN.toml")
    write("own/run", "#!/bin/sh\n./main").chmod(0o755)
    manifest.write_text(manifest.read_text().replace('["./main"]', str(command)))
    assert check_one(folder).passed
    manifest.write_text(manifest.read_text().replace("'main']", "'elsewhere']"))
    assert "does not make main," in only_finding(folder).message


def test_its_tables_are_for_the_program_that_was_just_built():
    keeps = 'echo "[ -f \\$TESTBED_TABLES/t ] || echo $(cat n) > \\$TESTBED_TABLES/t" > out.sh'
    write("own/make.bash", f"{keeps}\necho 'echo error $(cat $TESTBED_TABLES/t)' >> out.sh")
    write("own/X.toml", 'language = "sh"\nbuild = ["sh", "make.bash"]\ncommand = ["sh", "out.sh"]')
    for n in "12":
        write("own/n", n)  # which only the build reads
        assert f"could not start: {n}." in only_finding("./own").message


def test_nor_does_it_on_a_script_that_it_once_made():
    write("own/source.sh", "echo error made")
    manifest = 'language = "sh"\nbuild = ["cp", "source.sh", "{}"]\ncommand = ["sh", "out.sh"]'
    write("own/testbed.toml", manifest.format("out.sh"))
    assert "could not start: made" in only_finding("./own").message
    write("own/testbed.toml", manifest.format("other.sh"))
    assert "does not make out.sh" in only_finding("./own").message


@pytest.mark.slow
@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_a_build_that_finds_the_program_up_to_date_passes():
    folder = program()
    write("own/Makefile", f"main: main.c\n\t$(CC) -I{testbed.C_SRC} main.c -o main")
    write("own/OWN.toml", 'language = "C"\nbuild = ["make"]\ncommand = ["./main"]')
    assert (check_one(folder).passed, check_one(folder).passed) == (True, True)


@pytest.mark.skipif(not shutil.which("make"), reason="needs make")
def test_a_source_that_is_replaced_by_an_older_file_is_built_again():
    write("own/Makefile", "out.sh: middle\n\tcp middle out.sh\nmiddle: source\n\tcp source middle")
    manifest = 'language = "sh"\nbuild = ["make"]\ncommand = ["sh", "out.sh"]\nsources = ["source"]'
    write("own/testbed.toml", manifest)
    for n in "12":
        os.utime(write("own/source", f"echo error {n}"), (1e9, 1e9))
        assert f"could not start: {n}." in only_finding("./own").message


def test_last_words_on_standard_output_are_quoted():
    last_words = 'puts("#\\n# A fatal error:\\n# no such card"), fflush(stdout), abort()'
    finding = only_finding(program(each_hand=f"if (RARE) {last_words}"))
    assert finding.kind == "crash"
    assert finding.message.endswith("standard output, it said:\n# A fatal error:\n# no such card")
