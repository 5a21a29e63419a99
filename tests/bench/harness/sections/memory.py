"""Peak memory of the workloads that remember nothing, and the same at ten times the rows."""

import shutil
from pathlib import Path
from statistics import median

from ..common import BXP_OUTPUT, CONFIG, INPUT, BenchError, Options, log
from ..measure import clear_outputs, scratch, weigh
from ..race import reference_checker
from ..report import Goal, Section, Table, figure
from ..workloads import WORKLOADS, Workload, prepare

STREAMED = ["trades", "european", "text", "wide", "jsonl"]
FACTOR = 10


def header_bytes(path: Path) -> int:
    with path.open("rb") as file:
        return len(file.readline())


def repeat_records(source: Path, target: Path, skip: int) -> None:
    target.parent.mkdir()
    with source.open("rb") as original, target.open("wb") as copy:
        for n in range(FACTOR):
            original.seek(skip if n else 0)
            shutil.copyfileobj(original, copy, 1 << 20)


def peaks(workload: Workload, options: Options) -> tuple[float, float]:
    log(f"memory: {workload.name}")
    program = workload.bxp_program(options)
    workdir = prepare(workload, options.rows, options.seed)
    checker = reference_checker(workload, workdir)
    once = median(weigh(program, workdir).peak_mb for _ in range(options.runs))
    checker.check(workdir / BXP_OUTPUT)
    header = header_bytes(workdir / BXP_OUTPUT)
    expected_bytes = header + FACTOR * ((workdir / BXP_OUTPUT).stat().st_size - header)
    clear_outputs(workdir)

    with scratch() as folder:
        source = workdir / workload.input
        repeat_records(
            source, folder / workload.input, header_bytes(source) if workload.input == INPUT else 0
        )
        shutil.copy(workdir / CONFIG, folder)
        tenfold = weigh(program, folder).peak_mb
        written = (folder / BXP_OUTPUT).stat().st_size
    if written != expected_bytes:
        raise BenchError(f"{workload.name}, ten times over, gave {written} bytes and not {expected_bytes}")
    return once, tenfold


def measure(options: Options) -> Section:
    found = {name: peaks(WORKLOADS[name], options) for name in STREAMED}
    table: Table = [
        {"workload": name, "peak MB": once, "at ten times the rows": tenfold}
        for name, (once, tenfold) in found.items()
    ]
    largest = max(found, key=lambda name: max(found[name]))
    steepest = max(found, key=lambda name: found[name][1] / found[name][0])
    once, tenfold = found[steepest]
    growth = f"the worst is {steepest}: {figure(once)} MB, then {figure(tenfold)} MB"
    return Section(
        table,
        [
            Goal(
                "peak memory, no pre-pass", max(found[largest]), " MB", "under", 64, f"the worst is {largest}"
            ),
            Goal("its growth at ten times the rows", tenfold / once, "×", "at most", 1.1, growth),
        ],
    )
