//! The end of the proxy that lies inside the sandbox.

use std::ffi::OsString;
use std::io::{self, Write};
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, TcpListener, TcpStream};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::Command;

use codegenie_base::{Error, Result};

use super::places::Place;
use super::{join, read_head, socket, status};

/// The hidden subcommand that calls [`forward`].
pub const FORWARD: &str = "internal-forward";

/// Runs `command`, and gives its exit code. Meanwhile `port` leads to the proxy at the socket `proxy`.
/// Each of `locals` leads through it to that place on the user's machine, since some tools ask no proxy for those.
pub fn forward(proxy: &Path, port: u16, locals: &[String], command: &[OsString]) -> Result<u8> {
    let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port))
        .map_err(|error| Error::failed(format!("cannot listen on port {port} in the sandbox")).because(error))?;
    serve(listener, proxy, None);
    for place in locals.iter().filter_map(|written| Place::parse(written)) {
        let addresses = match place.address() {
            Some(address) => vec![address],
            None => vec![IpAddr::from(Ipv4Addr::LOCALHOST), Ipv6Addr::LOCALHOST.into()],
        };
        // A port that can't be had is still reached through the proxy.
        for listener in addresses.into_iter().filter_map(|address| TcpListener::bind((address, place.port)).ok()) {
            serve(listener, proxy, Some(place.clone()));
        }
    }
    let (program, words) = command.split_first().ok_or_else(|| Error::usage("there is no command to run"))?;
    let ended =
        Command::new(program).args(words).status().map_err(|error| Error::cannot("run", program.as_ref(), error))?;
    let code = ended.code().or(ended.signal().map(|number| 128 + number));
    Ok(code.and_then(|code| code.try_into().ok()).unwrap_or(1))
}

fn serve(listener: TcpListener, proxy: &Path, place: Option<Place>) {
    let proxy = proxy.to_owned();
    std::thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let proxy = proxy.clone();
            let place = place.clone();
            std::thread::spawn(move || pass(client, &proxy, place));
        }
    });
}

fn pass(client: TcpStream, proxy: &Path, place: Option<Place>) -> io::Result<()> {
    client.set_nodelay(true)?;
    let mut proxy = UnixStream::connect(proxy)?;
    if let Some(place) = place {
        write!(proxy, "CONNECT {place} HTTP/1.1\r\n\r\n")?;
        if status(&read_head(&proxy)?) != "200" {
            return Ok(());
        }
    }
    join(&socket(client), &proxy);
    Ok(())
}
