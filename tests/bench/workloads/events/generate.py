"""A log of events, with times in UTC, local times with an offset, and due dates."""

from collections.abc import Iterator

from harness.datagen import Dice, clock_times, days

HEADER = "Event,Time,Local,Due,User,Action"
ACTIONS = ["login", "order", "refund", "upload", "renewal", "logout"]
OFFSETS = ["+00:00", "+01:00", "+02:00", "-05:00", "-08:00", "+05:30"]


def generate(dice: Dice, rows: int) -> Iterator[str]:
    dates, times = days("%Y-%m-%d"), clock_times()
    users = [f"{dice.letters(5).lower()}{dice.between(10, 100)}" for _ in range(5000)]

    yield HEADER
    for n in range(rows):
        day = n * (len(dates) - 90) // rows
        yield (
            f"E{10_000_000 + n},{dates[day]} {dice.pick(times)},"
            f"{dates[day]}T{dice.pick(times)}{dice.pick(OFFSETS)},{dates[day + dice.between(0, 90)]},"
            f"{dice.pick(users)},{dice.pick(ACTIONS)}"
        )
