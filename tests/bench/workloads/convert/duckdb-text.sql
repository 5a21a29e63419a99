-- Every column as text.
COPY (FROM read_csv('data/input.csv', header = true, all_varchar = true) ORDER BY Time)
TO 'output.csv' (FORMAT csv, HEADER);
