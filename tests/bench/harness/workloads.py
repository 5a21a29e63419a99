"""The list of workloads, and their cached inputs."""

import hashlib
import os
import shutil
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from . import datagen, formats
from .common import BXP_OUTPUT, CACHE, CONFIG, INPUT, ROOT, Options, log
from .measure import Program

BXP = "bxp"


@dataclass(frozen=True)
class Workload:
    name: str
    template: str  # the template ID, and its folder under workloads/
    generator: str = "generate"  # a function in that folder's generate.py
    row_share: float = 1.0  # of --rows
    fixed_rows: int | None = None
    startup: bool = False  # count whole-process time for every tool
    reference: str = "duckdb"  # the peer whose `reference` program gives the expected output
    input: str = INPUT
    origin: "Workload | None" = None  # whose input it reads, in place of a generator
    rewrite: Callable[[Path, Path], None] = os.link  # makes its input from that one

    @property
    def folder(self) -> Path:
        return ROOT / "workloads" / self.template

    def row_count(self, rows: int) -> int:
        return self.fixed_rows or max(1, round(rows * self.row_share))

    def bxp_program(self, options: Options) -> Program:
        command = [str(options.bxp), "--config", CONFIG, "--template", self.template]
        return Program(BXP, command, output=BXP_OUTPUT)


def twinned(name: str, origin: Workload | None = None, row_share: float = 1.0) -> Workload:
    """A workload whose only peer is Polars."""
    return Workload(name, name, reference="polars", origin=origin, row_share=row_share)


TRADES = Workload("trades", "trades")
INVOICE, CARD, EVENTS, NAMES = map(twinned, ["invoice", "card", "events", "names"])
ALL = [
    TRADES,
    Workload("european", "european"),
    Workload("text", "text"),
    Workload("text-flat", "text", generator="generate_flat"),
    Workload("join", "join"),
    Workload("wide", "wide", row_share=0.15),
    Workload("small", "trades", fixed_rows=500, startup=True),
    INVOICE,
    twinned("maths", INVOICE),
    twinned("groups", INVOICE),
    CARD,
    twinned("kinds", CARD),
    twinned("typed", CARD),
    twinned("patterns", CARD),
    EVENTS,
    twinned("calendar", EVENTS),
    NAMES,
    twinned("logic", NAMES),
    replace(twinned("encoded", NAMES), rewrite=formats.write_windows_1252),
    Workload("jsonl", "jsonl", input="data/input.jsonl", origin=TRADES, rewrite=formats.write_json_lines),
    replace(twinned("json", TRADES, 0.25), input="data/input.json", rewrite=formats.write_json_array),
    replace(twinned("xlsx", TRADES, 0.25), input="data/input.xlsx", rewrite=formats.write_workbook),
]
WORKLOADS = {workload.name: workload for workload in ALL}


def prepare(workload: Workload, rows: int, seed: int) -> Path:
    """Return a folder holding the workload's input and its config, if it has one."""
    count = workload.row_count(rows)
    origin = workload.origin or workload
    sources = [origin.folder / "generate.py", Path(datagen.__file__)]
    sources += [Path(formats.__file__)] if workload.origin else []
    stamp = hashlib.sha256(b"".join(p.read_bytes() for p in sources)).hexdigest()[:8]
    workdir = CACHE / "inputs" / f"{workload.name}-{count}-{seed}-{stamp}"
    path = workdir / workload.input
    if not path.exists():
        log(f"{workload.name}: generating {count:,} rows")
        path.parent.mkdir(parents=True, exist_ok=True)
        if workload.origin:
            partial = path.with_suffix(".partial")
            partial.unlink(missing_ok=True)
            workload.rewrite(prepare(origin, count, seed) / INPUT, partial)
            partial.replace(path)
        else:
            datagen.main(workload.template, workload.generator, str(count), str(seed), str(path))
    if (workload.folder / CONFIG).exists():
        shutil.copyfile(workload.folder / CONFIG, workdir / CONFIG)
    return workdir
