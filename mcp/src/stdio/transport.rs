//! Hands requests to rmcp in turn, and holds back the end of the input until all are answered.

use std::collections::VecDeque;
use std::io::{self, Write};

use rmcp::RoleServer;
use rmcp::model::{
    CancelledNotification, CancelledNotificationParam, ClientJsonRpcMessage, ClientRequest, Implementation,
    JsonRpcMessage, RequestId, ServerJsonRpcMessage,
};
use rmcp::transport::Transport;
use serde_json::{Value, json};
use tokio::sync::mpsc;

use super::Order;
use super::line::{self, Line, Request};

const IDENTITY_KEY: &str = "io.modelcontextprotocol/serverInfo";

pub struct Stdio {
    order: Order,
    identity: Value,
    lines: mpsc::UnboundedReceiver<Line>,
    has_ended: bool,
    stdout_is_closed: bool,
    waiting: VecDeque<Box<Request>>,
    running: Vec<Running>,
    started: u64,
}

struct Running {
    /// rmcp gets an id of our making, since the client's may be a fraction, or be in use twice.
    alias: RequestId,
    id: Value,
    is_stateless: bool,
    /// A subscription is never answered, so nothing waits for it.
    is_subscription: bool,
}

impl Stdio {
    pub fn open(order: Order, identity: &Implementation) -> io::Result<Self> {
        let (sender, lines) = mpsc::unbounded_channel();
        // Reading ahead lets a cancellation overtake the queue, and a client write all before it reads.
        std::thread::Builder::new().spawn(move || {
            let mut stdin = io::stdin().lock();
            while let Ok(Some(line)) = line::next(&mut stdin)
                && sender.send(line).is_ok()
            {}
        })?;
        Ok(Self {
            order,
            identity: json!(identity),
            lines,
            has_ended: false,
            stdout_is_closed: false,
            waiting: VecDeque::new(),
            running: Vec::new(),
            started: 0,
        })
    }

    fn write(&mut self, message: &Value) {
        let mut stdout = io::stdout().lock();
        let written = stdout.write_all(format!("{message}\n").as_bytes()).and_then(|()| stdout.flush());
        self.stdout_is_closed |= written.is_err();
    }

    fn owes_an_answer(&self) -> bool {
        self.running.iter().any(|running| !running.is_subscription)
    }

    fn start_next(&mut self) -> Option<ClientJsonRpcMessage> {
        while self.order == Order::AsFinished || !self.owes_an_answer() {
            let Request { id, is_stateless, content } = *self.waiting.pop_front()?;
            let request = match content {
                Ok(request) => request,
                Err(error) => {
                    self.write(&json!({ "jsonrpc": "2.0", "id": id, "error": error }));
                    continue;
                }
            };
            self.started += 1;
            let is_subscription = matches!(request, ClientRequest::SubscriptionsListenRequest(_));
            // Each notice of a subscription carries its id.
            let own = serde_json::from_value(id.clone()).ok().filter(|_| is_subscription);
            let alias = own.unwrap_or_else(|| RequestId::String(format!("\0{}", self.started).into()));
            self.running.push(Running { alias: alias.clone(), id, is_stateless, is_subscription });
            return Some(JsonRpcMessage::request(request, alias));
        }
        None
    }

    fn take_running(&mut self, is_wanted: impl Fn(&Running) -> bool) -> Option<Running> {
        self.running.iter().position(is_wanted).map(|index| self.running.remove(index))
    }
}

fn cancellation(running: Running) -> ClientJsonRpcMessage {
    let notice = CancelledNotification::new(CancelledNotificationParam::new(Some(running.alias), None));
    JsonRpcMessage::notification(notice.into())
}

impl Transport<RoleServer> for Stdio {
    type Error = io::Error;

    fn send(
        &mut self,
        message: ServerJsonRpcMessage,
    ) -> impl Future<Output = io::Result<()>> + Send + 'static {
        let mut json = json!(message);
        let alias = match &message {
            JsonRpcMessage::Response(response) => Some(&response.id),
            JsonRpcMessage::Error(error) => error.id.as_ref(),
            _ => None,
        };
        if let Some(running) = self.take_running(|running| Some(&running.alias) == alias) {
            json["id"] = running.id;
            if let Some(result) = json.get_mut("result").filter(|_| running.is_stateless) {
                result["_meta"][IDENTITY_KEY] = self.identity.clone();
            }
        }
        self.write(&json);
        std::future::ready(Ok(()))
    }

    /// rmcp calls this afresh after each `send`, which is what moves the queue on.
    async fn receive(&mut self) -> Option<ClientJsonRpcMessage> {
        while !self.stdout_is_closed {
            // What has already arrived is looked at first: it may cancel the request whose turn it is.
            if self.lines.is_empty()
                && let Some(request) = self.start_next()
            {
                return Some(request);
            }
            if self.has_ended && self.owes_an_answer() {
                std::future::pending::<()>().await;
            }
            match self.lines.recv().await {
                Some(Line::Request(request)) => self.waiting.push_back(request),
                Some(Line::Cancel(id)) => {
                    self.waiting.retain(|request| request.id != id || id.is_null());
                    if let Some(running) = self.take_running(|running| running.id == id) {
                        return Some(cancellation(running));
                    }
                }
                None if self.has_ended => break,
                None => self.has_ended = true,
            }
        }
        self.running.pop().map(cancellation)
    }

    async fn close(&mut self) -> io::Result<()> {
        Ok(())
    }
}
