//! Makes an address fit to publish: without credentials, yet different wherever it leads somewhere else.

use sha2::{Digest, Sha256};

/// The shortest part of a path that is taken for a token.
const TOKEN_LENGTH: usize = 16;
const ARCHIVES: &[&str] = &[".tgz", ".gz", ".bz2", ".xz", ".zip", ".whl", ".tar"];

/// Stands for text that may be a secret. The host redacts it, and sees in memory whether it has changed.
pub(crate) fn withheld(text: &str) -> String {
    format!("[withheld {}]", fingerprint(text))
}

/// Short, and different for different text.
pub(crate) fn fingerprint(text: &str) -> String {
    Sha256::digest(text).iter().take(10).map(|byte| format!("{byte:02x}")).collect()
}

/// `written` without its user, password, query and final slash.
pub(crate) fn public(written: &str) -> String {
    masked(&without_credentials(written))
}

/// Like [`public`], and without the version, commit or tag, so that a bump leaves it the same.
pub(crate) fn place(written: &str) -> String {
    let address = without_credentials(written);
    let (host, path) = address.split_at(path_start(&address));
    let revision = path.match_indices('@').map(|(at, _)| at).find(|at| !path[..*at].ends_with('/'));
    // With `..`, what looks like a revision could lead to another owner's files.
    let path = &path[..revision.filter(|_| !path.contains("..") && !is_archive(path)).unwrap_or(path.len())];
    let path = if is_archive(path) { without_versions(path) } else { path.trim_end_matches(".git").to_owned() };
    masked(&format!("{host}{path}"))
}

pub(crate) fn without_scheme(address: &str) -> &str {
    let is_scheme = |scheme: &str| scheme.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'+');
    address.split_once("://").filter(|(scheme, _)| is_scheme(scheme)).map_or(address, |(_, rest)| rest)
}

/// Whether it is a path on the machine that installs.
pub(crate) fn is_local(written: &str) -> bool {
    let path = written.strip_prefix("file:").map(|path| path.strip_prefix("//").unwrap_or(path));
    path.is_some() || written.starts_with(['.', '/', '~']) || written.get(1..3) == Some(":\\")
}

/// Whether `text` is one word that can't be a secret, such as a program's name or a file's path.
pub(crate) fn is_plain(text: &str) -> bool {
    let is_usual = |letter: char| letter.is_ascii_alphanumeric() || "./@_-".contains(letter);
    text.len() <= 200 && text.chars().all(is_usual) && !text.split('/').any(is_token)
}

fn is_archive(path: &str) -> bool {
    ARCHIVES.iter().any(|ending| path.ends_with(ending)) || path.contains("/tarball/") || path.contains("/tar.gz/")
}

fn host_start(address: &str) -> usize {
    let scheme = address.find("://").filter(|at| !address[..*at].contains(['/', '@']));
    scheme.map_or(if address.starts_with("//") { 2 } else { 0 }, |at| at + 3)
}

fn path_start(address: &str) -> usize {
    let host = host_start(address);
    address[host..].find('/').map_or(address.len(), |at| host + at)
}

pub(crate) fn without_credentials(written: &str) -> String {
    let written = written.trim();
    let (scheme, rest) = written.split_at(host_start(written));
    let authority = &rest[..rest.find(['/', '?', '#', '\\']).unwrap_or(rest.len())];
    let starts_scope = |at: usize| scheme.is_empty() && (at == 0 || authority[..at].ends_with(':'));
    let after_user = authority.rfind('@').filter(|at| !starts_scope(*at)).map_or(0, |at| at + 1);
    let (authority, rest) = (&authority[after_user..], &rest[after_user..]);

    // A password with a bare `/` or `#` in it reaches past the authority. Tools disagree on where such an address
    // leads, so it keeps a mark that tells it from the plain one.
    let is_port = |port: &str| port.bytes().all(|byte| byte.is_ascii_digit()) || authority.contains("${");
    let has_password = after_user == 0 && authority.split_once(':').is_some_and(|(_, port)| !is_port(port));
    let is_unclear = !scheme.is_empty() && (has_password || rest[authority.len()..].starts_with('\\'));
    let (mark, rest) = rest.rsplit_once('@').filter(|_| is_unclear).map_or(("", rest), |(_, rest)| ("…@", rest));
    let rest = before_query(rest);
    let rest = rest.split_once("/:_").map_or(rest, |(address, _credential)| address);
    let rest = if rest.len() > 1 { rest.trim_end_matches('/') } else { rest };
    format!("{scheme}{mark}{rest}")
}

/// A `?` or `#` that belongs to a `${…}` starts no query.
fn before_query(address: &str) -> &str {
    let mut depth = 0usize;
    for (at, letter) in address.char_indices() {
        match letter {
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            '?' | '#' if depth == 0 => return &address[..at],
            _ => {}
        }
    }
    address
}

/// Some registries take a token as a part of the path. It can't be told from the id of a feed, whose change matters.
fn masked(address: &str) -> String {
    let (word, rest) = address.split_at(address.find(char::is_whitespace).unwrap_or(address.len()));
    let parts = word.split('/').map(|part| if is_token(part) { withheld(part) } else { part.to_owned() });
    let shown = parts.collect::<Vec<_>>().join("/");
    if rest.is_empty() { shown } else { shown + &withheld(rest) }
}

fn is_token(part: &str) -> bool {
    let has = |text: &str, class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let is_mixed = |text: &str| has(text, u8::is_ascii_digit) && has(text, u8::is_ascii_alphabetic);
    let is_hex = part.bytes().all(|byte| byte.is_ascii_hexdigit() || byte == b'-');
    let has_both_cases = has(part, u8::is_ascii_uppercase) && has(part, u8::is_ascii_lowercase);
    let has_long_run = part.split(['-', '_', '.']).any(|run| run.len() >= TOKEN_LENGTH && is_mixed(run));
    has_long_run || (part.len() >= TOKEN_LENGTH && is_mixed(part) && (is_hex || has_both_cases) && !part.contains('.'))
}

/// Puts `*` for each dotted number and commit in the last two parts of a path. Those before may name an owner.
fn without_versions(path: &str) -> String {
    let start = path.rmatch_indices('/').nth(1).map_or(0, |(at, _)| at);
    let mut plain = path[..start].to_owned();
    for piece in path[start..].split_inclusive(['/', '-', '_']) {
        let number = piece.strip_prefix('v').unwrap_or(piece);
        let hex = piece.bytes().take_while(u8::is_ascii_hexdigit).count();
        let dotted = number.bytes().take_while(|byte| byte.is_ascii_digit() || *byte == b'.').count();
        let version = number[..dotted].trim_end_matches('.');
        if hex >= 40 {
            plain.extend(["*", &piece[hex..]]);
        } else if version.contains('.') && !version.starts_with('.') {
            plain.extend(["*", &number[version.len()..]]);
        } else {
            plain.push_str(piece);
        }
    }
    plain
}
