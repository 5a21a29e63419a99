"""How long the person waits for the app, with 50 templates in the config and a long file behind one."""

import time
from collections.abc import Callable, Iterator
from statistics import median, quantiles

from ..common import Options, log
from ..page import opened
from ..person import Person
from ..report import Goal, Section, Table, figure

ACTIONS_PER_RUN = 40
ACTIONS_PER_PAUSE = 10
ACTIONS: dict[str, Callable[[Person], None]] = {
    "keystroke to preview": Person.press_key,
    "an edit of an expression": Person.apply_expression,
    "an edit of a key": Person.rename_column,
    "an edit of the text": Person.edit_text,
    "row detail": Person.select_row,
    "a grid page": Person.scroll,
}


def milliseconds(action: Callable[[Person], None], person: Person, times: int) -> Iterator[float]:
    for number in range(1, times + 1):
        start = time.perf_counter()
        action(person)
        yield 1000 * (time.perf_counter() - start)
        if number % ACTIONS_PER_PAUSE == 0:
            person.pause()


def measure(options: Options) -> Section:
    table: Table = []
    goals = []
    with opened(options) as page:
        person = Person(page, options)
        for name, action in ACTIONS.items():
            log(f"editor: {name}")
            waits = list(milliseconds(action, person, options.runs * ACTIONS_PER_RUN))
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
