//! TLS to the database, and its password.

use std::fs;
use std::process::Command;

use wallwalk_testkit::PASSWORD;

use super::traveller::Traveller;
use super::{Site, is_healthy, wait_for};
use crate::admin::admin;
use crate::harness::{Server, wallwalk};

#[test]
fn tls_checks_as_much_as_the_url_says() {
    let Some(mut site) = Site::new() else { return };
    let folder = site.postgres.folder().to_owned();
    let issued =
        "-CA ca.pem -CAkey ca.key -addext subjectAltName=IP:127.0.0.1 -addext basicConstraints=CA:FALSE";
    for (name, rest) in [("ca", ""), ("other", ""), ("own", issued)] {
        let line = format!(
            "req -x509 -newkey rsa:2048 -nodes -subj /CN={name} -keyout {name}.key -out {name}.pem {rest}"
        );
        assert!(
            Command::new("openssl")
                .current_dir(&folder)
                .args(line.split_whitespace())
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    let url = site.postgres.url();
    let zones = |url: &str, query: &str| admin(&folder, &format!("--db {url}?{query} zones"));
    assert!(zones(&url, "sslmode=require").unwrap_err().contains("does not support TLS"));

    site.postgres.hand_over("own.key");
    fs::write(folder.join("hba"), "hostssl all all 127.0.0.1/32 scram-sha-256").unwrap();
    site.postgres.crash();
    let hba = format!("hba_file={}", folder.join("hba").display());
    site.postgres.resume(&["ssl=on", "ssl_cert_file=../own.pem", "ssl_key_file=../own.key", &hba]);
    let misnamed = url.replace("127.0.0.1", "localhost");
    for (url, query, cause) in [
        (&url, "sslmode=verify-full&sslrootcert=ca.pem", ""),
        (&url, "sslrootcert=own.pem", ""),
        (&url, "sslmode=require", ""),
        (&misnamed, "hostaddr=127.0.0.1&sslmode=verify-ca&sslrootcert=ca.pem", ""),
        (&misnamed, "hostaddr=127.0.0.1&sslrootcert=ca.pem", "not valid for name"),
        (&url, "sslmode=verify-full", "UnknownIssuer"),
        (&url, "sslmode=require&sslrootcert=other.pem", "UnknownIssuer"),
        (&url, "sslrootcert=hba", "holds no certificate"),
        (&url, "sslmode=disable", "no encryption"),
    ] {
        let error = zones(url, query).err().unwrap_or_default();
        assert!(error.contains(cause) && error.is_empty() == cause.is_empty(), "{query}: {error}");
    }
    let flags = format!(
        "--db {url}?sslrootcert={} --zone all --terrain ground --view 1 --spawn 0,0",
        folder.join("ca.pem").display()
    );
    let server = Server::start(site.folder.path(), &flags);
    let mut ada = Traveller::join(&server.address, "1");
    assert!(ada.insist(ada.block(0, 2, 1)).is_some());
}

#[test]
fn the_password_is_in_no_log_and_no_error() {
    let Some(mut site) = Site::new() else { return };
    let (folder, url) = (site.folder.path().to_owned(), site.postgres.url());
    let mut log = String::new();
    fs::write(folder.join("broken.yml"), format!("db: [{url}\nzone: : all")).unwrap();
    fs::write(folder.join("wrong.yml"), format!("view: {url}")).unwrap();
    for line in [
        format!("serve --db {}", url),
        format!("serve {url}"),
        format!("serve --terrain {url} --listen 127.0.0.1:0"),
        format!("serve --db {} --zone all --listen 127.0.0.1:0", url.replace(PASSWORD, &PASSWORD.repeat(2))),
        format!(
            "serve --db {} --zone all --listen 127.0.0.1:0",
            url.replace(PASSWORD, &format!("a@{PASSWORD}"))
        ),
        "serve --config broken.yml".into(),
        "serve --config wrong.yml".into(),
        format!("inspect {url}"),
        format!("admin --db {url}_missing zones"),
        format!("admin --db {url} --zone nowhere players"),
    ] {
        let output = wallwalk(&folder, &line).output().unwrap();
        assert_eq!(output.status.code(), Some(2), "{line}");
        log += &String::from_utf8(output.stderr).unwrap();
    }

    let bare = url.replace(&format!(":{PASSWORD}"), "");
    fs::write(folder.join("zone.yml"), format!("db: {url}\nzone: all\nterrain: ground\nlisten: 127.0.0.1:0"))
        .unwrap();
    let [first, second] =
        [("first", String::new()), ("second", format!("--db {bare}"))].map(|(name, flags)| {
            let mut command = wallwalk(&folder, &format!("serve --config zone.yml {flags}"));
            command
                .env("PGPASSWORD", if flags.is_empty() { "" } else { PASSWORD })
                .stderr(fs::File::create(folder.join(name)).unwrap());
            let server = Server::of(command);
            wait_for(|| name == "second" || is_healthy(&server));
            server
        });
    site.postgres.crash();
    wait_for(|| {
        [&first, &second].iter().all(|server| server.get("/healthz").1.contains("the database cannot"))
    });
    for (server, name) in [(first, "first"), (second, "second")] {
        log += &[
            server.get("/healthz").1,
            server.get("/metrics").1,
            fs::read_to_string(folder.join(name)).unwrap(),
        ]
        .concat();
    }
    assert!(
        log.contains("password authentication failed")
            && log.contains("made the zone all in postgres://127.0.0.1:"),
        "{log}"
    );
    assert!(!log.contains(PASSWORD), "{log}");
}
