//! Finds broken references and invalid values.

mod names;

use crate::components::{Animator, Body, BodyKind, Environment, Flipbook, Mesh, Poses, Sprite};
use crate::{
    Asset, AssetKind, AssetPath, Cell, CellRect, Document, Entity, Field, FieldKind, Form, Id, Material, ModelSettings,
    PROJECT_FILE, Prefabs, Scene, Settings, TileSet, files::to_value,
};
use serde::Serialize;
use serde_json::Value;
use std::collections::HashSet;
use std::fmt;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Problem {
    pub file: String,
    /// The entity and field, in words.
    pub place: String,
    pub message: String,
    /// The asset at fault, which may be damaged and so absent; `None` for the settings.
    #[serde(skip)]
    pub asset: Option<AssetPath>,
    pub entity: Option<Id>,
    /// Whether a game would be broken by it, and not only differ from what was meant.
    pub breaks: bool,
    #[serde(skip)]
    pub remedy: Option<Remedy>,
}

/// What the editor can do about a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    ChooseEncoding,
    MergeAgain,
    UpdateNames,
}

impl Problem {
    /// Of any file in the project's folder. A game would not be broken by it.
    pub fn of_file(file: &str, message: String) -> Self {
        let asset = crate::files::owner(file)
            .try_into()
            .ok()
            .filter(|path: &AssetPath| !path.ending().is_empty());
        Self {
            file: file.into(),
            place: String::new(),
            message,
            asset,
            entity: None,
            breaks: false,
            remedy: None,
        }
    }

    /// Of a file as a whole, or with a line of that.
    pub fn at(asset: &AssetPath, line: Option<usize>, message: String) -> Self {
        let place = line.map(|line| format!("line {line}")).unwrap_or_default();
        Self {
            place,
            asset: Some(asset.clone()),
            breaks: true,
            ..Self::of_file(asset.as_str(), message)
        }
    }

    /// Whether it is what a game loses on a device.
    pub fn is_a_loss(&self) -> bool {
        self.entity.is_none() && self.place.starts_with("on ")
    }

    pub fn is_of_a_missing_file(&self) -> bool {
        self.message.contains(MISSING)
    }

    pub fn line(&self) -> Option<usize> {
        self.place.strip_prefix("line ")?.parse().ok()
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let comma = if self.place.is_empty() { "" } else { ", " };
        write!(f, "{}{comma}{}: {}", self.file, self.place, self.message)
    }
}

const MISSING: &str = " is missing";

/// What is wrong, as a place and a message.
type Finding = (String, String);

pub fn check(document: &Document) -> Vec<Problem> {
    let damaged = |error: &crate::Error| Problem {
        file: error.file.clone(),
        place: error.place.clone().unwrap_or_default(),
        message: error.cause.clone(),
        asset: error.file.clone().try_into().ok(),
        entity: None,
        breaks: true,
        remedy: None,
    };
    let mut problems = Vec::from_iter(document.damaged().iter().map(damaged).chain(unportable(document)));
    let mut report = |asset: Option<&AssetPath>, entity: Option<Id>, findings: Vec<Finding>| {
        let is_unreadable = |path| match document.asset(path) {
            Some(Asset::Model(model)) => model.content().is_err(),
            Some(Asset::Image(_) | Asset::Blob(_)) => true,
            _ => false,
        };
        problems.extend(findings.into_iter().map(|(place, message)| {
            Problem {
                breaks: message.contains(MISSING) || asset.is_some_and(is_unreadable),
                file: asset.map_or(PROJECT_FILE, AssetPath::as_str).to_owned(),
                place,
                message,
                asset: asset.cloned(),
                remedy: asset
                    .and_then(|path| {
                        document
                            .blob(path)
                            .filter(|blob| blob.kind().is_text())?
                            .encoding_fault()
                    })
                    .map(|_| Remedy::ChooseEncoding),
                entity,
            }
        }));
    };
    report(None, None, fields::<Settings>(document, document.settings()));
    report(
        None,
        None,
        Vec::from_iter(
            document
                .settings()
                .profile(None)
                .err()
                .map(|error| ("Made for".into(), error.cause)),
        ),
    );
    let prefabs = Prefabs::default();
    let mut unplaceable = Vec::new();
    for (path, asset) in document.assets() {
        match asset {
            Asset::Scene(scene) => {
                if let Some(excess) = prefabs.excess(document, scene) {
                    unplaceable.push(Problem::at(
                        path,
                        None,
                        format!("it {excess}; place fewer, or make them smaller"),
                    ));
                    continue;
                }
                let whole = prefabs.expand_scene(document, scene);
                for entity in scene.entities() {
                    let source = entity
                        .prefab
                        .as_ref()
                        .map(|instance| prefabs.source(document, &instance.source));
                    if let Some(Err(why)) = source {
                        let place = format!("{} › Prefab", entity.name);
                        unplaceable.push(Problem {
                            place,
                            entity: Some(entity.id),
                            ..Problem::at(path, None, why)
                        });
                    }
                }
                // What is wrong with a prefab is told once, at its source.
                let overridden = |part: crate::Part| {
                    let instance = scene.get(part.instance).and_then(|instance| instance.prefab.as_ref());
                    instance.is_some_and(|instance| {
                        instance
                            .overrides
                            .iter()
                            .any(|change| change.entity == Some(part.source))
                    })
                };
                let entities = Vec::from_iter(
                    whole
                        .descendants(None)
                        .filter(|entity| entity.part.is_none_or(overridden)),
                );
                let findings = crate::in_parallel(&entities, |entity| {
                    let stored = entity.prefab.as_ref().and_then(|_| scene.get(entity.id));
                    let mut findings = self::entity(document, &whole, entity);
                    findings.extend(
                        stored
                            .into_iter()
                            .flat_map(|stored| instance(document, &prefabs, scene, stored)),
                    );
                    findings
                });
                entities
                    .iter()
                    .zip(findings)
                    .for_each(|(entity, findings)| report(Some(path), Some(entity.id), findings));
            }
            Asset::Material(material) => report(Some(path), None, fields::<Material>(document, material)),
            Asset::Model(model) => {
                let mut findings = fields::<ModelSettings>(document, model.settings());
                findings.extend(model.content().err().map(|why| (String::new(), why.into())));
                let lost =
                    |(slot, path): (&String, _)| Some((slot.clone(), missing(document, AssetKind::Material, path)?));
                findings.extend(model.settings().materials.iter().filter_map(lost));
                report(Some(path), None, findings);
            }
            Asset::Clip(clip) => report(Some(path), None, fields::<crate::Animation>(document, clip)),
            Asset::Machine(states) => report(Some(path), None, machine(document, states)),
            Asset::TileSet(set) => report(Some(path), None, tile_set(document, set)),
            Asset::Blob(file) => report(Some(path), None, Vec::from_iter(blob(file))),
            Asset::Image(image) => {
                report(
                    Some(path),
                    None,
                    image
                        .fault()
                        .map(|why| (String::new(), why.into()))
                        .into_iter()
                        .collect(),
                );
            }
        }
    }
    problems.extend(unplaceable);
    problems.extend(names::problems(document, &prefabs));
    // What else seems wrong with such a file mostly comes of those names, and would get the wrong advice.
    let stale = names::stale(document);
    problems.retain(|problem| stale.iter().all(|other| other.file != problem.file));
    problems.splice(..0, stale);
    problems
}

/// The names that would break the project on another system.
fn unportable(document: &Document) -> impl Iterator<Item = Problem> {
    let mut seen = std::collections::HashMap::new();
    document.assets().filter_map(move |(path, _)| {
        let text = path.as_str();
        let twin = text.match_indices('/').map(|(end, _)| &text[..end]).chain([text]).find_map(|prefix| {
            let first = *seen.entry(crate::names::folded(prefix).collect::<String>()).or_insert(prefix);
            (first != prefix)
                .then(|| format!("{prefix} differs from {first} only in letter case or in how an accent is stored, which other systems ignore"))
        });
        Some(Problem {
            breaks: false,
            ..Problem::at(path, None, format!("{}; rename it", crate::names::forbidden(text).or(twin)?))
        })
    })
}

fn fields<T: schemars::JsonSchema + Serialize + Default>(document: &Document, held: &T) -> Vec<Finding> {
    let values = to_value(held);
    let finding = |field: &Field| {
        let mut items = field.kind.items(&values[&field.name]).iter();
        Some((
            field.label.clone(),
            items.find_map(|item| value(document, None, field.kind.item(), item))?,
        ))
    };
    Form::of::<T>().fields.iter().filter_map(finding).collect()
}

fn missing(document: &Document, kind: AssetKind, path: &AssetPath) -> Option<String> {
    // A damaged file is reported once, by itself.
    let found = document.asset(path).is_some_and(|asset| asset.kind() == kind) || document.damage_of(path).is_some();
    (!found).then(|| {
        format!(
            "the {} {path}{MISSING}; put the file back or choose another",
            kind.noun()
        )
    })
}

/// Scripts and shaders are checked by what compiles them.
fn blob(blob: &crate::Blob) -> Option<Finding> {
    match blob.kind() {
        AssetKind::Sound => blob.seconds().err().map(|why| (String::new(), why.into())),
        AssetKind::Table => blob
            .table()
            .err()
            .map(|(line, why)| (format!("line {line}"), why.clone())),
        AssetKind::Script | AssetKind::Shader => blob.encoding_fault().map(|(line, why)| (format!("line {line}"), why)),
        _ => None,
    }
}

fn tile_set(document: &Document, set: &TileSet) -> Vec<Finding> {
    let images = set
        .images()
        .filter_map(|path| missing(document, AssetKind::Image, path));
    let mut findings: Vec<_> = images.map(|message| ("Image".to_owned(), message)).collect();
    let rule_tiles = set
        .rule_tiles
        .as_ref()
        .and_then(|path| missing(document, AssetKind::TileSet, path));
    findings.extend(rule_tiles.map(|message| ("Rules".to_owned(), message)));
    for (index, _) in set.rules.iter().enumerate().filter(|(_, rule)| !rule.is_well_formed()) {
        findings.push((
            format!("Rule {}", index + 1),
            "its pattern is not a square of 1, 3, 5 or 7 cells".into(),
        ));
    }
    if let Some(size) = set.image.as_ref().and_then(|path| document.image(path)?.size())
        && set.grid.count(size).min_element() == 0
    {
        findings.push((
            "Tile size".into(),
            format!("no tile of this size fits on an image of {}×{}", size.x, size.y),
        ));
    }
    findings
}

fn entity(document: &Document, scene: &Scene, entity: &Entity) -> Vec<Finding> {
    let registry = document.registry();
    let place = |part: &str| format!("{} › {part}", entity.name);
    let mut findings = Vec::new();
    for (component, descriptor) in entity
        .components()
        .iter()
        .filter_map(|component| Some((component, registry.get(component.name())?)))
    {
        let values = descriptor.complete(component.to_rough_value());
        for field in &descriptor.form.fields {
            let items = field.kind.items(&values[&field.name]).iter();
            for message in items.filter_map(|item| value(document, Some(scene), field.kind.item(), item)) {
                findings.push((place(&format!("{} › {}", descriptor.label, field.label)), message));
            }
        }
    }
    for descriptor in entity
        .components()
        .iter()
        .filter_map(|component| registry.get(component.name()))
    {
        if !descriptor.suits(scene.kind) {
            findings.push((
                place(&descriptor.label),
                format!("it does nothing in a {} scene; remove it", scene.kind),
            ));
        }
        for needed in descriptor
            .needs(scene.kind)
            .filter(|needed| entity.component(needed).is_none())
        {
            findings.push((
                place(&descriptor.label),
                format!(
                    "it does nothing without a {}; add one",
                    registry.get(needed).map_or(needed, |needed| &needed.label)
                ),
            ));
        }
    }
    for kind in [AssetKind::Script, AssetKind::Shader] {
        let lost = entity
            .components()
            .iter()
            .filter_map(|component| missing(document, kind, &component.code(kind)?));
        findings.extend(lost.map(|message| (entity.name.clone(), message)));
    }
    if entity.has::<Environment>()
        && scene
            .descendants(None)
            .find(|other| other.has::<Environment>() && !scene.is_hidden(other.id))
            .is_some_and(|first| first.id != entity.id && !entity.hidden)
    {
        findings.push((
            place("Environment"),
            "only the first one in the Outliner counts; change that one, or hide it".into(),
        ));
    }
    findings.extend(
        tracks(document, scene, entity)
            .into_iter()
            .map(|message| (place("Animator"), message)),
    );
    findings.extend(part(document, scene, entity).map(|message| (place("Mesh"), message)));
    findings.extend(frames(document, entity).map(|message| (place("Sprite"), message)));
    findings.extend(
        tiles(document, entity)
            .into_iter()
            .map(|message| (place("Tiles"), message)),
    );
    findings
}

fn machine(document: &Document, machine: &crate::Machine) -> Vec<Finding> {
    let mut findings = Vec::new();
    for layer in &machine.layers {
        let lost = |state: &crate::State| {
            Some((
                state.name.clone(),
                missing(document, AssetKind::Clip, state.clip.as_ref()?)?,
            ))
        };
        findings.extend(layer.states.iter().filter_map(lost));
        for (index, state) in layer.states.iter().enumerate() {
            if layer.state(&state.name) != Some(index) {
                findings.push((
                    layer.name.clone(),
                    format!("two states are named \"{}\"; rename one", state.name),
                ));
            }
        }
        let ends = layer
            .transitions
            .iter()
            .flat_map(|way| way.from.iter().chain([&way.to]));
        let unknown = ends.filter(|name| layer.state(name).is_none());
        findings.extend(unknown.map(|name| {
            (
                layer.name.clone(),
                format!("a transition names the state \"{name}\", which is not there"),
            )
        }));
    }
    findings
}

/// A track whose target has gone is kept, since undoing or a new name may bring that back.
fn tracks(document: &Document, scene: &Scene, entity: &Entity) -> Vec<String> {
    let Some(animator) = entity.get::<Animator>() else {
        return Vec::new();
    };
    let (cast, mut messages) = (scene.cast(entity.id), std::collections::BTreeSet::new());
    for (path, clip) in document
        .clips_of(animator)
        .into_iter()
        .filter_map(|path| Some((path, document.clip(path)?)))
    {
        messages.extend(clip.tracks.iter().filter_map(|track| {
            let crate::Track {
                target,
                component,
                field,
                ..
            } = &**track;
            let lost = match cast.get(target.as_str()) {
                None => format!("\"{target}\", which is not under it"),
                Some(found) if found.component(component).is_none() => {
                    format!("the {component} of {}, which has none", found.name)
                }
                Some(found)
                    if component.starts_with("Transform")
                        && found.get::<Body>().is_some_and(|body| body.kind == BodyKind::Dynamic) =>
                {
                    return Some(format!(
                        "{path} cannot move {}, which is a dynamic body; make that kinematic",
                        found.name
                    ));
                }
                Some(_) => document
                    .registry()
                    .field(component, field)
                    .is_none()
                    .then(|| format!("{component} {field}, which is no field"))?,
            };
            Some(format!(
                "{path} has keys for {lost}; put that back, or delete the track in the Timeline"
            ))
        }));
    }
    messages.into_iter().collect()
}

fn part(document: &Document, scene: &Scene, entity: &Entity) -> Option<String> {
    let mesh = entity.get::<Mesh>().filter(|mesh| !mesh.part.is_empty())?;
    let path = mesh.model.as_ref()?;
    let Some(geometry) = document.model(path)?.content().ok()?.geometry(&mesh.part) else {
        return Some(format!("{path} has no part \"{}\"; choose another", mesh.part));
    };
    let (joints, root) = (&geometry.deformation()?.joints, scene.animator_of(entity.id)?);
    let cast = scene.cast(root.id);
    let (name, _) = joints
        .iter()
        .find(|(name, _)| !cast.contains_key(name.as_str()) && name != root.track_name())?;
    Some(format!(
        "its skin needs a bone named \"{name}\", and does not move without it"
    ))
}

fn instance(document: &Document, prefabs: &Prefabs, scene: &Scene, entity: &Entity) -> Vec<Finding> {
    let Some(instance) = &entity.prefab else {
        return Vec::new();
    };
    let messages = match prefabs.source(document, &instance.source) {
        Err(_) => Vec::new(),
        Ok(source) if source.kind != scene.kind => {
            vec![format!(
                "the prefab {} is {}, and shows nothing in a {} scene",
                instance.source, source.kind, scene.kind
            )]
        }
        Ok(_) if instance.overrides.is_empty() => Vec::new(),
        Ok(_) => {
            let lost = prefabs
                .expand(document, entity, true)
                .into_iter()
                .flat_map(|expanded| expanded.lost);
            let message = |change: crate::Override| {
                let what = format!("{} {}", change.component, change.field);
                format!(
                    "what the override of {} was for is gone from the prefab; revert it in the Inspector",
                    what.trim()
                )
            };
            lost.map(message).collect()
        }
    };
    messages
        .into_iter()
        .map(|message| (format!("{} › Prefab", entity.name), message))
        .collect()
}

fn frames(document: &Document, entity: &Entity) -> Option<String> {
    let sprite = entity.get::<Sprite>()?;
    let path = sprite.image.as_ref()?;
    let image = document.image(path).filter(|image| image.size().is_some())?;
    if let Some(book) = entity
        .get::<Flipbook>()
        .filter(|book| !book.clip.is_empty() && image.clip(&book.clip).is_none())
    {
        return Some(format!("{path} has no clip \"{}\"", book.clip));
    }
    let count = image.frame_count();
    let cycled = entity.get::<Flipbook>().map_or(0, |book| book.frames.max_element());
    let posed = entity
        .get::<Poses>()
        .map_or(0, |p| p.idle.max(p.run).max_element().max(p.jump).max(p.fall));
    let last = sprite.frame.max(cycled).max(posed);
    (last >= count).then(|| format!("{path} has no frame {last}; its last is {}", count - 1))
}

fn tiles(document: &Document, entity: &Entity) -> Vec<String> {
    // Most cells repeat a few tiles, and a small table of those seen lately spares hashing millions of them.
    let (mut used, mut lately) = (
        HashSet::new(),
        vec![Cell::EMPTY; if entity.tiles.is_empty() { 0 } else { 1 << 12 }],
    );
    let in_grid = entity.tiles.chunks().flat_map(|(_, chunk)| chunk.rows()).flatten();
    in_grid
        .chain(entity.tiles.stacked(CellRect::ALL).map(|tile| &tile.cell))
        .for_each(|cell| {
            if std::mem::replace(
                &mut lately[(cell.key().wrapping_mul(0x9e37_79b1) >> 20) as usize],
                *cell,
            ) != *cell
            {
                used.insert(*cell);
            }
        });
    let slot = |(slot, path): (usize, &AssetPath)| {
        let tiles = used.iter().filter(|cell| cell.slot() == slot).map(|cell| cell.tile());
        let Some(set) = document.tile_set(path) else {
            return tiles.min().and(missing(document, AssetKind::TileSet, path));
        };
        // A missing image is reported once, at its tile set.
        let whole = set
            .images()
            .all(|image| document.image(image).is_some_and(|image| image.size().is_some()));
        let lost = tiles
            .filter(|tile| whole && set.tile(*tile).value.is_none() && set.picture(*tile, document).is_none())
            .min()?
            .place();
        Some(format!(
            "it uses the tile at column {}, row {}, which {path} does not have",
            lost.x, lost.y
        ))
    };
    entity.tiles.sets().iter().enumerate().filter_map(slot).collect()
}

fn value(document: &Document, scene: Option<&Scene>, kind: &FieldKind, value: &Value) -> Option<String> {
    match kind {
        FieldKind::Number { range, .. } | FieldKind::Vector { range, .. } => {
            let numbers = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            // The numbers are `f32`s, so the limits are rounded as they were.
            let within = |number: f64| {
                range.contains(number) || (range.min as f32..=range.max as f32).contains(&(number as f32))
            };
            let bad = to_value(numbers.iter().find(|number| !number.as_f64().is_some_and(within))?);
            Some(format!("{bad} is not between {} and {}", range.min, range.max))
        }
        FieldKind::Asset(kind) => missing(document, *kind, &value.as_str()?.to_owned().try_into().ok()?),
        FieldKind::Entity => {
            let id = value.as_str()?.to_owned().try_into().ok()?;
            scene?
                .get(id)
                .is_none()
                .then(|| "the entity that it refers to is gone; choose another".to_owned())
        }
        FieldKind::Action => {
            let name = value.as_str().filter(|name| !name.is_empty())?;
            let known = document.settings().actions.iter().any(|action| action.name == name);
            (!known).then(|| format!("there is no input action \"{name}\"; add it in the project settings"))
        }
        FieldKind::Layer => {
            let name = value.as_str().filter(|name| !name.is_empty())?;
            let known = document.settings().layers.iter().any(|layer| layer == name);
            (!known).then(|| format!("there is no collision layer \"{name}\"; add it in the project settings"))
        }
        FieldKind::Choice(options) => {
            let word = value.as_str().filter(|word| !word.is_empty())?;
            options
                .iter()
                .all(|option| option != word)
                .then(|| format!("\"{word}\" is not one of its options; choose another"))
        }
        FieldKind::Record(form) => form
            .fields
            .iter()
            .filter(|field| field.applies(value))
            .find_map(|field| {
                let found = field
                    .kind
                    .items(&value[&field.name])
                    .iter()
                    .find_map(|item| self::value(document, scene, field.kind.item(), item))?;
                Some(if matches!(field.kind.item(), FieldKind::Record(_)) {
                    found
                } else {
                    format!("{}: {found}", field.label)
                })
            }),
        FieldKind::Assignment => match document.registry().assigned(value) {
            Some(field) => field
                .kind
                .items(&value["value"])
                .iter()
                .find_map(|item| self::value(document, scene, field.kind.item(), item)),
            None => Some("choose the field to set".into()),
        },
        FieldKind::Variable
        | FieldKind::AssetName(_)
        | FieldKind::EntityName
        | FieldKind::Component
        | FieldKind::Field
        | FieldKind::State
        | FieldKind::Template
        | FieldKind::Parameter
        | FieldKind::Message
        | FieldKind::Bus
        | FieldKind::Slot
        | FieldKind::Flag
        | FieldKind::Text
        | FieldKind::Color
        | FieldKind::Clip
        | FieldKind::Stretch
        | FieldKind::Part
        | FieldKind::Point
        | FieldKind::Place
        | FieldKind::List(_) => None,
    }
}
