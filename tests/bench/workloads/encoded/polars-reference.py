"""Polars scans only UTF-8, so Python decodes the file, as it does within `pl.read_csv`."""

from pathlib import Path

import polars as pl

(
    pl.scan_csv(Path("data/input.csv").read_bytes().decode("cp1252").encode(), infer_schema=False)
    .select(number="Number", name=pl.concat_str("Last", "First", separator=", "), city="City", account="IBAN")
    .sink_csv("output.csv")
)
