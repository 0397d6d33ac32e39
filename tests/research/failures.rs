//! Servers that fail, stall, lie or flood.

use std::io::{self, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::time::Duration;

use super::*;

const HEAD: &str = "HTTP/1.1 200 OK\r\ncontent-type: application/json\r\n";

fn endless(stream: &mut TcpStream) -> io::Result<()> {
    write!(stream, "{HEAD}\r\n{{\"readme\": \"")?;
    io::copy(&mut io::repeat(b'x'), stream).map(drop)
}

fn drip(stream: &mut TcpStream) -> io::Result<()> {
    write!(stream, "{HEAD}\r\n")?;
    loop {
        stream.write_all(b" ")?;
        std::thread::sleep(Duration::from_millis(200));
    }
}

#[test]
fn one_failing_package_never_loses_another() {
    let server = Server::start(|request| match (&request.path["/npm/".len()..], request.repeats) {
        ("missing", _) => Reply::status(404),
        ("broken", _) | ("flaky", 0) => Reply::status(500),
        ("busy", 0) => Reply::status(429).header("retry-after", 1),
        ("closed", _) => Reply::status(429).header("retry-after", 3600),
        ("private", _) => Reply::status(401),
        ("cut", _) => Reply::Raw(|stream| write!(stream, "{HEAD}content-length: 99\r\n\r\n{{")),
        ("mute", _) => Reply::Raw(|stream| stream.read(&mut [0]).map(drop)),
        ("drip", _) => Reply::Raw(drip),
        ("huge", _) => Reply::Raw(|stream| write!(stream, "{HEAD}content-length: 200000000\r\n\r\n")),
        ("page", _) => Reply::of_type("text/html", "<p>Log in"),
        ("garbled", _) => Reply::of_type("application/json", "{"),
        ("impostor", _) => Reply::json(json!({"name": "other", "versions": {"1.0.0": {}}})),
        ("gone", _) => Reply::json(json!({"name": "gone", "time": {"unpublished": {"versions": ["1.0.0"]}}})),
        ("loop", _) | ("moved", 0) => Reply::status(302).header("location", &request.path),
        ("odd", _) => {
            packument(request, json!({"license": 7, "repository": [], "deprecated": false, "description": token()}))
        }
        _ => packument(request, json!({})),
    });
    let expected = [
        ("fine flaky busy moved odd", "resolved"),
        ("missing gone", "notFound PACKAGE_NOT_FOUND"),
        ("broken private cut mute drip", "unavailable REGISTRY_UNAVAILABLE"),
        ("closed", "unavailable REGISTRY_RATE_LIMITED"),
        ("huge page garbled impostor loop", "unavailable REGISTRY_RESPONSE_INVALID"),
    ];
    let scratch = declaring(&expected.map(|(names, _)| names).join(" "));
    scratch.configure(json!({"research": {"timeout_seconds": 2}}));
    let manifest = research(&scratch, &server, "");
    for (names, outcome) in expected {
        names.split(' ').for_each(|name| assert_eq!(manifest.outcome(&format!("npm:{name}")), outcome, "{name}"));
    }
    assert_eq!(manifest.package("npm:odd")["metadata"]["description"], "<REDACTED:github_token>");

    let times = |name: &str| {
        server.requests().iter().filter(|one| one.path == format!("/npm/{name}")).map(|one| one.at).collect::<Vec<_>>()
    };
    assert_eq!(
        ["broken", "cut", "closed", "missing", "private", "garbled"].map(|name| times(name).len()),
        [3, 3, 1, 1, 1, 1]
    );
    assert!(times("busy")[1] - times("busy")[0] >= Duration::from_secs(1), "Retry-After was not honoured");
}

#[test]
#[ignore = "needs Python"]
fn a_40_mb_document_resolves_in_less_memory_than_its_size_and_an_endless_one_is_cut_off() {
    let server = Server::start(|request| match request.path.as_str() {
        "/npm/large" => {
            let version =
                json!({"readme": "x".repeat(9000), "dependencies": {"y": "z".repeat(1000)}, "license": "MIT"});
            let versions: Value = (0..4000).map(|minor| (format!("1.{minor}.0"), version.clone())).collect();
            Reply::json(json!({"name": "large", "versions": versions, "dist-tags": {"latest": "1.7.0"}}))
        }
        "/npm/endless" => Reply::Raw(endless),
        _ => packument(request, json!({})),
    });
    let peak_bytes = |scratch: &Scratch| {
        let measure = "import resource, subprocess, sys; subprocess.run(sys.argv[1:], stdout=-3, check=True); print(resource.getrusage(-1).ru_maxrss)";
        let mut python = scratch.command("python3");
        let printed = Run::of(python.args(["-c", measure, "sh"]).args(command(scratch, &server, "").get_args()))
            .succeeds()
            .stdout;
        printed.trim().parse::<u64>().unwrap() * if cfg!(target_os = "macos") { 1 } else { 1024 }
    };
    let scratch = declaring("large endless");
    let growth = peak_bytes(&scratch).saturating_sub(peak_bytes(&declaring("small")));
    assert!(growth < 25_000_000, "{growth}");
    let manifest = Manifest(read_json(&scratch.path(".codegenie/knowledge-manifest.json")));
    assert_eq!(items(&manifest.package("npm:large")["releaseIndex"]).len(), 4000);
    assert_eq!(manifest.package("npm:large")["latest"]["version"], "1.7.0");
    assert!(manifest.0["warnings"][0]["message"].as_str().unwrap().contains("limit of 128 MiB"));
}

#[test]
fn a_registry_that_never_answers_is_given_up_on() {
    let server = Server::start(|_| Reply::Raw(|_| Ok(())));
    let scratch = declaring(&(100..300).map(|number| format!("p{number}")).collect::<Vec<_>>().join(" "));
    let manifest = research(&scratch, &server, "");
    assert_eq!(manifest.0["summary"]["unresolvedPackageCount"], 200);
    assert_eq!(manifest.outcome("npm:p299"), "unavailable REGISTRY_UNAVAILABLE");
    assert_eq!(server.take_paths().len(), 32 * 3);
}

#[test]
fn a_redirect_or_a_link_to_another_private_address_is_not_followed() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = other.local_addr().unwrap();
    let server = Server::start(move |request| match request.path.as_str() {
        "/npm/moved" => Reply::status(302).header("location", format!("http://{address}/")),
        _ => packument(
            request,
            json!({"homepage": format!("https://{address}/"), "repository": format!("https://{address}/a/b")}),
        ),
    });
    let manifest = research(&declaring("moved linked"), &server, "--check-links");
    assert_eq!(manifest.outcome("npm:moved"), "unavailable REGISTRY_RESPONSE_INVALID");
    assert_eq!(manifest.outcome("npm:linked"), "partial DOCUMENTATION_NOT_FOUND REPOSITORY_NOT_FOUND");
    other.set_nonblocking(true).unwrap();
    assert!(other.accept().is_err(), "it was connected to");
}

#[test]
fn the_manifest_is_not_written_through_a_link_or_from_damaged_input() {
    let server = Server::start(|request| packument(request, json!({})));
    let scratch = declaring("a");
    scratch
        .write("../victim", "kept")
        .link(".codegenie/knowledge-manifest.json", scratch.path("../victim"))
        .link("out", "..");
    research(&scratch, &server, "");
    Run::of(&mut command(&scratch, &server, "--out out/victim")).exits(5, "out/victim");
    assert_eq!(scratch.read("../victim"), "kept");

    let before = scratch.read(".codegenie/knowledge-manifest.json");
    scratch.write(".codegenie/context/raw/node_manifest.json", "{}");
    Run::of(&mut command(&scratch, &server, "--context .")).exits(1, "node_manifest.json");
    assert_eq!(scratch.read(".codegenie/knowledge-manifest.json"), before);
}

#[test]
fn a_plain_http_home_page_is_kept_and_not_fetched() {
    let server = Server::start(|request| packument(request, json!({"homepage": "http://a.example.test/"})));
    let manifest = research(&declaring("a"), &server, "--check-links");
    assert_eq!(manifest.outcome("npm:a"), "resolved");
    assert_eq!(manifest.package("npm:a")["metadata"]["homepageUrl"], "http://a.example.test/");
    assert_eq!(manifest.source("npm:a:documentation")["status"], "unverified");
}
