"""Inputs in other formats. Those made of `trades` are typed as a program that exports it would type it."""

import csv
import json
from collections.abc import Iterator
from datetime import date
from functools import cache
from io import TextIOWrapper
from pathlib import Path
from string import ascii_uppercase
from xml.sax.saxutils import escape
from zipfile import ZIP_DEFLATED, ZipFile

NUMBER_COLUMNS = {"Quantity", "Price", "FX Rate", "Total", "Commission", "Tax"}
TIME_COLUMN = "Time"

SCHEMAS = "http://schemas.openxmlformats.org"
MAIN = f'xmlns="{SCHEMAS}/spreadsheetml/2006/main"'
RELATIONS = f"{SCHEMAS}/officeDocument/2006/relationships"
WORKBOOK_PARTS = {
    "worksheet": "worksheets/sheet1.xml",
    "styles": "styles.xml",
    "sharedStrings": "sharedStrings.xml",
}


def records(source: Path) -> Iterator[list[str]]:
    with source.open(encoding="utf-8", newline="") as file:
        yield from csv.reader(file)


def json_objects(source: Path) -> Iterator[str]:
    rows = records(source)
    columns = [(json.dumps(name), str if name in NUMBER_COLUMNS else json.dumps) for name in next(rows)]
    for row in rows:
        pairs = zip(columns, row, strict=True)
        yield "{" + ",".join(f"{key}:{spell(cell) if cell else 'null'}" for (key, spell), cell in pairs) + "}"


def write_json_lines(source: Path, target: Path) -> None:
    with target.open("w", encoding="utf-8", newline="") as file:
        file.writelines(line + "\n" for line in json_objects(source))


def write_json_array(source: Path, target: Path) -> None:
    target.write_text("[\n" + ",\n".join(json_objects(source)) + "\n]\n", encoding="utf-8")


def write_windows_1252(source: Path, target: Path) -> None:
    target.write_bytes(source.read_bytes().decode().encode("cp1252"))


@cache
def day_serial(day: str) -> int:
    return (date(int(day[6:]), int(day[:2]), int(day[3:5])) - date(1899, 12, 30)).days


def time_serial(time: str) -> float:
    hours, minutes, seconds = map(int, time[11:].split(":"))
    return day_serial(time[:10]) + (hours * 3600 + minutes * 60 + seconds) / 86400


def sheet_rows(source: Path, strings: dict[str, int]) -> Iterator[str]:
    """The XML of each row. Texts go into `strings`, as Excel shares them."""
    header = next(records(source))
    for number, row in enumerate(records(source), 1):
        cells = []
        for letter, name, cell in zip(ascii_uppercase, header, row, strict=False):
            if not cell:
                continue
            if number > 1 and name in NUMBER_COLUMNS:
                rest = f"><v>{cell}"
            elif number > 1 and name == TIME_COLUMN:
                rest = f' s="1"><v>{time_serial(cell)}'
            else:
                rest = f' t="s"><v>{strings.setdefault(cell, len(strings))}'
            cells.append(f'<c r="{letter}{number}"{rest}</v></c>')
        yield f'<row r="{number}">{"".join(cells)}</row>'


def relationships(targets: dict[str, str]) -> str:
    links = "".join(
        f'<Relationship Id="{kind}" Type="{RELATIONS}/{kind}" Target="{target}"/>'
        for kind, target in targets.items()
    )
    return f'<Relationships xmlns="{SCHEMAS}/package/2006/relationships">{links}</Relationships>'


def fixed_parts() -> dict[str, str]:
    overrides = "".join(
        f'<Override PartName="/xl/{name}" '
        f'ContentType="application/vnd.openxmlformats-officedocument.spreadsheetml.{kind}+xml"/>'
        for kind, name in (WORKBOOK_PARTS | {"sheet.main": "workbook.xml"}).items()
    )
    return {
        "[Content_Types].xml": f'<Types xmlns="{SCHEMAS}/package/2006/content-types"><Default Extension="rels" '
        f'ContentType="application/vnd.openxmlformats-package.relationships+xml"/>{overrides}</Types>',
        "_rels/.rels": relationships({"officeDocument": "xl/workbook.xml"}),
        "xl/_rels/workbook.xml.rels": relationships(WORKBOOK_PARTS),
        "xl/workbook.xml": f'<workbook {MAIN} xmlns:r="{RELATIONS}">'
        '<sheets><sheet name="Trades" sheetId="1" r:id="worksheet"/></sheets></workbook>',
        "xl/styles.xml": f'<styleSheet {MAIN}><cellXfs count="2">'
        '<xf numFmtId="0"/><xf numFmtId="22" applyNumberFormat="1"/></cellXfs></styleSheet>',
    }


def write_workbook(source: Path, target: Path) -> None:
    strings: dict[str, int] = {}
    with ZipFile(target, "w", ZIP_DEFLATED) as workbook:
        for name, xml in fixed_parts().items():
            workbook.writestr(name, xml)
        with TextIOWrapper(workbook.open("xl/worksheets/sheet1.xml", "w"), encoding="utf-8") as sheet:
            sheet.write(f"<worksheet {MAIN}><sheetData>")
            sheet.writelines(sheet_rows(source, strings))
            sheet.write("</sheetData></worksheet>")
        items = "".join(f"<si><t>{escape(text)}</t></si>" for text in strings)
        workbook.writestr("xl/sharedStrings.xml", f'<sst {MAIN} uniqueCount="{len(strings)}">{items}</sst>')
