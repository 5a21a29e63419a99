//! Who is at the other end of a connection.

use std::net::SocketAddr;

use axum::extract::connect_info::Connected;
use axum::serve::IncomingStream;
use tokio::net::TcpListener;

#[derive(Clone, Copy, Debug)]
pub struct Peer {
    pub address: SocketAddr,
    /// The port of ours that it connected to.
    pub port: u16,
    pub provenance: Provenance,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// On loopback, as this user or as one whom the system cannot name.
    SameUser,
    OtherUser,
    Elsewhere,
}

impl Connected<IncomingStream<'_, TcpListener>> for Peer {
    fn connect_info(stream: IncomingStream<'_, TcpListener>) -> Self {
        // Event streams write small pieces, each of which should leave at once.
        let _ = stream.io().set_nodelay(true);
        let canonical = |address: SocketAddr| SocketAddr::new(address.ip().to_canonical(), address.port());
        let address = canonical(*stream.remote_addr());
        let ours = stream.io().local_addr().map(canonical).ok();
        let provenance = match ours {
            Some(ours) if address.ip().is_loopback() => on_loopback(address, ours),
            _ => Provenance::Elsewhere,
        };
        Self { address, port: ours.map_or(0, |ours| ours.port()), provenance }
    }
}

#[cfg(not(target_os = "linux"))]
fn on_loopback(_theirs: SocketAddr, _ours: SocketAddr) -> Provenance {
    Provenance::SameUser
}

/// A socket that has closed since has no owner, and counts as another user's.
#[cfg(target_os = "linux")]
fn on_loopback(theirs: SocketAddr, ours: SocketAddr) -> Provenance {
    use super::socket_owner::owner;

    // Our listening socket is always there. If it is not found, this kernel cannot tell.
    match owner(ours, None) {
        Ok(None) => Provenance::SameUser,
        Ok(this_user) if owner(theirs, Some(ours)).is_ok_and(|user| user == this_user) => {
            Provenance::SameUser
        }
        _ => Provenance::OtherUser,
    }
}
