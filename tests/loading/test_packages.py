"""A manifest's `requires`, and the catalogue. Only the slow tests reach a registry."""

import json
import re
import shutil
import socket
import sys
import tomllib
import zipfile
from pathlib import Path

import pytest

import testbed
from support import ROOT, check_one, cli, refused, write
from testbed.loading import selection
from testbed.loading.paths import from_path
from testbed.model.packages import Packages

CATALOGUE = sorted((ROOT / "evaluators" / "catalogue").glob("*.toml"))
needs_npm = pytest.mark.skipif(not shutil.which("npm"), reason="needs npm")
SCORE = "from testbed.poker import evaluate\nscore = lambda hands: SIGN * evaluate(hands)\n"


@pytest.fixture
def local_wheels(monkeypatch, tmp_path):
    """Two versions of the package `tiny`, of which the second reverses the order. No registry."""
    for version, sign in (("1.0", "1"), ("2.0", "-1")):
        with zipfile.ZipFile(f"tiny-{version}-py3-none-any.whl", "w") as wheel:
            wheel.writestr("tiny.py", SCORE.replace("SIGN", sign))
            about = f"tiny-{version}.dist-info"
            wheel.writestr(
                f"{about}/METADATA", f"Metadata-Version: 2.1\nName: tiny\nVersion: {version}\n"
            )
            wheel.writestr(
                f"{about}/WHEEL", "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n"
            )
            wheel.writestr(f"{about}/RECORD", "")
    monkeypatch.setenv("PIP_NO_INDEX", "1")
    monkeypatch.setenv("PIP_FIND_LINKS", str(tmp_path))


def manifest(name, requires, more=""):
    text = f'name = "{name}"\nrequires = ["{requires}"]\nfunction = "tiny:score"\ntakes = "array"\n'
    return write(f"catalogue/{name}.toml", text + more)


@pytest.mark.parametrize(
    "requirement",
    [
        *("--index-url=https://example.com", "-e .", "-rother.txt", "./folder", "/tmp", "a b", ""),
        *("tiny @ https://example.com/tiny.whl", "git+https://example.com/tiny", "tiny.whl"),
        *("user/repository", "tiny@github:user/tiny", "tiny@file:..", "tiny@npm:other@1"),
        *("tiny@1.tgz", "tiny==1\n--pre", "tiny; sys_platform == 'x'", "@scope/../tiny"),
    ],
)
@pytest.mark.parametrize("registry", ["PyPI", "npm"])
def test_only_names_and_versions_are_required(registry, requirement):
    with pytest.raises(testbed.InputError, match="only the names and versions"):
        Packages(registry, [requirement])


def test_a_bad_requirement_is_refused_with_its_file():
    assert "one.toml: requires may hold only" in refused("check", manifest("one", "--pre"))


@pytest.mark.parametrize("hooks", ['["mine.py"]', '"mine.py:pots_pay"', '""'])
def test_hooks_are_one_file_or_module(hooks):
    assert "must name one file" in refused("check", write("one.toml", f"hooks = {hooks}"))


def test_two_versions_are_installed_apart_and_a_missing_one_is_skipped(local_wheels, monkeypatch):
    manifest("one", "tiny==1.0"), manifest("two", "tiny==2.0", "lower_wins = true")
    manifest("three", "tiny==3.0")
    monkeypatch.setattr(selection, "_CATALOGUE", Path("catalogue").resolve())
    done = cli("check", "--catalogue", "--quick", "--json")
    found = {e["name"]: (e["passed"], e["details"]["packages"]) for e in json.loads(done.stdout)}
    assert found == {"one": (True, "tiny 1.0"), "two": (True, "tiny 2.0")}
    assert "three is skipped: tiny==3.0 could not be installed" in done.stderr
    assert done.returncode == 0
    assert not list(Path(sys.prefix).glob("lib/*/site-packages/tiny*"))


@pytest.mark.slow
@pytest.mark.parametrize(
    "entries",
    [
        'requires = ["tiny==9"]\nfunction = "tiny:score"',
        pytest.param('requires = ["tiny@9.0.0"]\nfunction = "tiny:score"', marks=needs_npm),
    ],
)
def test_no_network_is_given_as_the_reason(entries):
    with socket.socket() as closed:  # it is bound, so that no server has its port
        closed.bind(("127.0.0.1", 0))
        address = f"http://127.0.0.1:{closed.getsockname()[1]}/"
        variables = {"PIP_INDEX_URL": address, "npm_config_registry": address, "no_proxy": "*"}
        message = refused("check", write("one.toml", entries), **variables)
    assert "could not be installed: the registry cannot be reached" in message


def test_every_entry_of_the_catalogue_is_pinned_and_on_its_page():
    page, without_code = (ROOT / "docs" / "catalogue.md").read_text(), 0
    for file in CATALOGUE:
        entries = tomllib.loads(file.read_text())
        name, version = re.fullmatch(r"(.+)(?:==|@)([\d.]+)", entries["requires"][0]).groups()
        assert f"{name} {version}" in page
        assert from_path(file, testbed.PluginOptions()).packages
        without_code += not entries.get("function", "wrappers/").startswith("wrappers/")
    assert without_code >= 20


@pytest.mark.slow
@pytest.mark.parametrize("name", ["treys", pytest.param("pokertools", marks=needs_npm)])
def test_a_real_package_passes(name):
    result = check_one(ROOT / "evaluators" / "catalogue" / f"{name}.toml")
    assert result.passed
    assert name in result.details["packages"]


@pytest.mark.slow
def test_a_real_engine_that_pays_a_side_pot_back_fails():
    result = check_one(ROOT / "evaluators" / "catalogue" / "pots.rlcard.toml")
    assert "side_pot" in [each.kind for each in result.findings]
