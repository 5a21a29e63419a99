"""A schema of only the keys that are used, so that nothing is inferred."""

import os

import polars as pl

TEXTS = dict.fromkeys(["Trade ID", "Time", "Action", "Name"], pl.String)
NUMBERS = dict.fromkeys(["Quantity", "Total", "Commission", "Tax"], pl.Float64)
FEE = (pl.col("Commission").abs() + pl.col("Tax").abs()).round(2)

kept = (
    pl.scan_ndjson("data/input.jsonl", schema=TEXTS | NUMBERS)
    .filter(pl.col("Action") != "Statement")
    .select(
        id="Trade ID", time="Time", action="Action", name="Name", quantity="Quantity", total="Total", fee=FEE
    )
)
if os.environ["VARIANT"] == "eager":
    kept.collect(engine="in-memory").write_csv("output.csv")
else:
    kept.sink_csv("output.csv")
