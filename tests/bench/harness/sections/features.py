"""The CPU time of every other feature at two sizes, to show what is out of line or grows too fast."""

from ..common import BenchError, Options, log
from ..features import files, imports, language, tools
from ..features.cases import Feature
from ..measure import run_once, scratch
from ..report import Cell, Section, Table

FEATURES = files.FEATURES + imports.FEATURES + language.FEATURES + tools.FEATURES
STEP = 8  # between the two sizes


def cpu_seconds(feature: Feature, size: int, options: Options) -> float:
    """The least of the runs, since whatever disturbs a run only adds to it."""
    case, seconds = feature.build(size), []
    with scratch() as folder:
        program = case.program(options, folder)
        for _ in range(options.runs):
            sample = run_once(program, folder)
            if (found := case.collect(folder, sample)) != case.expected:
                raise BenchError(f"{found} results at size {size}, and not {case.expected}")
            seconds.append(sample.cpu_seconds)
    return min(seconds)


def costs(feature: Feature, options: Options) -> dict[str, Cell]:
    small = max(2, round(options.rows * feature.share / STEP))
    one = cpu_seconds(feature, 1, options)
    at_small, at_large = (
        1e9 * (cpu_seconds(feature, size, options) - one) / (size - 1) for size in (small, small * STEP)
    )
    return {
        "feature": feature.name,
        "item": feature.unit,
        "ms for one": 1000 * one,
        "items": small,
        "ns each": at_small,
        f"ns each at {STEP}× the items": at_large,
        "growth": at_large / at_small if min(at_small, at_large) > 0 else "too few items",
    }


def measure(options: Options) -> Section:
    table: Table = []
    failures = []
    for feature in FEATURES:
        log(f"features: {feature.name}")
        try:
            table.append(costs(feature, options))
        except BenchError as error:
            failures.append(f"features, {feature.name}: {error}")
    return Section(table, failures=failures)
