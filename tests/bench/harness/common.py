"""Locations, options, logging and the one error type."""

import os
import sys
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CACHE = Path(
    os.environ.get("BXP_BENCH_CACHE")
    or Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "bxp-bench"
).resolve()

# Relative to the folder a tool runs in.
CONFIG = "bxp-cli.json"
INPUT = "data/input.csv"
BXP_OUTPUT = "data/input.csvx"
PEER_OUTPUT = "output.csv"


class BenchError(Exception):
    """A failure to report to the user, without a traceback."""


@dataclass(frozen=True)
class Options:
    bxp: Path
    rows: int
    seed: int
    only: list[str]
    peers: list[str]
    runs: int
    json: bool

    def binary(self, name: str) -> str:
        """Another of BXP's programs, from the folder of bxp-cli."""
        return str(self.bxp.with_name(name))


def log(message: str) -> None:
    print(message, file=sys.stderr, flush=True)
