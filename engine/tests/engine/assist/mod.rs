mod groups;
mod renaming;
mod typing;

const CONFIG: &str = r#"{
  maps: { tickers: { A: "B" } },
  conversion_templates: {
    t: {
      file_pattern_in: "_t.csv", file_pattern_out: ".out",
      columns: { Total: ["Total", "Sum"] },
      maps: { own: {} },
      pre_pass: { fills: { when: "[Total] != ''", key: "[Id]", sums: { fee: "[Fee]" } } },
      input_schema: {
        $net: "[Total] - LOOKUP('fills', [Id], 'fee')", // $net is [Total] less fees
        $network: 'REMAP([Net], \'tickers\') & \'$net [Total] tickers\' & $net',
      },
      row_rules: [{ when: "$net > 0", rows: [{ $net: "-$net", $side: "REPLACE(LOOKUP([Id], 'fee'), 'own')" }] }],
      output_schema: { net: "$net", network: "$network", side: "$side" },
    },
    other: {
      file_pattern_in: "_other.csv", file_pattern_out: ".out",
      maps: { tickers: {} },
      input_schema: { $net: "REMAP([Total], 'tickers')" },
      output_schema: { net: "$net" },
    },
  },
}"#;
