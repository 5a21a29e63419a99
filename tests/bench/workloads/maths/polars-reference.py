"""Integers and floats. The weight is written with three places, so it is left as it is."""

import polars as pl

NUMBERS = dict.fromkeys(["Quantity", "Discount", "VAT"], pl.Int64) | {"Price": pl.Float64}
quantity, price = pl.col("Quantity"), pl.col("Price")

(
    pl.scan_csv("data/input.csv", infer_schema=False, schema_overrides=NUMBERS)
    .select(
        invoice="Invoice",
        boxes=(quantity / 16).ceil().cast(pl.Int64),
        loose=quantity % 16,
        whole=price.floor().cast(pl.Int64),
        capped=price.clip(5, 500),
        side=(pl.col("VAT") - pl.col("Discount")).sign(),
        root=quantity.sqrt().round(4),
        square=quantity.pow(2),
        weight="Weight",
    )
    .sink_csv("output.csv")
)
