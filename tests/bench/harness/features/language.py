"""Features of templates and expressions, and of the reports about them."""

from dataclasses import replace
from functools import partial

from ..common import CONFIG, INPUT
from .cases import KINDS, SYMBOLS, Conversion, Feature, config, records, statement, template
from .files import plain

FAMILIES = {
    "operators": ["[Amount] * 1.21 + 3", "[Amount] / 7", "[Kind] & '/' & [Symbol]", "[Amount] > 0 AND [Kind] != ''"],
    "logic": [
        "IF([Amount] < 0, 'out', 'in')", "CASE([Kind], 'kind 1', 'a', 'kind 2', 'b', 'c')",
        "IFERROR([Name] * 2, 0)", "COALESCE('', [Kind])", "NULLIF([Kind], 'kind 1')",
        "IN([Kind], 'kind 1', 'kind 2')", "ISEMPTY([Memo])", "IS_NUMERIC([Amount])",
    ],
    "text": [
        "TRIM([Name])", "LEN([Name])", "LEFT([Name], 5)", "RIGHT([Name], 5)", "SUBSTR([Name], 3, 6)",
        "LPAD([Symbol], 12, '0')", "RPAD([Symbol], 12, '.')",
    ],
    "case and accents": ["UPPER([Name])", "LOWER([Name])", "PROPER([Name])", "UNACCENT([Name])"],
    "searching text": [
        "CONTAINS([Memo], 'of S00')", "STARTS_WITH([Memo], 'order')", "ENDS_WITH([Memo], 'x')",
        "POSITION('/', [Memo])", "SPLIT_PART([Memo], ' ', 4)", "REPLACE([Memo], 'order', 'no.')",
    ],
    "regular expressions": [
        "REGEX_MATCH([Memo], '#[0-9]{7} ')", "REGEX_EXTRACT([Memo], '#([0-9]+) of')",
        "REGEX_REPLACE([Memo], '([A-Z])0+', '$1')",
    ],
    "rounding": [
        "ABS([Amount])", "SIGN([Amount])", "ROUND([Amount], 1)", "FIXED([Amount], 4)", "TRUNC([Amount])",
        "FLOOR([Amount])", "CEILING([Amount])", "MROUND([Amount], 0.05)",
    ],
    "other numbers": [
        "MOD([Amount], 7)", "POWER([Amount], 2)", "SQRT(ABS([Amount]))", "GREATEST([Amount], 0)",
        "LEAST([Amount], 0)", "RAND(8)",
    ],
    "money": ["MONEY([Price])", "PRICE_VALUE([Price])", "PRICE_CURRENCY([Price])"],
    "currencies": ["CURRENCY_OF([Price])", "IS_MONEY([Symbol])"],
    "options": ["OPTION_SYMBOL([Symbol] & ' 03/15/2024 ' & ABS([Amount]) & ' C')"],
    "reading dates": [
        "PARSE_DATE([Date], 'DMY')", "PARSE_DATE([Time])", "DATE_CONVERT([Date], 'DD.MM.YYYY', 'D MMM YYYY')",
        "TO_UTC([Time] & '+02:00', 'YYYY-MM-DD hh:mm:ssZZ')", "IS_DATE([Time])", "NOW()",
    ],
    "parts of dates": [
        "YEAR([Time])", "QUARTER([Time])", "MONTH([Time])", "WEEKNUM([Time])", "DAY([Time])",
        "WEEKDAY([Time])", "HOUR([Time])", "MINUTE([Time])", "SECOND([Time])",
    ],
    "calendar": [
        "DATEADD([Time], 30)", "WORKDAY([Time], 250)", "DATEDIFF([Time], '2015-01-01')", "EOMONTH([Time])",
        "DATE_TRUNC('week', [Time])", "NTH_DOW(YEAR([Time]), 3, 5, 3)",
    ],
    "time zones": [
        "TZ_CONVERT([Time], 'America/New_York', 'Europe/Prague')", "TZ_OFFSET([Time], 'Europe/Prague')",
        "IS_DST([Time], 'Europe/Prague')",
    ],
    "row and file": [
        "FIELDS(4)", "HEADER([Kind])", "PREAMBLE()", "FILENAME()", "SHEET_NAME()", "RECORD_NUM()", "LINE_NUM()",
    ],
}  # fmt: skip
REMAP, REPLACE = "REMAP([Symbol], 'tickers')", "REPLACE([Memo], 'tickers')"


def family(expressions: list[str], n: int) -> Conversion:
    return plain(n, *expressions)


def mapped(expression: str, entries: int, n: int) -> Conversion:
    return plain(n, expression, maps={"tickers": {f"S{key:06}": f"T{key}.DE" for key in range(entries)}})


def ruled(condition: str, rules: int, n: int) -> Conversion:
    cases = [{"when": condition.format(kind), "rows": [{"$v4": f"'type {kind}'"}]} for kind in range(rules)]
    return plain(n, "''", row_rules=[*cases, {"when": "1 = 1", "rows": [{}]}])


def unmatched(column: str, n: int) -> Conversion:
    rules = [{"when": f"[{column}] = 'none'", "rows": [{}]}]
    return replace(plain(n, row_rules=rules), expected=0, exit_status=2)


def warned(n: int) -> Conversion:
    return replace(
        plain(n, row_rules=[{"when": "1 = 1", "rows": [{}], "warn": "'see ' & [ID]"}]), exit_status=2
    )


def summed(key: str, n: int) -> Conversion:
    return plain(
        n, f"LOOKUP({key}, 'sum')", pre_pass={"when": "1 = 1", "key": key, "sums": {"sum": "[Amount]"}}
    )


def failing(n: int, *flags: str) -> Conversion:
    return replace(plain(n, "[Name] * 2"), flags=list(flags), exit_status=2)


def many_templates(n: int) -> Conversion:
    templates = (template(file_pattern_out=f".{number}.out") for number in range(n))
    return Conversion({INPUT: statement(records(1)), CONFIG: config(*templates)}, n)


def for_tracker(n: int) -> Conversion:
    variables = {"$id": "[ID]", "$date": "[Time]", "$type": "'adjustment'", "$amount": "[Amount]"}
    folders = {"data_dir": "data", "output_dir": "out", "file_pattern_in": ".csv"}
    settings = {
        "target": "wealthfolio",
        "account": "Main",
        "account_currency": "EUR",
        "input_schema": variables,
    }
    return Conversion({INPUT: statement(records(n)), CONFIG: config(folders | settings)}, n)


FEATURES = [
    *(
        Feature(f"{name}, {len(calls)} more columns", partial(family, calls), share=0.25)
        for name, calls in FAMILIES.items()
    ),
    Feature("REMAP by 10,000 entries", partial(mapped, REMAP, SYMBOLS)),
    Feature("REPLACE by 10,000 entries", partial(mapped, REPLACE, SYMBOLS)),
    Feature("entries of a map for REMAP", lambda n: mapped(REMAP, n, 1), "entry", 0.08),
    Feature("entries of a map for REPLACE", lambda n: mapped(REPLACE, n, 1), "entry", 0.08),
    Feature("100 rules with =", partial(ruled, "[Kind] = 'kind {}'", KINDS), share=0.25),
    Feature("100 rules with ENDS_WITH", partial(ruled, "ENDS_WITH([Kind], ' {}')", KINDS), share=0.25),
    Feature(
        "100 rules with REGEX_MATCH", partial(ruled, "REGEX_MATCH([Kind], '^k.* {}$')", KINDS), share=0.1
    ),
    Feature("rules", lambda n: ruled("[Kind] = 'kind {}'", n, 1), "rule", 0.008),
    Feature("templates", many_templates, "template", 0.001),
    Feature("unmatched rows of 100 kinds", partial(unmatched, "Kind")),
    Feature("unmatched rows, all different", partial(unmatched, "ID")),
    Feature("a warning for each row", warned),
    Feature("failing rows", failing),
    Feature("failing rows, --debug", lambda n: failing(n, "--debug"), share=0.05),
    Feature("sums by 100 keys", partial(summed, "[Kind]")),
    Feature("sums by a key for each row", partial(summed, "[ID]")),
    Feature("a target, from shuffled rows", for_tracker, share=0.25),
    Feature("--trace", lambda n: replace(plain(n), flags=["--trace"]), share=0.05),
]
