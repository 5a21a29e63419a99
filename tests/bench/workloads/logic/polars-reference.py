"""An empty cell is null."""

import polars as pl

STATES = {"A": "active", "C": "closed", "S": "suspended"}
status, country = pl.col("Status"), pl.col("Country")

(
    pl.scan_csv("data/input.csv", infer_schema=False, schema_overrides={"Number": pl.Int64})
    .filter(~((status == "X") & (country == "SE")))
    .select(
        number="Number",
        name=pl.coalesce("Nickname", "First"),
        status=status.replace_strict(STATES, default="unknown"),
        region=pl.when(country.is_in(["DE", "AT", "CH"]))
        .then(pl.lit("central"))
        .when(country == "GB")
        .then(pl.lit("islands"))
        .otherwise(pl.lit("other")),
        abroad=pl.when(country != "DE").then(country),
        review=(status != "A") & (pl.col("Nickname").is_null() | (pl.col("Number") > 500_000)),
    )
    .sink_csv("output.csv")
)
