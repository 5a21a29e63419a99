"""Time one run of one program."""

import os
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path

from .common import BXP_OUTPUT, CACHE, PEER_OUTPUT, BenchError


@dataclass(frozen=True)
class Program:
    tool: str
    command: list[str]
    variant: str = ""
    env: dict[str, str] = field(default_factory=dict)
    stdin: str = os.devnull
    output: str | None = PEER_OUTPUT  # a file that it must write
    exit_status: int = 0
    self_timed: bool = False  # prints its own seconds as its last line

    @property
    def label(self) -> str:
        return f"{self.tool}-{self.variant}" if self.variant else self.tool


@dataclass(frozen=True)
class Sample:
    seconds: float
    cpu_seconds: float
    stdout: bytes
    peak_mb: float = 0  # known only after `weigh`


@contextmanager
def scratch() -> Iterator[Path]:
    """A folder that is removed afterwards. It is in the cache, since /tmp may be held in memory."""
    CACHE.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix="scratch-", dir=CACHE) as folder:
        yield Path(folder)


def clear_outputs(workdir: Path) -> None:
    for name in (BXP_OUTPUT, PEER_OUTPUT):
        (workdir / name).unlink(missing_ok=True)


def run_once(program: Program, workdir: Path) -> Sample:
    clear_outputs(workdir)
    env = os.environ | program.env
    with (
        (workdir / program.stdin).open("rb") as stdin,
        tempfile.TemporaryFile() as out,
        tempfile.TemporaryFile() as err,
    ):
        start = time.perf_counter()
        try:
            process = subprocess.Popen(
                program.command, cwd=workdir, env=env, stdin=stdin, stdout=out, stderr=err
            )
        except OSError as error:
            raise BenchError(f"cannot start: {error}") from error
        _, status, usage = os.wait4(process.pid, 0)
        seconds = time.perf_counter() - start
        process.returncode = os.waitstatus_to_exitcode(status)
        out.seek(0)
        err.seek(0)
        stdout, said = out.read(), err.read().decode(errors="replace").strip()[-400:]
    if process.returncode != program.exit_status:
        raise BenchError(f"exit status {process.returncode}: {said}")
    if program.output and not (workdir / program.output).exists():
        raise BenchError(f"no output file: {said}")
    if program.self_timed:
        seconds = float(stdout.split()[-1])
    return Sample(seconds, usage.ru_utime + usage.ru_stime, stdout)


def weigh(program: Program, workdir: Path) -> Sample:
    """Run under GNU time. A child's peak starts from its parent's size, and that parent is tiny."""
    with tempfile.NamedTemporaryFile("r") as report:
        command = ["time", "--format=%M", f"--output={report.name}", *program.command]
        sample = run_once(replace(program, command=command), workdir)
        return replace(sample, peak_mb=int(report.read().split()[-1]) * 1024 / 1e6)
