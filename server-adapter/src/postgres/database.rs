//! Where a database is, and how to get at it.

use std::fmt;
use std::net::IpAddr;
use std::path::Path;
use std::time::Duration;

use percent_encoding::percent_decode_str;
use postgres::config::{Host, SslMode, TargetSessionAttrs};
use postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::DatabaseError;
use super::tls::{self, Check};
use crate::store::Failure;

/// A machine that does not answer for this long is given up.
const ANSWER_WITHIN: Duration = Duration::from_secs(5);

/// A PostgreSQL database that holds a world, in its schema `wallwalk`. It is shown without its password.
#[derive(Clone)]
pub struct Database {
    config: Config,
    tls: MakeRustlsConnect,
    name: String,
}

impl Database {
    /// Whether some text is meant for a database's URL, and not for a file's name.
    pub fn is_url(text: &str) -> bool {
        let scheme = text.trim_start().split_once(':').map_or("", |it| it.0);
        ["postgres", "postgresql"].iter().any(|it| scheme.eq_ignore_ascii_case(it))
    }

    /// Reads a URL such as `postgres://user@host:5432/name?sslmode=verify-full&sslrootcert=ca.pem`, and connects to nothing.
    ///
    /// Without a password in it, that is `PGPASSWORD`. Without an `sslmode`, that is `verify-full` unless the database is
    /// on this machine. Fails for a URL that is none, and for certificates that cannot be read.
    pub fn new(url: &str) -> Result<Self, DatabaseError> {
        Self::parse(url.trim()).map_err(|cause| DatabaseError::new("the database's URL", cause))
    }

    fn parse(url: &str) -> Result<Self, Failure> {
        // No part of a URL that is misread may be shown, since that part may be of the password.
        const FORM: &str = "give postgres://USER:PASSWORD@HOST:PORT/NAME?KEY=VALUE with keys that PostgreSQL knows, \
                            and write any @ or ? in the user or the password as %40 or %3F";
        let (head, query) = url.split_once('?').unwrap_or((url, ""));
        let rest = head.split_once("://").filter(|_| Self::is_url(head)).ok_or(FORM)?.1;
        if rest.matches('@').count() > 1 || query.contains('@') {
            return Err(FORM.into());
        }
        let (mut mode, mut roots, mut others) = (None, None, Vec::new());
        for pair in query.split('&').filter(|pair| !pair.is_empty()) {
            let text = |value| percent_decode_str(value).decode_utf8().map(Some).map_err(|_| FORM);
            match pair.split_once('=') {
                Some(("sslmode", value)) => mode = text(value)?,
                Some(("sslrootcert", value)) => roots = text(value)?,
                _ => others.push(pair),
            }
        }
        let mut config: Config =
            format!("postgres://{rest}?{}", others.join("&")).parse().map_err(|_| FORM)?;
        if config.get_hosts().is_empty() && config.get_hostaddrs().is_empty() {
            config.host("localhost");
        }
        let is_here =
            config.get_hosts().iter().all(is_here) && config.get_hostaddrs().iter().all(IpAddr::is_loopback);
        let (mode, check) = match mode.as_deref() {
            None if is_here && roots.is_none() => (SslMode::Disable, Check::Nothing),
            None | Some("verify-full") => (SslMode::Require, Check::IssuerAndName),
            Some("verify-ca") => (SslMode::Require, Check::Issuer),
            Some("require") => {
                (SslMode::Require, if roots.is_some() { Check::Issuer } else { Check::Nothing })
            }
            Some("prefer" | "allow") => (SslMode::Prefer, Check::Nothing),
            Some("disable") => (SslMode::Disable, Check::Nothing),
            Some(_) => {
                return Err("`sslmode` must be verify-full, verify-ca, require, prefer or disable".into());
            }
        };
        let tls = tls::connector(check, roots.as_deref().filter(|&it| it != "system").map(Path::new))?;
        config.ssl_mode(mode);
        Ok(Self { name: name(&config), config: with_defaults(config), tls })
    }

    pub(super) fn connect(&self) -> Result<Client, postgres::Error> {
        self.config.connect(self.tls.clone())
    }
}

fn with_defaults(mut config: Config) -> Config {
    if let Some(password) = std::env::var_os("PGPASSWORD").filter(|_| config.get_password().is_none()) {
        config.password(password.as_encoded_bytes());
    }
    let [connect, send] = [config.get_connect_timeout(), config.get_tcp_user_timeout()]
        .map(|given| given.copied().unwrap_or(ANSWER_WITHIN));
    let name = config.get_application_name().unwrap_or("wallwalk").to_owned();
    config.connect_timeout(connect).tcp_user_timeout(send).application_name(&name);
    config.keepalives_idle(Duration::from_secs(2)).keepalives_interval(Duration::from_secs(1));
    config.target_session_attrs(TargetSessionAttrs::ReadWrite);
    config
}

fn is_here(host: &Host) -> bool {
    match host {
        Host::Tcp(name) => {
            name == "localhost" || name.parse().is_ok_and(|address: IpAddr| address.is_loopback())
        }
        #[cfg(unix)]
        Host::Unix(_) => true,
    }
}

fn name(config: &Config) -> String {
    let host = |(index, host): (usize, &Host)| {
        let port = config.get_ports().get(index).or(config.get_ports().first()).unwrap_or(&5432);
        match host {
            Host::Tcp(name) => format!("{name}:{port}"),
            #[cfg(unix)]
            Host::Unix(folder) => folder.display().to_string(),
        }
    };
    let hosts: Vec<_> = config.get_hosts().iter().enumerate().map(host).collect();
    format!("postgres://{}/{}", hosts.join(","), config.get_dbname().unwrap_or_default())
}

impl fmt::Display for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.name)
    }
}

impl fmt::Debug for Database {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Database").field(&self.name).finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_way_of_writing_a_password_shows_it() {
        for password in
            ["sesame", "se@same", "se?same", "se/same", "1/same?x", "se%same", "se#same", "@same@", "a:same"]
        {
            for url in [
                format!("postgres://game:{password}@localhost/world"),
                format!("POSTGRESQL://game:{password}@localhost:port/world?sslmode=disable"),
                format!("postgres://localhost/world?user=game&password={password}"),
                format!("postgres:game:{password}@localhost"),
            ] {
                let shown = format!("{:?}", Database::new(&url));
                assert!(Database::is_url(&url) && !shown.contains("same"), "{url}: {shown}");
            }
        }
        let database = Database::new("postgres://game:se%40same@localhost/world").unwrap();
        assert_eq!(database.config.get_password(), Some(&b"se@same"[..]));
        assert_eq!(database.to_string(), "postgres://localhost:5432/world");
    }

    #[test]
    fn only_a_database_on_this_machine_goes_without_tls_by_default() {
        let mode = |rest: &str| Database::new(&format!("postgres://{rest}")).unwrap().config.get_ssl_mode();
        for here in ["localhost", "127.0.0.1:5433/world", "[::1]", "/world", "db.example?sslmode=disable"] {
            assert_eq!(mode(here), SslMode::Disable, "{here}");
        }
        for away in [
            "db.example",
            "10.0.0.5",
            "localhost,db.example",
            "localhost?hostaddr=10.0.0.5",
            "?host=db.example",
        ] {
            assert_eq!(mode(away), SslMode::Require, "{away}");
        }
    }
}
