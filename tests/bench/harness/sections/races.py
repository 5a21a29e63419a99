"""bxp-cli against its peers, on each chosen workload."""

from collections.abc import Iterator
from statistics import geometric_mean

from ..common import Options
from ..peers import install
from ..race import Outcome, race, reference_checker, timings_table
from ..report import Goal, Section, figure
from ..workloads import BXP, WORKLOADS, Workload, prepare

STARTUP_RUN_FACTOR = 5  # runs of milliseconds are noisy, and cheap
REMEMBERING = ["join", "groups"]  # their memory grows with the file


def run(workload: Workload, options: Options) -> Outcome:
    workdir = prepare(workload, options.rows, options.seed)
    checker = reference_checker(workload, workdir)
    programs = [workload.bxp_program(options)]
    programs += [program for name in options.peers for program in install(name).programs(workload)]
    runs = options.runs * (STARTUP_RUN_FACTOR if workload.startup else 1)
    return race(workload, workdir, [(program, checker) for program in programs], runs)


def goals(outcomes: list[Outcome]) -> Iterator[Goal]:
    ratios = {}
    for outcome in outcomes:
        name, ours, peer = outcome.workload, outcome.timings.get(BXP), outcome.fastest_peer
        if not (ours and peer):
            continue
        ratios[name] = peer.median_seconds / ours.median_seconds
        note = f"{figure(ours.median_seconds)} s; {peer.tool} {figure(peer.median_seconds)} s"
        yield Goal(f"{name}: speed over the fastest peer's", ratios[name], "×", "at least", 2, note)
        if name in REMEMBERING:
            yield Goal(f"{name}: peak memory", ours.peak_rss_mb, " MB", "under", peer.peak_rss_mb, peer.tool)
    averaged = [ratios.get(name, 0) for name, workload in WORKLOADS.items() if not workload.startup]
    if all(averaged):
        note = f"of all but small, which range from {figure(min(averaged))}× to {figure(max(averaged))}×"
        yield Goal("geometric mean", geometric_mean(averaged), "×", "at least", 3, note)


def measure(options: Options) -> Section:
    outcomes = [run(workload, options) for name, workload in WORKLOADS.items() if name in options.only]
    failures = [failure for outcome in outcomes for failure in outcome.failures]
    return Section(timings_table(outcomes), list(goals(outcomes)), failures)
