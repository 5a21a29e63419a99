"""A history of buys and sells in Trading 212's layout, in order of day but not of time."""

from collections.abc import Iterator

from harness.datagen import Dice, clock_times, days, fixed, quote

HEADER = (
    "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),Exchange rate,"
    "Total,Currency (Total),ID,Currency conversion fee,Currency (Currency conversion fee)"
)
FORMS = [", Inc.", " Corp", " Holdings", " Group"]
SECURITIES = 300


def generate(dice: Dice, rows: int) -> Iterator[str]:
    securities = [
        f"US{dice.between(10**9, 10**10)},{dice.letters(4)},{quote(dice.letters(9).title() + dice.pick(FORMS))}"
        for _ in range(SECURITIES)
    ]
    dates, times = days("%Y-%m-%d"), clock_times()[1:]  # midnight would read as a day without a time
    held = [0] * SECURITIES

    yield HEADER
    for n in range(rows):
        security = dice.between(0, SECURITIES)
        units, price = dice.between(10_000, 2_000_000), dice.between(500, 90_000)  # four and two places
        rate = dice.between(105_000, 125_000)  # five places
        sells = units <= held[security] and dice.chance(0.4)
        held[security] += -units if sells else units
        gross = units * price * 10 // rate
        fee = gross * 15 // 10_000
        yield (
            f"{dice.pick(['Market', 'Limit'])} {'sell' if sells else 'buy'},"
            f"{dates[n * len(dates) // rows]} {dice.pick(times)},{securities[security]},"
            f"{fixed(units, 4)},{fixed(price, 2)},USD,{fixed(rate, 5)},"
            f"{fixed(gross - fee if sells else gross + fee, 2)},EUR,EOF{1_000_000_000 + n},{fixed(fee, 2)},EUR"
        )
