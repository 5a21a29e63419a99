"""Checks journals as bean-check does, all in one process, and prints their errors and balances as JSON."""

import json
import sys
from collections import defaultdict
from decimal import Decimal
from typing import Any

from beancount import loader
from beancount.core import data
from beancount.ops import validation


def report(path: str) -> dict[str, Any]:
    entries, errors, _ = loader.load_file(path, extra_validations=validation.HARDCORE_VALIDATIONS)
    balances: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    activities: dict[str, dict[str, Decimal]] = defaultdict(lambda: defaultdict(Decimal))
    texts = []
    for entry in entries:
        if isinstance(entry, data.Transaction):
            texts.append([entry.payee, entry.narration])
            for posting in entry.postings:
                for sums in [balances, activities] if "id" in entry.meta else [balances]:
                    sums[posting.account][posting.units.currency] += posting.units.number
    messages = [f"line {error.source.get('lineno')}: {error.message}" for error in errors]
    return {"errors": messages, "balances": balances, "activities": activities, "texts": texts}


if __name__ == "__main__":
    loader.initialize(use_cache=False)
    print(json.dumps([report(path) for path in sys.argv[1:]], default=float))
