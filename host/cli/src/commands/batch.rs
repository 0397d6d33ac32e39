//! `codegenie gather --from`: many repositories, one engine.

use std::io::{self, Read};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc;
use std::{fs, thread};

use codegenie_gather::output::printable_json;
use codegenie_gather::{Digest, Error, Gatherer, Result};
use codegenie_repo::Root;
use serde_json::json;

use super::gather::{gather_and_write, verdict};
use crate::arguments::{Format, Gather, Global};
use crate::{Exit, setup, terminal};

pub(super) fn run(global: &Global, arguments: &Gather, list: &Path) -> Result<Exit> {
    if !matches!(arguments.format, Format::Summary | Format::Json) {
        return Err(Error::usage("`--from` prints only lines of JSON").hint("leave out `--format`"));
    }
    let text = read_list(list)?;
    let paths = text.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
    let repos: Vec<(&str, Result<Root>)> =
        paths.map(|path| (path, Root::open(Path::new(path)).map_err(Error::from))).collect();
    let roots: Vec<Root> = repos.iter().filter_map(|(_, root)| root.clone().ok()).collect();
    let gatherer = setup::gatherer(global, &arguments.scan, &roots)?;

    let bar = terminal::progress(Some(repos.len() as u64), "{bar:40} {pos}/{len} repositories, {eta} left");
    let (next, (sender, receiver)) = (AtomicUsize::new(0), mpsc::sync_channel(0));
    thread::scope(|threads| {
        for sender in vec![sender; gatherer.jobs()] {
            let (repos, gatherer, next) = (&repos, &gatherer, &next);
            threads.spawn(move || {
                let mut mine = std::iter::from_fn(|| repos.get(next.fetch_add(1, Ordering::Relaxed)));
                mine.try_for_each(|(path, root)| sender.send(line(gatherer, arguments, path, root.clone())))
            });
        }
        receiver.into_iter().try_fold(Exit::Done, |worst, (exit, line)| {
            bar.inc(1);
            bar.suspend(|| terminal::print(&line)).map(|()| worst.max(exit))
        })
    })
}

fn read_list(list: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    let read = if list == "-" {
        io::stdin().read_to_end(&mut bytes)
    } else {
        fs::File::open(list).and_then(|mut file| file.read_to_end(&mut bytes))
    };
    read.map_err(|error| Error::failed(format!("cannot read the list `{}`: {error}", list.display())))?;
    Ok(codegenie_sdk::text::decode(bytes))
}

/// Whatever goes wrong with one repository ends up in its line.
fn line(gatherer: &Gatherer, arguments: &Gather, path: &str, root: Result<Root>) -> (Exit, String) {
    let gather = || {
        let root = root?;
        let out = arguments.out.as_ref().map(|out| out.join(folder_name(&root)));
        gather_and_write(gatherer, arguments, root, Path::new(path), out.as_deref())
    };
    let ended =
        catch_unwind(AssertUnwindSafe(gather)).unwrap_or_else(|_| Err(Error::failed("codegenie crashed on it")));
    let (exit, errors) = match &ended {
        Ok((gathered, output)) => verdict(gathered, output, arguments.strict),
        Err(error) => (error.kind.into(), vec![error.clone()]),
    };
    let line = json!({
        "path": path,
        "exit_code": exit as u8,
        "error": errors.first().map(|error| &error.message),
        "out": ended.as_ref().ok().map(|(_, output)| output.path().to_string_lossy()),
        "document": ended.as_ref().ok().map(|(gathered, _)| &gathered.document),
    });
    (exit, printable_json(&format!("{line}\n")))
}

/// `<name>-<hash of the path>`, since many repositories share a name.
fn folder_name(root: &Root) -> String {
    let is_safe = |character: char| character.is_ascii_alphanumeric() || matches!(character, '.' | '-' | '_');
    let name: String =
        root.name().chars().take(100).map(|character| if is_safe(character) { character } else { '_' }).collect();
    format!("{name}-{:.12}", Digest::of(root.path().as_os_str().as_encoded_bytes()).hex())
}
