"""One search for all the phrases. It need not look for the ends of words, or for accents."""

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
KINDS = {shop.lower(): kind for kind, shops in SHOPS.items() for shop in shops}
found = pl.col("Description").str.to_lowercase().str.extract_many(list(KINDS)).list.first()

(
    pl.scan_csv("data/input.csv", infer_schema=False)
    .select(
        reference="Reference",
        text="Description",
        type=found.replace_strict(KINDS, default="other"),
        amount="Amount",
    )
    .sink_csv("output.csv")
)
