//! The one visitor of references: every place where a project names an asset, an entity, a component, a field, an input
//! action, a variable or a state. Renaming, pasting, prefabs, checks and export all go through it.

use crate::assets::{Animation, Asset, Blob, Machine, Theme, TilePick, TileSet};
use crate::base::{AssetKind, AssetPath, Expressions, to_value};

use crate::components::{Sets, Traits};
use crate::project::Settings;
use crate::scene::{Component, Entity, Field, FieldKind, Form, Instance, Override, Registry};
use crate::tiles::Tiles;
use serde_json::{Map, Value};
use std::sync::{Arc, LazyLock};

/// What a name needs beside it to mean one thing.
#[derive(Clone, Copy, Debug, Default)]
pub struct Scope<'a> {
    /// The component that a field belongs to, and the field that a value is for.
    pub component: &'a str,
    pub field: &'a str,
    /// The scene in which an entity's name is looked up, or the clip that has a range.
    pub asset: Option<&'a str>,
    /// The line, if it stands in a script or an expression.
    pub line: Option<usize>,
    /// For a variable that is given a value here, what it is given.
    pub sets: Option<Sets>,
    /// Whether it is a variable of another entity than the one that names it.
    pub is_of_another: bool,
    /// Whether it is a name that stands by itself in an expression.
    pub is_bare: bool,
}

impl<'a> Scope<'a> {
    fn in_component(component: &'a str) -> Self {
        Self {
            component,
            ..Self::default()
        }
    }

    pub(super) fn in_field(component: &'a str, field: &'a str) -> Self {
        Self {
            component,
            field,
            ..Self::default()
        }
    }

    fn setting(sets: Sets) -> Self {
        Self {
            sets: Some(sets),
            ..Self::default()
        }
    }

    pub(super) fn in_asset(asset: &'a str) -> Self {
        Self {
            asset: Some(asset),
            ..Self::default()
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    pub kind: &'a FieldKind,
    /// A path, an id or a name.
    pub name: &'a str,
    pub scope: Scope<'a>,
}

impl Reference<'_> {
    /// Whether it names a variable that is an entity's, wherever it stands.
    pub(crate) fn is_of_some_entity(&self) -> bool {
        *self.kind == FieldKind::EntityVariable || self.scope.is_of_another || self.scope.sets == Some(Sets::Given)
    }
}

pub(crate) type Visit<'a> = &'a mut dyn FnMut(Reference) -> Option<Value>;
type Convert<'a> = &'a dyn Fn(Scope, &mut Value);

/// Calls a function with each reference of the wanted kinds, and puts what that returns in the reference's place.
pub struct Visitor<'a> {
    pub(super) registry: &'a Registry,
    pub(super) wanted: &'a dyn Fn(&FieldKind) -> bool,
    visit: Visit<'a>,
    convert: Option<Convert<'a>>,
    /// Whether what a script reads of an entity counts as a component even if none has that name.
    pub(super) takes_unknown_members: bool,
    /// The parameters of the rule group that it is in, which hide variables.
    pub(super) locals: Vec<String>,
    /// Within a component, whether `item` is the entity of a For each, and not the row of a List.
    pub(super) is_in_for_each: Option<bool>,
}

/// The kind of asset that the component of a script, a shader or a rule group stands for.
fn code_kind(component: &str) -> Option<AssetKind> {
    AssetKind::of(component)
        .map(|(kind, _)| kind)
        .filter(|kind| kind.is_component())
}

impl<'a> Visitor<'a> {
    pub fn new(registry: &'a Registry, wanted: &'a dyn Fn(&FieldKind) -> bool, visit: Visit<'a>) -> Self {
        Self {
            registry,
            wanted,
            visit,
            convert: None,
            takes_unknown_members: false,
            locals: Vec::new(),
            is_in_for_each: None,
        }
    }

    /// Also passes each stored value of a designer's own field through a function, which takes it out by making it null.
    #[must_use]
    pub fn converting(self, convert: Convert<'a>) -> Self {
        Self {
            convert: Some(convert),
            ..self
        }
    }

    /// Also takes for a component what a script reads of an entity, even if none has that name.
    #[must_use]
    pub(crate) fn with_unknown_members(self) -> Self {
        Self {
            takes_unknown_members: true,
            ..self
        }
    }

    pub(super) fn replacement(&mut self, kind: &FieldKind, name: &str, scope: Scope) -> Option<Value> {
        if name.is_empty() || !(self.wanted)(kind) {
            return None;
        }
        let reference = Reference { kind, name, scope };
        if reference.may_be_local() && self.locals.iter().any(|local| local == name) {
            return None;
        }
        (self.visit)(reference)
    }

    fn name(&mut self, kind: &FieldKind, name: &mut String, scope: Scope) {
        if let Some(Value::String(new)) = self.replacement(kind, name, scope) {
            *name = new;
        }
    }

    pub fn path(&mut self, kind: AssetKind, path: &mut AssetPath) {
        self.path_in(kind, path, Scope::default());
    }

    fn path_in(&mut self, kind: AssetKind, path: &mut AssetPath, scope: Scope) {
        let new = self.replacement(&FieldKind::Asset(kind), path.as_str(), scope);
        if let Some(new) = new.and_then(|new| serde_json::from_value(new).ok()) {
            *path = new;
        }
    }

    pub fn variable(&mut self, name: &mut String) {
        self.name(&FieldKind::Variable, name, Scope::default());
    }

    pub fn component_name(&mut self, name: &mut String) {
        let kind = code_kind(name).map_or(FieldKind::Component, FieldKind::Asset);
        self.name(&kind, name, Scope::default());
    }

    pub(super) fn value(&mut self, kind: &FieldKind, value: &mut Value, scope: Scope) {
        match (kind, &mut *value) {
            _ if !kind.holds(self.wanted) => {}
            (FieldKind::List(item), Value::Array(items)) => {
                for inner in items {
                    self.value(item, inner, scope);
                }
            }
            (FieldKind::Record(form), _) => self.item(form, value, scope),
            (FieldKind::Component, Value::String(name)) if scope.line.is_none() && code_kind(name).is_some() => {
                self.component_name(name);
            }
            (FieldKind::Assignment, Value::Object(assignment)) => {
                let text = |key: &str| {
                    assignment
                        .get(key)
                        .and_then(Value::as_str)
                        .unwrap_or_default()
                        .to_owned()
                };
                let mut component = text("component");
                let mut field = text("field");
                self.field(&mut component, &mut field, assignment.get_mut("value"));
                assignment.insert("component".into(), component.into());
                assignment.insert("field".into(), field.into());
            }
            (FieldKind::Template, Value::String(text)) => self.template(text, scope),
            (FieldKind::Tile, Value::String(text)) => {
                if let Some(mut pick) = TilePick::parse(text) {
                    self.path_in(AssetKind::TileSet, &mut pick.tile_set, scope);
                    *text = pick.to_string();
                }
            }
            (FieldKind::Expression, Value::String(text)) => self.expression(text, None, scope),
            (_, Value::String(name)) => {
                if let Some(new) = self.replacement(kind, name, scope) {
                    *value = new;
                }
            }
            _ => {}
        }
    }

    /// One of a list of records.
    fn item(&mut self, form: &Form, item: &mut Value, scope: Scope) {
        let complete = form.completed(item);
        self.record(form, item, scope, |field| field.applies(&complete));
    }

    fn record(&mut self, form: &Form, record: &mut Value, scope: Scope, applies: impl Fn(&Field) -> bool) {
        let asset_in = |field: &str| record.get(field).and_then(Value::as_str).map(str::to_owned);
        let scene = asset_in("scene");
        let clip = asset_in("clip");
        let is_on_another = record.get("who").is_some_and(|who| who != "this");
        let outer = self.is_in_for_each;
        self.is_in_for_each = Some(outer == Some(true) || record.get("do").is_some_and(|kind| kind == "for_each"));
        self.expressions(form, record, scope);
        for field in form.fields.iter().filter(|field| applies(field)) {
            if *field.kind.item() == FieldKind::Nested {
                for inner in record
                    .get_mut(&field.name)
                    .and_then(Value::as_array_mut)
                    .into_iter()
                    .flatten()
                {
                    self.item(form, inner, scope);
                }
                continue;
            }
            let asset = if field.kind == FieldKind::Stretch {
                &clip
            } else {
                &scene
            };
            if let Some(value) = record.get_mut(&field.name) {
                self.value(
                    &field.kind,
                    value,
                    Scope {
                        field: &field.name,
                        asset: asset.as_deref(),
                        sets: field.sets,
                        is_of_another: is_on_another && field.sets.is_some(),
                        ..scope
                    },
                );
            }
        }
        self.is_in_for_each = outer;
    }

    /// A field that is named with its component, as a track, an override or the action Set field names one.
    fn field(&mut self, component: &mut String, field: &mut String, value: Option<&mut Value>) {
        let scope = Scope::in_field(component, field);
        if let Some(value) = value {
            if let Some(known) = self.registry.field(component, field) {
                self.value(&known.kind, value, scope);
            }
            if let Some(convert) = self.convert {
                convert(scope, value);
            }
        }
        self.name(&FieldKind::Field, field, Scope::in_component(component));
        self.component_name(component);
    }

    /// A component as its name and an object of its fields.
    pub fn component(&mut self, name: &mut String, fields: &mut Value) {
        let descriptor = self.registry.get(name);
        if let Some(descriptor) = descriptor {
            self.record(&descriptor.form, fields, Scope::in_component(name), |_| true);
        }
        if descriptor.is_none_or(|known| known.custom)
            && let Some(fields) = fields.as_object_mut()
        {
            self.custom_fields(name, fields);
        }
        self.component_name(name);
    }

    /// The fields of a designer's own component can be renamed, and their values converted.
    fn custom_fields(&mut self, component: &str, fields: &mut Map<String, Value>) {
        for (old_name, mut value) in std::mem::take(fields) {
            let mut is_taken_out = false;
            if let Some(convert) = self.convert {
                let was_null = value.is_null();
                convert(Scope::in_field(component, &old_name), &mut value);
                is_taken_out = value.is_null() && !was_null;
            }
            let mut name = old_name.clone();
            self.name(&FieldKind::Field, &mut name, Scope::in_component(component));
            // Of two values for one field, the one that is being renamed wins.
            if !is_taken_out && (name != old_name || !fields.contains_key(&name)) {
                fields.insert(name, value);
            }
        }
    }

    pub fn tiles(&mut self, tiles: &mut Tiles) {
        for set in tiles.sets_mut() {
            self.path(AssetKind::TileSet, set);
        }
    }

    pub fn override_value(&mut self, change: &mut Override) {
        if change.component.is_empty() {
            return;
        }
        if change.field.is_empty() {
            return self.component(&mut change.component, &mut change.value);
        }
        if change.within.is_empty() {
            return self.field(&mut change.component, &mut change.field, Some(&mut change.value));
        }
        let field = self.registry.field(&change.component, &change.field);
        if let ([record @ .., all, name], Value::String(text)) = (&change.within[..], &mut change.value)
            && all == Expressions::KEY
        {
            let replaced = [record, std::slice::from_ref(name)].concat();
            return self.expression(
                text,
                field.and_then(|field| field.kind.within(&replaced)),
                Scope::default(),
            );
        }
        if let Some(kind) = field.and_then(|field| field.kind.within(&change.within)) {
            self.value(kind, &mut change.value, Scope::default());
        }
    }

    /// Whether a component may hold a wanted reference. Looking into one means turning it into JSON.
    fn concerns(&self, component: &Component) -> bool {
        let descriptor = self.registry.get(component.name());
        component.untyped_fields().is_some()
            || descriptor.is_some_and(|known| known.form.fields.iter().any(|field| field.kind.holds(self.wanted)))
    }

    /// Shows the references in the uncommon components of an entity that is expanded, and changes nothing.
    pub(crate) fn look_into(&mut self, entity: &Entity) {
        for component in entity.components() {
            if !component.traits().contains(Traits::COMMON) && self.concerns(component) {
                self.component(&mut component.name().to_owned(), &mut component.to_rough_value());
            }
        }
    }

    pub fn entity(&mut self, entity: &mut Entity) {
        self.tiles(&mut entity.tiles);
        if let Some(shared) = &mut entity.prefab {
            let mut instance = Instance::clone(shared);
            self.path(AssetKind::Scene, &mut instance.source);
            for change in &mut instance.overrides {
                self.override_value(change);
            }
            if instance != **shared {
                instance.overrides.sort_by(Override::order);
                *shared = Arc::new(instance);
            }
        }
        let components: Vec<Component> = entity
            .components()
            .iter()
            .filter(|part| self.concerns(part))
            .cloned()
            .collect();
        for old in components {
            let mut name = old.name().to_owned();
            let before = old.to_value();
            let mut fields = before.clone();
            self.component(&mut name, &mut fields);
            // A value that does not suit its field leaves the old reference, which Problems then lists.
            if (name != old.name() || fields != before)
                && let Ok(new) = Registry::built_in().decode(&name, fields)
            {
                entity.remove(old.name());
                entity.insert(new);
            }
        }
    }

    fn clip(&mut self, clip: &mut Animation) {
        let scope = Scope {
            field: "blends",
            ..Scope::default()
        };
        for name in &mut clip.blends {
            self.name(&FieldKind::AssetName(AssetKind::Clip), name, scope);
        }
        for name in clip
            .events
            .iter_mut()
            .map(|event| &mut event.name)
            .chain([&mut clip.end_event])
        {
            self.name(&FieldKind::Variable, name, Scope::setting(Sets::Any));
        }
        for track in &mut clip.tracks {
            let mut component = track.component.clone();
            let mut field = track.field.clone();
            // Only words can be references.
            let words = if track.width == 0 { track.keys.len() } else { 0 };
            for index in 0..words {
                let Some(old) = track.keys[index].value.word.clone() else {
                    continue;
                };
                let mut word = Value::clone(&old);
                self.field(&mut component.clone(), &mut field.clone(), Some(&mut word));
                if word != *old {
                    Arc::make_mut(track).keys[index].value.word = Some(word.into());
                }
            }
            self.field(&mut component, &mut field, None);
            if (&component, &field) != (&track.component, &track.field) {
                let track = Arc::make_mut(track);
                track.component = component;
                track.field = field;
            }
        }
    }

    fn machine(&mut self, machine: &mut Machine) {
        for layer in &mut machine.layers {
            for state in &mut layer.states {
                let Some(clip) = &mut state.clip else { continue };
                self.name(&FieldKind::Stretch, &mut state.range, Scope::in_asset(clip.as_str()));
                self.path(AssetKind::Clip, clip);
            }
            for condition in layer.transitions.iter_mut().flat_map(|transition| &mut transition.when) {
                self.name(&FieldKind::Parameter, &mut condition.parameter, Scope::default());
            }
        }
    }

    fn tile_set(&mut self, set: &mut TileSet) {
        for path in set.references_mut() {
            self.path(
                AssetKind::of(path.as_str()).map_or(AssetKind::Image, |(kind, _)| kind),
                path,
            );
        }
        for tile in set.tiles.values_mut() {
            self.name(&FieldKind::Variable, &mut tile.variable, Scope::setting(Sets::Flag));
            for (mut name, mut fields) in std::mem::take(&mut tile.components) {
                self.component(&mut name, &mut fields);
                fields.sort_all_objects();
                tile.components.insert(name, fields);
            }
        }
    }

    /// Returns the asset as it has become, if it has changed.
    pub fn asset(&mut self, old: &Asset) -> Option<Asset> {
        let mut asset = old.clone();
        match &mut asset {
            Asset::Scene(scene) => {
                let changed: Vec<Entity> = scene
                    .entities()
                    .filter_map(|entity| self.changed_entity(entity))
                    .collect();
                if changed.is_empty() {
                    return None;
                }
                for entity in changed {
                    Arc::make_mut(scene).swap(entity.id, Some(Arc::new(entity)));
                }
                return Some(asset);
            }
            Asset::TileSet(set) => self.tile_set(Arc::make_mut(set)),
            Asset::Clip(clip) => self.clip(Arc::make_mut(clip)),
            Asset::Machine(machine) => self.machine(Arc::make_mut(machine)),
            Asset::RuleGroup(group) => self.rule_group(Arc::make_mut(group)),
            Asset::Theme(theme) => {
                static FORM: LazyLock<Form> = LazyLock::new(Form::of::<Theme>);
                let mut fields = to_value(&**theme);
                self.record(&FORM, &mut fields, Scope::default(), |_| true);
                *theme = serde_json::from_value(fields).ok()?;
            }
            Asset::Language(language) => self.language(Arc::make_mut(language)),
            Asset::Blob(blob) if blob.kind() == AssetKind::Dialogue => {
                *blob = Blob::new(
                    AssetKind::Dialogue,
                    self.dialogue(blob.text(), blob.ink())?.into_bytes(),
                );
            }
            Asset::Material(material) => {
                for map in Arc::make_mut(material).maps_mut().into_iter().flatten() {
                    self.path(AssetKind::Image, map);
                }
            }
            Asset::Model(model) => {
                let mut settings = model.settings().clone();
                for material in settings.materials.values_mut() {
                    self.path(AssetKind::Material, material);
                }
                *model = model.with_settings(settings);
            }
            Asset::Blob(blob) if blob.kind() == AssetKind::Script => {
                *blob = Blob::new(AssetKind::Script, self.script(blob.text())?.into_bytes());
            }
            Asset::Blob(blob) if blob.kind() == AssetKind::Font => {
                let font = blob.bitmap_font()?.ok()?;
                let mut pages = font.pages.clone();
                for page in &mut pages {
                    self.path(AssetKind::Image, page);
                }
                if pages != font.pages {
                    let mut font = font.clone();
                    font.pages = pages;
                    *blob = Blob::of_font(&font);
                }
            }
            // What a link names is not thereby in use.
            Asset::Image(_) | Asset::Blob(_) | Asset::Link(_) => {}
        }
        (asset != *old).then_some(asset)
    }

    /// Returns the entity as it has become, if it has changed.
    pub fn changed_entity(&mut self, old: &Entity) -> Option<Entity> {
        if old.prefab.is_none()
            && old.tiles.sets().is_empty()
            && !old.components().iter().any(|part| self.concerns(part))
        {
            return None;
        }
        let mut entity = old.clone();
        self.entity(&mut entity);
        (entity != *old).then_some(entity)
    }

    pub fn settings(&mut self, settings: &mut Settings) {
        let assets = [
            ("start_scene", AssetKind::Scene, &mut settings.start_scene),
            ("network_scene", AssetKind::Scene, &mut settings.network_scene),
            ("icon", AssetKind::Image, &mut settings.icon),
            ("theme", AssetKind::Theme, &mut settings.theme),
        ];
        let fonts = settings.fonts.iter_mut().map(|font| ("fonts", AssetKind::Font, font));
        let languages = settings
            .languages
            .iter_mut()
            .map(|file| ("languages", AssetKind::Language, file));
        for (field, kind, path) in assets.into_iter().chain(fonts).chain(languages) {
            if let Some(path) = path {
                self.path_in(kind, path, Scope::in_field("", field));
            }
        }
        for mark in &mut settings.always_export {
            if let Some((kind, _)) = AssetKind::of(mark.as_str()) {
                self.path_in(kind, mark, Scope::in_field("", "always_export"));
            }
        }
        for stamp in &mut settings.stamps {
            self.tiles(stamp);
        }
        self.name(&FieldKind::Action, &mut settings.next_camera, Scope::default());
        self.name(&FieldKind::Action, &mut settings.own_menu, Scope::default());
        for variable in &mut settings.lasting {
            self.name(&FieldKind::Variable, variable, Scope::default());
        }
        for layer in settings.apart.iter_mut().flatten() {
            self.name(&FieldKind::Layer, layer, Scope::default());
        }
    }
}

impl Entity {
    /// The references of the wanted kinds in it, however deep: paths, ids or names.
    pub fn words(&self, registry: &Registry, wanted: impl Fn(&FieldKind) -> bool) -> Vec<String> {
        let mut words = Vec::new();
        let mut collect = |reference: Reference| {
            words.push(reference.name.to_owned());
            None
        };
        Visitor::new(registry, &wanted, &mut collect).changed_entity(self);
        words
    }

    /// Rewrites the references of the wanted kinds for which `replace` has a new value.
    pub fn redirect(
        &mut self,
        registry: &Registry,
        wanted: impl Fn(&FieldKind) -> bool,
        mut replace: impl FnMut(&str) -> Option<Value>,
    ) {
        Visitor::new(registry, &wanted, &mut |reference| replace(reference.name)).entity(self);
    }
}
