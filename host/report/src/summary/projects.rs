//! The rows that the summary leads with: each main project, and its commands.

use codegenie_base::words;
use codegenie_document::slices::build_plan::{Command, Plan};

use super::table::Table;
use crate::highlights::{Medium, Projects, commands, folder, join, toolchain};

/// Up to so many projects get a line for each command. Where there are more, a project's commands share one.
const MAX_SPELT_OUT: usize = 4;
const MAX_PROJECTS: usize = 15;
const CONVENTION: &str = "convention";

pub(super) fn write(table: &mut Table<'_>, projects: &Projects) {
    table.rows([("Plan", projects.caveat.clone())]);
    let (shown, more) = words::cut(&projects.main, MAX_PROJECTS);
    for plan in shown {
        let place = Some(plan.path.clone()).filter(|path| path != ".");
        table.rows([("Project", join([place, Some(toolchain(plan, Medium::Terminal))], ": "))]);
        if projects.main.len() <= MAX_SPELT_OUT {
            spell_out(table, plan);
        } else {
            table.rows([("", in_one_line(plan))]);
        }
    }
    let rest = Medium::Terminal.quote_all(projects.main[shown.len()..].iter().map(|plan| &plan.path));
    table.rows([("Projects", join([more, rest], ": ")), ("Others", projects.others(Medium::Terminal))]);
}

fn spell_out(table: &mut Table<'_>, plan: &Plan) {
    for (step, command) in commands(plan) {
        let Some(command) = command else {
            table.command(step, "none found", None);
            continue;
        };
        let has_source = !["", CONVENTION].contains(&command.source.as_str());
        let source = has_source.then(|| format!("from {}", command.source));
        table.command(step, &command.run, join([elsewhere(plan, command), source], ", ").as_deref());
    }
}

fn in_one_line(plan: &Plan) -> Option<String> {
    let phrases = commands(plan).map(|(step, command)| match command {
        Some(command) => join([Some(format!("{step} `{}`", command.run)), elsewhere(plan, command)], " "),
        None => Some(format!("no {step} found")),
    });
    join(phrases, ", ")
}

/// Where a command runs, if not in its project's folder.
fn elsewhere(plan: &Plan, command: &Command) -> Option<String> {
    (command.cwd != plan.path).then(|| format!("in {}", folder(&command.cwd, Medium::Terminal)))
}
