//! Sends one request, through its redirects and retries. A reply is either read to its end or dropped.

use std::io::Read;
use std::sync::OnceLock;
use std::time::{Duration, Instant, SystemTime};

use codegenie_base::digest::sha256;
use codegenie_http::{Client, Reach, Response, Trouble, backoff, guard, retry_after};
use jiff::Timestamp;
use serde::Deserialize;
use url::Url;

use super::body::{Body, header};
use super::{Failure, Request};
use crate::store::{Envelope, Moment};

const MAX_ATTEMPTS: u32 = 3;
const MAX_REDIRECTS: usize = 5;
/// A server that asks for a longer pause is not asked again.
const MAX_PAUSE: Duration = Duration::from_secs(30);
/// What GitHub's manual asks for, where a refusal names no time.
const SECONDARY_LIMIT_PAUSE: Duration = Duration::from_secs(60);
const LIMIT_WORDS: [&str; 2] = ["rate limit", "abuse"];
const MAX_REFUSAL_BYTES: u64 = 16 << 10;
/// All attempts together may take so many times the patience for one piece.
const PATIENCES: u32 = 8;

pub(super) struct Transport {
    patience: Duration,
    /// Made when first needed, so a run that sends nothing opens nothing.
    clients: [OnceLock<Result<Client, String>>; 2],
}

pub(super) enum Reply<T> {
    New(Envelope<T>),
    Unchanged,
}

pub(super) struct Exchange<T> {
    pub(super) reply: Result<Reply<T>, Failure>,
    pub(super) retries: usize,
    pub(super) quota: Option<usize>,
}

/// Whether `url` is still the service that the user named. It may move to HTTPS, but not to another host.
fn is_service(base: &Url, url: &Url) -> bool {
    let is_upgrade = url.scheme() == "https" && url.host() == base.host() && url.port() == base.port();
    url.origin() == base.origin() || is_upgrade
}

/// How to reach the next address of a request: as the user's own service, or as a stranger's link.
fn reach(service: Option<&Url>, url: &Url, check: impl Fn(&Url) -> Result<(), &'static str>) -> Result<Reach, Failure> {
    if service.is_some_and(|base| is_service(base, url)) {
        return Ok(Reach::Anywhere);
    }
    check(url).map(|()| Reach::PublicOnly).map_err(|how| Failure::Invalid(format!("leads to an address that {how}")))
}

/// Whether GitHub explains a 403 by something other than a limit, such as an organisation's own rules.
fn gives_other_cause(response: Response) -> bool {
    #[derive(Deserialize)]
    struct Refusal {
        message: String,
    }
    let refusal = serde_json::from_reader::<_, Refusal>(response.take(MAX_REFUSAL_BYTES));
    let message = refusal.map(|refusal| refusal.message.to_lowercase()).unwrap_or_default();
    !["", "forbidden"].contains(&message.as_str()) && !LIMIT_WORDS.iter().any(|words| message.contains(words))
}

impl Transport {
    pub(super) fn new(patience: Duration) -> Self {
        Self { patience, clients: Default::default() }
    }

    pub(super) fn get<T>(
        &self,
        request: &Request<'_>,
        stored: Option<&Envelope<T>>,
        parse: &impl Fn(&mut Body) -> Result<T, String>,
        clock: Timestamp,
    ) -> Exchange<T> {
        let deadline = Instant::now() + self.patience * PATIENCES;
        let mut attempts = 0;
        loop {
            attempts += 1;
            let (mut pause, mut quota) = (None, None);
            let reply = self.send(request, stored).and_then(|response| {
                pause = retry_after(response.headers(), SystemTime::now());
                quota = header(&response, "x-ratelimit-remaining").and_then(|count| count.parse().ok());
                match response.status().as_u16() {
                    304 if stored.is_some() => Ok(Reply::Unchanged),
                    200 | 404 | 410 => receive(request, response, parse, clock, deadline).map(Reply::New),
                    429 => Err(Failure::RateLimited),
                    403 if pause.is_some() => Err(Failure::RateLimited),
                    403 if request.is_for_github() && !gives_other_cause(response) => Err(Failure::RateLimited),
                    status @ (401 | 403 | 451) => Err(Failure::Refused(status)),
                    status @ (408 | 500..) => Err(Failure::Broken(format!("answered {status}"))),
                    status => Err(Failure::Invalid(format!("answered {status}"))),
                }
            });
            let is_secondary_limit = request.is_for_github() && matches!(reply, Err(Failure::RateLimited));
            let pause = pause.unwrap_or(if is_secondary_limit { SECONDARY_LIMIT_PAUSE } else { backoff(attempts) });
            let may_pass = matches!(reply, Err(Failure::Silent(_) | Failure::Broken(_) | Failure::RateLimited));
            if !may_pass || attempts == MAX_ATTEMPTS || pause > MAX_PAUSE || Instant::now() + pause > deadline {
                return Exchange { reply, retries: attempts as usize - 1, quota };
            }
            std::thread::sleep(pause);
        }
    }

    fn send<T>(&self, request: &Request<'_>, stored: Option<&Envelope<T>>) -> Result<Response, Failure> {
        let mut url = request.url.clone();
        for _ in 0..=MAX_REDIRECTS {
            let reach = reach(request.service.map(|service| &service.base), &url, guard::check_resolved)?;
            let client = self.clients[reach as usize].get_or_init(|| codegenie_http::client(reach, self.patience));
            let client = client.as_ref().map_err(|cause| Failure::Invalid(format!("can't be asked: {cause}")))?;
            let headers = [
                ("accept", Some(request.accept)),
                (
                    "authorization",
                    request.service.filter(|_| reach == Reach::Anywhere).and_then(|own| own.authorization.as_deref()),
                ),
                ("if-none-match", stored.and_then(|stored| stored.etag.as_deref())),
                ("if-modified-since", stored.and_then(|stored| stored.last_modified.as_deref())),
            ];
            let headers = headers.into_iter().filter_map(|(name, value)| Some((name, value?)));
            let sent =
                headers.fold(client.get(url.clone()), |builder, (name, value)| builder.header(name, value)).send();
            let response = sent.map_err(|error| match Trouble::of(&error) {
                _ if error.is_builder() => Failure::Invalid("can't be asked: its token is not plain text".to_owned()),
                trouble => Failure::Silent(trouble.words()),
            })?;
            match header(&response, "location").filter(|_| matches!(response.status().as_u16(), 301..=303 | 307 | 308))
            {
                Some(location) => {
                    url = url.join(location).map_err(|_| Failure::Invalid("redirects to no address".to_owned()))?
                }
                None => return Ok(response),
            }
        }
        Err(Failure::Invalid(format!("redirects more than {MAX_REDIRECTS} times")))
    }
}

fn receive<T>(
    request: &Request<'_>,
    response: Response,
    parse: &impl Fn(&mut Body) -> Result<T, String>,
    clock: Timestamp,
    deadline: Instant,
) -> Result<Envelope<T>, Failure> {
    let is_there = response.status().is_success();
    let final_url = request.shown(crate::public_url::without_secrets(response.url().clone()).as_str());
    let mut body = Body::new(response, request.resource.max_bytes(), deadline);
    let (kept, sha256) =
        if is_there { body.parse(parse).map(|(kept, digest)| (Some(kept), digest))? } else { (None, sha256(b"")) };
    let validator = |name| body.header(name).filter(|_| is_there).map(str::to_owned);
    Ok(Envelope {
        body: kept,
        sha256,
        media_type: body.media_type(),
        final_url,
        etag: validator("etag"),
        last_modified: validator("last-modified"),
        fetched_at: clock.as_second(),
        validated: Moment::new(clock),
        had_credentials: request.has_credentials(),
        has_details: true,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_named_service_is_spared_the_guard_and_gets_the_credentials() {
        let base = Url::parse("http://mirror/npm/").unwrap();
        let next = |service, url: &str| reach(service, &url.parse().unwrap(), guard::check).ok();
        assert_eq!(next(Some(&base), "http://mirror/other"), Some(Reach::Anywhere));
        assert_eq!(next(Some(&base), "https://mirror/npm/"), Some(Reach::Anywhere));
        assert_eq!(next(Some(&base), "https://files.example.test/a"), Some(Reach::PublicOnly));
        assert_eq!(next(Some(&base), "http://mirror:81/"), None);
        assert_eq!(next(Some(&base), "https://10.0.0.1/"), None);
        assert_eq!(next(None, "https://mirror/npm/"), None);
        assert_eq!(next(Some(&"https://mirror.example.test".parse().unwrap()), "http://mirror.example.test"), None);
    }
}
