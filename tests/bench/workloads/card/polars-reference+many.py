"""The rules in turn, or one search for all the phrases, which will do since no text has two."""

import os

import polars as pl

SHOPS = {
    "groceries": ["GREEN GROCER", "FOODHALL", "CORNER MARKET"],
    "dining": ["COFFEE", "PIZZERIA", "NOODLE BAR"],
    "fuel": ["PETROL", "FUEL STOP", "CHARGE POINT"],
    "travel": ["AIRWAYS", "RAILWAY", "HOTEL"],
    "health": ["PHARMACY", "DENTAL", "OPTICIAN"],
    "home": ["HARDWARE", "FURNITURE", "GARDEN CENTER"],
    "leisure": ["CINEMA", "BOOKSHOP", "FITNESS"],
    "bills": ["TELECOM", "WATERWORKS", "INSURANCE"],
}
KINDS = {shop: kind for kind, shops in SHOPS.items() for shop in shops}
digits = pl.col("Amount").str.replace("$", "", literal=True).str.replace_all(",", "", literal=True)
text = pl.col("text")
amount = digits.cast(pl.Float64)

if os.environ["VARIANT"] == "many":
    category = text.str.extract_many(list(KINDS)).list.first().replace_strict(KINDS, default=None)
else:
    category = pl.coalesce(
        pl.when(text.str.contains(shop, literal=True)).then(pl.lit(kind)) for shop, kind in KINDS.items()
    )

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .with_columns(text=pl.col("Description").str.to_uppercase())
    .select(
        date=pl.col("Date").str.to_date("%m/%d/%Y").cast(pl.String) + " 00:00:00",
        reference="Reference",
        text=text,
        category=category.fill_null("other"),
        amount=amount,
    )
    .sink_csv("output.csv")
)
