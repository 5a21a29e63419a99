//! Asks Linux about one TCP socket, by `sock_diag(7)`. Reading `/proc/net/tcp` would take milliseconds,
//! and can skip lines while connections come and go.

use std::io::{self, ErrorKind};
use std::net::SocketAddr;

use netlink_packet_core::{NLM_F_REQUEST, NetlinkMessage, NetlinkPayload};
use netlink_packet_sock_diag::SockDiagMessage;
use netlink_packet_sock_diag::constants::{AF_INET, AF_INET6, IPPROTO_TCP, TCP_LISTEN};
use netlink_packet_sock_diag::inet::{ExtensionFlags, InetRequest, SocketId, StateFlags};
use netlink_sys::Socket;
use netlink_sys::protocols::NETLINK_SOCK_DIAG;

const ANY_COOKIE: [u8; 8] = [0xff; 8];

/// The user who holds the socket at `local` that is connected to `remote`, or else listens.
pub fn owner(local: SocketAddr, remote: Option<SocketAddr>) -> io::Result<Option<u32>> {
    let kernel = match Socket::new(NETLINK_SOCK_DIAG) {
        Err(error) if is_unsupported(&error) => return Ok(None),
        opened => opened?,
    };
    kernel.send(&request(local, remote), 0)?;
    let answer = NetlinkMessage::deserialize(&kernel.recv_from_full()?.0).map_err(io::Error::other)?;
    let NetlinkPayload::InnerMessage(SockDiagMessage::InetResponse(found)) = answer.payload else {
        return Ok(None);
    };
    let is_wanted = (found.header.state == TCP_LISTEN) == remote.is_none() && found.header.inode != 0;
    Ok(is_wanted.then_some(found.header.uid))
}

/// Running out of descriptors is no reason to let anybody in.
fn is_unsupported(error: &io::Error) -> bool {
    const EPROTONOSUPPORT: i32 = 93;
    const EAFNOSUPPORT: i32 = 97;
    error.kind() == ErrorKind::PermissionDenied
        || matches!(error.raw_os_error(), Some(EPROTONOSUPPORT | EAFNOSUPPORT))
}

fn request(local: SocketAddr, remote: Option<SocketAddr>) -> Vec<u8> {
    let (family, any) =
        if local.is_ipv4() { (AF_INET, SocketId::new_v4()) } else { (AF_INET6, SocketId::new_v6()) };
    let socket_id = SocketId {
        source_address: local.ip(),
        source_port: local.port(),
        destination_address: remote.map_or(any.destination_address, |remote| remote.ip()),
        destination_port: remote.map_or(0, |remote| remote.port()),
        cookie: ANY_COOKIE,
        ..any
    };
    let (extensions, states) = (ExtensionFlags::empty(), StateFlags::all());
    let request = InetRequest { family, protocol: IPPROTO_TCP, extensions, states, socket_id };
    let mut message = NetlinkMessage::from(SockDiagMessage::InetRequest(request));
    message.header.flags = NLM_F_REQUEST;
    message.finalize();
    let mut bytes = vec![0; message.buffer_len()];
    message.serialize(&mut bytes);
    bytes
}

#[cfg(test)]
mod tests {
    use std::net::{TcpListener, TcpStream};
    use std::os::unix::fs::MetadataExt;

    use super::*;

    #[test]
    fn an_open_socket_is_its_users_and_an_unknown_one_nobodys() -> io::Result<()> {
        let listener = TcpListener::bind("127.0.0.1:0")?;
        let ours = listener.local_addr()?;
        let client = TcpStream::connect(ours)?;
        // A kernel that cannot tell has no owner for any socket.
        let user = owner(ours, None)?.and(Some(tempfile::tempfile()?.metadata()?.uid()));
        assert_eq!(owner(client.local_addr()?, Some(ours))?, user);
        assert_eq!(owner(ours, Some(SocketAddr::new(ours.ip(), 1)))?, None);
        Ok(())
    }
}
