//! Making prefabs and unpacking them.

use super::placement::rehomed;
use crate::Editor;
use backlot_document::components::{Mesh, Transform, Transform3d};
use backlot_document::{
    Asset, AssetKind, AssetPath, Entity, FieldKind, Id, Instance, Order, Part, Patch, Scene, limits,
};
use serde_json::Value;
use std::collections::HashMap;
use std::sync::Arc;

fn is_reference(kind: &FieldKind) -> bool {
    *kind == FieldKind::Entity
}

fn id_of(text: &str) -> Option<Id> {
    text.to_owned().try_into().ok()
}

impl Editor {
    /// Why a scene cannot be placed in the one in view, if it cannot.
    pub(crate) fn refusal(&self, prefab: &AssetPath) -> Option<String> {
        let (document, path, scene) = (self.document(), self.scene_path()?, self.scene()?);
        let source = document.scene(prefab)?;
        let (outer, inner) = (&scene.properties.name, &source.properties.name);
        match source.kind == scene.kind {
            false => Some(format!(
                "{inner} is {}, and cannot go in a {} scene",
                source.kind, scene.kind
            )),
            true if prefab == path => Some(format!("{inner} cannot be placed in itself")),
            true if document.nests(prefab, path) => Some(format!(
                "{inner} cannot go here: it contains {outer}, which would then contain itself"
            )),
            true => match self.world()?.prefabs().source(document, prefab) {
                Ok(parts) if scene.entities().len() + parts.entities().len() > limits::ENTITIES => Some(format!(
                    "{inner} would take {outer} past the limit of {} entities",
                    limits::ENTITIES
                )),
                source => source.err(),
            },
        }
    }

    /// Moves the selection into a new prefab, and leaves an instance in its place.
    pub(crate) fn make_prefab(&mut self) {
        let (fresh, roots) = (self.ids.fresh(), self.selected_roots());
        let Some(((path, scene), first)) = self.scene_path().cloned().zip(self.scene()).zip(roots.first()) else {
            return;
        };
        let Some(stored) = self.document().scene(&path) else {
            return;
        };
        // Several go under a new root, where the largest stands.
        let size = |entity: &&Arc<Entity>| self.branch_box(entity.id).map_or(0.0, |bounds| bounds.size().length());
        let main = roots
            .iter()
            .rev()
            .max_by(|a, b| size(a).total_cmp(&size(b)))
            .unwrap_or(first);
        let mut instance = Entity::new(if roots.len() == 1 { main.id } else { fresh }, &main.name);
        (instance.parent, instance.order) = (main.parent, main.order.clone());
        let mut prefab = Scene::new(self.document().free_name(AssetKind::Scene, &main.name));
        (prefab.kind, prefab.properties.root) = (scene.kind, Some(instance.id));
        let mut root = if roots.len() == 1 {
            stored.get(main.id).map_or(instance.clone(), |root| Entity::clone(root))
        } else {
            instance.clone()
        };
        let unscaled = |scale: glam::Vec3| if roots.len() == 1 { scale } else { glam::Vec3::ONE };
        if scene.is_spatial() {
            instance.set(Transform3d {
                scale: unscaled(main.transform3d().scale),
                ..main.transform3d()
            });
            root.set(Transform3d::default());
        } else {
            instance.set(Transform {
                scale: unscaled(main.transform().scale.extend(1.0)).truncate(),
                ..main.transform()
            });
            root.set(Transform::default());
        }
        if roots.len() == 1 {
            (instance.hidden, instance.locked) = (std::mem::take(&mut root.hidden), std::mem::take(&mut root.locked));
        }
        (root.parent, root.order) = (None, Order::default());

        let above = scene.place(main.parent) * scene.own_place(&instance);
        let mut members = vec![root];
        for (top, order) in roots.iter().zip(Order::between(None, None, roots.len())) {
            let member = stored.get(top.id).filter(|_| roots.len() > 1);
            let member =
                member.map(|member| rehomed(scene, member, scene.place(Some(top.id)), (Some(instance.id), above)));
            members.extend(member.map(|mut member| {
                member.order = order;
                member
            }));
            members.extend(stored.descendants(Some(top.id)).map(|below| Entity::clone(below)));
        }
        let before: Vec<Arc<Entity>> = roots.iter().flat_map(|top| scene.branch(top.id)).cloned().collect();
        let moved: HashMap<Id, Id> = before
            .iter()
            .map(|entity| (entity.id, prefab.id_in(instance.id, entity.id)))
            .collect();
        let registry = self.document().registry().clone();
        let mut patches = Vec::new();
        for mut member in members {
            patches.push(Patch::Entity {
                scene: path.clone(),
                id: member.id,
                entity: None,
            });
            member.redirect(&registry, is_reference, |text| {
                (!moved.contains_key(&id_of(text)?)).then_some(Value::Null)
            });
            prefab.swap(member.id, Some(Arc::new(member)));
        }
        let (name, id) = (prefab.properties.name.clone(), instance.id);
        let source = self
            .document()
            .free_path("prefabs/", &name, AssetKind::Scene.endings()[0]);
        instance.prefab = Some(Arc::new(Instance {
            source: source.clone(),
            overrides: Vec::new(),
        }));
        patches.extend([
            Patch::put_asset(&source, Asset::Scene(Arc::new(prefab))),
            Patch::put(&path, instance),
        ]);
        self.preview(patches);

        // References into the prefab follow it, and those out of it become overrides.
        let mut relinked = self.relinked(&moved);
        for old in &before {
            let Some(now) = self.scene().and_then(|scene| scene.get(moved[&old.id])) else {
                continue;
            };
            let mut new = Entity::clone(now);
            let mut followed = Entity::clone(old);
            followed.redirect(&registry, is_reference, |text| {
                Some(moved.get(&id_of(text)?)?.to_string().into())
            });
            for (address, _, value) in followed.fields(&registry, is_reference) {
                new.set_field(&address.component, &address.field, value).ok();
            }
            relinked.extend((new != **now).then_some(new));
        }
        self.preview(self.put(relinked));
        self.commit(format!("Make the prefab {name}"));
        self.select([id]);
    }

    /// The entities of the scene in view that refer to one whose id has changed, with the new one.
    fn relinked(&self, moved: &HashMap<Id, Id>) -> Vec<Entity> {
        let relink = |old: &Arc<Entity>| {
            let mut new = Entity::clone(old);
            new.redirect(self.document().registry(), is_reference, |text| {
                Some(moved.get(&id_of(text)?)?.to_string().into())
            });
            (new != **old).then_some(new)
        };
        self.scene()
            .into_iter()
            .flat_map(Scene::entities)
            .filter_map(relink)
            .collect()
    }

    pub(crate) fn can_unpack(&self, entity: &Entity) -> bool {
        let source = |instance: &Instance| {
            self.world()
                .is_some_and(|world| world.prefabs().source(self.document(), &instance.source).is_ok())
        };
        entity.part.is_none()
            && entity
                .prefab
                .as_deref()
                .map_or_else(|| self.model_nodes(entity).len() > 1, source)
    }

    /// The entities that the nodes of an entity's whole model would be.
    fn model_nodes(&self, entity: &Entity) -> Vec<Entity> {
        let Some((mesh, path)) = entity
            .get::<Mesh>()
            .filter(|mesh| mesh.part.is_empty())
            .and_then(|mesh| Some((mesh, mesh.model.as_ref()?)))
        else {
            return Vec::new();
        };
        let mut nodes = self
            .document()
            .model(path)
            .map(|model| model.entities(path, entity.id))
            .unwrap_or_default();
        for node in &mut nodes {
            node.get::<Mesh>().cloned().into_iter().for_each(|old| {
                node.set(Mesh {
                    part: old.part,
                    ..mesh.clone()
                })
            });
        }
        nodes
    }

    /// Turns instances into ordinary entities, and whole models into an entity for each of their nodes.
    pub(crate) fn unpack(&mut self) {
        let label = self.label("Unpack");
        for entity in Vec::from_iter(self.selected().filter(|entity| self.can_unpack(entity)).cloned()) {
            if entity.prefab.is_some() {
                self.unpack_instance(&entity);
            } else {
                let mut bare = Entity::clone(&entity);
                bare.remove(<Mesh as backlot_document::ComponentType>::NAME);
                self.preview(self.put([bare].into_iter().chain(self.model_nodes(&entity))));
            }
        }
        self.commit(label);
    }

    /// Prefabs nested in it stay instances.
    pub(super) fn unpack_instance(&mut self, instance: &Entity) -> Option<()> {
        let (world, document) = (self.world()?, self.document());
        let source = world
            .prefabs()
            .source(document, &instance.prefab.as_ref()?.source)
            .ok()?;
        let (mut changed, mut gone, mut moved) = (Vec::new(), Vec::new(), HashMap::new());
        let mut root = instance.clone();
        root.prefab = source.properties.root.and_then(|root| source.get(root)?.prefab.clone());
        for original in source
            .entities()
            .filter(|original| Some(original.id) != source.properties.root)
        {
            let id = source.id_in(instance.id, original.id);
            let part = original.part.map(|inner| Part {
                instance: source.id_in(instance.id, inner.instance),
                source: inner.source,
            });
            moved.extend(part.map(|part| (id, part.instance.part(part.source))));
            let mut entity = world
                .scene()
                .get(id)
                .map_or(Entity::clone(original), |shown| Entity::clone(shown));
            entity.part = part;
            match world.scene().get(id) {
                Some(_) => changed.push(entity),
                None => gone.extend(part.map(|_| entity)),
            }
        }
        self.preview(
            world
                .prefabs()
                .fold(document, world.path(), [root].into_iter().chain(changed), &gone),
        );
        self.preview(self.put(if moved.is_empty() {
            Vec::new()
        } else {
            self.relinked(&moved)
        }));
        Some(())
    }
}
