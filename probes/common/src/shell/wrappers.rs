//! Looks through the programs whose job is to start another.

use codegenie_sdk::path;

use super::interpreters::Language;

/// Each wrapper's words, and those of its flags that take a value.
const WRAPPERS: &[(&str, &str)] = &[
    ("env", "-u -C"),
    ("cross-env", ""),
    ("dotenv", "-e -v -c"),
    ("dotenvx run", "-f"),
    ("env-cmd", "-f -e"),
    ("sudo", "-u -g"),
    ("doas", "-u"),
    ("busybox", ""),
    ("nohup", ""),
    ("time", ""),
    ("exec", ""),
    ("nice", "-n"),
    ("timeout", "-s -k"),
    ("retry", ""),
    ("xvfb-run", "-s -n -e --server-args"),
    ("npx", "-p --package"),
    ("pnpx", ""),
    ("bunx", "-p --package"),
    ("bun x", "-p --package"),
    ("npm exec", "-p --package -w --workspace"),
    ("pnpm exec", ""),
    ("pnpm dlx", "--package"),
    ("yarn exec", ""),
    ("yarn dlx", "-p"),
    ("corepack", ""),
    ("nyc", "-r --reporter -x --exclude -n --include -i --require -e --extension"),
    ("c8", "-r --reporter -x --exclude -n --include -o -c --config"),
    ("uv run", "-p --python --with --group --only-group --extra --package --project --directory --env-file"),
    ("uvx", "--from --with -p --python"),
    ("pipx run", "--spec"),
    ("poetry run", ""),
    ("pipenv run", ""),
    ("coverage run", "--source --rcfile --include --omit --context"),
    ("python -m", ""),
    ("python3 -m", ""),
    ("bundle exec", ""),
];
const SHELLS: [&str; 3] = ["bash", "sh", "zsh"];

/// The words from the real program on, with its name made bare.
pub(super) fn unwrap(mut words: Vec<String>) -> Vec<String> {
    let mut at = 0;
    while let Some(word) = words.get(at) {
        match skipped(&words[at..]) {
            0 => {
                words[at] = bare_name(word).to_owned();
                break;
            }
            count => at += count,
        }
    }
    words.split_off(at.min(words.len()))
}

/// The words from the first one on that is an interpreter or the real program, as they are written.
pub(super) fn peeled(mut words: &[String]) -> &[String] {
    while words.first().is_some_and(|word| Language::of(word).is_none()) {
        match skipped(words) {
            0 => break,
            count => words = words.get(count..).unwrap_or_default(),
        }
    }
    words
}

/// How many words at the start only lead up to the program.
fn skipped(words: &[String]) -> usize {
    let is_assignment = |word: &str| {
        word.split_once('=').is_some_and(|(name, _)| name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_'))
    };
    let program = bare_name(&words[0]);
    // A number is the count or duration that `retry` and `timeout` take.
    if is_assignment(&words[0]) || words[0].trim_end_matches(['s', 'm', 'h']).parse::<u32>().is_ok() {
        return 1;
    }
    if program == "node" || SHELLS.contains(&program) {
        let file = 1 + flags_length(&words[1..], "-r --require --import --loader -o");
        let runs_file = |file: &String| {
            if program == "node" { file.contains("node_modules/") } else { inner_scripts(words).is_empty() }
        };
        return if words.get(file).is_some_and(runs_file) { file } else { 0 };
    }
    let wrapper = WRAPPERS.iter().filter(|(wrapper, _)| wrapper.starts_with(program)).find_map(|(wrapper, valued)| {
        let (name, subcommand) =
            wrapper.split_once(' ').map_or((*wrapper, None), |(name, subcommand)| (name, Some(subcommand)));
        let length = 1 + usize::from(subcommand.is_some());
        (name == program && subcommand.is_none_or(|wanted| words.get(1).is_some_and(|word| word == wanted)))
            .then(|| length + flags_length(&words[length..], valued))
    });
    wrapper.unwrap_or(0)
}

/// How many words at the start are flags, or values of the `valued` ones.
pub(super) fn flags_length(words: &[String], valued: &str) -> usize {
    let mut at = 0;
    while let Some(flag) = words.get(at).filter(|word| word.starts_with('-')) {
        at += 1 + usize::from(valued.split(' ').any(|valued| valued == flag));
    }
    at.min(words.len())
}

/// `jest` for `./node_modules/.bin/jest`, `jest@29` or `jest.js`. A shell script keeps its `.sh`.
pub(super) fn bare_name(word: &str) -> &str {
    let name = path::file_name(word);
    let name = name.split_once('@').map_or(name, |(name, _)| name);
    [".js", ".cjs", ".mjs", ".cmd", ".exe"].iter().find_map(|extension| name.strip_suffix(extension)).unwrap_or(name)
}

/// The arguments that are themselves scripts.
pub(super) fn inner_scripts(words: &[String]) -> Vec<&str> {
    let arguments = words.iter().skip(1).map(String::as_str);
    match words.first().map(|word| bare_name(word)) {
        Some(shell) if SHELLS.contains(&shell) => {
            let mut from_flag =
                arguments.skip_while(|word| word.starts_with('-') && (word.starts_with("--") || !word.ends_with('c')));
            from_flag.next().filter(|flag| flag.starts_with('-')).and(from_flag.next()).into_iter().collect()
        }
        Some("concurrently" | "cross-env-shell") => arguments.filter(|word| word.contains(' ')).collect(),
        _ => Vec::new(),
    }
}
