"""How long the person waits for the book's page and for a file's profile, with little data and with much."""

import json
import random
import re
import time
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import date, timedelta
from html import unescape
from pathlib import Path
from statistics import median

from ..app import started
from ..common import CONFIG, BenchError, Options, log
from ..measure import run_once, scratch
from ..page import Page, require, words
from ..report import Goal, Section, Table
from .book import ACCOUNTS, HEADER, MONTHS, ROWS_A_MONTH, book_command, cli, write_export

FULL_SIZE = 1_000_000  # the `--rows` at which the large book is that of the part `book`
SMALL_BOOK = (2, 12)  # accounts and months
SMALL_FILE = 100
MOST_PROFILED = 200_000
UNKNOWN_KIND = "Loyalty bonus"
STATEMENT = "statement.csv"
VIEW = "/import/view?page=1"
BOUNDARY = "between-files"


class Stopwatch:
    def __init__(self) -> None:
        self.milliseconds: defaultdict[str, list[float]] = defaultdict(list)

    @contextmanager
    def timing(self, action: str) -> Iterator[None]:
        start = time.perf_counter()
        yield
        self.milliseconds[action].append(1000 * (time.perf_counter() - start))


def write_book(options: Options, folder: Path, accounts: int, months: int) -> str:
    """Leaves a synced book. Returns the first account's next export, which overlaps its last and has an unknown kind."""
    chance = random.Random(options.seed)
    for account in range(accounts):
        names = [write_export(folder, account, month, chance) for month in range(months)]
        book_command(options, folder, "add", *names, "--account", f"Account {account}")
    book_command(options, folder, "sync", "--to", "wealthfolio", "--has-nothing")
    last, new = (folder / f"0-{months - 1}.csv"), (folder / write_export(folder, 0, months, chance))
    records = new.read_text(encoding="utf-8").removeprefix(HEADER)
    moment = records.splitlines()[-1].split(",")[1]
    return f"{last.read_text(encoding='utf-8')}{records}{UNKNOWN_KIND},{moment},,,,,,,,5,USD,gift\n"


def statement(options: Options, records: int) -> str:
    """A bank's export that no source knows, with a running balance."""
    chance, cents, lines = random.Random(options.seed), 0, ["Posted on,Paid to,Sum,Standing\n"]
    for number in range(records):
        day, amount = date(2016, 1, 1) + timedelta(number * 3650 // records), chance.randint(-9000, 9900) or 1
        cents += amount
        lines.append(f"{day},Shop {chance.randrange(500)},{amount / 100:.2f},{cents / 100:.2f}\n")
    return "".join(lines)


def drop(page: Page, name: str, text: str) -> None:
    part = f'Content-Disposition: form-data; name="file"; filename="{name}"\r\n\r\n{text}'
    kind = {"Content-Type": f"multipart/form-data; boundary={BOUNDARY}"}
    page.app.request("POST", "/import/files", f"--{BOUNDARY}\r\n{part}\r\n--{BOUNDARY}--\r\n", **kind)


def visit(page: Page, watch: Stopwatch, export: str, unknown: str, records: int) -> None:
    """Each action lasts until the page has been drawn again with its result."""
    with watch.timing("opening the page"):
        view = page.get(VIEW)
    require(view, "Nothing waits for Wealthfolio")

    with watch.timing("a drop"):
        drop(page, "next.csv", export)
        view = page.get(VIEW)
    require(view, UNKNOWN_KIND, f"New: {ROWS_A_MONTH} activities")

    question = re.search(r'data-command="teach_kind" data-values="([^"]*)"', view)
    if not question:
        raise BenchError(f"the page does not ask about the unknown kind: {words(view)[:400]}")
    with watch.timing("a taught rule"):
        page.post("/command/teach_kind", json.loads(unescape(question[1])) | {"meaning": "interest"})
        view = page.get(VIEW)
    require(view, f"New: {ROWS_A_MONTH + 1} activities")

    with watch.timing("a drop of an unknown file"):
        drop(page, STATEMENT, unknown)
        view = page.get(VIEW)
    require(view, f"BXP does not know {STATEMENT}")

    with watch.timing("opening the mapper"):
        page.post("/command/map_file", {"label": STATEMENT})
        view = page.get(VIEW)
    require(view, f"Say what the columns of {STATEMENT} are")

    with watch.timing("the mapper's preview"):
        page.post("/command/change_mapping", {"part": "currency", "value": "NOK"})
        view = page.get(VIEW)
    require(words(view), f"It gives {records:,} activities", "NOK")


def measure_size(options: Options, accounts: int, months: int, mapped: int, profiled: int) -> dict[str, float]:
    """The median of each action, in milliseconds."""
    log(f"book-page: adding {accounts * months:,} exports")
    watch = Stopwatch()
    with scratch() as folder:
        export, unknown = write_book(options, folder, accounts, months), statement(options, mapped)
        config = folder / "book" / CONFIG
        untaught = config.read_bytes()
        (folder / STATEMENT).write_text(statement(options, profiled), encoding="utf-8")
        for _ in range(options.runs):
            config.write_bytes(untaught)
            with scratch() as home, started(options, home, "--book", str(config.parent)) as (app, _):
                visit(Page(app, folder), watch, export, unknown, mapped)
            sample = run_once(cli(options, folder, "inspect", STATEMENT), folder)
            read = re.search(r"^Records: (\d+)", sample.stdout.decode(), re.MULTILINE)
            # The limit counts the header too.
            if not read or int(read[1]) < min(profiled, MOST_PROFILED - 1):
                raise BenchError(f"the profile of {profiled} records starts with {sample.stdout[:400]!r}")
            watch.milliseconds["bxp-cli inspect"].append(1000 * sample.seconds)
    return {action: median(waits) for action, waits in watch.milliseconds.items()}


def measure(options: Options) -> Section:
    months, mapped = max(1, min(MONTHS, MONTHS * options.rows // FULL_SIZE)), max(SMALL_FILE, options.rows // 10)
    profiled = max(SMALL_FILE, options.rows)
    small = measure_size(options, *SMALL_BOOK, SMALL_FILE, SMALL_FILE)
    large = measure_size(options, ACCOUNTS, months, mapped, profiled)
    table: Table = [{"action": action, "small ms": small[action], "large ms": large[action]} for action in small]
    size = f"a book of {ACCOUNTS * months:,} files, {mapped:,} records mapped, {profiled:,} profiled"
    slowest = max(large, key=large.__getitem__)
    return Section(table, [Goal(f"book page: {slowest}, the slowest", large[slowest] / 1000, " s", "at most", 1, size)])
