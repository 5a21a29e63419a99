"""What a section finds, and its Markdown."""

import math
import operator
from dataclasses import dataclass, field
from typing import Literal

Cell = str | int | float
Table = list[dict[str, Cell]]
Relation = Literal["at least", "at most", "under", "over"]
HOLDS = {"at least": operator.ge, "at most": operator.le, "under": operator.lt, "over": operator.gt}


@dataclass(frozen=True)
class Goal:
    what: str
    measured: float
    unit: str
    relation: Relation
    limit: float
    note: str = ""

    @property
    def met(self) -> bool:
        return bool(HOLDS[self.relation](self.measured, self.limit))


@dataclass(frozen=True)
class Section:
    table: Table = field(default_factory=list)
    goals: list[Goal] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)


def figure(number: float) -> str:
    """Three significant digits, or all the whole ones."""
    places = 2 - math.floor(math.log10(abs(number))) if number else 0
    return f"{number:,.{max(0, places)}f}"


def spelled(cell: Cell) -> str:
    if isinstance(cell, str):
        return cell
    return f"{cell:,}" if isinstance(cell, int) else figure(cell)


def markdown(table: Table) -> str:
    """Padded, so that it also reads well in a terminal."""
    rows = [list(table[0]), *([spelled(cell) for cell in row.values()] for row in table)]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    rows.insert(1, ["-" * width for width in widths])
    aligns = ["<" if isinstance(cell, str) else ">" for cell in table[0].values()]
    return "\n".join(
        "| " + " | ".join(f"{c:{a}{w}}" for c, a, w in zip(row, aligns, widths, strict=True)) + " |"
        for row in rows
    )


def goals_table(goals: list[Goal]) -> Table:
    return [
        {
            "what": goal.what,
            "measured": f"{figure(goal.measured)}{goal.unit}",
            "goal": f"{goal.relation} {goal.limit:.4g}{goal.unit}",
            "result": "met" if goal.met else "SHORT",
            "note": goal.note,
        }
        for goal in goals
    ]
