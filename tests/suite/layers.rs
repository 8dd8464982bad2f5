//! Dependencies point one way: between crates, and between the folders of a crate.

use crate::support::{files_in, repository};
use std::collections::{BTreeMap, BTreeSet};
use syn::UseTree;
use syn::visit::Visit;

/// Each with the folders of those that it may depend on.
const CRATES: [(&str, &[&str]); 8] = [
    ("engine-core/document", &[]),
    ("engine-core/world", &["document"]),
    ("engine-core/render", &["document", "world"]),
    ("engine-core/import", &["document", "world"]),
    ("engine-core/sim", &["document", "world"]),
    ("engine-core/player", &["document", "world", "render", "sim"]),
    ("editor/model", &["document", "world", "import", "sim"]),
    (
        "editor/app",
        &["document", "world", "render", "import", "sim", "player", "model"],
    ),
];

/// The names from a crate's root down to a module or an item.
type Path = Vec<String>;

/// Gathers the paths that a file names outside its tests.
#[derive(Default)]
struct Mentions(Vec<Path>);

impl Mentions {
    fn of(source: &str) -> Vec<Path> {
        let mut mentions = Self::default();
        mentions.visit_file(&syn::parse_file(source).unwrap());
        mentions.0
    }

    fn add_tree(&mut self, above: &[String], tree: &UseTree) {
        let with = |name: &syn::Ident| [above, &[name.to_string()]].concat();
        match tree {
            UseTree::Path(path) => self.add_tree(&with(&path.ident), &path.tree),
            UseTree::Name(name) => self.0.push(with(&name.ident)),
            UseTree::Rename(rename) => self.0.push(with(&rename.ident)),
            UseTree::Glob(_) => self.0.push(above.to_vec()),
            UseTree::Group(group) => {
                for item in &group.items {
                    self.add_tree(above, item);
                }
            }
        }
    }
}

impl Visit<'_> for Mentions {
    fn visit_item_use(&mut self, item: &syn::ItemUse) {
        self.add_tree(&[], &item.tree);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0
            .push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        syn::visit::visit_path(self, path);
    }

    fn visit_item_mod(&mut self, item: &syn::ItemMod) {
        if item.ident != "tests" {
            syn::visit::visit_item_mod(self, item);
        }
    }
}

/// Where a path leads that `module` mentions, if it is within the crate. `exports` are the root's own imports.
fn resolve(module: &[String], path: &[String], exports: &[Path]) -> Option<Path> {
    match path.first()?.as_str() {
        "crate" => {
            let exported = exports
                .iter()
                .find(|export| export.len() > 1 && export.last() == path.get(1));
            Some(exported.map_or(&path[1..], |export| export).to_vec())
        }
        "super" => {
            let steps = path.iter().take_while(|name| *name == "super").count();
            Some([&module[..module.len().checked_sub(steps)?], &path[steps..]].concat())
        }
        _ => None,
    }
}

/// The folders that import each other, directly or by way of files beside them. `sources` are by their paths under `src`.
fn folders_in_circles(sources: &BTreeMap<String, String>) -> BTreeSet<String> {
    let exports = Mentions::of(&sources["lib.rs"]);
    let mut imports: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for (file, source) in sources {
        let name = file.trim_end_matches(".rs").trim_end_matches("/mod");
        let module: Path = name.split('/').map(str::to_owned).collect();
        if module.iter().any(|name| name == "tests") {
            continue;
        }
        for target in Mentions::of(source)
            .iter()
            .filter_map(|path| resolve(&module, path, &exports))
        {
            // An import counts for the two that lie side by side where the paths part.
            if let Some(depth) = module.iter().zip(&target).position(|(ours, theirs)| ours != theirs) {
                imports
                    .entry(module[..=depth].join("/"))
                    .or_default()
                    .insert(target[..=depth].join("/"));
            }
        }
    }

    let reached_from = |start: &String| {
        let mut reached = BTreeSet::new();
        let mut open = Vec::from_iter(imports.get(start));
        while let Some(modules) = open.pop() {
            let new = modules.iter().filter(|module| reached.insert(*module));
            open.extend(new.filter_map(|module| imports.get(module)));
        }
        reached
    };
    let is_folder = |module: &&String| sources.keys().any(|file| file.starts_with(&format!("{module}/")));
    let is_in_circle = |folder: &&String| {
        let mut others = reached_from(folder)
            .into_iter()
            .filter(|other| other != folder)
            .filter(is_folder);
        others.any(|other| reached_from(other).contains(folder))
    };
    imports.keys().filter(is_folder).filter(is_in_circle).cloned().collect()
}

#[test]
fn no_folders_import_each_other_in_a_circle() {
    for (folder, _) in CRATES {
        let files = files_in(&repository().join(folder).join("src"));
        let rust = files.iter().filter(|(name, _)| name.ends_with(".rs"));
        let sources = rust
            .map(|(name, bytes)| (name.clone(), String::from_utf8_lossy(bytes).into_owned()))
            .collect();
        assert_eq!(folders_in_circles(&sources), BTreeSet::new(), "in {folder}");
    }
}

#[test]
fn a_circle_is_found_through_exports_expressions_and_files_in_between() {
    let sources = [
        ("lib.rs", "pub use shapes::Ball;"),
        ("shapes/mod.rs", "fn colour() { super::paint::mix() }"),
        ("paint/mod.rs", "use crate::{glue, std_like::Thing};"),
        ("glue.rs", "use crate::Ball;"),
        ("top/mod.rs", "use crate::paint::*;"),
    ];
    let sources = sources.map(|(name, text)| (name.to_owned(), text.to_owned())).into();
    assert_eq!(Vec::from_iter(folders_in_circles(&sources)), ["paint", "shapes"]);
}

#[test]
fn each_crate_depends_only_on_those_below_it() {
    for (folder, allowed) in CRATES {
        let manifest = std::fs::read_to_string(repository().join(folder).join("Cargo.toml")).unwrap();
        let named = manifest
            .lines()
            .filter_map(|line| line.strip_prefix("backlot-")?.split(['.', ' ']).next());
        for dependency in named {
            assert!(allowed.contains(&dependency), "{folder} depends on {dependency}");
        }
    }
}
