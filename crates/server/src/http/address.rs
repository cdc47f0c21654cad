//! Whom a request counts against.

use std::net::{IpAddr, Ipv6Addr, SocketAddr};
use std::sync::Once;

use axum::http::HeaderMap;

/// A client's IPv4 address or, since one customer gets a whole /64, that much of its IPv6 address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Address(pub IpAddr);

/// Marks a request that has come straight from this machine or a private network, and not through a proxy.
#[derive(Clone, Copy)]
pub(crate) struct Insider;

impl Insider {
    pub fn of(peer: IpAddr, headers: &HeaderMap) -> Option<Self> {
        let is_private = match peer.to_canonical() {
            // The last are the shared addresses that many clusters give their pods.
            IpAddr::V4(peer) => {
                peer.is_loopback() || peer.is_private() || matches!(peer.octets(), [100, 64..128, ..])
            }
            IpAddr::V6(peer) => peer.is_loopback() || peer.is_unique_local(),
        };
        let is_proxied =
            ["x-forwarded-for", "forwarded", "x-real-ip"].into_iter().any(|name| headers.contains_key(name));
        (is_private && !is_proxied).then_some(Self)
    }
}

impl Address {
    /// Each proxy adds its own client to the end of `X-Forwarded-For`. All before that is the client's own word.
    pub fn of(peer: IpAddr, headers: &HeaderMap, proxies: usize) -> Self {
        let lines = headers.get_all("x-forwarded-for").iter();
        let mut hops = lines.flat_map(|line| line.as_bytes().split(|&byte| byte == b',')).rev().peekable();
        if proxies == 0 && hops.peek().is_some() {
            static WARNING: Once = Once::new();
            WARNING.call_once(|| tracing::warn!("X-Forwarded-For is ignored; behind a proxy, set --proxies"));
        }
        let forwarded = proxies.checked_sub(1).and_then(|skipped| parse(hops.nth(skipped)?));
        Self(match forwarded.unwrap_or(peer).to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        })
    }
}

/// Some proxies add the port.
fn parse(hop: &[u8]) -> Option<IpAddr> {
    let hop = str::from_utf8(hop).ok()?.trim();
    hop.parse().or(hop.parse().map(|address: SocketAddr| address.ip())).ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_private_addresses_are_inside() {
        for (peer, is_inside) in [
            ("::1", true),
            ("::ffff:10.1.2.3", true),
            ("100.64.0.1", true),
            ("192.0.2.1", false),
            ("2001:db8::1", false),
        ] {
            assert_eq!(Insider::of(peer.parse().unwrap(), &HeaderMap::new()).is_some(), is_inside, "{peer}");
        }
    }

    #[test]
    fn only_what_proxies_added_is_believed() {
        for (proxies, forwarded, expected) in [
            (0, "192.0.2.1", "10.0.0.9"),
            (1, "192.0.2.1, 192.0.2.2", "192.0.2.2"),
            (1, "é, 192.0.2.2:4000", "192.0.2.2"),
            (2, "192.0.2.1,192.0.2.2,192.0.2.3", "192.0.2.2"),
            (2, "192.0.2.1", "10.0.0.9"),
            (1, "2001:db8:1:2:3:4:5:6", "2001:db8:1:2::"),
            (1, "::ffff:192.0.2.7", "192.0.2.7"),
        ] {
            let mut headers = HeaderMap::new();
            headers.insert("x-forwarded-for", forwarded.as_bytes().try_into().unwrap());
            let address = Address::of("10.0.0.9".parse().unwrap(), &headers, proxies);
            assert_eq!(address, Address(expected.parse().unwrap()), "{forwarded}");
        }
    }
}
