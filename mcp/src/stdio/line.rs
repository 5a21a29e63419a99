//! Turns each line of input into a request that rmcp accepts, a cancellation, or an error to send back.

use std::io::{self, BufRead, Read};

use rmcp::ErrorData;
use rmcp::model::{ClientRequest, JsonObject};
use serde_json::{Value, json};

const LINE_BYTES: usize = 16 << 20;
const REVISION_KEY: &str = "io.modelcontextprotocol/protocolVersion";

pub enum Line {
    Request(Box<Request>),
    /// The id of the request to drop.
    Cancel(Value),
}

pub struct Request {
    /// As the client wrote it, or `null` if the line has none to answer to.
    pub id: Value,
    /// It names its own revision, as requests do from 2026-07-28.
    pub is_stateless: bool,
    pub content: Result<ClientRequest, ErrorData>,
}

/// The next line that needs something done. `None` at the end of the input.
pub fn next(input: &mut impl BufRead) -> io::Result<Option<Line>> {
    loop {
        let mut line = Vec::new();
        if input.take(LINE_BYTES as u64 + 1).read_until(b'\n', &mut line)? == 0 {
            return Ok(None);
        }
        if line.len() > LINE_BYTES && !line.ends_with(b"\n") {
            input.skip_until(b'\n')?;
            let message =
                format!("a line may have at most {} MiB; send a part of the data", LINE_BYTES >> 20);
            return Ok(Some(invalid(Value::Null, message)));
        }
        if let Some(line) = Some(line.trim_ascii()).filter(|line| !line.is_empty()).and_then(screen) {
            return Ok(Some(line));
        }
    }
}

fn refused(id: Value, error: ErrorData) -> Line {
    Line::Request(Box::new(Request { id, is_stateless: false, content: Err(error) }))
}

fn invalid(id: Value, message: impl Into<String>) -> Line {
    refused(id, ErrorData::invalid_request(message.into(), None))
}

fn screen(line: &[u8]) -> Option<Line> {
    let mut message = match serde_json::from_slice(line) {
        Ok(Value::Object(message)) => message,
        Ok(_) => return Some(invalid(Value::Null, "a message must be one JSON object")),
        Err(error) => {
            return Some(refused(Value::Null, ErrorData::parse_error(format!("not JSON: {error}"), None)));
        }
    };
    let mut params = match message.remove("params") {
        Some(Value::Object(params)) => params,
        _ => JsonObject::new(),
    };
    let method = message.get("method");
    let Some(id) = message.get("id").cloned() else {
        return params
            .remove("requestId")
            .filter(|_| method.is_some_and(|name| name == "notifications/cancelled"))
            .map(Line::Cancel);
    };
    if method.is_none() && (message.contains_key("result") || message.contains_key("error")) {
        return None;
    }
    if !id.is_string() && !id.is_number() {
        return Some(invalid(Value::Null, "'id' must be a string or a number"));
    }
    let Some(method) = method.and_then(Value::as_str) else {
        return Some(invalid(id, "'method' must be a string"));
    };
    let is_stateless = params.get("_meta").is_some_and(|meta| meta.get(REVISION_KEY).is_some());
    Some(Line::Request(Box::new(Request { id, is_stateless, content: complete(method, params) })))
}

/// Supplies what rmcp insists on and a person at a shell leaves out.
fn complete(method: &str, mut params: JsonObject) -> Result<ClientRequest, ErrorData> {
    params.retain(|key, value| value.is_object() || !matches!(key.as_str(), "_meta" | "arguments"));
    let params = match method {
        "initialize" => json!({
            "protocolVersion": params.get("protocolVersion").and_then(Value::as_str).unwrap_or_default(),
            "capabilities": {},
            "clientInfo": { "name": "", "version": "" },
        }),
        "tools/call" if !params.get("name").is_some_and(Value::is_string) => {
            return Err(ErrorData::invalid_params("'params' must be an object with the tool's 'name'", None));
        }
        _ => params.into(),
    };
    let request = [("method".to_owned(), method.into()), ("params".to_owned(), params)];
    serde_json::from_value(Value::from_iter(request))
        .map_err(|error| ErrorData::invalid_params(error.to_string(), None))
}
