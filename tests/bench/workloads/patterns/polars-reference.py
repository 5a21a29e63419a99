"""The same patterns."""

import polars as pl

PATTERNS = {
    "groceries": "Green Grocer|Foodhall|Corner Market",
    "dining": "Coffee|Pizzeria|Noodle Bar",
    "fuel": "Petrol|Fuel Stop|Charge Point",
    "travel": "Airways|Railway|Hotel",
    "health": "Pharmacy|Dental|Optician",
    "home": "Hardware|Furniture|Garden Center",
    "leisure": "Cinema|Bookshop|Fitness",
    "bills": "Telecom|Waterworks|Insurance",
}
text = pl.col("Description").str
rules = [pl.when(text.contains(pattern)).then(pl.lit(kind)) for kind, pattern in PATTERNS.items()]

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .select(
        reference="Reference",
        shop=text.replace_all(" #[0-9]+", ""),
        state=text.extract("[A-Z]{2}$", 0),
        online=text.starts_with("Online"),
        category=pl.coalesce(*rules, pl.lit("other")),
    )
    .sink_csv("output.csv")
)
