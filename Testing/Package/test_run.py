"""./run where it cannot use Debian's packages. Stand-ins record what it asks of conda."""

import os
import platform
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(os.environ["WINNOW_SOURCE_DIR"])
TOOLS = "bash", "cksum", "cut", "dirname", "env", "head", "nproc", "realpath", "sed", "true"


class System:
    """A copy of the scripts, and a PATH with no apt-get, whose user is not root."""

    def __init__(self, folder):
        self.folder = folder
        for name in "run", "environment.yml":
            shutil.copy(ROOT / name, folder)
        shutil.copytree(ROOT / "Testing/Systems", folder / "Testing/Systems")
        environment = folder / "build/conda-paraview-6.0.1/env"
        environment.mkdir(parents=True)
        (environment / "complete").touch()
        (folder / "bin").mkdir()
        for name in TOOLS:
            (folder / "bin" / name).symlink_to(shutil.which(name))
        self.add("id", "echo 1000")

    def add(self, name, script=""):
        (self.folder / "bin" / name).write_text(f"#!/bin/sh\n{script}\n")
        (self.folder / "bin" / name).chmod(0o755)

    def run(self, *words):
        path = {"PATH": str(self.folder / "bin")}
        done = subprocess.run(
            [self.folder / "run", *words], env=path, capture_output=True, text=True
        )
        assert (done.returncode == 0) == (done.stderr == "")
        return (done.stdout + done.stderr).splitlines()


@pytest.fixture
def system(tmp_path):
    return System(tmp_path)


def test_one_line_says_what_is_needed(system):
    assert system.run("test") == [
        "./run test needs micromamba, mamba or conda, or Debian 12 or later."
    ]
    system.add("micromamba")
    assert system.run("demo") == ["./run demo needs a display or xvfb-run."]
    assert system.run("gui") == ["./run gui needs Debian 12 or later."]


def test_conda_stands_in(system):
    system.add("micromamba", 'echo "$PV_PLUGIN_PATH $*"')
    system.add("xvfb-run")
    *_, configure, _, test = system.run("test", "-L", "core")
    assert "--preset dev" in configure and "-DWINNOW_CUDA=OFF" in configure
    assert " ctest " in test and test.endswith("-L core")
    *_, build, demo = system.run("demo")
    assert build.endswith("--target WinnowProduct")
    assert "/lib/paraview/Winnow run " in demo and "/demo.py " in demo


@pytest.mark.skipif(platform.freedesktop_os_release()["ID"] != "debian", reason="not Debian")
def test_missing_packages_need_root(system):
    system.add("apt-get", "echo apt ran")
    system.add("dpkg-query", '[ "$3" = xvfb ] || echo installed')
    assert system.run("test") == [
        "./run test needs micromamba, mamba or conda, or root to install xvfb."
    ]
