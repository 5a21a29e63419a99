"""Floats."""

import polars as pl

NUMBERS = dict.fromkeys(["Quantity", "Price", "Discount", "VAT", "Rate", "Weight"], pl.Float64)
quantity, exact, vat = pl.col("Quantity"), pl.col("exact"), pl.col("VAT")

(
    pl.scan_csv("data/input.csv", infer_schema=False, schema_overrides=NUMBERS)
    .with_columns(exact=quantity * pl.col("Price") * (1 - pl.col("Discount") / 100))
    .select(
        invoice="Invoice",
        article="Article",
        net=exact.round(2),
        tax=(exact * vat / 100).round(2),
        gross=(exact * (1 + vat / 100)).round(2),
        home=(exact * (1 + vat / 100) / pl.col("Rate")).round(2),
        each=pl.when(quantity > 0).then((exact / quantity).round(2)).otherwise(0),
        weight=(quantity * pl.col("Weight")).round(3),
        size=pl.when(exact > 1000.00005).then(pl.lit("large")).otherwise(pl.lit("small")),
    )
    .sink_csv("output.csv")
)
