"""The parts of the report. Each module has a `measure` that takes the options and gives a `Section`."""
