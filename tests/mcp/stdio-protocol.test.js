// The process, framing and protocol errors of bxp-mcp, and of the bridge where it shares them.

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { describe, test } from "node:test";

import { scratch, until } from "../support/app.js";
import { asLine, AUTHORING, bridge, cancellation, converse, pipe, request, toolCall } from "../support/stdio.js";

const TOOLS = [
  "bxp_validate",
  "bxp_validate_expr",
  "bxp_eval",
  "bxp_eval_batch",
  "bxp_eval_trace",
  "bxp_docs",
  "bxp_list_templates",
  "bxp_fetch_template",
  "bxp_simulate",
];

const stateless = (revision = "2026-07-28") => ({
  _meta: { "io.modelcontextprotocol/protocolVersion": revision, "io.modelcontextprotocol/clientCapabilities": {} },
});

const ids = (messages) => messages.filter((message) => "id" in message).map(({ id }) => id);

test("a bare initialize and a list, piped in by printf, give two results", () => {
  const script = `printf '%s\\n' '{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"capabilities":{}}}' \
    '{"jsonrpc":"2.0","id":2,"method":"tools/list"}' | "$0"`;
  const [hello, list, ...rest] = pipe("", { command: "sh", args: ["-c", script, AUTHORING.command] });
  const { instructions, serverInfo, ...agreed } = hello.result;
  assert.deepEqual(agreed, { protocolVersion: "2025-11-25", capabilities: { prompts: {}, resources: {}, tools: { listChanged: false } } });
  assert.deepEqual([serverInfo.name, serverInfo.title], ["bxp-mcp", "bxp-mcp"]);
  for (const name of TOOLS) assert.ok(instructions.includes(name), name);
  assert.deepEqual(list.result.tools.map(({ name }) => name), TOOLS);
  assert.deepEqual(rest, []);
});

test("every tool is marked read-only, and has an output schema unless it answers in lines", () => {
  for (const tool of pipe([request(1, "tools/list")])[0].result.tools) {
    assert.deepEqual([tool.annotations.readOnlyHint, tool.annotations.openWorldHint], [true, false], tool.name);
    assert.equal(tool.outputSchema?.type, tool.name === "bxp_eval_trace" ? undefined : "object");
    for (const [name, schema] of Object.entries(tool.inputSchema.properties)) {
      assert.ok(typeof schema.type === "string" && schema.description, `${tool.name} ${name}`);
    }
  }
});

test("--version and --help print and exit, and any other argument is ignored", () => {
  const printed = (...args) => spawnSync(AUTHORING.command, args, { encoding: "utf8" }).stdout;
  assert.match(printed("--version"), /^bxp-mcp \d+\.\d+\.\d+\n$/);
  for (const word of [...TOOLS, "--version", "--help"]) assert.ok(printed("--help").includes(word), word);
  assert.equal(printed("-h"), printed("--help"));
  assert.deepEqual(pipe([request(1, "ping")], { ...AUTHORING, args: ["--stdio", "--help"] })[0].result, {});
});

for (const [name, server] of [["bxp-mcp", AUTHORING], ["the bridge", bridge(scratch())]]) {
  describe(name, () => {
    /** In the order of their ids, which the bridge need not keep. */
    const results = (...requests) => {
      const answers = pipe(requests.map(([method, params], id) => request(id, method, params)), server);
      return answers.sort((one, other) => one.id - other.id).map(({ result, error }) => result ?? error);
    };

    test("initialize needs no parameters, can come again, and echoes only the revisions with a handshake", () => {
      const asked = [undefined, "2025-06-18", "2025-11-25", "2024-11-05", "2026-07-28", 7];
      const answers = results(["initialize"], ...asked.map((protocolVersion) => ["initialize", { protocolVersion }]));
      const newest = "2025-11-25";
      assert.deepEqual(answers.map((it) => it.protocolVersion), [newest, newest, "2025-06-18", newest, newest, newest, newest]);
    });

    test("requests need no handshake", () => {
      const [list, ...rest] = results(["tools/list"], ["ping"], ["resources/templates/list"]);
      assert.ok(list.tools.length > 0);
      assert.deepEqual(rest, [{}, { resourceTemplates: [] }]);
      const nothing = results(["resources/read", { uri: "file:///x" }], ["prompts/get", { name: "x" }]);
      assert.deepEqual(nothing.map(({ code }) => code), [-32002, -32602]);
    });

    test("blanks and empty lines are skipped, and the last line needs no newline", () => {
      const ping = (id) => JSON.stringify(request(id, "ping"));
      assert.deepEqual(ids(pipe(`\n \t${ping(1)} \r\n\r\n  \n${ping(2)}`, server)).sort(), [1, 2]);
      assert.deepEqual(pipe("", server), []);
    });

    const refusals = [
      ["{not json", null, -32700],
      [Buffer.from([0xff, 0xfe]), null, -32700],
      ["[".repeat(100_000), null, -32700],
      [[request(1, "ping")], null, -32600],
      ["42", null, -32600],
      [request({}, "ping"), null, -32600],
      [request([1], "ping"), null, -32600],
      [request(null, "ping"), null, -32600],
      [request(1), 1, -32600],
      [request("1", 5), "1", -32600],
      [request(1.5, "no/such"), 1.5, -32601],
      [request(1, "tools/call"), 1, -32602],
      [request(1, "tools/call", []), 1, -32602],
      [request(1, "tools/call", {}), 1, -32602],
      [request(1, "tools/call", { name: 3 }), 1, -32602],
      [toolCall("a", "no_such_tool"), "a", -32602],
      [`"${"x".repeat(16 << 20)}"`, null, -32600],
    ];

    test("a bad line gets its error, and the session goes on", () => {
      for (const [line, id, code] of refusals) {
        const input = Buffer.concat([Buffer.from(Buffer.isBuffer(line) ? line : asLine(line)), Buffer.from(`\n${asLine(request("last", "ping"))}`)]);
        const answers = pipe(input, server).map((answer) => [answer.id, answer.error?.code]);
        assert.deepEqual(answers, [[id, code], ["last", undefined]], String(asLine(line)).slice(0, 80));
      }
    });

    test("notifications and responses get no answer", () => {
      const silent = [request(undefined, "tools/list"), request(undefined, "no/such"), {}, cancellation(9), { id: 1, result: {} }];
      assert.deepEqual(ids(pipe([...silent, request("last", "ping")], server)), ["last"]);
    });

    test("2026-07-28 needs no handshake, and can be mixed with the earlier revisions", () => {
      const [found, list, unknown, ping, old] = results(
        ["server/discover", stateless()],
        ["tools/list", stateless()],
        ["tools/list", stateless("2031-01-01")],
        ["ping", stateless()],
        ["tools/list"],
      );
      const supported = ["2025-06-18", "2025-11-25", "2026-07-28"];
      assert.deepEqual(found.supportedVersions, supported);
      for (const result of [found, list]) {
        assert.deepEqual([result.resultType, typeof result.ttlMs, typeof result.cacheScope], ["complete", "number", "string"]);
        assert.match(result._meta["io.modelcontextprotocol/serverInfo"].name, /^bxp-/);
      }
      assert.deepEqual([unknown.code, unknown.data], [-32022, { requested: "2031-01-01", supported }]);
      assert.equal(ping.code, -32601);
      assert.deepEqual(old, { tools: list.tools });
    });

    test("it ends when nobody reads its answers, though stdin stays open", async (t) => {
      const { child, send, exited } = converse(t, server);
      child.stdout.destroy();
      send(request(1, "ping"));
      assert.equal(await exited, 0);
    });
  });
}

function simulation(id, expression, rows, progressToken) {
  const template = { file_pattern_in: ".csv", file_pattern_out: ".out", input_schema: { $a: expression }, output_schema: { a: "$a" } };
  const values = { config: JSON.stringify({ conversion_templates: { t: template } }), template: "t", csv: `a\n${"x\n".repeat(rows)}` };
  return toolCall(id, "bxp_simulate", values, { progressToken });
}

test("answers keep the order of the requests, whatever their ids, and all come before the exit", () => {
  const quick = Array.from({ length: 200 }, (_, index) => toolCall(index % 3, "bxp_eval", { expr: String(index) }));
  const [slow, bad, ...rest] = pipe([simulation("slow", "UPPER([a])", 50_000), "}", ...quick]);
  assert.deepEqual([slow.result.structuredContent.output_records, bad.error.code], [50_000, -32700]);
  assert.deepEqual(rest.map(({ id, result }) => [id, result.structuredContent.value]), quick.map(({ id }, index) => [id, String(index)]));
});

test("a line of exactly the limit is served", () => {
  const line = JSON.stringify(request(1, "ping")).padEnd(16 << 20);
  assert.deepEqual(pipe([line])[0].result, {});
});

test("bxp_simulate reports four steps before its answer, to a client that asks", () => {
  const messages = pipe([simulation(1, "[a]", 1, "token"), simulation(2, "[a]", 1, 7), simulation(3, "[a]", 1)]);
  const steps = (token) => [1, 2, 3, 4].map((step) => `${token} ${step}/4`);
  const seen = messages.map(({ id, params }) => id ?? `${params.progressToken} ${params.progress}/${params.total}`);
  assert.deepEqual(seen, [...steps("token"), 1, ...steps(7), 2, 3]);
});

test("a cancelled call gives up its place, whether it runs or waits", async (t) => {
  const { send, received, answerTo, child, exited } = converse(t);
  const endless = "LEN(REGEX_REPLACE(RPAD([a], 60000, 'x'), 'x', 'yz'))";
  send(simulation("running", endless, 1_000_000, "token"));
  await until(() => received.some(({ params }) => params?.progress === 3));
  send(simulation("waiting", endless, 1_000_000), request("last", "ping"), cancellation("waiting"), cancellation("running"));
  await answerTo("last");
  child.stdin.end();
  assert.equal(await exited, 0);
  assert.deepEqual(ids(received), ["last"]);
});
