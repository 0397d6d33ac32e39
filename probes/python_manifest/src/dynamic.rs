//! The lists of dependencies that a `pyproject.toml` leaves to its build backend.

use codegenie_sdk::Node;

use crate::manifest::Manifest;
use crate::requirement::Group;

const MAIN: &str = "dependencies";
const EXTRAS: &str = "optional-dependencies";

/// The fields in `project.dynamic`, less those that a table of the same file is known to fill.
#[derive(Debug, Default)]
pub(crate) struct Dynamic {
    main: bool,
    extras: bool,
}

impl Dynamic {
    pub(crate) fn of_pyproject(root: &Node<'_>) -> Self {
        let is_dynamic = |field| root["project"]["dynamic"].items().iter().any(|one| one.as_str() == Some(field));
        // Poetry's table may be there and hold nothing.
        let is_poetrys = root["tool"]["poetry"]["dependencies"].is_map();
        Self { main: is_dynamic(MAIN) && !is_poetrys, extras: is_dynamic(EXTRAS) && !is_poetrys }
    }

    /// The first field that neither manifest gives a source for.
    pub(crate) fn unread_field(&self, pyproject: &Manifest, setup_cfg: &Manifest) -> Option<&'static str> {
        // What `pyproject.toml` itself lists under a dynamic field is only a part of it.
        let named = pyproject.lists.iter().chain(&setup_cfg.lists).map(|list| &list.group);
        let groups: Vec<&Group> = named.chain(setup_cfg.declared.iter().map(|one| &one.group)).collect();
        if self.main && !groups.contains(&&Group::Main) {
            Some(MAIN)
        } else {
            (self.extras && !groups.iter().any(|group| matches!(group, Group::Extra(_)))).then_some(EXTRAS)
        }
    }
}
