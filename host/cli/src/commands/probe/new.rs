//! `codegenie probe new`: writes one of the templates that the build script embedded.

use std::path::Path;
use std::{fs, io};

use codegenie_base::{Error, Result};
use codegenie_document::ProbeName;

use crate::arguments::Language;

/// Each file's template, path and text.
const FILES: &[(&str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/templates.rs"));

pub(super) fn write_project(folder: &str, language: Language) -> Result<String> {
    let name = if folder.contains('.') { folder.to_owned() } else { format!("local.{folder}") };
    name.parse::<ProbeName>().map_err(|cause| Error::usage(cause).hint("try a name like `acme.todos`"))?;
    let slice = name.split_once('.').map_or(folder, |(_, own)| own);
    let template = match language {
        Language::Rust => "rust",
        Language::Python => "python",
        Language::Js => "js",
    };
    let files = || FILES.iter().filter(|(owner, ..)| *owner == template);

    let write = || -> io::Result<()> {
        fs::create_dir(folder)?;
        files().try_for_each(|(_, path, text)| {
            let path = Path::new(folder).join(path);
            path.parent().map_or(Ok(()), fs::create_dir_all)?;
            fs::write(path, text.replace("example.template", &name).replace("template_slice", slice))
        })
    };
    write().map_err(|error| Error::cannot("make the folder", Path::new(folder), error))?;

    // The README is the one place that says how a template is built.
    let readme = files().find(|(_, path, _)| *path == "README.md").map_or("", |(.., text)| text);
    let commands = readme.lines().skip_while(|line| *line != "```sh").skip(1).take_while(|line| *line != "```");
    let commands: String = commands.map(|command| format!("  {command}\n")).collect();
    Ok(format!("Made the probe {name}. Build and test it:\n\n  cd {folder}\n{commands}"))
}
