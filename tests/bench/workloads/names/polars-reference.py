"""Accents go by a list of those that the input has."""

import polars as pl

iban = pl.col("IBAN").str

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .with_row_index("row", offset=1)
    .select(
        "row",
        number="C" + pl.col("Number").str.pad_start(8, "0"),
        name=pl.concat_str("First", "Last", separator=" ").str.to_titlecase(),
        mail=pl.col("Mail").str.to_lowercase(),
        city=pl.col("City").str.replace_many(list("üöáç"), list("uoac")),
        account=pl.concat_str(iban.head(4), iban.tail(4), separator="…"),
    )
    .sink_csv("output.csv")
)
