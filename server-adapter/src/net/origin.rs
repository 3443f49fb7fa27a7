//! Which web pages may open a socket. A browser lets any page try, and says which in `Origin`.

use std::collections::HashSet;
use std::net::IpAddr;
use std::sync::{PoisonError, RwLock};

use axum::http::Uri;

#[derive(Debug)]
pub(super) struct Origins {
    listed: Vec<String>,
    /// Those of the other servers of the same world.
    peers: RwLock<HashSet<String>>,
    on_loopback: bool,
}

/// An origin as a browser writes it: in lower case, with no path and no default port.
fn normal(origin: &str) -> Option<String> {
    let uri: Uri = origin.to_ascii_lowercase().parse().ok()?;
    let (scheme, host) = (uri.scheme_str()?, uri.host()?);
    let is_bare =
        uri.path() == "/" && uri.query().is_none() && !uri.authority()?.as_str().contains(['@', '*']);
    is_bare.then(|| match (scheme, uri.port_u16()) {
        (_, None) | ("http", Some(80)) | ("https", Some(443)) => format!("{scheme}://{host}"),
        (_, Some(port)) => format!("{scheme}://{host}:{port}"),
    })
}

fn is_loopback(origin: &str) -> bool {
    let Some(host) = origin.parse::<Uri>().ok().and_then(|uri| uri.host().map(str::to_owned)) else {
        return false;
    };
    host == "localhost"
        || host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|address| address.is_loopback())
}

impl Origins {
    /// Fails, with the entry, for one that is no origin.
    pub fn new(listed: &[String], on_loopback: bool) -> Result<Self, &String> {
        let listed = listed.iter().map(|origin| normal(origin).ok_or(origin)).collect::<Result<_, _>>()?;
        Ok(Self { listed, peers: RwLock::default(), on_loopback })
    }

    /// Takes the servers at these WebSockets for its peers.
    #[cfg(feature = "postgres")]
    pub fn set_peers<'a>(&self, addresses: impl Iterator<Item = &'a str>) {
        let origin = |address: &str| {
            let uri: Uri = address.replacen("ws", "http", 1).parse().ok()?;
            normal(&format!("{}://{}", uri.scheme_str()?, uri.authority()?))
        };
        *self.peers.write().unwrap_or_else(PoisonError::into_inner) = addresses.filter_map(origin).collect();
    }

    /// Whether a page at `origin` may join a server that it reached as `host`.
    pub fn allow(&self, origin: &str, host: &str) -> bool {
        let Some(origin) = normal(origin) else { return false };
        // On loopback `Host` proves nothing: any site can point its own name at 127.0.0.1.
        let is_own = if self.on_loopback {
            is_loopback(&origin)
        } else {
            ["http", "https"]
                .iter()
                .any(|scheme| normal(&format!("{scheme}://{host}")).as_ref() == Some(&origin))
        };
        is_own
            || self.listed.contains(&origin)
            || self.peers.read().unwrap_or_else(PoisonError::into_inner).contains(&origin)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_servers_own_pages_and_listed_ones_are_allowed() {
        let listed = ["HTTPS://Game.example:443/".to_owned()];
        let cases = [
            ("http://127.0.0.1:7878", "127.0.0.1:7878", true, true),
            ("http://localhost:5173", "127.0.0.1:7878", true, false),
            ("http://[::1]:7878", "[::1]:7878", true, true),
            ("https://game.example", "zone.example", true, true),
            ("http://game.example", "zone.example", false, false),
            ("https://zone.example", "Zone.example", false, true),
            ("http://zone.example:7878", "zone.example:7878", false, true),
            ("http://zone.example:81", "zone.example:7878", false, false),
            ("http://localhost.other.example", "127.0.0.1:7878", false, false),
            ("http://localhost@other.example", "127.0.0.1:7878", false, false),
            ("null", "127.0.0.1:7878", false, false),
            ("", "", false, false),
        ];
        for (origin, host, on_loopback, elsewhere) in cases {
            let allow = |is_loopback| Origins::new(&listed, is_loopback).unwrap().allow(origin, host);
            assert_eq!((allow(true), allow(false)), (on_loopback, elsewhere), "{origin} at {host}");
        }
        for wrong in ["game.example", "*", "https://*.example", "https://game.example/play"] {
            assert!(Origins::new(&[wrong.to_owned()], true).is_err(), "{wrong}");
        }
    }
}
