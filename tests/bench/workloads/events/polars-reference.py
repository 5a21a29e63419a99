"""The zone is dropped after the conversion, which makes the later steps quicker."""

import polars as pl

utc = pl.col("Time").str.to_datetime("%Y-%m-%d %H:%M:%S", time_zone="UTC", cache=False)
day = pl.col("local").dt.date()

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .with_columns(local=utc.dt.convert_time_zone("America/New_York").dt.replace_time_zone(None))
    .select(
        event="Event",
        local="local",
        weekday=day.dt.weekday(),
        due=day + pl.duration(days=30),
        period=day.dt.month_end(),
        user="User",
        action="Action",
    )
    .sink_csv("output.csv", datetime_format="%Y-%m-%d %H:%M:%S")
)
