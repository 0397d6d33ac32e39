//! A probe that does what its script says. A test writes the script into the built file.
//!
//! It uses no SDK, and its WIT is a copy of version 1.0.0 that must never be edited: that it loads
//! shows that components built for the first release still do.

#![cfg(target_family = "wasm")]

use std::hash::{BuildHasher, RandomState};
use std::hint::black_box;
use std::time::{Duration, Instant, SystemTime};

use codegenie::probe::types::{Confidence, Diagnostic, Severity};
use codegenie::probe::{context, repo};

wit_bindgen::generate!("probe");

/// Three lines go over the dots: the act for `describe`, the act for `gather`, and the manifest.
static SCRIPT: [u8; 32_768] = [b'.'; 32_768];

fn line(number: usize) -> &'static str {
    let script = str::from_utf8(black_box(&SCRIPT)).expect("the script is text");
    script.lines().nth(number).expect("a test wrote the script")
}

struct Misfit;

export!(Misfit);

impl Guest for Misfit {
    fn describe() -> String {
        match line(0) {
            "" => line(2).to_owned(),
            act => perform(act).map_or_else(|error| error, |output| output.slice),
        }
    }

    fn gather() -> Result<Output, String> {
        perform(line(1))
    }
}

fn slice(slice: impl Into<String>) -> Result<Output, String> {
    Ok(Output { slice: slice.into(), confidence: Confidence::High, diagnostics: Vec::new(), raw: None, extra: None })
}

/// A slice that holds whatever was seen.
fn seen(what: impl std::fmt::Debug) -> Result<Output, String> {
    slice(format!("{{\"seen\": {:?}}}", format!("{what:?}")))
}

fn warning(id: &str, text: &str) -> Diagnostic {
    Diagnostic {
        severity: Severity::Warning,
        id: id.to_owned(),
        path: Some(text.to_owned()),
        line: None,
        message: text.to_owned(),
    }
}

fn forever<T>(mut step: impl FnMut(u64) -> T) -> ! {
    let mut count = 0;
    loop {
        black_box(step(count));
        count += 1;
    }
}

fn recurse(depth: u64) -> u64 {
    if black_box(depth) == u64::MAX { 0 } else { black_box(recurse(depth + 1)) ^ depth }
}

fn perform(act: &str) -> Result<Output, String> {
    let (verb, rest) = act.split_once(' ').unwrap_or((act, ""));
    let count = || rest.parse::<usize>().expect("a number follows");
    match verb {
        "give" => slice(rest),
        "fail" => Err(rest.to_owned()),
        "panic" => panic!("{rest}"),
        "exit" => std::process::exit(0),
        "loop" => forever(|count| count),
        "fill" => {
            let mut bytes = vec![0; 100 << 20];
            forever(|count| black_box(&mut bytes).fill(count as u8))
        }
        "sleep" => forever(|_| std::thread::sleep(Duration::from_secs(3600))),
        "grow" => forever(|_| vec![1u8; 1 << 20].leak()),
        "recurse" => seen(recurse(0)),
        "call" => forever(|_| context::config()),
        "glob" => forever(|count| repo::files(&vec![format!("{count}/{}", "a".repeat(500)); 10_000])),
        "print" => forever(|_| println!("x")),
        "long" => slice(format!("{{\"text\": \"{}\"}}", "a".repeat(count()))),
        "wide" => slice(format!("{{\"list\": [{}0]}}", "0,".repeat(count()))),
        "deep" => slice(format!("{{\"list\": {}{}}}", "[".repeat(count()), "]".repeat(count()))),
        "raw" => Ok(Output { raw: Some(rest.to_owned()), ..slice("{}")? }),
        "relay" => {
            let text = |path| repo::read(path, 64 << 20).ok().and_then(|bytes| String::from_utf8(bytes).ok());
            let (raw, extra) = rest.split_once(' ').expect("two files follow");
            Ok(Output { raw: text(raw), extra: text(extra), ..slice("{}")? })
        }
        "warn" => Ok(Output { diagnostics: vec![warning(rest, "note")], ..slice("{}")? }),
        "warnings" => Ok(Output { diagnostics: vec![warning("a.b", "note"); count()], ..slice("{}")? }),
        "shout" => {
            println!("{rest}");
            Ok(Output { diagnostics: vec![warning("a.b", rest)], ..slice("{}")? })
        }
        "read" => seen(repo::read(rest, 1000).map(String::from_utf8).map_err(|refusal| refusal.kind)),
        "ask" => seen((
            context::config(),
            context::slice("ci").is_some(),
            context::catalog("languages").is_some(),
            context::tool_version("node"),
        )),
        "json" => seen((repo::read_json(rest, 1000).ok(), repo::files(&["*.json".to_owned()]).ok())),
        "open" => Err(format!(
            "{:?}",
            (std::fs::read_to_string(rest).ok(), std::fs::write(rest, "").ok(), std::fs::read_dir(".").ok())
        )),
        "connect" => Err(format!(
            "{:?}",
            (std::net::TcpStream::connect(rest).ok(), std::net::TcpListener::bind("127.0.0.1:0").ok())
        )),
        "environment" => seen((std::env::vars().count(), std::env::args().count())),
        "chance" => seen((SystemTime::now(), Instant::now(), RandomState::new().hash_one(0))),
        _ => Err(format!("`{verb}` is no act")),
    }
}
