"""A JavaScript function as an entrant."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest

import testbed
from long_jobs import digests, sent_copy
from support import check_one, cli, cli_json, only_finding, refused, slow, write
from testbed.model.findings import Fault
from testbed.poker.checks.quick_hands import quick_hands
from testbed.poker.evaluators.opening import open_function
from testbed.poker.evaluators.program import ProgramAdapter
from testbed.poker.rules.variants import HOLDEM, variant_named
from tricky_hands import judges_rightly

pytestmark = pytest.mark.skipif(not shutil.which("node"), reason="needs Node.js")

# A package, so that every test also finds the user's own node_modules.
PACKAGE = """
const count = (mask) => (mask ? 1 + count(mask & (mask - 1)) : 0);
const top = (mask, n) => (count(mask) > n ? top(mask & (mask - 1), n) : mask);
const straight = (m, up = (m << 1) | (m >> 12)) => top(m & up & up << 1 & up << 2 & up << 3, 1);

exports.parts = (cards) => {
  const suits = { c: 0, d: 0, h: 0, s: 0 }, held = [-1, 0, 0, 0, 0];
  for (const [face, suit] of cards) {
    const bit = 1 << "23456789TJQKA".indexOf(face);
    suits[suit] |= bit;
    for (let n = 4; n > 0; n--) held[n] |= held[n - 1] & bit;
  }
  const flush = Object.values(suits).find((mask) => count(mask) >= 5);
  const three = top(held[3], 1), pairs = top(held[2], 2);
  if (flush) return straight(flush) ? [8, straight(flush), 0] : [5, 0, top(flush, 5)];
  if (held[4]) return [7, held[4], top(held[1] ^ held[4], 1)];
  if (three && three != held[2]) return [6, three, top(held[2] ^ three, 1)];
  if (straight(held[1])) return [4, straight(held[1]), 0];
  if (three) return [3, three, top(held[1] ^ three, 2)];
  return [count(pairs), pairs, top(held[1] ^ pairs, 5 - 2 * count(pairs))];
};
exports.right = (cards) => exports.parts(cards).reduce((value, part) => value * 8192 + part);
"""
REQUIRE = 'const { right, parts } = require("hands");\n'
IMPORT = 'import { right, parts } from "hands";\n'


@pytest.fixture(autouse=True)
def package(own_folder):
    write("my app/node_modules/hands/index.js", PACKAGE)


def commonjs(score):
    write("my app/mine.js", f"{REQUIRE}exports.score = {score};")
    return "my app/mine.js:score"


@pytest.mark.parametrize(
    ("file", "code", "function", "options"),
    [
        ("a.js", "module.exports = { score: (cards) => parts(cards) }", "score", {}),
        (
            "a.cjs",
            "module.exports = function score(...c) { return right(c) }",
            "score",
            {"takes": "arguments"},
        ),
        (
            "a.mjs",
            "export default (t) => BigInt(right(t.split(' '))) << 70n",
            "default",
            {"takes": "text"},
        ),
        (
            "module/a.js",
            "export const Hand = { n: -0.5, of(h, b) { return this.n * right([...h, ...b]) } }",
            "Hand.of",
            {"takes": "hole-board", "lower_wins": True},
        ),
        ("a.js", "exports.score = (c) => ({ valueOf: () => right(c) })", "score", {}),
        ("a.js", "exports.A = class { n = 2; of(c) { return this.n * right(c) } }", "A.of", {}),
        slow("a.js", "exports.score = (a, b) => right(a) - right(b)", "score", {"compares": True}),
    ],
)
def test_modules_and_conventions(file, code, function, options):
    write("my app/module/package.json", '{"type": "module"}')
    write(f"my app/{file}", (IMPORT if code.startswith("export ") else REQUIRE) + code)
    assert judges_rightly(f"my app/{file}:{function}", **options)


def test_it_passes_the_check_and_knows_a_module_that_it_loaded_on_the_first_hand():
    write("my app/lazy.js", "")
    plugin = commonjs('(cards) => (globalThis.lazy ??= require("./lazy"), parts(cards))')
    assert "lazy.js" not in digests(plugin, variant="five")
    result = check_one(plugin, variant="five")
    assert "lazy.js" in digests(plugin, variant="five")
    assert result.findings == ()
    assert result.details["language"] == "JavaScript"
    assert result.details["runtime"].startswith("Node.js ")


@pytest.mark.slow
def test_it_is_timed(brief_rounds):
    results = testbed.bench(commonjs("right"), settings=testbed.Settings(workloads=["deal"]))
    assert results.passed
    assert [each.name for each in results.timings if not each.baseline] == ["score"]


def test_what_it_prints_goes_to_stderr():
    plugin = commonjs(
        '(console.log("loaded"), process.stdout.write("too"), setInterval(Date, 99), right)'
    )
    done = cli("eval", "-p", plugin, "AsKsQsJsTs2c2d")
    assert (done.returncode, "loaded\ntoo" in done.stderr, "loaded" in done.stdout) == (
        0,
        True,
        False,
    )


@pytest.mark.parametrize(
    ("wrong", "kind", "said"),
    [
        ("cards[9].suit", "exception", "(reading 'suit') (mine.js, line 2) while evaluating {}"),
        ("process.exit(5)", "exit", "exit status 5 while evaluating {}"),
    ],
)
def test_a_failure_names_the_hand(wrong, kind, said):
    hand = testbed.format_cards(quick_hands(variant_named("five"), 1)[0][300])  # inside a batch
    plugin = commonjs(f'(cards) => cards.join(" ") == "{hand}" ? {wrong} : right(cards)')
    finding = only_finding(plugin, variant="five")
    assert (finding.kind, said.format(hand) in finding.message) == (kind, True), finding.message


def adapter_of(score):
    manifest = open_function(commonjs(score), testbed.PluginOptions(), Path.cwd())
    return ProgramAdapter(manifest, HOLDEM)


@pytest.mark.parametrize(
    ("wrong", "kind", "said"),
    [
        ("undefined", "incomparable", "returned None while evaluating As 2c"),
        ("NaN", "incomparable", "returned nan while evaluating As 2c"),
        ("({ rank: 1, name: 2 })", "incomparable", "the keys rank and name while evaluating As 2c"),
        ("Promise.resolve(1)", "exception", "must not be async"),
    ],
)
def test_a_value_that_has_no_order(wrong, kind, said):
    adapter = adapter_of(f'(cards) => cards[0] == "As" ? {wrong} : right(cards)')
    hands = np.array([[first, *range(6)] for first in (49, 50, 51, 48)], dtype=np.uint8)
    with adapter.started(), pytest.raises(Fault) as caught:
        adapter.values(hands)
    finding = caught.value.finding
    assert (finding.kind, said in finding.message) == (kind, True), finding.message


def test_the_option_that_would_fit_is_suggested():
    plugin = commonjs('(cards) => right(cards.map((c) => c[0] != "T" && c.replace("10", "T")))')
    finding = only_finding(plugin)
    assert " --cards 10s`. " in finding.message


@pytest.mark.parametrize(
    ("code", "function", "said"),
    [
        (
            "exports.best = exports.worst = () => 0",
            ":score",
            "no function score. It has best, worst",
        ),
        ("exports.best = () => 0", "", "as mine.js:FUNCTION. It has best"),
        ("function score() {}", ":score", "module.exports = { score }"),
        ("\nfunction (", ":score", "SyntaxError"),
        ('require("absent")', ":score", "Cannot find module 'absent'"),
    ],
)
def test_a_function_that_cannot_be_loaded(code, function, said):
    write("mine.js", code)
    finding = only_finding(f"mine.js{function}")
    assert (finding.kind, said in finding.message) == ("import", True), finding.message


def test_a_script_sees_neither_our_argument_nor_the_requests():
    script = 'process.argv[2] && process.exit(1), process.stdin.on("data", () => process.exit(2))'
    assert judges_rightly(commonjs(f"({script}, right)"))


def test_work_that_a_value_puts_off_is_on_the_clock():
    adapter = adapter_of("(cards) => ({ valueOf() { throw 'at work' } })")
    with adapter.started():
        loop = adapter.timed(np.arange(7, dtype=np.uint8)[None])
        with pytest.raises(Fault, match="at work"), loop.transfer.around():  # noqa: PT012
            loop.run()
            pytest.fail("the work was left for later")


def test_without_node_it_is_unavailable():
    (listed,) = cli_json("list", commonjs("right"), PATH="/nowhere")
    assert listed["reason"] == "it needs node, which is not on the PATH"
    assert "Use a profiler for JavaScript" in refused("profile", commonjs("right"))


@pytest.mark.parametrize("file", ["mine.cjs", "mine.mjs"])
def test_it_is_what_it_loaded_through_pnpm_and_a_workspace(file, tmp_path):
    store = "repo/node_modules/.pnpm"
    write(f"{store}/hands@1/node_modules/hands/lib/main.js", f'require("inner");{PACKAGE}')
    write(f"{store}/hands@1/node_modules/hands/package.json", '{"main": "lib/main.js"}')
    write(f"{store}/inner@1/node_modules/inner/index.js", "")
    write("repo/packages/shared/index.js", "")
    write("repo/node_modules/unused/index.js", "")
    Path(f"{store}/hands@1/node_modules/inner").symlink_to("../../inner@1/node_modules/inner")
    Path("repo/node_modules/hands").symlink_to(".pnpm/hands@1/node_modules/hands")
    Path("repo/node_modules/shared").symlink_to("../packages/shared")
    for name in ("repo/app/.env", "repo/notes.txt"):
        write(name, "private")
    code = {
        "mine.cjs": f'{REQUIRE}require("shared"); const fs = require("fs"); exports.score = right;',
        "mine.mjs": f'{IMPORT}import "shared"; import fs from "fs"; export const score = right;',
    }[file]
    write(f"repo/app/{file}", f'{code} "../notes.txt"; fs.readFileSync("{tmp_path}/repo/app/.env")')
    plugin = f"repo/app/{file}:score"

    moved = sent_copy(plugin, tmp_path / "elsewhere")
    assert not [*moved.parent.rglob("unused"), *moved.rglob(".env"), *moved.parent.glob("*.txt")]
    assert judges_rightly(f"{moved / file}:score")
    before = digests(plugin)
    used = [f"{store}/inner@1/node_modules/inner/index.js", "repo/packages/shared/index.js"]
    used.append("repo/app/.env")
    for changed in (*used, "repo/notes.txt"):
        write(changed, "// changed")
    differences = before.items() ^ digests(plugin).items()
    assert {os.path.normpath(f"repo/app/{name}") for name, _ in differences} == set(used)


def test_its_tables_last_until_their_builder_changes():
    code = """(() => {
        const fs = require("fs"), table = `${process.env.TESTBED_TABLES}/table`;
        const build = () => `${require("./builder")} ${process.pid}`;
        if (!fs.existsSync(table)) fs.writeFileSync(table, build());
        throw fs.readFileSync(table, "utf8");
    })()"""
    plugin, said = commonjs(code), []
    for n in "112":
        write("my app/builder.js", f"module.exports = {n}")
        said.append(only_finding(plugin).message)
    assert (said[0], "start: 2 " in said[2]) == (said[1], True)


@pytest.mark.parametrize(
    "code",
    [
        "process.stdin.unref()",
        """require("child_process").execSync("echo noise; cat", { stdio: "inherit" }),
        require("fs").writeSync(1, "noise\\n"),
        new (require("worker_threads").Worker)("", { eval: true, execArgv: process.execArgv })""",
    ],
)
def test_it_may_use_node_as_any_script_does(code):
    assert judges_rightly(commonjs(f"({code}, right)"))


def test_a_preload_may_touch_standard_output(monkeypatch):
    write("preload.js", "process.stdout.isTTY; console.log('preloaded')")
    monkeypatch.setenv("NODE_OPTIONS", "-r ./preload.js")
    assert judges_rightly(commonjs("(cards) => BigInt(right(cards)) << 200n"))


LIBRARY = """
const { right } = require("hands");
exports.card = (name) => ({ name });
exports.Hand = class {
  constructor(cards) { this.names = cards.map((card) => card.name); }
  getScore() { return right(this.names); }
};
exports.solve = (cards) => ({ name: "a hand", best: right(cards) });
exports.winners = (holes, board) => {
  const values = holes.map((hole) => right([...hole, ...board]));
  return values.map((value) => value === Math.max(...values));
};
"""


@pytest.fixture
def library(monkeypatch):
    write("my app/node_modules/@scope/library/index.js", LIBRARY)
    monkeypatch.chdir("my app")
    return "@scope/library"


@pytest.mark.parametrize(
    ("function", "options"),
    [
        ("Hand", {"make_card": "card", "value": "getScore"}),
        slow("winners", {"winners": "flags", "takes": "hole-board"}),
    ],
)
def test_a_package_is_named_as_a_module_is(library, function, options):
    assert check_one(f"{library}:{function}", **options).passed


def test_the_field_that_holds_the_value_is_advised(library):
    message = only_finding(f"{library}:solve").message
    assert "Try `testbed check @scope/library:solve --value best`" in message


def test_a_package_that_is_not_installed_is_refused():
    assert "try `npm install no-such-package`" in refused("check", "no-such-package:score")


@pytest.mark.slow
def test_typescript_runs_and_its_mistakes_have_their_lines():
    write("my app/order.ts", "export enum Order { Up = 1 }\nexport interface Cards { length: 7 }")
    text = f"""{IMPORT}import {{ Order, Cards }} from "./order";
interface Unused {{
  name: string;
}}
export const score = (cards: Cards): number => Order.Up * right(cards);
export const broken = (cards: any): number => cards.no.such;
"""
    write("my app/mine.ts", text)
    assert check_one("my app/mine.ts:score").passed
    write("my app/order.ts", "export enum Order { Up = -1 }")
    assert only_finding("my app/mine.ts:score").kind == "reversed"
    assert "(mine.ts, line 7)" in only_finding("my app/mine.ts:broken").message
