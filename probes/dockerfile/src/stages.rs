//! Follows a Dockerfile's instructions as a build with no `--build-arg` would.

use std::collections::BTreeMap;

use codegenie_facts::slices::dockerfile::{Command, Image, Stage};
use codegenie_probe_common::ports::PortBudget;
use codegenie_probe_common::variables;
use codegenie_sdk::text::Lines;
use codegenie_sdk::{Confidence, Report};
use parse_dockerfile::{FromInstruction, HealthcheckArguments, Instruction};

use crate::risks::Risks;

/// Each stage copies the one that it builds on.
const MAX_STAGES: usize = 500;

fn command(parsed: &parse_dockerfile::Command<'_>) -> Option<Command> {
    match parsed {
        parse_dockerfile::Command::Exec(words) => {
            Some(Command::Exec(words.value.iter().map(|word| word.value.to_string()).collect()))
        }
        parse_dockerfile::Command::Shell(script) => {
            let lines = script.value.lines().map(str::trim).filter(|line| !line.is_empty() && !line.starts_with('#'));
            Some(Command::Shell(
                lines.map(|line| line.trim_end_matches(['\\', ' ', '\t'])).collect::<Vec<_>>().join(" "),
            ))
        }
        _ => None,
    }
}

type Variables = BTreeMap<String, String>;

/// A stage, as far as it has been built.
#[derive(Clone, Default)]
struct State {
    image: Image,
    arguments: Variables,
    environment: Variables,
    sets_cmd: bool,
    /// The line of the `USER` that holds.
    user_line: u32,
}

impl State {
    fn expand(&self, text: &str) -> String {
        variables::expand(text, |name| self.environment.get(name).or(self.arguments.get(name)).map(String::as_str))
    }

    /// An `ARG` with no default takes the one from before the first `FROM`.
    fn declare(&mut self, text: &str, global: &Variables) {
        for word in words(text) {
            match word.split_once('=') {
                Some((name, value)) => self.arguments.extend([(name.to_owned(), self.expand(value))]),
                None => self.arguments.extend(global.get(&word).map(|value| (word.clone(), value.clone()))),
            }
        }
    }

    fn set_environment(&mut self, text: &str) {
        let words = words(text);
        let pairs: Vec<(String, String)> = match words.as_slice() {
            // The old form, `ENV NAME some value`.
            [name, value @ ..] if !name.contains('=') => vec![(name.clone(), self.expand(&value.join(" ")))],
            _ => words
                .iter()
                .filter_map(|word| word.split_once('='))
                .map(|(name, value)| (name.to_owned(), self.expand(value)))
                .collect(),
        };
        self.environment.extend(pairs);
    }
}

/// The stages, and the image of the last one. None if there is no `FROM`.
pub(crate) fn evaluate(
    text: &str,
    file: &str,
    ports: &mut PortBudget,
    risks: &mut Risks<'_>,
    report: &mut Report,
) -> Option<(Vec<Stage>, Image)> {
    let mut lines = Lines::new(text);
    let mut build = Build::default();
    for instruction in parse_dockerfile::parse_iter(text).ok()?.map_while(Result::ok) {
        let line = start(&instruction).map(|offset| lines.at(offset));
        if let (Some(line), Some(state)) = (line, build.states.last_mut()) {
            risks.inspect(&instruction, line, &|text| state.expand(text));
            if matches!(instruction, Instruction::User(_)) {
                state.user_line = line;
            }
        }
        match (&instruction, build.states.last_mut()) {
            (Instruction::From(_), _) if build.stages.len() == MAX_STAGES => {
                report.error("dockerfile.size_cap_exceeded", file, format!("it has more than {MAX_STAGES} stages"));
                return None;
            }
            (Instruction::From(from), _) => {
                if let Some(image) =
                    Some(build.start_stage(from)).filter(|image| image.contains('$') || image.is_empty())
                {
                    let message = format!(
                        "`{}` needs a build argument that has no default",
                        if image.is_empty() { &from.image.value } else { image }
                    );
                    report
                        .warn("dockerfile.arg_unresolved", (file, lines.at(from.image.span.start)), message)
                        .lower(Confidence::Medium);
                }
            }
            (Instruction::Arg(arg), None) => build.global.declare(&arg.arguments.value, &Variables::new()),
            (Instruction::Arg(arg), Some(state)) => state.declare(&arg.arguments.value, &build.global.arguments),
            (Instruction::Expose(expose), Some(state)) => {
                for argument in &expose.arguments {
                    for written in words(&state.expand(&argument.value)) {
                        let container_side = written.rsplit(':').next().unwrap_or_default();
                        state.image.exposed_ports.extend(ports.expand(
                            container_side,
                            report,
                            (file, lines.at(argument.span.start)),
                        ));
                    }
                }
            }
            (_, Some(state)) => configure(state, &instruction),
            (_, None) => {}
        }
    }
    let last = build.states.pop()?;
    if let Some(user) = &last.image.user {
        risks.final_user(user, last.user_line);
    }
    Some((build.stages, last.image))
}

/// The offset of an instruction that can give a finding.
fn start(instruction: &Instruction<'_>) -> Option<usize> {
    let keyword = match instruction {
        Instruction::Add(add) => &add.add,
        Instruction::Cmd(cmd) => &cmd.cmd,
        Instruction::Copy(copy) => &copy.copy,
        Instruction::Entrypoint(entrypoint) => &entrypoint.entrypoint,
        Instruction::Healthcheck(check) => &check.healthcheck,
        Instruction::Onbuild(later) => &later.onbuild,
        Instruction::Run(run) => &run.run,
        Instruction::User(user) => &user.user,
        _ => return None,
    };
    Some(keyword.span.start)
}

#[derive(Default)]
struct Build {
    /// The arguments before the first `FROM`: the only ones that a `FROM` sees.
    global: State,
    stages: Vec<Stage>,
    states: Vec<State>,
}

impl Build {
    /// Gives what the stage starts from.
    fn start_stage(&mut self, instruction: &FromInstruction<'_>) -> &str {
        let from = words(&self.global.expand(&instruction.image.value)).concat();
        let earlier = self
            .stages
            .iter()
            .rposition(|stage| stage.name.as_ref().is_some_and(|name| name.eq_ignore_ascii_case(&from)));
        self.states.push(match earlier {
            Some(index) => State { sets_cmd: false, ..self.states[index].clone() },
            None => State { image: Image { base_image: from.clone(), ..Image::default() }, ..State::default() },
        });
        self.stages.push(Stage { name: instruction.as_.as_ref().map(|(_, name)| name.value.to_string()), from });
        self.stages.last().map_or("", |stage| &stage.from)
    }
}

fn configure(state: &mut State, instruction: &Instruction<'_>) {
    match instruction {
        Instruction::Env(env) => state.set_environment(&env.arguments.value),
        Instruction::User(user) => state.image.user = Some(words(&state.expand(&user.arguments.value)).join(" ")),
        Instruction::Cmd(cmd) => (state.image.cmd, state.sets_cmd) = (command(&cmd.arguments), true),
        Instruction::Entrypoint(entrypoint) => {
            state.image.entrypoint = command(&entrypoint.arguments);
            // Docker drops an inherited `CMD`, which was meant for the old entry point.
            state.image.cmd.take_if(|_| !state.sets_cmd);
        }
        Instruction::Healthcheck(check) => {
            state.image.healthcheck = match &check.arguments {
                HealthcheckArguments::Cmd { arguments, .. } => command(arguments),
                _ => None,
            };
        }
        _ => {}
    }
}

/// Splits at white space outside quotes, and drops the quotes.
fn words(text: &str) -> Vec<String> {
    let (mut words, mut word, mut quote) = (Vec::new(), None::<String>, None);
    for character in text.chars() {
        match (quote, character) {
            (None, '"' | '\'') => quote = Some(character),
            (Some(open), _) if open == character => quote = None,
            (None, _) if character.is_whitespace() => words.extend(word.take()),
            _ => word.get_or_insert_default().push(character),
        }
    }
    words.into_iter().chain(word).collect()
}
