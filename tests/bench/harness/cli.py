"""The command line."""

import argparse
import json
import os
from collections.abc import Callable, Collection, Mapping
from dataclasses import asdict
from pathlib import Path

from .common import ROOT, BenchError, Options, log
from .peers import VERSIONS
from .report import Section, goals_table, markdown
from .sections import book, book_page, convert, dry_run, editor, features, memory, races, startup
from .workloads import WORKLOADS

SECTIONS: dict[str, Callable[[Options], Section]] = {
    "memory": memory.measure,
    "convert": convert.measure,
    "book": book.measure,
    "book-page": book_page.measure,
    "dry-run": dry_run.measure,
    "editor": editor.measure,
    "startup": startup.measure,
    "features": features.measure,
}
PARTS = [*WORKLOADS, *SECTIONS]


def names_from(known: Collection[str], groups: Mapping[str, Collection[str]]) -> Callable[[str], list[str]]:
    def parse(text: str) -> list[str]:
        names = [name for word in text.split(",") for name in groups.get(word, [word])]
        for name in names:
            if name not in known:
                raise argparse.ArgumentTypeError(f"{name!r} is not one of {', '.join([*known, *groups])}")
        return list(dict.fromkeys(names))

    return parse


def positive(text: str) -> int:
    if int(text) < 1:
        raise argparse.ArgumentTypeError("must be at least 1")
    return int(text)


def executable(text: str) -> Path:
    path = Path(text).absolute()
    if not (path.is_file() and os.access(path, os.X_OK)):
        raise argparse.ArgumentTypeError(f"{text} is not an executable file")
    return path


def parse_options() -> Options:
    parser = argparse.ArgumentParser(description="Measure BXP against its peers and its goals.")
    add = parser.add_argument
    add(
        "--bxp",
        type=executable,
        default=str(ROOT.parent.parent / "target/release/bxp-cli"),
        metavar="PATH",
        help="bxp-cli, with bxp-gui and bxp-mcp beside it (default: the release build)",
    )
    add("--rows", type=positive, default=1_000_000, metavar="N", help="input rows (default 1000000)")
    add("--seed", type=int, default=1, metavar="S", help="input seed (default 1)")
    add(
        "--only",
        type=names_from(PARTS, {"workloads": WORKLOADS}),
        default=[part for part in PARTS if part != "features"],
        metavar="PART,...",
        help=f"from {', '.join(PARTS)}, or workloads for those up to xlsx (default: all but features)",
    )
    add(
        "--peers",
        type=names_from(VERSIONS, {"all": VERSIONS, "none": []}),
        default="duckdb,polars,xan",
        metavar="PEER,...",
        help=f"from {', '.join(VERSIONS)}, or all, or none (default: %(default)s)",
    )
    add("--runs", type=positive, default=5, metavar="K", help="timed runs of each program (default 5)")
    add("--json", action="store_true", help="print JSON instead of tables")
    return Options(**vars(parser.parse_args()))


def measure(options: Options) -> dict[str, Section]:
    chosen = {"workloads": races.measure} | {n: m for n, m in SECTIONS.items() if n in options.only}
    sections = {}
    for name, measure_section in chosen.items():
        try:
            sections[name] = measure_section(options)
        except BenchError as error:
            sections[name] = Section(failures=[f"{name}: {error}"])
    return sections


def main() -> int:
    options = parse_options()
    sections = measure(options)
    tables = {name: section.table for name, section in sections.items() if section.table}
    goals = [goal for section in sections.values() for goal in section.goals]
    failures = [failure for section in sections.values() for failure in section.failures]
    peers = {name: VERSIONS[name] for name in options.peers}
    cores = len(os.sched_getaffinity(0))
    if options.json:
        setting = {"rows": options.rows, "seed": options.seed, "cores": cores, "peers": peers}
        verdicts = [asdict(goal) | {"met": goal.met} for goal in goals]
        print(json.dumps(setting | {"tables": tables, "goals": verdicts, "failures": failures}, indent=2))
    else:
        versions = ", ".join(f"{name} {version}" for name, version in peers.items()) or "none"
        print(f"{options.rows:,} rows, seed {options.seed}, {cores} cores. Peers: {versions}.")
        for name, table in (tables | ({"goals": goals_table(goals)} if goals else {})).items():
            print(f"\n## {name.capitalize()}\n\n{markdown(table)}", flush=True)
    for failure in failures:
        log(f"FAILED {failure}")
    return 1 if failures else 0
