//! The project's assets as a designer looks through them: in order, ready to be filtered, and each model once.

use backlot_document::components::Mesh;
use backlot_document::{Asset, AssetKind, AssetPath, Document};
use std::collections::{BTreeMap, BTreeSet, HashMap};

/// A kind of asset, with prefabs apart from scenes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Category {
    pub kind: AssetKind,
    pub is_prefab: bool,
}

impl Category {
    pub fn of(asset: &Asset) -> Self {
        Self {
            kind: asset.kind(),
            is_prefab: matches!(asset, Asset::Scene(scene) if scene.properties.root.is_some()),
        }
    }

    pub fn noun(self) -> &'static str {
        if self.is_prefab { "prefab" } else { self.kind.noun() }
    }
}

#[derive(Clone, Debug)]
pub struct CatalogEntry {
    pub path: AssetPath,
    pub name: String,
    pub category: Category,
    /// Its name and its path, in small letters.
    words: String,
}

/// Which assets are to be listed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Filter {
    /// All that lies under it. `None` is the whole project.
    pub folder: Option<AssetPath>,
    /// Each of its words is in the name or the path.
    pub search: String,
    /// With none, all.
    pub categories: BTreeSet<Category>,
}

#[derive(Debug, Default)]
pub struct Catalog {
    /// By category, and then by name.
    entries: Vec<CatalogEntry>,
    positions: HashMap<AssetPath, usize>,
    /// Each before those in it.
    folders: Vec<AssetPath>,
    counts: BTreeMap<Category, usize>,
    prefabs_of_models: HashMap<AssetPath, AssetPath>,
    models_of_prefabs: HashMap<AssetPath, AssetPath>,
}

/// The model that a prefab was imported with: it shows the model's parts, and has its name.
fn model_of<'a>(document: &'a Document, path: &AssetPath, prefab: &Asset) -> Option<&'a AssetPath> {
    let Asset::Scene(scene) = prefab else { return None };
    scene.properties.root?;
    let plain = |name: &str| AssetPath::for_name("", name, "");
    let meshes = scene.entities().filter_map(|entity| entity.get::<Mesh>());
    let models: BTreeSet<_> = meshes
        .filter(|mesh| !mesh.part.is_empty())
        .filter_map(|mesh| mesh.model.as_ref())
        .collect();
    let names = [plain(path.stem()), plain(prefab.name(path))];
    let model = models.into_iter().find(|model| names.contains(&plain(model.stem())))?;
    document.locate(model).map(|(model, _)| model)
}

/// What a name is sorted by, so that "walk2" comes before "Walk10".
fn sorting_key(name: &str) -> Vec<u8> {
    let mut key = Vec::with_capacity(name.len() + 4);
    let name = name.to_lowercase();
    for run in name
        .as_bytes()
        .chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit())
    {
        if run[0].is_ascii_digit() {
            let zeros = run.iter().take_while(|digit| **digit == b'0').count();
            key.extend([b'0', u8::try_from(run.len() - zeros).unwrap_or(u8::MAX)]);
            key.extend(&run[zeros..]);
        } else {
            key.extend(run);
        }
    }
    key
}

impl Catalog {
    pub fn new(document: &Document) -> Self {
        let mut catalog = Self::default();
        for (path, asset) in document.assets().filter(|(_, asset)| asset.kind() != AssetKind::Link) {
            if let Some(model) = model_of(document, path, asset)
                && !catalog.prefabs_of_models.contains_key(model)
            {
                catalog.prefabs_of_models.insert(model.clone(), path.clone());
                catalog.models_of_prefabs.insert(path.clone(), model.clone());
                continue;
            }
            let name = asset.name(path);
            let category = Category::of(asset);
            *catalog.counts.entry(category).or_default() += 1;
            catalog.entries.push(CatalogEntry {
                path: path.clone(),
                name: name.to_owned(),
                category,
                words: format!("{name}\n{path}").to_lowercase(),
            });
        }
        let entries = &mut catalog.entries;
        entries.sort_by_cached_key(|entry| (entry.category, sorting_key(&entry.name)));
        let positions = entries.iter().enumerate();
        catalog.positions = positions.map(|(index, entry)| (entry.path.clone(), index)).collect();
        catalog.folders = document.folders().into_iter().collect();
        catalog.folders.sort_by_cached_key(|folder| {
            let names = folder.as_str().split('/');
            Vec::from_iter(names.map(|name| (sorting_key(name), name.to_owned())))
        });
        catalog
    }

    pub fn entries(&self) -> &[CatalogEntry] {
        &self.entries
    }

    /// Where an asset is among the entries. A model stands for its prefab.
    pub fn position(&self, path: &AssetPath) -> Option<usize> {
        let listed = self.models_of_prefabs.get(path).unwrap_or(path);
        self.positions.get(listed).copied()
    }

    pub fn entry(&self, path: &AssetPath) -> Option<&CatalogEntry> {
        self.entries.get(self.position(path)?)
    }

    pub fn folders(&self) -> &[AssetPath] {
        &self.folders
    }

    /// How many entries each category has, if any.
    pub fn counts(&self) -> &BTreeMap<Category, usize> {
        &self.counts
    }

    /// The prefab that was imported with a model, and holds its nodes. It has no entry of its own.
    pub fn prefab_of(&self, model: &AssetPath) -> Option<&AssetPath> {
        self.prefabs_of_models.get(model)
    }

    /// Some assets, with the prefabs of those that are models.
    pub fn with_prefabs<'a>(&self, paths: impl IntoIterator<Item = &'a AssetPath>) -> BTreeSet<AssetPath> {
        let mut all = BTreeSet::new();
        for path in paths {
            all.insert(path.clone());
            all.extend(self.prefab_of(path).cloned());
        }
        all
    }

    /// The positions of the entries that pass a filter.
    pub fn matching(&self, filter: &Filter) -> Vec<usize> {
        let search = filter.search.to_lowercase();
        let wanted: Vec<&str> = search.split_whitespace().collect();
        // Otherwise a folder with only such prefabs would look empty.
        let is_in = |entry: &CatalogEntry, folder: &AssetPath| {
            let has_prefab_in_it = || self.prefab_of(&entry.path).is_some_and(|it| it.is_within(folder));
            entry.path.is_within(folder) || (entry.category.kind == AssetKind::Model && has_prefab_in_it())
        };
        let passes = |entry: &CatalogEntry| {
            (filter.categories.is_empty() || filter.categories.contains(&entry.category))
                && filter.folder.as_ref().is_none_or(|folder| is_in(entry, folder))
                && wanted.iter().all(|word| entry.words.contains(word))
        };
        (0..self.entries.len())
            .filter(|index| passes(&self.entries[*index]))
            .collect()
    }
}
