"""Ten years of twenty accounts in a book: the first sync, a month's sync, and the status."""

import random
from functools import partial
from pathlib import Path
from statistics import median

from ..common import BenchError, Options, log
from ..measure import Program, run_once, scratch
from ..report import Goal, Section

ACCOUNTS, MONTHS, ROWS_A_MONTH = 20, 120, 84
HEADER = (
    "Action,Time,ISIN,Ticker,Name,No. of shares,Price / share,Currency (Price / share),"
    "Exchange rate,Total,Currency (Total),ID\n"
)
OUTPUT = "import.csv"


def write_export(folder: Path, account: int, month: int, chance: random.Random) -> str:
    """A month of one account in Trading 212's layout. Returns the file's name."""
    rows = []
    for row in range(ROWS_A_MONTH):
        time = f"{2016 + month // 12}-{month % 12 + 1:02}-{row // 3 + 1:02} {9 + row % 3:02}:30:00"
        share, shares, price = chance.randrange(200), chance.randint(1, 40), chance.randint(5, 300)
        security, reference = f"US{share:09}0,S{share},Share {share}", f"R{account}-{month}-{row}"
        if row % 7 == 0:
            rows.append(f"Deposit,{time},,,,,,,,{shares * 500},USD,{reference}\n")
        else:
            rows.append(f"Market buy,{time},{security},{shares},{price},USD,1,{shares * price},USD,{reference}\n")
    name = f"{account}-{month}.csv"
    (folder / name).write_text(HEADER + "".join(rows), encoding="utf-8")
    return name


def cli(options: Options, home: Path, *arguments: str) -> Program:
    """With a home folder of its own, since a new book is given the tickers that the user's app remembers."""
    return Program("bxp", [str(options.bxp), *arguments], env={"HOME": str(home)}, output=None)


def book_command(options: Options, folder: Path, *arguments: str) -> float:
    """The seconds that it takes on the book within `folder`."""
    return run_once(cli(options, folder, *arguments, "--book", "book"), folder).seconds


def measure(options: Options) -> Section:
    log(f"book: adding {ACCOUNTS * MONTHS:,} exports")
    chance = random.Random(options.seed)
    with scratch() as folder:
        run = partial(book_command, options, folder)

        def add(months: range) -> None:
            for account in range(ACCOUNTS):
                names = [write_export(folder, account, month, chance) for month in months]
                run("add", *names, "--account", f"Account {account}")

        def sync(months: int) -> float:
            """It leaves the book synced."""
            seconds = []
            for count in range(options.runs):
                if count:
                    run("sync", "--to", "wealthfolio", "--undo")
                seconds.append(run("sync", "--to", "wealthfolio", "--has-nothing", "-o", OUTPUT))
                rows = len((folder / OUTPUT).read_text(encoding="utf-8").splitlines()) - 1
                if rows != ACCOUNTS * months * ROWS_A_MONTH:
                    raise BenchError(f"a sync of {months} months wrote {rows} rows")
            return median(seconds)

        add(range(MONTHS - 1))
        first = sync(MONTHS - 1)
        add(range(MONTHS - 1, MONTHS))
        times = {"the first sync": first, "a month's sync": sync(1)}
        times["status"] = median(run("status") for _ in range(options.runs))
    size = f"{ACCOUNTS * MONTHS:,} files, {ACCOUNTS * MONTHS * ROWS_A_MONTH:,} activities"
    return Section(goals=[Goal(f"book: {what}", time, " s", "at most", 1, size) for what, time in times.items()])
