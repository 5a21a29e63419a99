"""One whole session with bxp-mcp: its requests are a file, and it ends when they do."""

import json
from pathlib import Path
from typing import Any

from .common import BenchError, Options
from .measure import Program

REQUESTS = "requests.jsonl"
Json = dict[str, Any]


def session(options: Options, folder: Path, calls: list[tuple[str, Json]]) -> Program:
    hello = {"protocolVersion": "2025-06-18", "capabilities": {}, "clientInfo": {"name": "bench", "version": "1"}}
    messages: list[Json] = [{"id": 0, "method": "initialize", "params": hello}, {"method": "notifications/initialized"}]
    for number, (tool, arguments) in enumerate(calls, 1):
        messages.append({"id": number, "method": "tools/call", "params": {"name": tool, "arguments": arguments}})
    (folder / REQUESTS).write_text("".join(json.dumps({"jsonrpc": "2.0"} | m) + "\n" for m in messages))
    return Program("bxp-mcp", [options.binary("bxp-mcp")], stdin=REQUESTS, output=None)


def answers(stdout: bytes) -> list[Json]:
    """What each call gave."""
    found = []
    for line in stdout.splitlines():
        message = json.loads(line)
        if "error" in message or message.get("result", {}).get("isError"):
            raise BenchError(f"bxp-mcp refused a call: {line[:400]!r}")
        if message.get("id"):
            found.append(message["result"]["structuredContent"])
    return found
