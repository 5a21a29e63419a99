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
    use sock_diag::owner;

    // Our listening socket is always there. If it is not found, this kernel cannot tell.
    match owner(ours, None) {
        Ok(None) => Provenance::SameUser,
        Ok(this_user) if owner(theirs, Some(ours)).is_ok_and(|user| user == this_user) => {
            Provenance::SameUser
        }
        _ => Provenance::OtherUser,
    }
}

/// Asks Linux about one TCP socket, as `sock_diag(7)` describes. Reading `/proc/net/tcp` would take
/// milliseconds, and can skip lines while connections come and go.
#[cfg(target_os = "linux")]
mod sock_diag {
    use std::io::{self, ErrorKind, Read};
    use std::net::{IpAddr, SocketAddr};

    use socket2::{Domain, Protocol, Socket, Type};

    const AF_NETLINK: i32 = 16;
    const NETLINK_SOCK_DIAG: i32 = 4;
    const SOCK_DIAG_BY_FAMILY: u16 = 20;
    const NLM_F_REQUEST: u16 = 1;
    const IPPROTO_TCP: u8 = 6;
    const TCP_LISTEN: u8 = 10;
    const REQUEST_BYTES: u32 = 72;
    /// Offsets in the answer: a `nlmsghdr`, then an `inet_diag_msg`.
    const KIND: usize = 4;
    const STATE: usize = 17;
    const UID: usize = 80;
    const INODE: usize = 84;

    /// The user who holds the socket at `local` that is connected to `remote`, or else listens.
    pub fn owner(local: SocketAddr, remote: Option<SocketAddr>) -> io::Result<Option<u32>> {
        let protocol = Some(Protocol::from(NETLINK_SOCK_DIAG));
        let mut kernel = match Socket::new(Domain::from(AF_NETLINK), Type::DGRAM, protocol) {
            Ok(socket) => socket,
            Err(error) if is_unsupported(&error) => return Ok(None),
            Err(error) => return Err(error),
        };
        kernel.send(&request(local, remote))?;
        let mut answer = [0; 512];
        let length = kernel.read(&mut answer)?;
        let number = |at: usize| u32::from_ne_bytes(std::array::from_fn(|index| answer[at + index]));
        let found = length >= INODE + 4
            && answer[KIND..KIND + 2] == SOCK_DIAG_BY_FAMILY.to_ne_bytes()
            && (answer[STATE] == TCP_LISTEN) == remote.is_none()
            && number(INODE) != 0;
        Ok(found.then(|| number(UID)))
    }

    /// Running out of descriptors is no reason to let anybody in.
    fn is_unsupported(error: &io::Error) -> bool {
        const EPROTONOSUPPORT: i32 = 93;
        const EAFNOSUPPORT: i32 = 97;
        error.kind() == ErrorKind::PermissionDenied
            || matches!(error.raw_os_error(), Some(EPROTONOSUPPORT | EAFNOSUPPORT))
    }

    /// A `nlmsghdr`, then an `inet_diag_req_v2`.
    fn request(local: SocketAddr, remote: Option<SocketAddr>) -> Vec<u8> {
        let octets = |address: SocketAddr| match address.ip() {
            IpAddr::V4(ip) => (u128::from(ip.to_bits()) << 96).to_be_bytes(),
            IpAddr::V6(ip) => ip.octets(),
        };
        let family = i32::from(Domain::for_address(local)) as u8;
        let (any_state, any_interface, no_cookie) = ([0xff; 4], [0; 4], [0xff; 8]);
        [
            &REQUEST_BYTES.to_ne_bytes()[..],
            &SOCK_DIAG_BY_FAMILY.to_ne_bytes(),
            &NLM_F_REQUEST.to_ne_bytes(),
            &[0; 8],
            &[family, IPPROTO_TCP, 0, 0],
            &any_state,
            &local.port().to_be_bytes(),
            &remote.map_or(0, |remote| remote.port()).to_be_bytes(),
            &octets(local),
            &remote.map_or([0; 16], octets),
            &any_interface,
            &no_cookie,
        ]
        .concat()
    }
}
