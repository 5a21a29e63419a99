"""Dates by their formats, and floats."""

import polars as pl

digits = pl.col("Amount").str.replace("$", "", literal=True).str.replace_all(",", "", literal=True)
date, posted, amount = pl.col("date"), pl.col("posted"), pl.col("amount")

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .with_columns(
        date=pl.col("Date").str.to_date("%m/%d/%Y"),
        posted=pl.col("Posted").str.to_date("%b %d, %Y"),
        amount=digits.cast(pl.Float64),
    )
    .select(
        date,
        posted,
        delay=(posted - date).dt.total_days(),
        reference="Reference",
        spent=pl.when(amount < 0).then(-amount),
        received=pl.when(amount > 0).then(amount),
        currency=pl.when(pl.col("Amount").str.contains("$", literal=True)).then(pl.lit("USD")),
    )
    .sink_csv("output.csv")
)
