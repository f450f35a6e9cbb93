import os
import platform
from pathlib import Path

import pytest

import testbed
from support import write
from testbed.native import compiler
from testbed.util.system import cpus
from testbed.workers.parallel import default_worker_count

V2 = "30 24 0:26 {root} {folder} rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"
V1 = "37 36 0:33 {root} {folder} rw,relatime - cgroup cgroup rw,cpu,cpuacct\n"
ARM_LSCPU = """
Architecture:           aarch64
Vendor ID:              ARM
  Model name:           Cortex-A55
    BIOS Model name:    Not Specified
  Model name:           Cortex-A76
"""


@pytest.fixture(autouse=True)
def machine(tmp_path, monkeypatch):
    """Sixteen cores, and a /proc that the test fills."""
    monkeypatch.setattr(cpus, "_PROC", tmp_path / "proc")
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: set(range(16)), raising=False)


def in_cgroup(groups, mount, root="/"):
    write("proc/self/cgroup", groups)
    write("proc/self/mountinfo", mount.format(root=root, folder=rf"{Path.cwd()}/c\040groups"))


def test_the_worker_count_obeys_taskset(monkeypatch):
    assert cpus.usable_cores() == 16
    monkeypatch.setattr(os, "sched_getaffinity", lambda pid: {5})
    assert (cpus.usable_cores(), default_worker_count(testbed.Settings())) == (1, 1)
    assert default_worker_count(testbed.Settings(jobs=7)) == 7


@pytest.mark.parametrize(
    ("outer", "inner", "cores"),
    [
        ("max", "max", 16),
        ("max", 250_000, 3),
        (200_000, "max", 2),
        (200_000, 800_000, 2),
        (10_000, "max", 1),
        ("max", 6_400_000, 16),
    ],
)
@pytest.mark.parametrize("version", [1, 2])
def test_the_worker_count_obeys_the_least_quota_above_it(version, outer, inner, cores):
    if version == 1:
        in_cgroup("4:cpu,cpuacct:/pod/box\n3:cpuset:/other\n0::/other\n", V1)
    else:
        in_cgroup("0::/pod/box\n", V2)
    for group, quota in (("pod", outer), ("pod/box", inner), ("other", 1000)):
        if version == 1:
            write(f"c groups/{group}/cpu.cfs_quota_us", f"{-1 if quota == 'max' else quota}\n")
            write(f"c groups/{group}/cpu.cfs_period_us", "100000\n")
        else:
            write(f"c groups/{group}/cpu.max", f"{quota} 100000\n")
    assert cpus.usable_cores() == cores


@pytest.mark.parametrize(("group", "cores"), [("docker/a", 4), ("docker/a/job", 2), ("b", 16)])
def test_a_container_that_mounts_only_its_own_cgroup(group, cores):
    in_cgroup(f"0::/{group}\n", V2, root="/docker/a")
    write("c groups/cpu.max", "200000 50000\n")
    write("c groups/job/cpu.max", "200000 100000\n")
    assert cpus.usable_cores() == cores


def test_a_sandbox_that_forbids_pinning(monkeypatch):
    def forbidden(pid, cores):
        raise PermissionError

    monkeypatch.setattr(os, "sched_setaffinity", forbidden, raising=False)
    assert cpus.pinnable_cores() == []


@pytest.mark.parametrize(
    ("cpuinfo", "lscpu", "name"),
    [
        ("model name\t: AMD EPYC\n" * 2, ARM_LSCPU, "AMD EPYC"),
        ("CPU part\t: 0xd0b\n", ARM_LSCPU, "Cortex-A55 + Cortex-A76"),
        ("CPU part\t: 0x000\n", "Model name: -\nModel: 0\n", platform.machine()),
    ],
    ids=["x86", "arm", "unknown"],
)
def test_the_name_of_the_cpu_on_linux(cpuinfo, lscpu, name, monkeypatch):
    write("proc/cpuinfo", cpuinfo)
    write("bin/lscpu", f"#!/bin/sh\necho '{lscpu}'").chmod(0o755)
    monkeypatch.setenv("PATH", str(Path("bin").absolute()))
    monkeypatch.setattr(cpus, "IS_MACOS", False)
    assert cpus.cpu_name.__wrapped__() == name


@pytest.mark.parametrize(
    ("architecture", "refused", "flags"),
    [
        ("x86_64", "none", ("-march=native",)),
        ("aarch64", "none", ("-mcpu=native",)),
        ("arm64", "*=native*", ()),
    ],
)
def test_the_flag_that_builds_for_this_cpu(architecture, refused, flags, monkeypatch):
    script = write("cc", f'#!/bin/sh\ncase "$*" in {refused}) exit 1;; esac\necho cc 1.0\n')
    script.chmod(0o755)
    monkeypatch.setenv("CC", str(script.absolute()))
    monkeypatch.delenv("CFLAGS", raising=False)
    monkeypatch.setattr(platform, "machine", lambda: architecture)
    assert compiler.find_compiler("C").flags == ("-O3", *flags)


EPYC = """processor\t: {n}
vendor_id\t: AuthenticAMD
cpu family\t: {family}
model\t\t: 1
model name\t: AMD EPYC
stepping\t: 0
flags\t\t: fpu sse4_2 avx avx2 avx_vnni {more}

"""
ARM = "processor\t: {0}\nFeatures\t: fp asimd sve\nCPU implementer\t: 0x41\nCPU part\t: {1}\n\n"


def test_two_generations_with_one_name_differ_in_model_and_vector_instructions(monkeypatch):
    monkeypatch.setattr(cpus, "IS_MACOS", False)

    def described(cpuinfo):
        write("proc/cpuinfo", cpuinfo)
        return cpus.cpu_model(), cpus.vector_instructions()

    assert (cpus.cpu_model(), cpus.vector_instructions()) == ("", "")
    zen_3 = "".join(EPYC.format(n=n, family=25, more="") for n in range(2))
    assert described(zen_3) == ("AuthenticAMD family 25 model 1 stepping 0", "SSE4.2 AVX AVX2")
    assert described(EPYC.format(n=0, family=26, more="avx512f avx512_vbmi2")) == (
        "AuthenticAMD family 26 model 1 stepping 0",
        "SSE4.2 AVX AVX2 AVX-512F AVX-512VBMI2",
    )
    assert described(ARM.format(0, "0xd05") + ARM.format(1, "0xd0b")) == (
        "implementer 0x41 part 0xd05 + implementer 0x41 part 0xd0b",
        "NEON SVE",
    )


def test_the_model_and_vector_instructions_of_a_mac(monkeypatch):
    optional = "hw.optional.arm.AdvSIMD: 1\nhw.optional.arm.FEAT_SVE: 0\nhw.optional.avx2_0: 1\n"
    answers = {"hw.cpufamily": "458787763\n", "hw.optional": optional}
    monkeypatch.setattr(cpus, "IS_MACOS", True)
    monkeypatch.setattr(cpus, "_output", lambda *command: answers.get(command[-1], ""))
    assert (cpus.cpu_model(), cpus.vector_instructions()) == ("family 458787763", "AVX2 NEON")
