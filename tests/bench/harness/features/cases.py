"""The statement and template that the features vary, and the two ways to run a case."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from .. import stdio
from ..common import CONFIG, INPUT, Options
from ..datagen import Dice, clock_times, days, fixed
from ..measure import Program, Sample
from ..stdio import Json
from ..workloads import BXP

HEADER = "ID,Date,Time,Kind,Symbol,Name,Amount,Price,Memo"
MARK = "ID-"  # starts each record's id, so that counting it counts rows in any format
KINDS = 100
SYMBOLS = 10_000
DISTINCT_RECORDS = 20_000


@cache
def record_tails(name: str) -> list[str]:
    dice, times = Dice(1), clock_times()
    dates = list(zip(days("%d.%m.%Y"), days("%Y-%m-%d"), strict=True))
    tails = []
    for _ in range(DISTINCT_RECORDS):
        local, iso = dice.pick(dates)
        symbol, cents = f"S{dice.between(0, SYMBOLS):06}", dice.between(100, 10**6)
        tails.append(
            f"{local},{iso} {dice.pick(times)},kind {dice.between(0, KINDS)},{symbol},{name} {dice.letters(6)},"
            f"{fixed(-cents if dice.chance(0.5) else cents, 2)},{fixed(cents, 2)} EUR,"
            f"order #{dice.between(10**4, 10**7)} of {symbol} / {dice.letters(8).lower()}"
        )
    return tails


def records(count: int, name: str = "Société Générale") -> list[str]:
    tails = record_tails(name)
    return [f"{MARK}{n},{tails[n % len(tails)]}" for n in range(count)]


def statement(lines: Iterable[str], header: str = HEADER) -> str:
    return "\n".join([header, *lines, ""])


def template(*expressions: str, **settings: Any) -> Json:
    """Four columns copied, and one more for each expression."""
    copied = ("[ID]", "[Date]", "[Name]", "[Amount]")
    variables = {f"$v{n}": expression for n, expression in enumerate(copied + expressions)}
    return {
        "data_dir": "data",
        "output_dir": "out",
        "file_pattern_in": ".csv",
        "file_pattern_out": ".out",
        "input_schema": variables,
        "output_schema": {variable[1:]: variable for variable in variables},
    } | settings


def config(*templates: Json) -> str:
    return json.dumps({"conversion_templates": {f"t{n}": t for n, t in enumerate(templates)}}, indent=2)


@dataclass(frozen=True)
class Conversion:
    """A run of bxp-cli, which must write `expected` rows into the folder `out`."""

    files: dict[str, str | bytes]
    expected: int
    flags: list[str] = field(default_factory=list)
    exit_status: int = 0

    def program(self, options: Options, folder: Path) -> Program:
        for name in ("data", "out"):
            (folder / name).mkdir()
        for name, content in self.files.items():
            (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Program(BXP, [str(options.bxp), *self.flags], output=None, exit_status=self.exit_status)

    def collect(self, folder: Path, sample: Sample) -> int:
        found = 0
        for path in (folder / "out").iterdir():
            found += path.read_bytes().count(MARK.encode())
            path.unlink()
        return found


def conversion(content: str | bytes, expected: int, *expressions: str, **settings: Any) -> Conversion:
    return Conversion({INPUT: content, CONFIG: config(template(*expressions, **settings))}, expected)


@dataclass(frozen=True)
class Calls:
    """A session with bxp-mcp, in whose answers `count` must find `expected`."""

    calls: list[tuple[str, Json]]
    expected: int
    count: Callable[[Json], int]

    def program(self, options: Options, folder: Path) -> Program:
        return stdio.session(options, folder, self.calls)

    def collect(self, folder: Path, sample: Sample) -> int:
        return sum(map(self.count, stdio.answers(sample.stdout)))


@dataclass(frozen=True)
class Feature:
    name: str
    build: Callable[[int], Conversion | Calls]
    unit: str = "row"
    share: float = 0.5  # of --rows, at the larger size
