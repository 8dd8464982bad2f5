//! The values in which an instance differs from its prefab: listing them, reverting them, and applying them to it.

use crate::Editor;
use backlot_document::components::{Transform, Transform3d};
use backlot_document::{AssetPath, Entity, FieldKind, Id, Override, Patch};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Some of an entity's overrides.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Overrides<'a> {
    /// For an instance, those of its parts too.
    All,
    /// That of one field of a component, or with an empty name that of the whole component.
    Field(&'a str, &'a str),
    /// Those at or under one place within a field that is a list, such as one value of a rule.
    Within(&'a str, &'a str, &'a [String]),
}

impl Editor {
    /// The instance that an entity is, or is a part of, as the document holds it. A game knows nothing of prefabs.
    fn stored_instance(&self, entity: &Entity) -> Option<&Arc<Entity>> {
        let id = entity
            .part
            .map(|part| part.instance)
            .or(entity.prefab.as_ref().map(|_| entity.id))?;
        self.document()
            .scene(self.scene_path()?)?
            .get(id)
            .filter(|stored| stored.prefab.is_some() && self.play.is_none())
    }

    /// The prefab that an entity is an instance or a part of.
    pub fn prefab_of(&self, entity: &Entity) -> Option<&AssetPath> {
        Some(&self.stored_instance(entity)?.prefab.as_ref()?.source)
    }

    /// A component that an instance has of its own counts as one.
    pub fn overrides(&self, entity: &Entity, which: Overrides) -> Vec<Override> {
        let Some(stored) = self.stored_instance(entity) else {
            return Vec::new();
        };
        let components = stored
            .components()
            .iter()
            .filter(|component| component.get::<Transform>().is_none() && component.get::<Transform3d>().is_none());
        let additions = components.map(|added| Override::new(None, added.name(), "", added.to_value()));
        let id = entity.part.map(|part| part.source);
        let wanted = |change: &Override| match which {
            Overrides::All => id.is_none() || change.entity == id,
            Overrides::Field(component, field) => {
                (change.entity, &*change.component, &*change.field) == (id, component, field)
            }
            Overrides::Within(component, field, within) => {
                (change.entity, &*change.component, &*change.field) == (id, component, field)
                    && change.within.starts_with(within)
            }
        };
        stored
            .prefab
            .iter()
            .flat_map(|instance| instance.overrides.clone())
            .chain(additions)
            .filter(wanted)
            .collect()
    }

    /// The selection's instances, each with those of its overrides.
    fn selected_overrides(&self, which: Overrides) -> BTreeMap<Id, (Entity, Vec<Override>)> {
        let mut found = BTreeMap::new();
        for (entity, stored) in self
            .selected()
            .filter_map(|entity| Some((entity, self.stored_instance(entity)?)))
        {
            found
                .entry(stored.id)
                .or_insert_with(|| (Entity::clone(stored), Vec::new()))
                .1
                .extend(self.overrides(entity, which));
        }
        found
    }

    fn without(&self, mut instance: Entity, overrides: &[Override]) -> Option<Patch> {
        Arc::make_mut(instance.prefab.as_mut()?)
            .overrides
            .retain(|change| !overrides.contains(change));
        overrides
            .iter()
            .filter(|change| change.entity.is_none() && change.field.is_empty())
            .for_each(|change| instance.remove(&change.component));
        Some(Patch::put(self.scene_path()?, instance))
    }

    /// Gives the selection its prefab's values again.
    pub fn revert_overrides(&mut self, which: Overrides) {
        let found = self.selected_overrides(which).into_values();
        self.apply(
            self.label("Revert"),
            found
                .filter_map(|(instance, overrides)| self.without(instance, &overrides))
                .collect(),
        );
    }

    /// Gives the prefab the selection's values, so that every instance has them.
    pub fn apply_overrides(&mut self, which: Overrides) {
        let label = self.label("Apply the changes of");
        for (instance, overrides) in self.selected_overrides(which).into_values() {
            let applied: Vec<_> = overrides
                .into_iter()
                .filter(|change| self.apply_override(&instance, change).is_some())
                .collect();
            self.preview(Vec::from_iter(self.without(instance, &applied)));
        }
        self.commit(label);
    }

    /// `None` if the prefab has no place for it, as for a reference to something outside the instance.
    fn apply_override(&mut self, instance: &Entity, change: &Override) -> Option<()> {
        let (world, document) = (self.world()?, self.document());
        let path = document.locate(&instance.prefab.as_ref()?.source)?.0;
        let source = world.prefabs().source(document, path).ok()?;
        let mut target = Entity::clone(source.get(change.entity.or(source.properties.root)?)?);
        if change.removes_entity() {
            self.preview(
                world
                    .prefabs()
                    .fold(document, path, [], source.branch(target.id).map(|entity| &**entity)),
            );
            return Some(());
        }
        change.apply(&mut target).then_some(())?;
        let outside = std::cell::Cell::new(false);
        target.redirect(
            document.registry(),
            |kind| *kind == FieldKind::Entity,
            |text| {
                let id = Id::try_from(text.to_owned())
                    .ok()
                    .filter(|id| source.get(*id).is_none() || *id == instance.id)?;
                let part = world
                    .scene()
                    .get(id)?
                    .part
                    .filter(|part| part.instance == instance.id)
                    .map(|part| part.source);
                let inside = part.or(source.properties.root.filter(|_| id == instance.id));
                outside.set(outside.get() || inside.is_none());
                Some(inside?.to_string().into())
            },
        );
        (!outside.get()).then_some(())?;
        self.preview(world.prefabs().fold(document, path, [target], []));
        Some(())
    }
}
