"""Features of bxp-mcp."""

from functools import partial

from ..stdio import Json
from .cases import Calls, Feature, config, records, statement, template


def simulated(rows: int, calls: int = 1, **options: object) -> Calls:
    arguments = {"config": config(template()), "template": "t0", "csv": statement(records(rows))} | options
    return Calls(
        [("bxp_simulate", arguments)] * calls, rows * calls, lambda answer: int(answer["output_records"])
    )


def validated(templates: int) -> Calls:
    text = config(*(template("ABS([Amount]) * 2", data_dir=f"data{n}") for n in range(templates)))
    return repeated("bxp_validate", {"config": text, "echo": False}, "valid", 1)


def repeated(tool: str, arguments: Json, key: str, n: int) -> Calls:
    return Calls([(tool, arguments)] * n, n, lambda answer: bool(answer.get(key)))


FEATURES = [
    Feature("bxp_simulate", simulated, share=0.04),
    Feature("bxp_simulate with a limit", partial(simulated, echo=False, limit=10), share=0.04),
    Feature("bxp_simulate of 10 rows", lambda n: simulated(10, calls=n), "call", 0.0004),
    Feature("bxp_validate", validated, "template", 0.002),
    Feature("bxp_docs", partial(repeated, "bxp_docs", {}, "functions"), "call", 0.0002),
    Feature("bxp_eval", partial(repeated, "bxp_eval", {"expr": "ROUND(10 / 3, 2)"}, "value"), "call", 0.004),
]
