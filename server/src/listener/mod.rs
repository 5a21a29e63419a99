//! The listening socket, which can move while the app runs.

mod peer;
#[cfg(target_os = "linux")]
mod socket_owner;

use std::io::{self, ErrorKind};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::sync::{Arc, OnceLock};

use axum::{Extension, Router};
use parking_lot::Mutex;
use tokio::net::TcpListener;
use tokio::sync::watch;
use tokio::task::JoinHandle;

pub use self::peer::{Peer, Provenance};
use crate::discovery::Registration;
use crate::events::{Event, Events};

#[derive(Clone, Debug)]
pub struct Status {
    /// As bound.
    pub address: SocketAddr,
    /// Why the app did not start at the address that is set. Choosing an address ends it.
    pub problem: Option<String>,
}

impl Default for Status {
    fn default() -> Self {
        Self { address: (Ipv4Addr::LOCALHOST, 0).into(), problem: None }
    }
}

impl Status {
    /// Whether only this machine can connect.
    pub fn is_local(&self) -> bool {
        self.address.ip().to_canonical().is_loopback()
    }

    pub fn reachable_at(&self) -> SocketAddr {
        let ip = match self.address.ip() {
            IpAddr::V4(Ipv4Addr::UNSPECIFIED) => Ipv4Addr::LOCALHOST.into(),
            IpAddr::V6(Ipv6Addr::UNSPECIFIED) => Ipv6Addr::LOCALHOST.into(),
            ip => ip,
        };
        SocketAddr::new(ip, self.address.port())
    }

    /// Without a final slash.
    pub fn url(&self) -> String {
        format!("http://{}", self.reachable_at())
    }
}

pub struct Listener {
    status: Mutex<Status>,
    accepting: tokio::sync::Mutex<Option<JoinHandle<()>>>,
    /// Each open connection holds a receiver.
    connections: watch::Sender<()>,
    /// What it serves, once it has been started.
    router: OnceLock<Router>,
    registration: Arc<Registration>,
    events: Events,
}

fn explain(address: SocketAddr, error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::AddrInUse => format!("cannot listen on {address}: another program has that port"),
        _ => format!("cannot listen on {address}: {error}"),
    }
}

async fn stop(accepting: Option<JoinHandle<()>>) {
    if let Some(task) = accepting {
        task.abort();
        // The socket is closed once the task has ended.
        let _ = task.await;
    }
}

impl Listener {
    pub fn new(registration: Arc<Registration>, events: Events) -> Self {
        let (status, accepting, connections, router) = Default::default();
        Self { status, accepting, connections, router, registration, events }
    }

    pub fn status(&self) -> Status {
        self.status.lock().clone()
    }

    /// Listens at `wanted`, or else on a free port.
    pub(crate) async fn start(&self, router: Router, wanted: SocketAddr) -> io::Result<()> {
        self.router.get_or_init(|| router);
        let (socket, problem) = match TcpListener::bind(wanted).await {
            Ok(socket) => (socket, None),
            Err(error) => {
                let free = [SocketAddr::new(wanted.ip(), 0), Status::default().address];
                (TcpListener::bind(&free[..]).await?, Some(explain(wanted, &error)))
            }
        };
        *self.accepting.lock().await = Some(self.serve(socket, problem)?);
        Ok(())
    }

    /// Takes the open pages along. If `wanted` cannot be bound, the old address goes on serving.
    pub(crate) async fn move_to(&self, wanted: SocketAddr) -> Result<(), String> {
        let mut accepting = self.accepting.lock().await;
        let Status { address: old, problem } = self.status();
        if wanted == old {
            self.status.lock().problem = None;
            return Ok(());
        }
        // Another host on the same port may clash with our own socket, which then has to go first.
        let in_the_way = wanted.port() == old.port();
        if in_the_way {
            stop(accepting.take()).await;
        }
        match TcpListener::bind(wanted).await.and_then(|socket| self.serve(socket, None)) {
            Ok(task) => {
                self.events.send(Event::Moved);
                stop(accepting.replace(task)).await;
                Ok(())
            }
            Err(error) => {
                if in_the_way {
                    let again = TcpListener::bind(old).await;
                    *accepting = again.and_then(|socket| self.serve(socket, problem)).ok();
                }
                Err(explain(wanted, &error))
            }
        }
    }

    /// Stops listening, and waits until the answers that are under way have gone out.
    pub(crate) async fn finish(&self) {
        stop(self.accepting.lock().await.take()).await;
        self.connections.closed().await;
    }

    fn serve(&self, socket: TcpListener, problem: Option<String>) -> io::Result<JoinHandle<()>> {
        let status = Status { address: socket.local_addr()?, problem };
        self.registration.publish(status.reachable_at())?;
        *self.status.lock() = status;
        let router =
            self.router.get().cloned().unwrap_or_default().layer(Extension(self.connections.subscribe()));
        let service = router.into_make_service_with_connect_info::<Peer>();
        Ok(tokio::spawn(async move {
            // It never ends by itself: a failed accept is retried.
            let _ = axum::serve(socket, service).await;
        }))
    }
}
