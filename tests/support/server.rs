//! A scripted HTTP server on loopback, which can misbehave in ways that a real one won't on request.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::time::Instant;

use serde_json::Value;

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    pub path: String,
    /// By lower-case name.
    pub headers: BTreeMap<String, String>,
    pub body: String,
    /// How many requests for this path came before.
    pub repeats: usize,
    pub at: Instant,
}

pub enum Reply {
    Whole(u16, Vec<(&'static str, String)>, String),
    /// Writes what it likes, and then the connection is closed.
    Raw(fn(&mut TcpStream) -> io::Result<()>),
}

impl Reply {
    pub fn status(status: u16) -> Self {
        Self::Whole(status, Vec::new(), String::new())
    }

    pub fn of_type(media_type: &str, body: impl ToString) -> Self {
        Self::Whole(200, vec![("content-type", media_type.to_owned())], body.to_string())
    }

    pub fn json(body: Value) -> Self {
        Self::of_type("application/json", body)
    }

    pub fn header(mut self, name: &'static str, value: impl ToString) -> Self {
        if let Self::Whole(_, headers, _) = &mut self {
            headers.push((name, value.to_string()));
        }
        self
    }
}

pub struct Server {
    /// With no slash at the end.
    pub url: String,
    requests: Arc<Mutex<Vec<Request>>>,
}

impl Server {
    /// It keeps each connection open for as long as the client does.
    pub fn start(script: impl Fn(&Request) -> Reply + Send + Sync + 'static) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server = Self { url: format!("http://{}", listener.local_addr().unwrap()), requests: Arc::default() };
        let (script, requests) = (Arc::new(script), Arc::clone(&server.requests));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let (script, requests) = (Arc::clone(&script), Arc::clone(&requests));
                std::thread::spawn(move || serve(stream, &*script, &requests));
            }
        });
        server
    }

    pub fn requests(&self) -> Vec<Request> {
        self.requests.lock().unwrap().clone()
    }

    /// What was asked for since the last call, sorted.
    pub fn take_paths(&self) -> Vec<String> {
        let mut paths: Vec<String> = self.requests.lock().unwrap().drain(..).map(|request| request.path).collect();
        paths.sort();
        paths
    }
}

fn serve(mut stream: TcpStream, script: &dyn Fn(&Request) -> Reply, requests: &Mutex<Vec<Request>>) -> io::Result<()> {
    let mut reader = BufReader::new(stream.try_clone()?);
    loop {
        let head: Vec<String> =
            reader.by_ref().lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
        let Some([method, path, _]) =
            head.first().and_then(|line| <[&str; 3]>::try_from(line.split(' ').collect::<Vec<_>>()).ok())
        else {
            return Ok(());
        };
        let pairs = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<String, String> =
            pairs.map(|(name, value)| (name.to_lowercase(), value.to_owned())).collect();
        let mut body = String::new();
        reader
            .by_ref()
            .take(headers.get("content-length").map_or(0, |length| length.parse().unwrap()))
            .read_to_string(&mut body)?;
        let request = {
            let mut seen = requests.lock().unwrap();
            let repeats = seen.iter().filter(|earlier| earlier.path == path).count();
            seen.push(Request {
                method: method.to_owned(),
                path: path.to_owned(),
                headers,
                body,
                repeats,
                at: Instant::now(),
            });
            seen[seen.len() - 1].clone()
        };
        match script(&request) {
            Reply::Raw(write) => return write(&mut stream),
            Reply::Whole(status, headers, body) => {
                let headers: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
                stream.write_all(
                    format!("HTTP/1.1 {status} X\r\n{headers}content-length: {}\r\n\r\n{body}", body.len()).as_bytes(),
                )?;
            }
        }
    }
}
