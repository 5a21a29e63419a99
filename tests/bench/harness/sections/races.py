"""bxp-cli against its peers, on each chosen workload."""

from collections.abc import Iterator
from statistics import geometric_mean

from ..common import Options
from ..peers import install
from ..race import Outcome, race, reference_checker, timings_table
from ..report import Goal, Section, figure
from ..workloads import BXP, CSV_WORKLOADS, FORMAT_WORKLOADS, WORKLOADS, Workload, prepare

STARTUP_RUN_FACTOR = 5  # runs of milliseconds are noisy, and cheap


def run(workload: Workload, options: Options) -> Outcome:
    workdir = prepare(workload, options.rows, options.seed)
    checker = reference_checker(workload, workdir)
    programs = [workload.bxp_program(options)]
    programs += [program for name in options.peers for program in install(name).programs(workload)]
    runs = options.runs * (STARTUP_RUN_FACTOR if workload.startup else 1)
    return race(workload, workdir, [(program, checker) for program in programs], runs)


def goals(outcomes: list[Outcome]) -> Iterator[Goal]:
    ratios = {}
    averaged = [workload.name for workload in CSV_WORKLOADS if not workload.startup]
    for outcome in outcomes:
        name, is_csv = outcome.workload, WORKLOADS[outcome.workload] not in FORMAT_WORKLOADS
        ours = outcome.timings.get(BXP)
        peer = outcome.fastest_peer if is_csv else outcome.timings.get("polars")
        if not (ours and peer):
            continue
        ratios[name] = peer.median_seconds / ours.median_seconds
        note = f"{figure(ours.median_seconds)} s; {peer.tool} {figure(peer.median_seconds)} s"
        if is_csv:
            yield Goal(f"{name}: speed over the fastest peer's", ratios[name], "×", "at least", 2, note)
        else:
            yield Goal(f"{name}: speed over Polars'", ratios[name], "×", "over", 1, note)
        if name == "join":
            yield Goal("join: peak memory", ours.peak_rss_mb, " MB", "under", peer.peak_rss_mb, peer.tool)
    if all(name in ratios for name in averaged):
        mean = geometric_mean(ratios[name] for name in averaged)
        yield Goal("geometric mean", mean, "×", "at least", 2.5, ", ".join(averaged))


def measure(options: Options) -> Section:
    outcomes = [run(workload, options) for name, workload in WORKLOADS.items() if name in options.only]
    failures = [failure for outcome in outcomes for failure in outcome.failures]
    return Section(timings_table(outcomes), list(goals(outcomes)), failures)
