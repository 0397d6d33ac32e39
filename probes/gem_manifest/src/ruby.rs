//! Skims a Gemfile or gemspec for what is plain without running it.

use codegenie_probe_common::FastMap;
use codegenie_sdk::{Refusal, Repo, caps, text};

use crate::lockfile::{Lockfile, MAX_WORD};

/// The blocks whose gems Bundler always locks.
const UNCONDITIONAL_BLOCKS: &[&str] =
    &["Gem::Specification.new", "group", "platform", "platforms", "source", "git", "github", "path"];
// What a gemspec says is used for every lockfile that names it, so it is bounded.
const MAX_LICENSE_LINE: usize = 512;
const MAX_NEEDS: usize = 256;

/// A call such as `gem` with a literal name.
pub(crate) struct Gem<'a> {
    pub(crate) name: &'a str,
    pub(crate) requirements: Vec<&'a str>,
}

pub(crate) fn read(repo: &impl Repo, file: &str) -> Result<String, Refusal> {
    let text = repo.read_text(file, caps::MANIFEST)?;
    match text::merge_marker(&text) {
        Some(line) => Err(Refusal::malformed(line, "it is not Ruby").or_merge_conflict(&text)),
        None => Ok(text),
    }
}

/// The gems that a Gemfile always asks for, and that `DEPENDENCIES` lacks or has with other requirements.
pub(crate) fn unrecorded_gems<'a>(gemfile: &'a str, lock: &Lockfile) -> Vec<Gem<'a>> {
    let Some(declared) = &lock.declared else { return Vec::new() };
    let recorded: FastMap<&str, &str> =
        declared.iter().map(|one| (one.name, one.specifier.unwrap_or(">= 0"))).collect();
    let is_recorded = |gem: &Gem| {
        recorded.get(gem.name).is_some_and(|specifier| {
            let has = |wanted: &str| specifier.split(',').any(|one| normal(one) == normal(wanted));
            // Bundler respells a version that has a `-`.
            gem.requirements.iter().all(|wanted| wanted.contains('-') || has(wanted))
        })
    };
    unconditional_gems(gemfile, &["gem"]).into_iter().filter(|gem| !is_recorded(gem)).collect()
}

/// One text for `1.0`, `= 1.0` and `=1`.
fn normal(requirement: &str) -> String {
    let compact = requirement.replace(' ', "");
    let compact = compact.trim_start_matches('=');
    if compact.starts_with('~') { compact } else { compact.trim_end_matches(".0") }.to_owned()
}

/// The names that a gemspec always needs at run time.
pub(crate) fn runtime_needs(gemspec: &str) -> Vec<String> {
    let gems = unconditional_gems(gemspec, &["add_dependency", "add_runtime_dependency"]);
    gems.iter().take(MAX_NEEDS).map(|gem| gem.name.chars().take(MAX_WORD).collect()).collect()
}

fn unconditional_gems<'a>(code: &'a str, methods: &[&str]) -> Vec<Gem<'a>> {
    let mut gems = Vec::new();
    // For each open block, whether it or one around it may not run.
    let mut blocks: Vec<bool> = Vec::new();
    for line in code_lines(code) {
        let words = || line.split([' ', '\t', '(', ';']).filter(|word| !word.is_empty());
        let first = words().next().unwrap_or_default();
        let method = first.rsplit('.').next().unwrap_or(first);
        let is_conditional = blocks.last() == Some(&true);
        let has_condition = words().any(|word| matches!(word, "if" | "unless" | "case"));
        if first == "end" || first.starts_with('}') {
            blocks.pop();
        } else if opens_block(line, first) {
            blocks.push(is_conditional || !UNCONDITIONAL_BLOCKS.contains(&first));
        } else if first == "return" {
            break;
        } else if methods.contains(&method) && !is_conditional && !has_condition && !line.ends_with([',', '\\']) {
            let mut literals = leading_literals(&line[first.len()..]).into_iter();
            gems.extend(literals.next().map(|name| Gem { name, requirements: literals.collect() }));
        }
    }
    gems
}

fn opens_block(line: &str, first: &str) -> bool {
    let opens = matches!(first, "if" | "unless" | "case" | "def" | "begin" | "while" | "for" | "class" | "module")
        || line.ends_with(" do")
        || line.ends_with(['{', '|'])
        || ["= if ", "= case "].iter().any(|assignment| line.contains(assignment));
    opens && !line.ends_with(" end")
}

/// The licences that a gemspec assigns as literals.
pub(crate) fn license(gemspec: &str) -> Option<String> {
    code_lines(gemspec).filter(|line| line.len() <= MAX_LICENSE_LINE).find_map(|line| {
        let (target, value) = line.split_once('=')?;
        let (_, attribute) = target.trim_end().rsplit_once('.')?;
        if !matches!(attribute, "license" | "licenses") {
            return None;
        }
        let names = match value.trim().strip_prefix("%w") {
            Some(words) => words.get(1..)?.split_once([']', ')', '}'])?.0.split_whitespace().collect(),
            None => leading_literals(value),
        };
        (!names.is_empty()).then(|| names.join(" OR "))
    })
}

/// Trimmed, and without comments.
fn code_lines(text: &str) -> impl Iterator<Item = &str> {
    let mut in_comment = false;
    text.lines().take_while(|line| *line != "__END__").filter_map(move |line| {
        in_comment = line.starts_with("=begin") || (in_comment && !line.starts_with("=end"));
        let comment = line.match_indices('#').find(|(at, _)| !line[*at..].starts_with("#{"));
        (!in_comment).then(|| line[..comment.map_or(line.len(), |(at, _)| at)].trim())
    })
}

/// The plain strings with which a list of arguments starts.
fn leading_literals(arguments: &str) -> Vec<&str> {
    fn literal(argument: &str) -> Option<&str> {
        let argument = argument.trim_matches([' ', '\t', '(', ')', '[', ']']).trim_end_matches(".freeze");
        let quote = argument.chars().next().filter(|first| matches!(first, '"' | '\''))?;
        argument[1..].strip_suffix(quote).filter(|inner| !inner.is_empty() && !inner.contains([quote, '#']))
    }
    arguments.split(',').map_while(literal).collect()
}
