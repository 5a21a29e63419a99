"""The peers: installing them into the cache, and finding their programs."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

from .common import CACHE, ROOT, BenchError, log
from .measure import Program
from .workloads import Workload

VERSIONS = {"duckdb": "2.0.1", "polars": "2.2.0", "miller": "6.21.0", "xan": "0.61.0"}
BINARIES = {"miller": "mlr", "xan": "xan"}  # the other peers are Python modules
EXTRAS = {"polars": ["fastexcel==0.22.0"]}  # what read_excel reads with


@dataclass(frozen=True)
class Peer:
    name: str
    bin_dir: Path

    def programs(self, workload: Workload) -> list[Program]:
        """One program for each variant of each file named PEER-VARIANT[+VARIANT].* in the workload's folder."""
        hosted = self.name not in BINARIES
        if hosted:
            launcher = [str(self.bin_dir / "python"), "-I", str(ROOT / "harness/host.py"), self.name]
        else:
            launcher = ["sh", "-e"]
        search_path = f"{self.bin_dir}{os.pathsep}{os.environ.get('PATH', os.defpath)}"
        return [
            Program(
                tool=self.name,
                variant=variant,
                command=[*launcher, str(path)],
                env={"PATH": search_path, "VARIANT": variant},
                self_timed=hosted and not workload.startup,
            )
            for path in sorted(workload.folder.glob(f"{self.name}-*"))
            for variant in path.stem.partition("-")[2].split("+")
        ]


def install(name: str) -> Peer:
    """Return the peer at its pinned version, installing it on first use."""
    prefix = CACHE / "tools" / f"{name}-{VERSIONS[name]}"
    done, extras = prefix / ".installed", " ".join(EXTRAS.get(name, []))
    if not done.exists() or done.read_text() != extras:
        prefix.parent.mkdir(parents=True, exist_ok=True)
        problems = []
        for label, commands in _recipes(name, prefix):
            log(f"{name}: installing with {label}")
            shutil.rmtree(prefix, ignore_errors=True)
            problem = _attempt(commands)
            if problem is None:
                done.write_text(extras)
                break
            problems.append(f"\n  {label}: {problem}")
        else:
            raise BenchError(f"cannot install {name} (--peers can leave it out){''.join(problems)}")
    return Peer(name, prefix / "bin")


def _recipes(name: str, prefix: Path) -> list[tuple[str, list[list[str]]]]:
    version = VERSIONS[name]
    if name not in BINARIES:
        venv = [sys.executable, "-m", "venv", str(prefix)]
        pip = [str(prefix / "bin/python"), "-m", "pip", "install", f"{name}=={version}"]
        return [("pip", [venv, pip + EXTRAS.get(name, [])])]
    conda = ["micromamba", "create", "-y", "-p", str(prefix), "-c", "conda-forge"]
    recipes = [("micromamba", [[*conda, f"{name}={version}"]])]
    if name == "xan":
        cargo = ["cargo", "install", "--locked", "--root", str(prefix), f"xan@{version}"]
        recipes.append(("cargo (a build of several minutes)", [cargo]))
    return recipes


def _attempt(commands: list[list[str]]) -> str | None:
    """Run the commands in turn; say what went wrong, if anything did."""
    for command in commands:
        try:
            result = subprocess.run(command, capture_output=True, text=True, check=False)
        except OSError as error:
            return str(error)
        if result.returncode != 0:
            return (result.stderr or result.stdout).strip()[-400:]
    return None
