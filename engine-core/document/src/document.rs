//! The document: all that the author made. Only patches change it.

use crate::{
    Animation, Asset, AssetKind, AssetPath, Blob, Error, FieldKind, Id, Image, Machine, Material, Model, PROJECT_FILE,
    Registry, Result, Scene, Settings, TileSet, unique_name,
};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

/// Cheap to clone: a clone shares every asset until one side changes it.
#[derive(Clone, Debug, PartialEq)]
pub struct Document {
    pub(crate) settings: Arc<Settings>,
    pub(crate) assets: BTreeMap<AssetPath, Asset>,
    pub(crate) registry: Arc<Registry>,
    pub(crate) damaged: Arc<[Error]>,
}

impl Document {
    /// A project with no assets.
    pub fn new(name: impl Into<String>) -> Self {
        let settings = Settings {
            name: name.into(),
            ..Settings::default()
        };
        Self::from_parts(Arc::new(settings), BTreeMap::new())
    }

    /// The same as a game of its own, which shares saved games with no other.
    #[must_use]
    pub fn with_id(mut self, id: Id) -> Self {
        let settings = Arc::make_mut(&mut self.settings);
        settings.id = Some(id);
        settings.former_saves.clear();
        self
    }

    pub(crate) fn from_parts(settings: Arc<Settings>, mut assets: BTreeMap<AssetPath, Asset>) -> Self {
        crate::identity::tell_scenes_apart(&mut assets);
        Self {
            registry: Arc::new(Registry::with(&settings.components, &assets)),
            settings,
            assets,
            damaged: Arc::default(),
        }
    }

    pub fn settings(&self) -> &Settings {
        &self.settings
    }

    /// Why some of the project's files could not be read. Their assets are absent, or as they were when last readable.
    pub fn damaged(&self) -> &[Error] {
        &self.damaged
    }

    /// Why an asset cannot be read, if it is among those.
    pub fn damage_of(&self, path: &AssetPath) -> Option<&Error> {
        self.damaged
            .iter()
            .find(|error| crate::names::same(&crate::files::owner(&error.file), path.as_str()))
    }

    /// Takes over another's list of damaged files. It tells of the disk, so no patch changes it.
    pub fn take_damage(&mut self, other: &Self) {
        self.damaged = other.damaged.clone();
    }

    /// What is referred to, and is not there.
    pub fn missing(&self) -> BTreeSet<AssetPath> {
        let wanted = self
            .assets
            .values()
            .flat_map(|asset| self.references(asset))
            .chain(self.settings.start_scene.clone())
            .chain(self.settings.network_scene.clone())
            .chain(self.settings.icon.clone());
        wanted
            .filter(|path| self.locate(path).is_none() && self.damage_of(path).is_none())
            .collect()
    }

    /// The components that this project can use.
    pub fn registry(&self) -> &Arc<Registry> {
        &self.registry
    }

    pub fn assets(&self) -> impl Iterator<Item = (&AssetPath, &Asset)> {
        self.assets.iter()
    }

    /// The path under which an asset is really kept. A reference that differs from it only in letter case or in the spelling of accents finds
    /// it, as it would on Windows.
    pub fn locate(&self, path: &AssetPath) -> Option<(&AssetPath, &Asset)> {
        self.assets.get_key_value(path).or_else(|| {
            self.assets
                .iter()
                .find(|(known, _)| crate::names::same(known.as_str(), path.as_str()))
        })
    }

    pub fn asset(&self, path: &AssetPath) -> Option<&Asset> {
        self.locate(path).map(|(_, asset)| asset)
    }

    pub fn scene(&self, path: &AssetPath) -> Option<&Arc<Scene>> {
        if let Asset::Scene(scene) = self.asset(path)? {
            Some(scene)
        } else {
            None
        }
    }

    pub fn tile_set(&self, path: &AssetPath) -> Option<&Arc<TileSet>> {
        if let Asset::TileSet(set) = self.asset(path)? {
            Some(set)
        } else {
            None
        }
    }

    pub fn image(&self, path: &AssetPath) -> Option<&Image> {
        if let Asset::Image(image) = self.asset(path)? {
            Some(image)
        } else {
            None
        }
    }

    pub fn model(&self, path: &AssetPath) -> Option<&Model> {
        if let Asset::Model(model) = self.asset(path)? {
            Some(model)
        } else {
            None
        }
    }

    pub fn material(&self, path: &AssetPath) -> Option<&Arc<Material>> {
        if let Asset::Material(material) = self.asset(path)? {
            Some(material)
        } else {
            None
        }
    }

    pub fn clip(&self, path: &AssetPath) -> Option<&Arc<Animation>> {
        if let Asset::Clip(clip) = self.asset(path)? {
            Some(clip)
        } else {
            None
        }
    }

    pub fn machine(&self, path: &AssetPath) -> Option<&Arc<Machine>> {
        if let Asset::Machine(machine) = self.asset(path)? {
            Some(machine)
        } else {
            None
        }
    }

    pub fn blob(&self, path: &AssetPath) -> Option<&Blob> {
        if let Asset::Blob(blob) = self.asset(path)? {
            Some(blob)
        } else {
            None
        }
    }

    /// An asset by its path, its file's name with or without the ending, or what the designer calls it, in any letter case.
    pub fn named(&self, kind: AssetKind, name: &str) -> Option<&AssetPath> {
        let names = |(path, asset): &(&AssetPath, &Asset)| {
            asset.kind() == kind
                && [path.as_str(), path.file_name(), path.stem(), asset.name(path)]
                    .iter()
                    .any(|candidate| crate::names::same(candidate, name))
        };
        self.assets().find(names).map(|(path, _)| path)
    }

    /// The clips of an Animator, each once: those that it lists, the one that it plays, and those of its states.
    pub fn clips_of<'a>(&'a self, animator: &'a crate::components::Animator) -> Vec<&'a AssetPath> {
        let in_states = animator
            .states
            .iter()
            .filter_map(|path| self.machine(path))
            .flat_map(|machine| machine.clips());
        let all = animator
            .clips
            .iter()
            .flatten()
            .chain(&animator.clip)
            .chain(in_states)
            .filter_map(|path| self.locate(path));
        let mut seen = BTreeSet::new();
        all.filter(|(path, asset)| asset.kind() == AssetKind::Clip && seen.insert(*path))
            .map(|(path, _)| path)
            .collect()
    }

    pub fn scenes(&self) -> impl Iterator<Item = (&AssetPath, &Arc<Scene>)> {
        self.assets().filter_map(|(path, asset)| {
            if let Asset::Scene(scene) = asset {
                Some((path, scene))
            } else {
                None
            }
        })
    }

    pub fn paths(&self, kind: AssetKind) -> impl Iterator<Item = &AssetPath> {
        self.assets()
            .filter(move |(_, asset)| asset.kind() == kind)
            .map(|(path, _)| path)
    }

    /// The scene with this name or path, or with `None` the start scene.
    pub fn find_scene(&self, wanted: Option<&str>) -> Result<&AssetPath> {
        let found = match (wanted, &self.settings.start_scene) {
            (Some(wanted), _) => {
                let named = |same: fn(&str, &str) -> bool| {
                    self.scenes()
                        .find(|(path, scene)| same(&scene.properties.name, wanted) || same(path.as_str(), wanted))
                };
                named(str::eq)
                    .or_else(|| named(crate::names::same))
                    .map(|(path, _)| path)
            }
            (None, Some(start)) => self.scene(start).and(self.locate(start)).map(|(path, _)| path),
            (None, None) => self
                .scenes()
                .min_by_key(|(_, scene)| scene.properties.root.is_some())
                .map(|(path, _)| path),
        };
        found.ok_or_else(|| {
            let start = self.settings.start_scene.as_ref().filter(|_| wanted.is_none());
            let is_a_scene = |error: &&Error| crate::files::owner(&error.file).ends_with(AssetKind::Scene.endings()[0]);
            if let Some(error) = start.map_or(self.damaged.iter().find(is_a_scene), |path| self.damage_of(path)) {
                return error.clone();
            }
            let levels = self.scenes().filter(|(_, scene)| scene.properties.root.is_none());
            let names: Vec<_> = levels
                .map(|(_, scene)| format!("\"{}\"", scene.properties.name))
                .collect();
            let wanted = wanted
                .or(self.settings.start_scene.as_ref().map(AssetPath::as_str))
                .unwrap_or_default();
            match names.is_empty() {
                true => Error::new(PROJECT_FILE, "the project has no scenes"),
                false => Error::new(
                    PROJECT_FILE,
                    format!("no scene \"{wanted}\"; there are {}", names.join(", ")),
                ),
            }
        })
    }

    /// A path for a new asset that clashes with no other, on any file system.
    pub fn free_path(&self, folder: &str, name: &str, ending: &str) -> AssetPath {
        let first = AssetPath::for_name(folder, name, ending);
        // Leaves room for the number, which the limit on a file name's length would otherwise cut off.
        let stem: String = first.stem().chars().take(40).collect();
        let numbered = (2..).map(|number| AssetPath::for_name(folder, &format!("{stem} {number}"), ending));
        std::iter::once(first.clone())
            .chain(numbered)
            .find(|path| self.locate(path).is_none() && self.damage_of(path).is_none())
            .unwrap_or(first)
    }

    /// A name that no other asset of this kind has.
    pub fn free_name(&self, kind: AssetKind, wanted: &str) -> String {
        unique_name(wanted, |name| {
            self.assets()
                .any(|(path, asset)| asset.kind() == kind && asset.name(path) == name)
        })
    }

    /// The names in use for a kind of field that has no list of its own: variables, parameters, messages, buses or slots.
    pub fn names(&self, kind: &FieldKind) -> BTreeSet<String> {
        let stored_kind = if *kind == FieldKind::Parameter {
            &FieldKind::Variable
        } else {
            kind
        };
        let mut names = BTreeSet::new();
        for (_, asset) in self.assets() {
            self.each_reference(
                asset,
                |other| other == stored_kind,
                |reference| _ = names.insert(reference.name.to_owned()),
            );
        }
        if *stored_kind == FieldKind::Variable {
            names.extend(self.settings.lasting.iter().cloned().chain(["said".into()]));
            let slots = self.names(&FieldKind::Slot);
            names.extend(slots.iter().map(|slot| format!("saved_{slot}")));
            let players = Some(1..=self.player_count())
                .filter(|all| *all.end() > 1)
                .into_iter()
                .flatten();
            let stems = Vec::from_iter(names.iter().filter_map(|name| Some(name.strip_suffix('#')?.to_owned())));
            for player in players {
                names.extend(
                    stems
                        .iter()
                        .map(String::as_str)
                        .chain(["player_"])
                        .map(|stem| format!("{stem}{player}")),
                );
            }
            names.extend(["players", "online", "network"].map(String::from));
        }
        if *kind == FieldKind::Message && !self.names(&FieldKind::Slot).is_empty() {
            names.extend(["save_failed", "load_failed"].map(String::from));
        }
        if *kind == FieldKind::Bus {
            names.extend(self.settings.buses.iter().map(|bus| bus.name.clone()));
        }
        if *kind == FieldKind::Parameter {
            let has_agents = self
                .scenes()
                .any(|(_, scene)| scene.entities().any(|entity| entity.has::<crate::components::Agent>()));
            let senses = Machine::SENSES.into_iter().filter(|_| has_agents);
            names.extend(
                self.settings
                    .actions
                    .iter()
                    .map(|action| action.name.clone())
                    .chain(Machine::PARAMETERS.into_iter().chain(senses).map(str::to_owned)),
            );
        }
        names.remove("");
        names
    }

    /// The same project without the assets that no scene uses. Any text may name a table, and a script any asset.
    #[must_use]
    pub fn used(&self) -> Self {
        let mut assets = BTreeMap::new();
        let roots = self
            .paths(AssetKind::Scene)
            .chain(self.paths(AssetKind::Table))
            .chain(&self.settings.icon);
        let mut wanted = Vec::from_iter(roots.cloned());
        while let Some(path) = wanted.pop() {
            if let Some((path, asset)) = self.locate(&path)
                && assets.insert(path.clone(), asset.clone()).is_none()
            {
                wanted.extend(self.references(asset));
                wanted.extend(
                    self.assets
                        .keys()
                        .take_while(|_| asset.kind() == AssetKind::Script)
                        .cloned(),
                );
            }
        }
        Self { assets, ..self.clone() }
    }

    /// The same game with a mod laid over it. The mod's assets take the places of those with their paths, and the settings that it
    /// has changed from the usual ones hold, but for those that say which game it is.
    #[must_use]
    pub fn with_mod(&self, over: &Self) -> Self {
        use crate::files::{from_value, json, to_value};
        let (ours, theirs) = (self.settings(), over.settings());
        let joined = from_value(json::joined(to_value(ours), json::changed_fields(theirs)));
        let mut settings = Settings {
            id: ours.id,
            name: ours.name.clone(),
            former_saves: ours.former_saves.clone(),
            renames: ours.renames.clone(),
            ..joined.unwrap_or_else(|_| ours.clone())
        };
        let lacking = ours
            .actions
            .iter()
            .filter(|old| settings.actions.iter().all(|new| new.name != old.name));
        settings.actions.extend(Vec::from_iter(lacking.cloned()));
        let lacking = ours
            .components
            .iter()
            .filter(|old| settings.components.iter().all(|new| new.name != old.name));
        settings.components.extend(Vec::from_iter(lacking.cloned()));
        let placed = |(path, asset): (&AssetPath, &Asset)| {
            (
                self.locate(path).map_or(path, |(located, _)| located).clone(),
                asset.clone(),
            )
        };
        Self::from_parts(
            Arc::new(settings),
            self.assets
                .clone()
                .into_iter()
                .chain(over.assets().map(placed))
                .collect(),
        )
    }

    /// The settings and every asset but the scenes. A running world keeps this rather than a whole clone, which would
    /// make the next edit of each scene copy it.
    #[must_use]
    pub fn without_scenes(&self) -> Self {
        let assets = self.assets().filter(|(_, asset)| asset.kind() != AssetKind::Scene);
        Self {
            settings: self.settings.clone(),
            registry: self.registry.clone(),
            damaged: Arc::default(),
            assets: assets.map(|(path, asset)| (path.clone(), asset.clone())).collect(),
        }
    }
}
