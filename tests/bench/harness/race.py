"""Run several programs on one input, interleaved, and check each output."""

from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from statistics import median

from .common import PEER_OUTPUT, BenchError, log
from .compare import Checker, digest, same_as
from .measure import Program, Sample, clear_outputs, run_once, weigh
from .peers import VERSIONS, install
from .report import Table
from .workloads import Workload

FLOOR = "cat"
CONTENDER_MARGIN = 1.5  # a variant further than this behind its peer's best is dropped


@dataclass(frozen=True)
class Timing:
    tool: str
    variant: str
    median_seconds: float
    peak_rss_mb: float
    seconds: list[float]


@dataclass(frozen=True)
class Outcome:
    workload: str
    input_mb: float
    timings: dict[str, Timing]  # each tool's fastest variant, fastest first
    failures: list[str]

    @property
    def fastest_peer(self) -> Timing | None:
        return next((timing for tool, timing in self.timings.items() if tool in VERSIONS), None)


def reference_checker(workload: Workload, workdir: Path) -> Checker:
    """Checks against the reference program's output, which is kept until that program changes."""
    reference = next(p for p in install(workload.reference).programs(workload) if p.variant == "reference")
    path = workdir / f"expected-{digest(Path(reference.command[-1]))[:8]}.csv"
    if not path.exists():
        try:
            run_once(reference, workdir)
        except BenchError as error:
            raise BenchError(f"the reference, {reference.label}, failed: {error}") from error
        (workdir / PEER_OUTPUT).replace(path)
    return same_as(path)


def race(workload: Workload, workdir: Path, entrants: list[tuple[Program, Checker]], runs: int) -> Outcome:
    floor = Program(FLOOR, ["sh", "-c", f"exec cat {workload.input} > {PEER_OUTPUT}"])
    checkers = {program.label: checker for program, checker in entrants}
    failures: dict[str, str] = {}

    def one_round(programs: list[Program], run: Callable[[Program, Path], Sample]) -> dict[str, Sample]:
        samples = {}
        for program in programs:
            if program.label in failures:
                continue
            try:
                sample = run(program, workdir)
                if program is not floor and program.output:
                    checkers[program.label].check(workdir / program.output)
                samples[program.label] = sample
            except BenchError as error:
                failures[program.label] = str(error)
        return samples

    log(f"{workload.name}: warming up and checking outputs")
    programs = [program for program, _ in entrants] + [floor]
    warm = one_round(programs, weigh)
    warmed = [(p, warm[p.label].seconds) for p in programs if p.label in warm]
    field = [
        program
        for program, seconds in warmed
        if seconds <= CONTENDER_MARGIN * min(s for p, s in warmed if p.tool == program.tool)
    ]

    log(f"{workload.name}: timing {runs} runs of {', '.join(p.label for p in field)}")
    rounds = [one_round(field[n:] + field[:n], run_once) for n in (n % max(1, len(field)) for n in range(runs))]
    clear_outputs(workdir)

    timings = []
    for program in field:
        if program.label not in failures:
            seconds = [samples[program.label].seconds for samples in rounds]
            peak = warm[program.label].peak_mb
            timings.append(Timing(program.tool, program.variant, median(seconds), peak, seconds))
    best: dict[str, Timing] = {}
    for timing in sorted(timings, key=lambda t: t.median_seconds):
        best.setdefault(timing.tool, timing)
    problems = [f"{workload.name}, {label}: {problem}" for label, problem in failures.items()]
    return Outcome(workload.name, (workdir / workload.input).stat().st_size / 1e6, best, problems)


def timings_table(outcomes: list[Outcome]) -> Table:
    return [
        {
            "workload": outcome.workload,
            "MB": outcome.input_mb,
            "tool": timing.tool,
            "variant": timing.variant,
            "median s": timing.median_seconds,
            "min s": min(timing.seconds),
            "max s": max(timing.seconds),
            "MB/s": outcome.input_mb / timing.median_seconds,
            "peak MB": timing.peak_rss_mb,
        }
        for outcome in outcomes
        for timing in outcome.timings.values()
    ]
