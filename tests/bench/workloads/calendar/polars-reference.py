"""Dates by their formats."""

import polars as pl

utc, due = pl.col("utc").dt, pl.col("due")

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .with_columns(
        utc=pl.col("Local").str.to_datetime("%Y-%m-%dT%H:%M:%S%:z", cache=False).dt.replace_time_zone(None),
        due=pl.col("Due").str.to_date("%Y-%m-%d"),
    )
    .select(
        event="Event",
        utc="utc",
        hour=utc.hour(),
        week=utc.week(),
        quarter=pl.format("{}-Q{}", utc.year(), utc.quarter()),
        month=utc.date().dt.truncate("1mo"),
        left=(due - utc.date()).dt.total_days(),
        due=due.dt.to_string("%-d %b %Y"),
    )
    .sink_csv("output.csv", datetime_format="%Y-%m-%d %H:%M:%S")
)
