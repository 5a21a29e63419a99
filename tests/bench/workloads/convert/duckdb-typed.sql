-- The types that DuckDB detects.
COPY (FROM read_csv('data/input.csv', header = true) ORDER BY Time) TO 'output.csv' (FORMAT csv, HEADER);
