COPY (
  SELECT "Trade ID" AS id, Time AS time, Action AS action, Name AS name, Quantity AS quantity,
    Total AS total, abs(Commission) + abs(Tax) AS fee
  FROM read_ndjson('data/input.jsonl', columns = {
    'Trade ID': 'VARCHAR', 'Time': 'VARCHAR', 'Action': 'VARCHAR', 'Name': 'VARCHAR',
    'Quantity': 'DECIMAL(9,4)', 'Total': 'DECIMAL(12,2)', 'Commission': 'DECIMAL(9,2)', 'Tax': 'DECIMAL(9,2)'})
  WHERE Action <> 'Statement'
) TO 'output.csv' (FORMAT csv, HEADER);
