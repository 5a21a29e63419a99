"""Writes the workbooks beside this file. Needs openpyxl and LibreOffice."""

import subprocess
import tempfile
from datetime import date, datetime, time
from pathlib import Path
from typing import Any

from openpyxl import Workbook
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import CALENDAR_MAC_1904

HERE = Path(__file__).parent


def statement() -> Workbook:
    """A made-up broker statement: a title, a table that starts at B4, a gap and a note beside it."""
    book = Workbook()
    book.worksheets[0].title = "Cash 2023"
    book.worksheets[0].append(["an older sheet"])
    sheet = book.create_sheet("Cash")
    sheet["A1"] = "Statement"
    rich = CellRichText("Plzeň ", TextBlock(InlineFont(b=True), "& <Co>"))
    rows: dict[int, list[Any]] = {
        4: ["Time", "Name", "Amount", "Settled"],
        5: [datetime.fromisoformat("2023-03-15 08:30:00"), 'Acme, "A"', 1234, True],
        6: [date(2024, 2, 29), rich, -0.15, False],
        8: [datetime.combine(date(2024, 12, 31), time(23, 59, 59)), "two\nlines", 1.5e-7, None, "beside"],
        9: [None, "007", "=D5*2"],
    }
    for row, values in rows.items():
        for column, value in enumerate(values, start=2):
            if value is not None:
                sheet.cell(row, column, value)
    sheet["D5"].number_format = '0.00 "USD"'
    sheet["D6"].number_format = "0%"
    book.create_sheet("P&L").append(["Total"])
    return book


def resave(source: Path, target: Path) -> None:
    """Has LibreOffice write `source` anew, in the format of `target`."""
    with tempfile.TemporaryDirectory() as scratch:
        profile = f"-env:UserInstallation={Path(scratch, 'profile').as_uri()}"
        command = ["soffice", profile, "--headless", "--convert-to", target.suffix[1:], "--outdir", scratch]
        subprocess.run([*command, str(source)], check=True)
        target.write_bytes(Path(scratch, source.stem + target.suffix).read_bytes())


def main() -> None:
    statement().save(HERE / "openpyxl.xlsx")
    from_1904 = statement()
    from_1904.epoch = CALENDAR_MAC_1904
    from_1904.save(HERE / "openpyxl-1904.xlsx")
    iso_dates = statement()
    iso_dates.iso_dates = True
    iso_dates.save(HERE / "openpyxl-iso-dates.xlsx")
    resave(HERE / "openpyxl-1904.xlsx", HERE / "libreoffice-1904.xlsx")
    for suffix in ("xlsx", "xls", "ods"):
        resave(HERE / "openpyxl.xlsx", HERE / f"libreoffice.{suffix}")


if __name__ == "__main__":
    main()
