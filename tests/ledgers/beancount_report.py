"""Checks journals as bean-check does, all in one process, and prints their errors and balances as JSON."""

import json
import sys
from typing import Any

from beancount import loader
from beancount.core import convert, data, realization
from beancount.ops import validation


def balances(transactions: list[Any]) -> dict[str, dict[str, Any]]:
    accounts = realization.iter_children(realization.realize(transactions))  # type: ignore[no-untyped-call]
    return {
        account.account: {held.units.currency: held.units.number for held in account.balance.reduce(convert.get_units)}
        for account in accounts
    }


def report(path: str) -> dict[str, Any]:
    entries, errors, _ = loader.load_file(path, extra_validations=validation.HARDCORE_VALIDATIONS)
    transactions = [entry for entry in entries if isinstance(entry, data.Transaction)]
    return {
        "errors": [f"line {error.source.get('lineno')}: {error.message}" for error in errors],
        "balances": balances(transactions),
        "activities": balances([each for each in transactions if "id" in each.meta]),
        "texts": [[each.payee, each.narration] for each in transactions],
    }


if __name__ == "__main__":
    loader.initialize(use_cache=False)
    print(json.dumps([report(path) for path in sys.argv[1:]], default=float))
