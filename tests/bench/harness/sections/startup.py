"""How soon the app serves, and how soon the MCP server is done with one call."""

from pathlib import Path
from statistics import median

from .. import app, stdio
from ..common import BenchError, Options, log
from ..measure import run_once, scratch
from ..report import Goal, Section, figure
from .races import STARTUP_RUN_FACTOR


def app_seconds(options: Options, home: Path) -> float:
    with app.started(options, home) as (_, seconds):
        return seconds


def mcp_seconds(options: Options, folder: Path) -> float:
    call = ("bxp_eval", {"expr": "ROUND([Total] / 3, 2)", "headers": ["Total"], "fields": ["10"]})
    sample = run_once(stdio.session(options, folder, [call]), folder)
    if [answer.get("value") for answer in stdio.answers(sample.stdout)] != ["3.33"]:
        raise BenchError(f"bxp_eval answered {sample.stdout[-400:]!r}")
    return sample.seconds


def measure(options: Options) -> Section:
    log("startup: timing bxp-gui and bxp-mcp")
    goals = []
    for what, seconds, limit in (
        ("bxp-gui --no-open, to /health", app_seconds, 50),
        ("bxp-mcp, start to exit with one bxp_eval", mcp_seconds, 10),
    ):
        with scratch() as folder:
            first, *rest = (
                1000 * seconds(options, folder) for _ in range(1 + options.runs * STARTUP_RUN_FACTOR)
            )
        goals.append(
            Goal(what, median(rest), " ms", "at most", limit, f"the first start: {figure(first)} ms")
        )
    return Section(goals=goals)
