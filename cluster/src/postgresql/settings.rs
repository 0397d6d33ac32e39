//! Reads a `postgres://` URL. The client library takes most of one, and leaves certificates and the environment to us.

use std::time::Duration;

use codegenie_base::{Cause, Error, Result};
use percent_encoding::percent_decode_str;
use tokio_postgres::config::{Host, SslMode};
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

use super::fault::within;
use super::tls::{self, Trust};

const SCHEMES: [&str; 2] = ["postgres://", "postgresql://"];
const DEFAULT_PORT: u16 = 5432;
const CONNECT_TIMEOUT: Duration = Duration::from_secs(10);

pub(super) struct Settings {
    config: Config,
    tls: MakeRustlsConnect,
}

impl Settings {
    /// No error repeats any of the URL but the name of an option, since it may hold a password.
    pub(super) fn parse(url: &str, variable: &dyn Fn(&str) -> Option<String>) -> Result<Self> {
        let wrong = || Error::usage("`--store` is no URL of a PostgreSQL database").hint(FORM);
        if !SCHEMES.iter().any(|scheme| url.starts_with(scheme)) {
            return Err(wrong());
        }
        // A bare `?`, `/` or `@` in a password, or an `@` in an option, would have a password taken for a host, and shown.
        let rest = url.split_once("://").unwrap_or_default().1;
        if rest.rsplit_once('@').is_some_and(|(user, _)| user.contains(['/', '?', '@'])) {
            return Err(wrong());
        }

        let (start, query) = url.split_once('?').unwrap_or((url, ""));
        let mut options: Vec<&str> = query.split('&').filter(|option| !option.is_empty()).collect();
        let mut take = |name: &str| {
            let given = options.extract_if(.., |option| option.starts_with(name)).last();
            given.map(|option| percent_decode_str(&option[name.len()..]).decode_utf8_lossy().into_owned())
        };
        let mode = take("sslmode=").or_else(|| variable("PGSSLMODE"));
        let roots = take("sslrootcert=").or_else(|| variable("PGSSLROOTCERT"));
        let (mode, trust) = security(mode.as_deref(), roots)?;

        let rest = if options.is_empty() { start.to_owned() } else { format!("{start}?{}", options.join("&")) };
        let mut config: Config = rest.parse().map_err(|error| wrong().because(error))?;
        if config.get_hosts().is_empty() {
            return Err(wrong().because("it names no host"));
        }
        if let Some(user) = variable("PGUSER").filter(|_| config.get_user().is_none()) {
            config.user(&user);
        }
        if let Some(password) = variable("PGPASSWORD").filter(|_| config.get_password().is_none()) {
            config.password(password);
        }
        if config.get_application_name().is_none() {
            config.application_name("codegenie-fleet");
        }
        let timeout = config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        config.ssl_mode(mode).connect_timeout(timeout);
        Ok(Self { config, tls: tls::connector(&trust)? })
    }

    /// The connection is a task of the current runtime.
    pub(super) async fn connect(&self) -> Result<Client, Cause> {
        // The library's own limit is for each host, and ends before the server has said a word.
        let each = self.config.get_connect_timeout().copied().unwrap_or(CONNECT_TIMEOUT);
        let limit = each.saturating_mul(self.config.get_hosts().len() as u32 + 1);
        let (client, connection) = within(limit, self.config.connect(self.tls.clone())).await?;
        tokio::spawn(connection);
        Ok(client)
    }

    pub(super) fn has_password(&self) -> bool {
        self.config.get_password().is_some()
    }

    /// Its first host and its database.
    pub(super) fn name(&self) -> String {
        let host = self.config.get_hosts().first().map_or(String::new(), |host| match host {
            Host::Tcp(name) => name.clone(),
            Host::Unix(folder) => folder.display().to_string(),
        });
        let port = self.config.get_ports().first().unwrap_or(&DEFAULT_PORT);
        format!("postgres://{host}:{port}/{}", self.config.get_dbname().unwrap_or_default())
    }
}

const FORM: &str =
    "write postgres://USER:PASSWORD@HOST:PORT/DATABASE, with %40, %2F and %3F for @, / and ? within a part";

/// As in libpq, only `verify-…` or a file of roots has the certificate checked.
fn security(mode: Option<&str>, roots: Option<String>) -> Result<(SslMode, Trust)> {
    let named = roots.map(|roots| if roots == "system" { Trust::System } else { Trust::File(roots.into()) });
    match mode {
        Some("disable") => Ok((SslMode::Disable, Trust::Anyone)),
        None | Some("allow" | "prefer") if named.is_none() => Ok((SslMode::Prefer, Trust::Anyone)),
        None | Some("allow" | "prefer" | "require") => Ok((SslMode::Require, named.unwrap_or(Trust::Anyone))),
        Some("verify-ca" | "verify-full") => Ok((SslMode::Require, named.unwrap_or(Trust::System))),
        Some(_) => {
            Err(Error::usage("the store's `sslmode` is not known").hint("use disable, prefer, require or verify-full"))
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_or_error_shows_a_password() {
        let said = |url: &str| Settings::parse(url, &|_| None).map_or_else(|error| error.to_string(), |it| it.name());
        for url in ["postgres://me:se%40cret@db/fleet", "postgresql://db:5432/fleet?user=a%40b&password=secret"] {
            assert_eq!(said(url), "postgres://db:5432/fleet");
        }
        for password in ["se@cret", "se/cret", "5?cret", "5?cret=1", "5/cret", "5/cret?a=b"] {
            let said = said(&format!("postgres://me:{password}@db/fleet"));
            assert!(said.contains("no URL of") && !said.contains("cret"), "{said}");
        }
        for url in ["mysql://me:secret@db/fleet", "postgres://db/fleet?user=a@b&password=secret"] {
            assert!(said(url).ends_with("no URL of a PostgreSQL database"));
        }
    }

    #[test]
    fn the_url_goes_before_the_environment() {
        let variable = |name: &str| (name != "PGSSLROOTCERT").then(|| "require".to_owned());
        let seen = |url: &str| {
            let config = Settings::parse(url, &variable).unwrap().config;
            (config.get_user().unwrap().to_owned(), config.get_password().unwrap().to_vec(), config.get_ssl_mode())
        };
        assert_eq!(seen("postgres://db/fleet"), ("require".into(), b"require".into(), SslMode::Require));
        assert_eq!(seen("postgres://a:b@db/fleet?sslmode=disable"), ("a".into(), b"b".into(), SslMode::Disable));
    }
}
