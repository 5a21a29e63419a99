"""A list of customers, with accented names in mixed case and some empty cells. All of it fits Windows-1252."""

from collections.abc import Iterator

from harness.datagen import Dice

HEADER = "Number,First,Last,Nickname,Mail,City,Country,Status,IBAN"
FIRST = "Jürgen Zoë François Inés Björn Amélie João Anna Peter Maria Thomas Laura"
LAST = "Müller Lefèvre Muñoz Kovács Gonçalves Schäfer Novák Smith Jansen Rossi Meyer Brown"
CITIES = "München Köln Zürich Málaga Besançon Malmö Wien Berlin Madrid Lyon Porto Leeds"
COUNTRIES = ["DE", "AT", "CH", "FR", "ES", "PT", "SE", "GB"]


def generate(dice: Dice, rows: int) -> Iterator[str]:
    firsts, lasts = ([case(n) for n in names.split() for case in (str, str.upper)] for names in (FIRST, LAST))
    people = [
        f"{dice.pick(firsts)},{dice.pick(lasts)},{dice.letters(4).title() if dice.chance(0.3) else ''},"
        f"{dice.letters(dice.between(4, 12)).title()}@Example.org"
        for _ in range(50_000)
    ]
    cities = CITIES.split()

    yield HEADER
    for _ in range(rows):
        country = dice.pick(COUNTRIES)
        yield (
            f"{dice.between(1, 10**6)},{dice.pick(people)},{dice.pick(cities)},{country},{dice.pick('AACSX')},"
            f"{country}{dice.between(10**9, 10**10)}{dice.between(10**9, 10**10)}"
        )
