//! The file by which `wallwalk admin` finds a server on its own machine, and is let in.

use std::fs::{self, File};
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::path::PathBuf;

use serde_json::json;

use super::{MIN_SECRET_BYTES, Scope, Secret};

/// An admin's token, signed with a secret that is drawn for this run.
pub(super) fn token(secret: &mut Option<Secret>) -> io::Result<String> {
    let mut drawn = [0; MIN_SECRET_BYTES];
    getrandom::fill(&mut drawn).map_err(|cause| io::Error::other(cause.to_string()))?;
    let new = Secret::new(&drawn).map_err(io::Error::other)?;
    Ok(secret.get_or_insert(new).sign_for(Scope::Admin, u32::MAX.into()))
}

/// It is there until this is dropped.
pub(super) struct KeyFile(PathBuf);

impl KeyFile {
    /// Writes the server's address and a token for this run, for the owner of the process alone to read.
    pub(super) fn write(path: PathBuf, mut address: SocketAddr, token: &str) -> io::Result<Self> {
        if address.ip().is_unspecified() {
            address.set_ip(if address.is_ipv4() {
                IpAddr::from(Ipv4Addr::LOCALHOST)
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        // One that a crash has left may have other permissions, or be a link.
        _ = fs::remove_file(&path);
        let mut options = File::options();
        #[cfg(unix)]
        std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
        let (file, own) = (options.write(true).create_new(true).open(&path)?, Self(path));
        serde_json::to_writer(file, &json!({ "server": format!("http://{address}"), "token": token }))?;
        Ok(own)
    }
}

impl Drop for KeyFile {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}
