//! An HTTP proxy that goes only where it may, and remembers where it was asked to go.

use std::collections::BTreeSet;
use std::io::{self, Read, Write};
use std::net::{Ipv4Addr, TcpListener, TcpStream, ToSocketAddrs};
use std::os::unix::net::UnixListener;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use url::{Position, Url};

use super::places::{Allowed, Place};
use super::upstream::Upstream;
use super::{Socket, join, read_head, socket, status};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(15);
const POLL: Duration = Duration::from_millis(2);
const MAX_CONNECTIONS: usize = 400;
/// Of each kind, that are remembered.
const MAX_PLACES: usize = 1000;
/// They are about one connection, and are not passed on.
const HOP_HEADERS: [&str; 5] = ["connection", "proxy-connection", "keep-alive", "proxy-authorization", "host"];

#[derive(Clone, Default)]
pub(crate) struct Traffic {
    pub(crate) reached: BTreeSet<Place>,
    pub(crate) refused: BTreeSet<Place>,
    /// Why allowed places could not be reached.
    pub(crate) failures: BTreeSet<String>,
}

/// The rules for one install, and what it did.
#[derive(Clone)]
pub(crate) struct Gateway {
    allowed: Allowed,
    /// Whether it may also go anywhere else.
    is_open: bool,
    upstream: Upstream,
    traffic: Arc<Mutex<Traffic>>,
}

/// The proxy takes connections until this is dropped.
pub(crate) struct Listening(Arc<AtomicBool>);

impl Drop for Listening {
    fn drop(&mut self) {
        self.0.store(false, Ordering::Relaxed);
    }
}

fn header<'a>(line: &'a str, name: &str) -> Option<&'a str> {
    line.split_once(':').filter(|(own, _)| own.trim().eq_ignore_ascii_case(name)).map(|(_, value)| value.trim())
}

/// The headers of `head` for the next hop, which carries this one message, and the empty line.
fn passed_on(head: &[String]) -> String {
    let kept = head.iter().skip(1).filter(|line| HOP_HEADERS.iter().all(|name| header(line, name).is_none()));
    kept.map(|line| format!("{line}\r\n")).collect::<String>() + "Connection: close\r\n\r\n"
}

fn answer(mut client: &Socket, status: &str) -> io::Result<()> {
    write!(client, "HTTP/1.1 {status}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n")
}

fn connect(place: &Place) -> io::Result<Socket> {
    let mut outcome = Err(io::Error::other("it has no address"));
    for address in place.to_string().to_socket_addrs()? {
        outcome = outcome.or_else(|_| TcpStream::connect_timeout(&address, CONNECT_TIMEOUT));
    }
    let stream = outcome?;
    stream.set_nodelay(true)?;
    Ok(socket(stream))
}

impl Gateway {
    pub(crate) fn new(allowed: Allowed, is_open: bool, upstream: Upstream) -> Self {
        Self { allowed, is_open, upstream, traffic: Arc::default() }
    }

    pub(crate) fn traffic(&self) -> MutexGuard<'_, Traffic> {
        self.traffic.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The places on the user's machine that are known to be wanted.
    pub(crate) fn locals(&self) -> Vec<Place> {
        self.allowed.on_loopback()
    }

    pub(crate) fn listen_at(&self, path: &Path) -> io::Result<Listening> {
        let listener = UnixListener::bind(path)?;
        listener.set_nonblocking(true)?;
        Ok(self.listen(move || Ok(listener.accept()?.0)))
    }

    /// For a command that shares our network. Gives the port.
    pub(crate) fn listen_on_loopback(&self) -> io::Result<(Listening, u16)> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, 0))?;
        listener.set_nonblocking(true)?;
        let port = listener.local_addr()?.port();
        Ok((self.listen(move || Ok(socket(listener.accept()?.0))), port))
    }

    fn listen(&self, accept: impl Fn() -> io::Result<Socket> + Send + 'static) -> Listening {
        let is_wanted = Arc::new(AtomicBool::new(true));
        let listening = Listening(Arc::clone(&is_wanted));
        let gateway = Arc::new(self.clone());
        std::thread::spawn(move || {
            while is_wanted.load(Ordering::Relaxed) {
                let has_room = Arc::strong_count(&gateway) <= MAX_CONNECTIONS;
                match has_room.then(&accept) {
                    Some(Ok(client)) => {
                        let gateway = Arc::clone(&gateway);
                        std::thread::spawn(move || gateway.serve(&client));
                    }
                    _ => std::thread::sleep(POLL),
                }
            }
        });
        listening
    }

    fn serve(&self, client: &Socket) -> io::Result<()> {
        client.set_nonblocking(false)?;
        let head = read_head(client)?;
        let mut words = head.first().map(|line| line.split(' ')).into_iter().flatten();
        let (Some(method), Some(target)) = (words.next(), words.next()) else {
            return answer(client, "400 Bad Request");
        };
        let url = Url::parse(target).ok().filter(|url| method != "CONNECT" && url.scheme() == "http");
        let place = if method == "CONNECT" { Place::parse(target) } else { url.as_ref().and_then(Place::of) };
        let Some(place) = place else { return answer(client, "400 Bad Request") };
        if !self.admits(&place) {
            return answer(client, "403 Forbidden");
        }
        let server = match self.reach(&place, url.is_none()) {
            Ok(server) => server,
            Err(error) => {
                self.traffic().failures.insert(format!("{place} can't be reached: {error}"));
                return answer(client, "502 Bad Gateway");
            }
        };
        match url {
            Some(url) => relay(client, &server, &self.request_start(method, &url, &place), &head),
            None => (&mut &*client).write_all(b"HTTP/1.1 200 OK\r\n\r\n").map(|()| join(client, &server)),
        }
    }

    fn admits(&self, place: &Place) -> bool {
        let is_allowed = self.is_open || self.allowed.holds(place);
        let mut traffic = self.traffic();
        let seen = if is_allowed { &mut traffic.reached } else { &mut traffic.refused };
        if seen.len() < MAX_PLACES {
            seen.insert(place.clone());
        }
        is_allowed
    }

    fn reach(&self, place: &Place, is_tunnel: bool) -> io::Result<Socket> {
        let Some(proxy) = self.upstream.route(place, is_tunnel) else { return connect(place) };
        let trouble = |what: String| io::Error::other(format!("your proxy at {} {what}", proxy.place));
        let mut server = connect(&proxy.place).map_err(|error| trouble(format!("doesn't answer: {error}")))?;
        if is_tunnel {
            server.write_all(
                format!("CONNECT {place} HTTP/1.1\r\nHost: {place}\r\n{}\r\n", proxy.authorization).as_bytes(),
            )?;
            let reply = read_head(&server)?;
            if !status(&reply).starts_with('2') {
                return Err(trouble(format!("answered {}", status(&reply))));
            }
        }
        Ok(server)
    }

    /// The request's line, and the headers that are ours to set.
    fn request_start(&self, method: &str, url: &Url, place: &Place) -> String {
        let host = &url[Position::BeforeHost..Position::AfterPort];
        let path = &url[Position::BeforePath..Position::AfterQuery];
        match self.upstream.route(place, false) {
            Some(proxy) => format!("{method} http://{host}{path} HTTP/1.1\r\nHost: {host}\r\n{}", proxy.authorization),
            None => format!("{method} {path} HTTP/1.1\r\nHost: {host}\r\n"),
        }
    }
}

/// Passes on one request and no more, since a second could name another host to the user's proxy.
fn relay(mut client: &Socket, mut server: &Socket, start: &str, head: &[String]) -> io::Result<()> {
    let values = |name: &'static str| head.iter().skip(1).filter_map(move |line| header(line, name));
    let lengths: Result<Vec<u64>, _> = values("content-length").map(str::parse).collect();
    let length = match (lengths.as_deref(), values("transfer-encoding").next()) {
        _ if head.iter().any(|line| line.contains('\r')) => return answer(client, "400 Bad Request"),
        (Ok([]), None) => 0,
        (Ok([length]), None) => *length,
        _ => return answer(client, "411 Length Required"),
    };
    server.write_all(format!("{start}{}", passed_on(head)).as_bytes())?;
    io::copy(&mut client.take(length), &mut server)?;
    let mut reply = read_head(server)?;
    while status(&reply).starts_with('1') {
        reply = read_head(server)?;
    }
    client.write_all(format!("{}\r\n{}", reply.first().map_or("", String::as_str), passed_on(&reply)).as_bytes())?;
    let length = reply.iter().find_map(|line| header(line, "content-length")?.parse().ok());
    io::copy(&mut server.take(length.unwrap_or(u64::MAX)), &mut client).map(drop)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Answers one request with its own head.
    fn echo() -> Place {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let place = Place::parse(&listener.local_addr().unwrap().to_string()).unwrap();
        std::thread::spawn(move || {
            let mut client = socket(listener.accept().unwrap().0);
            let head = read_head(&client).unwrap().join("|");
            write!(client, "HTTP/1.1 200 OK\r\n\r\n{head}").unwrap();
        });
        place
    }

    fn ask(gateway: &Gateway, request: &str) -> String {
        let (_listening, port) = gateway.listen_on_loopback().unwrap();
        let mut client = TcpStream::connect((Ipv4Addr::LOCALHOST, port)).unwrap();
        client.write_all(request.as_bytes()).unwrap();
        io::read_to_string(client).unwrap()
    }

    #[test]
    fn only_an_allowed_place_is_reached_and_each_other_is_named() {
        let (known, other) = (echo(), echo());
        let gateway =
            Gateway::new(Allowed::configured(&[known.to_string()]).unwrap().unwrap(), false, Upstream::default());
        assert!(
            ask(&gateway, &format!("CONNECT {known} HTTP/1.1\r\n\r\nGET /a HTTP/1.1\r\n\r\n"))
                .ends_with("GET /a HTTP/1.1")
        );
        assert!(ask(&gateway, &format!("CONNECT {other} HTTP/1.1\r\n\r\n")).starts_with("HTTP/1.1 403"));
        assert!(ask(&gateway, &format!("GET http://{known}@{other}/ HTTP/1.1\r\n\r\n")).starts_with("HTTP/1.1 403"));
        let Traffic { reached, refused, .. } = gateway.traffic().clone();
        assert_eq!((reached, refused), ([known].into(), [other].into()));
    }

    #[test]
    fn the_users_proxy_gets_the_request_and_its_own_password() {
        let upstream = Upstream::new(Some(&format!("http://a:b@{}", echo())), None, "", true).unwrap();
        let reply = ask(
            &Gateway::new(Allowed::default(), true, upstream),
            "GET http://registry.example.test/a HTTP/1.1\r\nHost: x\r\n\r\n",
        );
        let expected = "GET http://registry.example.test/a HTTP/1.1|Host: registry.example.test|Proxy-Authorization: Basic YTpi|Connection: close";
        assert!(reply.ends_with(expected), "{reply}");
    }
}
