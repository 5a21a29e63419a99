"""`bxp-cli convert` to each target, against DuckDB sorting and rewriting the same file."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from functools import cache, partial
from pathlib import Path

from ..common import INPUT, PEER_OUTPUT, Options
from ..compare import Checker
from ..measure import Program
from ..peers import install
from ..race import race, timings_table
from ..report import Goal, Section, figure
from ..workloads import BXP, Workload, prepare

EXPORT = Workload("convert", "convert")


@dataclass(frozen=True)
class Layout:
    """The headers under which a file has each trade's time, type and quantity."""

    time: str
    kind: str
    quantity: str
    delimiter: str = ","


EXPORT_LAYOUT = Layout("Time", "Action", "No. of shares")
TARGETS = {
    "wealthfolio": Layout("date", "activityType", "quantity"),
    "ghostfolio": Layout("Date", "Action", "Quantity"),
    "portfolio-performance": Layout("Date", "Type", "Shares"),
    "portfolio-performance-de": Layout("Datum", "Typ", "Stück", delimiter=";"),
    "brychtapp": Layout("date", "type", "quantity"),
    "activities": Layout("date", "type", "quantity"),
}


def trades(path: Path, layout: Layout) -> Iterator[tuple[str, Decimal]]:
    """Each row's time, and the shares that it adds."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = csv.reader(file, delimiter=layout.delimiter)
        time, kind, quantity = map(next(rows).index, (layout.time, layout.kind, layout.quantity))
        for row in rows:
            shares = Decimal(row[quantity].replace(",", "."))
            yield row[time], -shares if row[kind].lower().endswith(("sell", "verkauf")) else shares


@cache
def export_totals(workdir: Path) -> tuple[int, Decimal]:
    shares = [added for _, added in trades(workdir / INPUT, EXPORT_LAYOUT)]
    return len(shares), sum(shares, Decimal())


def find_fault(workdir: Path, layout: Layout, output: Path) -> str | None:
    """The output must be in order of time, with every trade and the same final holding."""
    count, holding, latest = 0, Decimal(), ""
    try:
        for count, (time, added) in enumerate(trades(output, layout), 1):
            if time < latest:
                return f"row {count} is from {time}, after one from {latest}"
            holding, latest = holding + added, time
    except (ArithmeticError, IndexError, ValueError) as error:
        return f"unreadable after row {count}: {error!r}"
    expected = export_totals(workdir)
    return None if (count, holding) == expected else f"{count} trades leave {holding} shares, not {expected}"


def measure(options: Options) -> Section:
    workdir = prepare(EXPORT, options.rows, options.seed)
    layouts = [(program, EXPORT_LAYOUT) for program in install("duckdb").programs(EXPORT)]
    for target, layout in TARGETS.items():
        command = [str(options.bxp), "convert", INPUT, "--to", target, "-o", PEER_OUTPUT]
        layouts.append((Program(f"{BXP} {target}", command), layout))
    entrants = [
        (program, Checker(workdir / f"{program.label}.passed", partial(find_fault, workdir, layout)))
        for program, layout in layouts
    ]
    outcome = race(EXPORT, workdir, entrants, options.runs)
    goals = []
    for target in TARGETS:
        ours, peer = outcome.timings.get(f"{BXP} {target}"), outcome.fastest_peer
        if ours and peer:
            ratio = ours.median_seconds / peer.median_seconds
            note = f"{figure(ours.median_seconds)} s; duckdb {figure(peer.median_seconds)} s"
            goals.append(Goal(f"convert to {target}: time over DuckDB's", ratio, "×", "at most", 2, note))
    return Section(timings_table([outcome]), goals, outcome.failures)
