"""Invoice lines, one to five to an invoice, with six numeric columns."""

from collections.abc import Iterator

from harness.datagen import Dice, fixed, near_tie

HEADER = "Invoice,Article,Kind,Quantity,Price,Discount,VAT,Rate,Weight"
TAX_RATES = [0, 7, 10, 19, 21]
DISCOUNTS = [0, 0, 0, 3, 5, 10, 15]


def has_tie(net: int, tax: int, rate: int, quantity: int) -> bool:
    """`net` is in hundredths of a cent, and `rate` has four places."""
    return (
        near_tie(net, 100)
        or near_tie(net * tax, 10**4)
        or near_tie(net * (100 + tax), 10**4)
        or near_tie(net * (100 + tax), rate)
        or near_tie(net, quantity * 10**2)
    )


def generate(dice: Dice, rows: int) -> Iterator[str]:
    articles = [f"{dice.letters(3)}-{dice.between(1000, 10_000)}" for _ in range(5000)]
    weights = [fixed(dice.between(1, 90_000), 3) for _ in range(20_000)]
    invoice = left = 0

    yield HEADER
    for _ in range(rows):
        kind = "freight" if left == 1 and dice.chance(0.5) else "goods"
        if left == 0:
            invoice, left = invoice + 1, dice.between(1, 6)
        left -= 1
        quantity, cents = dice.between(1, 200), dice.between(50, 10 ** dice.between(3, 7))
        discount, tax, rate = dice.pick(DISCOUNTS), dice.pick(TAX_RATES), dice.between(7000, 260_000)
        while has_tie(quantity * cents * (100 - discount), tax, rate, quantity):
            cents, rate = cents + 1, rate + 1
        yield (
            f"F{2_000_000 + invoice},{dice.pick(articles)},{kind},{quantity},{fixed(cents, 2)},"
            f"{discount},{tax},{fixed(rate, 4)},{dice.pick(weights)}"
        )
