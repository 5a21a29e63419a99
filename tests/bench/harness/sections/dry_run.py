"""A dry run in the app, from the button to the finished overview, against `bxp-cli --dry-run`."""

import time
from dataclasses import replace
from pathlib import Path
from statistics import median

from ..common import Options, log
from ..measure import run_once
from ..page import opened, require
from ..report import Goal, Section, figure
from ..workloads import TRADES


def megabytes(pid: int, field: str) -> float:
    status = Path(f"/proc/{pid}/status").read_text()
    return int(status.partition(f"{field}:")[2].split()[0]) * 1024 / 1e6


def measure(options: Options) -> Section:
    log("dry-run: timing the app and bxp-cli")
    program = TRADES.bxp_program(options)
    program = replace(program, command=[*program.command, "--dry-run"], output=None)
    in_app, in_cli = [], []
    with opened(options) as page:
        idle = megabytes(page.app.pid, "VmRSS")
        for number in range(1, options.runs + 2):
            sample = run_once(program, page.folder)
            in_cli.append(sample.seconds)
            require(sample.stdout.decode(), f"records: {options.rows} read")
            start = time.perf_counter()
            overview = page.dry_run(number)
            in_app.append(time.perf_counter() - start)
            require(overview, f"{options.rows:,} in", "data-has-rows")
        peak = megabytes(page.app.pid, "VmHWM")
    app, cli = median(in_app[1:]), median(in_cli[1:])
    times, sizes = f"{figure(app)} s; bxp-cli {figure(cli)} s", f"from {figure(idle)} MB to {figure(peak)} MB"
    return Section(
        goals=[
            Goal("dry run in the app: time over bxp-cli's", app / cli, "×", "at most", 1.5, times),
            Goal("dry run in the app: memory added", peak - idle, " MB", "under", 100, sizes),
        ]
    )
