//! Which `Host` and `Origin` values are acceptable.

use std::net::IpAddr;

use axum::http::uri::Authority;

fn host_name(authority: &str) -> Option<String> {
    let parsed: Authority = authority.parse().ok().filter(|_| !authority.contains('@'))?;
    Some(parsed.host().trim_matches(['[', ']']).to_ascii_lowercase())
}

fn is_loopback(name: &str) -> bool {
    name == "localhost" || name.parse().is_ok_and(|ip: IpAddr| ip.to_canonical().is_loopback())
}

/// A name other than `localhost` may be a web site's own, rebound to this machine.
pub fn is_our_host(host: &str, bound_to_loopback: bool, has_token: bool) -> bool {
    host_name(host).is_some_and(|name| {
        is_loopback(&name) || !bound_to_loopback && (has_token || name.parse::<IpAddr>().is_ok())
    })
}

/// A scheme and a host, with perhaps a port, and no more.
pub fn is_origin(text: &str) -> bool {
    text.split_once("://").is_some_and(|(scheme, rest)| !scheme.is_empty() && host_name(rest).is_some())
}

/// Without an allowlist: loopback pages, and web views, which have a scheme of their own.
pub fn may_be_agent(origin: &str, allowlist: &[String]) -> bool {
    if !allowlist.is_empty() {
        return allowlist.iter().any(|allowed| allowed == origin);
    }
    origin.split_once("://").is_some_and(|(scheme, rest)| {
        let is_web = scheme.eq_ignore_ascii_case("http") || scheme.eq_ignore_ascii_case("https");
        !is_web || host_name(rest).is_some_and(|name| is_loopback(&name))
    })
}
