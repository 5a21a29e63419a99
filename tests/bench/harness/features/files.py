"""Features of reading and writing."""

import json
from dataclasses import replace
from functools import partial
from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from ..common import CONFIG
from .cases import HEADER, MARK, Conversion, Feature, config, conversion, records, statement, template

# Each with a name that it can spell.
ENCODINGS = {
    "windows-1252": "Société Générale",
    "windows-1250": "Česká spořitelna",
    "iso-8859-2": "Česká spořitelna",
    "windows-1251": "Народна банка",
    "shift_jis": "みどり銀行",
    "gbk": "长江银行",
    "big5": "長江銀行",
    "euc-kr": "한강은행",
}
SMALL_FILE_ROWS = 10


def plain(n: int, *expressions: str, **settings: Any) -> Conversion:
    return conversion(statement(records(n)), n, *expressions, **settings)


def encoded_in(encoding: str, name: str, n: int) -> Conversion:
    return conversion(statement(records(n, name)).encode(encoding), n, csv_input_encoding=encoding)


def encoded_out(encoding: str, name: str, n: int) -> Conversion:
    return conversion(statement(records(n, name)), n, csv_output_encoding=encoding)


def small_statements(n: int) -> dict[str, str]:
    text = statement(records(SMALL_FILE_ROWS))
    return {f"data/{number:06}.csv": text for number in range(n)}


def small_files(n: int, combined: bool = False) -> Conversion:
    files = small_statements(n) | {CONFIG: config(template(combined_output=combined))}
    return Conversion(dict(files), n * SMALL_FILE_ROWS * (2 if combined else 1))


def zipped(members: dict[str, str], rows: int) -> Conversion:
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for name, text in members.items():
            archive.writestr(name, text)
    return Conversion({"data/all.zip": packed.getvalue(), CONFIG: config(template(zip_input={}))}, rows)


def json_array(n: int, indent: str) -> Conversion:
    shape = "{{" + ",".join(f'{indent}{json.dumps(name)}:"{{}}"' for name in HEADER.split(",")) + "}}"
    objects = ",".join(shape.format(*record.split(",")) for record in records(n))
    return conversion(f"[{objects}]", n, file_type_in="json")


def respelled(n: int, old: str, new: str, around: str = "", **settings: Any) -> Conversion:
    header, *lines = (around + line.replace(old, new) + around for line in [HEADER, *records(n)])
    return conversion(statement(lines, header), n, **settings)


def decimal_commas(n: int) -> Conversion:
    text = statement(records(n)).replace(",", ";").replace(".", ",")
    return conversion(
        text, n, csv_delimiter_in=";", csv_decimal_separator_in=",", csv_decimal_separator_out=","
    )


def sections(n: int, rows_each: int) -> Conversion:
    lines = [
        record if (i + 1) % rows_each else f"{record}\nTotal,,,,,,1,,\n{HEADER}"
        for i, record in enumerate(records(n))
    ]
    return conversion(statement(lines), n, header_when="FIELDS(1) = 'ID'", footer_when="[ID] = 'Total'")


def continued(n: int, lines_each: int) -> Conversion:
    lines = (record + "\n,,,,,and more,,," * lines_each for record in records(n))
    return conversion(statement(lines), n, continuation_when="[ID] = ''")


def date_filter(n: int) -> Conversion:
    dated = template(date_filter_from_filename=True)
    dated["input_schema"]["$date"] = "[Time]"
    lines = records(n)
    files: dict[str, str | bytes] = {
        "data/2015-01-01_2019-12-31.csv": statement(lines),
        CONFIG: config(dated),
    }
    return Conversion(files, sum(line.split(",")[2] < "2020" for line in lines))


def many_columns(n: int) -> Conversion:
    names = [f"c{number}" for number in range(n)]
    text = statement((record + ",1" * n for record in records(10)), ",".join([HEADER, *names]))
    return conversion(text, 10, *(f"[{name}]" for name in names))


def long_cell(n: int) -> Conversion:
    cell = ('a ""b""\n' + "c" * 992) * n
    return conversion(statement([f'{MARK}0,,,,,"{cell}",,,']), 1)


FEATURES = [
    Feature("plain CSV, four columns copied", plain),
    Feature("CRLF", lambda n: conversion(statement(records(n)).replace("\n", "\r\n"), n)),
    Feature("every cell quoted", partial(respelled, old=",", new='","', around='"')),
    Feature("single quotes", partial(respelled, old=",", new="','", around="'", csv_text_quote_in="single")),
    Feature("a stray quote in each row", partial(respelled, old="Société", new='12" Société')),
    Feature("decimal commas in and out", decimal_commas),
    Feature("UTF-16 in", lambda n: conversion(statement(records(n)).encode("utf-16"), n)),
    *(Feature(f"{label} in", partial(encoded_in, label, name)) for label, name in ENCODINGS.items()),
    *(Feature(f"{label} out", partial(encoded_out, label, name)) for label, name in ENCODINGS.items()),
    Feature("JSON array in, on one line", partial(json_array, indent="")),
    Feature("JSON array in, indented", partial(json_array, indent="\n    ")),
    Feature("JSON out", partial(plain, file_type_out="json")),
    Feature("zip", lambda n: zipped({"input.csv": statement(records(n))}, n)),
    Feature("zip of small files", lambda n: zipped(small_statements(n), n * SMALL_FILE_ROWS), "file", 0.004),
    Feature("small files", small_files, "file", 0.004),
    Feature("small files, combined", partial(small_files, combined=True), "file", 0.004),
    Feature("combined output", lambda n: replace(plain(n, combined_output=True), expected=2 * n)),
    Feature(
        "columns by alias",
        partial(plain, columns={"ID": 1, "Name": {"pattern": "^Nam"}, "Amount": ["Sum", "Amount"]}),
    ),
    Feature("sections of 1,000 rows", partial(sections, rows_each=1000)),
    Feature("sections of 10 rows", partial(sections, rows_each=10)),
    Feature("a continuation line for each row", partial(continued, lines_each=1)),
    Feature("continuation lines of one row", lambda n: continued(1, n), "line", 0.1),
    Feature("date filter", date_filter),
    Feature("columns read and written", many_columns, "column", 0.008),
    Feature("one long quoted cell", long_cell, "kB", 0.008),
]
