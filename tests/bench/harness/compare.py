"""Compare CSV files cell by cell, whatever their quoting or line endings."""

import csv
import hashlib
import re
from collections.abc import Callable
from decimal import Decimal
from functools import partial
from itertools import zip_longest
from pathlib import Path

from .common import BenchError

# Plain decimals only: '007' and '1e3' are text.
NUMBER = re.compile(r"-?(0|[1-9][0-9]*)(\.[0-9]+)?").fullmatch


def same_cell(left: str, right: str) -> bool:
    return left == right or bool(NUMBER(left) and NUMBER(right) and Decimal(left) == Decimal(right))


def first_difference(expected: Path, actual: Path) -> str | None:
    """Describe the first difference. The header is record 1."""
    with (
        expected.open(encoding="utf-8", newline="") as left,
        actual.open(encoding="utf-8", newline="") as right,
    ):
        pairs = zip_longest(csv.reader(left, strict=True), csv.reader(right, strict=True))
        try:
            for number, (want, got) in enumerate(pairs, 1):
                if want == got:
                    continue
                if want is None or got is None or len(want) != len(got):
                    return f"record {number}: expected {want}, got {got}"
                for column, (a, b) in enumerate(zip(want, got, strict=True), 1):
                    if a != b and not same_cell(a, b):
                        return f"record {number}, column {column}: expected {a!r}, got {b!r}"
        except (csv.Error, UnicodeDecodeError) as error:
            return f"not well-formed UTF-8 CSV: {error}"
    return None


def digest(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


class Checker:
    """Checks outputs with `find_fault`, remembering in the file `memo` those that passed."""

    def __init__(self, memo: Path, find_fault: Callable[[Path], str | None]) -> None:
        self.memo = memo
        self.find_fault = find_fault
        self.passed = set(memo.read_text().split()) if memo.exists() else set()

    def check(self, actual: Path) -> None:
        found = digest(actual)
        if found in self.passed:
            return
        fault = self.find_fault(actual)
        if fault is not None:
            raise BenchError(f"wrong output: {fault}")
        self.passed.add(found)
        self.memo.write_text("\n".join(sorted(self.passed)))


def same_as(expected: Path) -> Checker:
    checker = Checker(expected.with_suffix(".passed"), partial(first_difference, expected))
    checker.passed.add(digest(expected))
    return checker
