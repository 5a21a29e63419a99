"""Window functions. An invoice's freight goes into its first line."""

import polars as pl

amount, is_freight = pl.col("amount"), pl.col("Kind") == "freight"
NUMBERS = dict.fromkeys(["Quantity", "Price"], pl.Float64)

(
    pl.scan_csv("data/input.csv", infer_schema=False, schema_overrides=NUMBERS)
    .with_columns(amount=pl.col("Quantity") * pl.col("Price"))
    .with_columns(freight=amount * is_freight)
    .with_columns(
        pl.col("freight").sum().over("Invoice"),
        lines=pl.len().over("Invoice"),
        leads=pl.col("Invoice").is_first_distinct(),
    )
    .filter(~is_freight)
    .select(
        invoice="Invoice",
        article="Article",
        amount=(amount + pl.col("freight") * pl.col("leads")).round(2),
        lines="lines",
    )
    .sink_csv("output.csv")
)
