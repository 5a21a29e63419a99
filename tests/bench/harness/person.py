"""What a person does in the editor. Each action makes the page's requests, and checks the answers."""

import re
import time
from collections.abc import Mapping

from .common import CONFIG, Options
from .datagen import Dice
from .page import Page, require
from .workloads import TRADES

FIRST_ID = 100_000_000  # of the `trades` input
RUN_FILE = "run=1&file=0"
TEMPLATE = ["conversion_templates", TRADES.template]
VARIABLE = [*TEMPLATE, "input_schema", "$account"]
TREE = {"foldings": [{"path": TEMPLATE, "action": "open-all"}], "selected": {"path": []}, "search": ""}
OUTPUT = {"template": TRADES.template}
# What follows the `workspace` event, beside the tree or the text.
REFRESHED = {
    "/config/output": OUTPUT,
    "/config/toolbar": {},
    "/expression/source": {"path": VARIABLE},
    "/status": None,
    "/runner/overview?key=": None,
}
PAUSE_SECONDS = 0.2
PATIENCE_SECONDS = 30


class Person:
    def __init__(self, page: Page, options: Options) -> None:
        self.page = page
        self.rows = options.rows
        self.dice = Dice(options.seed)
        self.text = (page.folder / CONFIG).read_text()
        self.column = "name"
        page.dry_run(1)
        head = page.get(f"/runner/grid?{RUN_FILE}")
        self.grid = dict(re.findall(r'data-(page-rows|columns)="(\d+)"', head))
        page.together(REFRESHED | {"/config/tree": TREE})

    def new_expression(self) -> tuple[str, str]:
        """One that has not been seen before, and how its value starts on the first row."""
        word = self.dice.letters(8)
        return f"[Trade ID] & '-{word}-' & ROUND(ABS([Total]) * [FX Rate], 2)", f"T{FIRST_ID}-{word}-"

    def pause(self) -> None:
        """Long enough for passes over all rows to start, which the next action then meets."""
        typed = {"path": VARIABLE, "source": self.new_expression()[0], "whole": True}
        with self.page.abandoning("/expression/values", typed):
            time.sleep(PAUSE_SECONDS)

    def press_key(self) -> None:
        source, value = self.new_expression()
        typed = {"path": VARIABLE, "source": source, "caret": len("[Tra")}
        checked, completed, values = self.page.together(
            {"/expression/check": typed, "/expression/complete": typed, "/expression/values": typed | {"whole": False}}
        ).values()
        require(checked, '"isValid":true')
        require(completed, "Trade ID")
        require(values, value)

    def edit(self, command: str, values: object, view: Mapping[str, object], in_view: str, in_output: str) -> None:
        self.page.post(f"/command/{command}", values)
        shown, output, *_ = self.page.together({**view, **REFRESHED}).values()
        deadline = time.monotonic() + PATIENCE_SECONDS
        # The app answers without a preview that takes over a moment, and the page asks again.
        while in_output not in output and time.monotonic() < deadline:
            output = self.page.post("/config/output", OUTPUT)
        require(shown, in_view)
        require(output, in_output)

    def apply_expression(self) -> None:
        source, value = self.new_expression()
        word = value.partition("-")[2]
        self.edit("edit_node", {"path": VARIABLE, "value": source}, {"/config/tree": TREE}, word, value)

    def rename_column(self) -> None:
        path, self.column = [*TEMPLATE, "output_schema", self.column], self.dice.letters(8)
        renaming = {"path": path, "new_key": self.column, "update_uses": True}
        self.edit("rename_key", renaming, {"/config/tree": TREE}, self.column, self.column)

    def edit_text(self) -> None:
        source, value = self.new_expression()
        before, _, after = self.text.rpartition("[Account]")
        self.edit("replace_text", {"text": before + source + after}, {"/config/text": {}}, source, value)
        self.column = "name"

    def scroll(self) -> None:
        row = self.dice.between(0, self.rows)
        query = f"{RUN_FILE}&columns={self.grid['columns']}&page={row // int(self.grid['page-rows'])}"
        require(self.page.get(f"/runner/rows?{query}"), f'id="row-{row + 1}"', f">T{FIRST_ID + row}<")

    def select_row(self) -> None:
        row = self.dice.between(0, self.rows)
        require(self.page.get(f"/runner/row?{RUN_FILE}&row={row + 1}"), f">T{FIRST_ID + row}<", "matched rule")
