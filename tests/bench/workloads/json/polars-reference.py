"""A schema of only the keys that are used, so that nothing is inferred."""

import polars as pl

TEXTS = dict.fromkeys(["Trade ID", "Time", "Action", "Name"], pl.String)
NUMBERS = dict.fromkeys(["Quantity", "Total", "Commission", "Tax"], pl.Float64)
FEE = (pl.col("Commission").abs() + pl.col("Tax").abs()).round(2)

(
    pl.read_json("data/input.json", schema=TEXTS | NUMBERS)
    .filter(pl.col("Action") != "Statement")
    .select(
        id="Trade ID", time="Time", action="Action", name="Name", quantity="Quantity", total="Total", fee=FEE
    )
    .write_csv("output.csv")
)
