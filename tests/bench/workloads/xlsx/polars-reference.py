"""Only the columns that are used, with their types given. `pl.read_excel` wraps this same reader."""

import fastexcel
import polars as pl

TYPES = dict.fromkeys(["Trade ID", "Account", "Action", "Name"], "string")
TYPES |= {"Time": "datetime", "Price": "float", "Total": "float"}

sheet = fastexcel.read_excel("data/input.xlsx").load_sheet("Trades", use_columns=list(TYPES), dtypes=TYPES)
(
    pl.DataFrame(sheet)
    .select(
        id="Trade ID",
        time="Time",
        account="Account",
        action=pl.col("Action").str.to_uppercase(),
        name="Name",
        price="Price",
        total=pl.col("Total").abs(),
    )
    .write_csv("output.csv", datetime_format="%Y-%m-%d %H:%M:%S")
)
