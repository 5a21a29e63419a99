"""How long the person waits for the app, with 50 templates in the config and a long file behind one."""

import re
import time
from collections.abc import Callable
from statistics import median, quantiles

from ..common import Options, log
from ..datagen import Dice
from ..page import Page, opened, require
from ..report import Goal, Section, Table, figure

ACTIONS_PER_RUN = 40
FIRST_ID = 100_000_000  # of the `trades` input
RUN_FILE = "run=1&file=0"


class Person:
    """Each action makes the requests that the page makes for it, and checks what comes back."""

    def __init__(self, page: Page, options: Options) -> None:
        self.page = page
        self.rows = options.rows
        self.dice = Dice(options.seed)
        page.dry_run(1)
        head = page.get(f"/runner/grid?{RUN_FILE}")
        self.grid = dict(re.findall(r'data-(page-rows|columns)="(\d+)"', head))

    def scroll(self) -> None:
        row = self.dice.between(0, self.rows)
        query = f"{RUN_FILE}&columns={self.grid['columns']}&page={row // int(self.grid['page-rows'])}"
        require(self.page.get(f"/runner/rows?{query}"), f'id="row-{row + 1}"', f">T{FIRST_ID + row}<")

    def select_row(self) -> None:
        row = self.dice.between(0, self.rows)
        require(
            self.page.get(f"/runner/row?{RUN_FILE}&row={row + 1}"), f">T{FIRST_ID + row}<", "matched rule"
        )


ACTIONS: dict[str, Callable[[Person], None]] = {
    "row detail": Person.select_row,
    "a grid page": Person.scroll,
}


def milliseconds(action: Callable[[Person], None], person: Person) -> float:
    start = time.perf_counter()
    action(person)
    return 1000 * (time.perf_counter() - start)


def measure(options: Options) -> Section:
    table: Table = []
    goals = []
    with opened(options) as page:
        person = Person(page, options)
        for name, action in ACTIONS.items():
            log(f"editor: {name}")
            waits = [milliseconds(action, person) for _ in range(options.runs * ACTIONS_PER_RUN)]
            usual, most = median(waits), quantiles(waits, n=20, method="inclusive")[-1]
            table.append(
                {
                    "action": name,
                    "times": len(waits),
                    "median ms": usual,
                    "95% ms": most,
                    "max ms": max(waits),
                }
            )
            goals.append(
                Goal(f"{name}: 95th percentile", most, " ms", "at most", 30, f"median {figure(usual)} ms")
            )
    return Section(table, goals)
