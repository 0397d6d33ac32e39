//! One POM as it is written, with the profiles that are active by default.

use codegenie_probe_common::FastMap;
use codegenie_probe_common::xml::{self, Element};
use codegenie_sdk::Refusal;
use codegenie_sdk::graph::Role;

pub const FILE: &str = "pom.xml";

/// Each child may get a copy of the group and the version.
const MAX_COORDINATE_BYTES: usize = 1024;

/// The elements of a build that name something to fetch.
const TOOLS: [&str; 6] = ["plugin", "extension", "dependency", "path", "annotationProcessorPath", "artifactItem"];
const USUAL_PLUGIN_GROUP: &str = "org.apache.maven.plugins";

/// A POM. Any text in it may refer to properties.
#[derive(Debug)]
pub struct Pom {
    pub path: String,
    pub bytes: usize,
    pub coordinates: Coordinates,
    pub parent: Option<Parent>,
    /// From model 4.1, a dependency on another POM of the build needs no version.
    pub infers_versions: bool,
    /// Its licences as alternatives; empty if it names none.
    pub license: String,
    pub properties: FastMap<String, String>,
    /// In these two, a later entry replaces an earlier one for the same artifact.
    pub dependencies: Vec<Entry>,
    pub managed: Vec<Entry>,
    pub imports: Vec<Entry>,
    /// Its plugins, and the dependencies of its other profiles.
    pub unlisted: Vec<(Role, Coordinates)>,
}

/// What names a POM. A part that is left out is empty.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Coordinates {
    pub group: String,
    pub artifact: String,
    pub version: String,
}

#[derive(Debug)]
pub struct Parent {
    pub coordinates: Coordinates,
    /// Where to look first; nowhere if it is empty.
    pub relative_path: String,
    pub line: u32,
}

/// A `<dependency>`.
#[derive(Debug)]
pub struct Entry {
    pub key: Key,
    pub version: Option<String>,
    pub scope: Option<String>,
    pub optional: bool,
    pub line: u32,
}

/// What Maven tells dependencies apart by.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Key {
    pub group: String,
    pub artifact: String,
    pub kind: String,
    pub classifier: String,
}

impl Pom {
    pub fn parse(path: &str, text: &str) -> Result<Self, Refusal> {
        let root = xml::parse(text, "project")?;
        let parent = root.child("parent").map(Parent::read);
        let mut coordinates = Coordinates::read(&root);
        if let Some(parent) = &parent {
            coordinates.inherit(&parent.coordinates);
        }
        if coordinates.group.len() + coordinates.version.len() > MAX_COORDINATE_BYTES {
            return Err(Refusal::malformed(root.line, "its groupId and version are too long"));
        }
        let licenses = list(&root, "licenses", "license").filter_map(|license| license.text_of("name"));
        let mut pom = Self {
            path: path.to_owned(),
            bytes: text.len(),
            coordinates,
            parent,
            infers_versions: root.text_of("modelVersion").is_some_and(|model| model != "4.0.0"),
            license: licenses.collect::<Vec<_>>().join(" OR "),
            properties: FastMap::default(),
            dependencies: Vec::new(),
            managed: Vec::new(),
            imports: Vec::new(),
            unlisted: Vec::new(),
        };
        pom.add(&root)?;
        pom.add_tools(&root);
        for profile in list(&root, "profiles", "profile") {
            pom.add_tools(profile);
            if is_active_by_default(profile) {
                pom.add(profile)?;
            } else {
                let dependencies = list(profile, "dependencies", "dependency");
                pom.unlisted.extend(dependencies.map(|one| (Role::Profile, Coordinates::read(one))));
            }
        }
        Ok(pom)
    }

    fn add_tools(&mut self, section: &Element) {
        let mut pending: Vec<&Element> =
            section.children_named("build").chain(section.children_named("reporting")).collect();
        while let Some(element) = pending.pop() {
            pending.extend(&element.children);
            if TOOLS.contains(&element.name.as_str()) && element.text_of("artifactId").is_some() {
                let mut tool = Coordinates::read(element);
                if tool.group.is_empty() {
                    USUAL_PLUGIN_GROUP.clone_into(&mut tool.group);
                }
                self.unlisted.push((Role::Tool, tool));
            }
        }
    }

    /// Takes in what a project and a profile can both hold.
    fn add(&mut self, section: &Element) -> Result<(), Refusal> {
        for property in section.children_named("properties").flat_map(|properties| &properties.children) {
            self.properties.insert(property.name.clone(), property.text.clone());
        }
        for dependency in list(section, "dependencies", "dependency") {
            self.dependencies.push(Entry::read(dependency)?);
        }
        let earlier = self.managed.len();
        for management in section.children_named("dependencyManagement") {
            for dependency in list(management, "dependencies", "dependency") {
                let entry = Entry::read(dependency)?;
                let is_import = entry.scope.as_deref() == Some("import") && entry.key.kind == "pom";
                if is_import { self.imports.push(entry) } else { self.managed.push(entry) }
            }
        }
        // Within a section, Maven takes the first managed entry but the last dependency.
        self.managed[earlier..].reverse();
        Ok(())
    }
}

impl Coordinates {
    fn read(element: &Element) -> Self {
        let part = |name| element.text_of(name).unwrap_or_default().to_owned();
        Self { group: part("groupId"), artifact: part("artifactId"), version: part("version") }
    }

    /// Takes the group and the version from `parent` if they are left out.
    pub fn inherit(&mut self, parent: &Self) {
        for (own, inherited) in [(&mut self.group, &parent.group), (&mut self.version, &parent.version)] {
            if own.is_empty() {
                own.clone_from(inherited);
            }
        }
    }
}

impl Parent {
    fn read(element: &Element) -> Self {
        let relative_path = element.child("relativePath").map_or("..", |path| &path.text).replace('\\', "/");
        Self { coordinates: Coordinates::read(element), relative_path, line: element.line }
    }
}

impl Entry {
    fn read(element: &Element) -> Result<Self, Refusal> {
        let optional = |name| element.text_of(name).map(str::to_owned);
        let required = |name| {
            optional(name).ok_or_else(|| Refusal::malformed(element.line, format!("a dependency has no {name}")))
        };
        let key = Key {
            group: required("groupId")?,
            artifact: required("artifactId")?,
            kind: optional("type").unwrap_or_else(|| "jar".to_owned()),
            classifier: optional("classifier").unwrap_or_default(),
        };
        Ok(Self {
            key,
            version: optional("version"),
            scope: optional("scope"),
            optional: is_true(element, "optional"),
            line: element.line,
        })
    }
}

fn list<'a>(parent: &'a Element, plural: &'a str, singular: &'a str) -> impl Iterator<Item = &'a Element> {
    parent.children_named(plural).flat_map(move |list| list.children_named(singular))
}

fn is_active_by_default(profile: &Element) -> bool {
    profile.child("activation").is_some_and(|activation| is_true(activation, "activeByDefault"))
}

fn is_true(element: &Element, name: &str) -> bool {
    element.text_of(name).is_some_and(|text| text.eq_ignore_ascii_case("true"))
}
