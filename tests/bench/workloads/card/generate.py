"""A card statement: amounts such as -$1,234.56, American dates, and a shop's name within each description."""

from collections.abc import Iterator

from harness.datagen import Dice, days, quote

HEADER = "Date,Posted,Reference,Description,Card,Amount"
# The templates know all but the last four.
SHOPS = [
    "GREEN GROCER", "FOODHALL", "CORNER MARKET", "COFFEE", "PIZZERIA", "NOODLE BAR", "PETROL",
    "FUEL STOP", "CHARGE POINT", "AIRWAYS", "RAILWAY", "HOTEL", "PHARMACY", "DENTAL", "OPTICIAN",
    "HARDWARE", "FURNITURE", "GARDEN CENTER", "CINEMA", "BOOKSHOP", "FITNESS", "TELECOM", "WATERWORKS",
    "INSURANCE",
    "FLORIST", "LAUNDRY", "PARKING", "TAILOR",
]  # fmt: skip
OWNERS = ["Maple", "Harbor", "Summit", "Union", "Lakeside", "Old Town", "Pioneer", "Redwood"]
PLACES = ["Portland OR", "Austin TX", "Denver CO", "Boston MA", "Madison WI", "San Diego CA", "Tampa FL"]


def generate(dice: Dice, rows: int) -> Iterator[str]:
    descriptions = [
        f"{dice.pick(['POS', 'Purchase', 'Online payment'])} {dice.pick(OWNERS)} {dice.pick(SHOPS).title()} "
        f"#{dice.between(100, 10_000)} {dice.pick(PLACES)}"
        for _ in range(50_000)
    ]
    dates, posted = days("%m/%d/%Y"), [quote(day) for day in days("%b %d, %Y")]

    yield HEADER
    for n in range(rows):
        day = n * (len(dates) - 3) // rows
        dollars, cents = divmod(dice.between(100, 10 ** dice.between(4, 8)), 100)
        amount = quote(f"{'-' if dice.chance(0.9) else ''}${dollars:,}.{cents:02}")
        yield (
            f"{dates[day]},{posted[day + dice.between(0, 3)]},T{700_000_000 + n},"
            f"{dice.pick(descriptions)},x{dice.between(4000, 4004)},{amount}"
        )
