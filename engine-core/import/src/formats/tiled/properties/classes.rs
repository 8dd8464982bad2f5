//! The classes and enums of a `.tiled-project`. Maps leave out each member that has its class's default.

use crate::builder::Builder;
use crate::formats::tiled::syntax::{self, Node};
use crate::source;
use backlot_document::Result;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

/// So many folders are searched for a project, from a map's own upwards.
const MOST_FOLDERS: usize = 6;

#[derive(Default)]
pub(crate) struct Classes(HashMap<String, Node>);

impl Classes {
    /// Those of the nearest project that a file belongs to. One that cannot be read gets a warning.
    pub(crate) fn for_file(file: &Path, builder: &mut Builder) -> Self {
        let Ok(folder) = source::folder(file).canonicalize() else {
            return Self::default();
        };
        let encoding = builder.options().encoding;
        for candidate in folder.ancestors().take(MOST_FOLDERS).flat_map(projects_in) {
            let classes = match syntax::read(&candidate, encoding) {
                Ok(project) if !covers(&project, &folder) => continue,
                Ok(project) => Self::of(project, builder),
                Err(error) => Err(error),
            };
            match classes {
                Ok(classes) => return classes,
                Err(error) => builder.warn(file, format!("the defaults of its classes are not kept ({error})")),
            }
        }
        Self::default()
    }

    fn of(project: Node, builder: &Builder) -> Result<Self> {
        let mut types = Vec::new();
        // Before Tiled 1.9, the classes of objects had a file of their own.
        if let Some(reference) = project.get("objecttypesfile") {
            let file = source::resolve(&project.file, reference);
            if file.is_file() {
                types = syntax::read(&file, builder.options().encoding)?.children;
            }
            for member in types.iter_mut().flat_map(|class| &mut class.children) {
                let default = member.get("default").unwrap_or_default().to_owned();
                member.attributes.push(("value".into(), default));
            }
        }
        types.extend(project.children.into_iter().filter(|node| node.tag == "propertytype"));
        let named = |node: Node| Some((node.get("name")?.to_owned(), node));
        Ok(Self(types.into_iter().filter_map(named).collect()))
    }

    /// A class, whose members are its properties.
    pub(crate) fn class(&self, name: &str) -> Option<&Node> {
        self.0.get(name).filter(|node| node.word("type") != "enum")
    }

    /// An enum, whose values are its items.
    pub(crate) fn enumeration(&self, name: &str) -> Option<&Node> {
        self.0.get(name).filter(|node| node.word("type") == "enum")
    }
}

fn projects_in(folder: &Path) -> Vec<PathBuf> {
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let mut projects: Vec<PathBuf> = entries
        .map(|entry| entry.path())
        .filter(|file| source::ends_with(file, &["tiled-project"]))
        .collect();
    projects.sort();
    projects
}

/// Whether a folder is the project's own, or lies within one that it lists.
fn covers(project: &Node, folder: &Path) -> bool {
    let home = source::folder(&project.file);
    let mut listed = project.all("item").filter_map(|item| item.get("value"));
    home == folder
        || listed.any(|name| {
            home.join(name)
                .canonicalize()
                .is_ok_and(|root| folder.starts_with(root))
        })
}
