// A shell with our programs on its PATH, and files for it to work on.

import { spawnSync } from "node:child_process";
import { delimiter } from "node:path";

import { binary } from "../support/app.js";

/** `folder` is also the home folder. */
export function shell(line, folder) {
  const env = { PATH: `${binary(".")}${delimiter}${process.env.PATH}`, HOME: folder };
  return spawnSync("bash", ["-o", "pipefail", "-c", line], { cwd: folder, env, encoding: "utf8" });
}

/** The config and the export that the command line's page reports on. `fee` is the fee of two records. */
export function brokerFiles({ id = "broker", fee = "1", keys = "row_rules_debug_missing: false," } = {}) {
  const config = `{
  conversion_templates: {
    ${id}: {
      file_pattern_in: ".csv",
      file_pattern_out: ".csvx",
      ${keys}
      input_schema: {
        $qty: "1",
        $fee: "ABS([Fee])",
      },
      row_rules: [
        { when: "[Action] = 'Buy'", rows: [{}] },
        { when: "[Action] = 'Swap'", rows: [{}, {}] },
        { when: "[Action] = 'Note'", rows: [] },
      ],
      output_schema: { quantity: "$qty", fee: "$fee" },
    },
  },
}
`;
  const records = ["Buy,1", `Buy,${fee}`, "Swap,1", "Note,0", "Gift,0", "Buy,1", `Buy,${fee}`, "Note,0", "Buy,1"];
  return { "bxp-cli.json": config, "2024.csv": `Action,Fee\n${records.join("\n")}\n` };
}
