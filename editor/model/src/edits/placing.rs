//! Putting assets into a scene: what a drop from Assets would do, its preview, and doing it.

use super::placement::empty_at;
use crate::space::Spot;
use crate::{Editor, Pointer};
use backlot_document::components::{Animator, Billboard, Block, BlockShape, Mesh, Sound, Transform3d};
use backlot_document::{
    Aabb, Asset, AssetKind, AssetPath, Document, Entity, FieldKind, Form, Id, IdSource, Instance, Material, Scene,
};
use backlot_sim::World;
use glam::{Affine3A, Vec3};
use std::sync::{Arc, Mutex, PoisonError};

/// What dropping an asset would do.
#[derive(Clone, Debug)]
pub enum Landing {
    /// Adds it, as this world shows it, in this place.
    Place(Arc<World>, Affine3A),
    /// Gives an entity the material or one made from the image, or the model, sound, clip, state machine, script or shader.
    Paint(Id),
    Refused(String),
}

/// An asset, its frame, and the editor's revision.
type Subject = (AssetPath, u32, u64);

/// The world of the asset that was last previewed.
#[derive(Default)]
pub(crate) struct Previewed(Mutex<Option<(Subject, Arc<World>)>>);

/// An entity that shows an asset, as the document would hold it, without a place.
fn showing(document: &Document, (path, frame): (&AssetPath, u32), mut entity: Entity) -> Option<Entity> {
    let asset = document.asset(path)?;
    entity.name = if asset.kind() == AssetKind::Scene {
        asset.name(path).into()
    } else {
        Form::label(&path.stem().replace('-', "_"))
    };
    match asset {
        Asset::Scene(_) => {
            entity.prefab = Some(Arc::new(Instance {
                source: path.clone(),
                overrides: Vec::new(),
            }))
        }
        Asset::Model(_) => entity.set(Mesh::of(path)),
        Asset::Image(_) => entity.set(Billboard {
            image: Some(path.clone()),
            frame,
            ..Billboard::default()
        }),
        Asset::Material(_) => {
            entity.set(Block {
                shape: BlockShape::Sphere,
                sides: 48,
                material: Some(path.clone()),
                texture_size: 0.0,
                ..Block::default()
            });
        }
        Asset::Blob(blob) if blob.kind() == AssetKind::Sound => {
            // What is long is most likely music.
            entity.set(Sound {
                sound: Some(path.clone()),
                music: blob.seconds().is_ok_and(|seconds| seconds > 8.0),
                ..Sound::default()
            })
        }
        Asset::TileSet(_) | Asset::Clip(_) | Asset::Machine(_) | Asset::Blob(_) => return None,
    }
    Some(entity)
}

/// A world with one asset alone in it: a model, a prefab, a material on a ball, or an image on a billboard.
pub fn showcase(document: &Document, path: &AssetPath, frame: u32) -> Option<World> {
    let mut scene = Scene::spatial("");
    scene.kind = document.scene(path).map_or(scene.kind, |source| source.kind);
    scene.push(
        None,
        showing(document, (path, frame), Entity::new(IdSource::seeded(0).fresh(), ""))?,
    );
    Some(World::of(document, &AssetPath::for_name("", "preview", ""), &scene))
}

impl Editor {
    pub(crate) fn previewed(&self, path: &AssetPath, frame: u32) -> Option<Arc<World>> {
        let (mut last, key) = (
            self.tools.previewed.0.lock().unwrap_or_else(PoisonError::into_inner),
            (path.clone(), frame, self.revision()),
        );
        if last.as_ref().is_none_or(|(known, _)| *known != key) {
            *last = Some((key, Arc::new(showcase(self.document(), path, frame)?)));
        }
        last.as_ref().map(|(_, world)| world.clone())
    }

    /// What an asset covers about its own origin.
    pub(crate) fn extent_of(&self, path: &AssetPath, frame: u32) -> Aabb {
        self.previewed(path, frame)
            .and_then(|world| world.space().bounds())
            .unwrap_or_default()
    }

    /// A new entity that shows an asset, ready for [`Editor::put`].
    pub(crate) fn piece(&self, asset: (&AssetPath, u32), id: Id, place: Transform3d) -> Option<Entity> {
        let (world, document) = (self.world()?, self.document());
        let mut entity = showing(document, asset, empty_at(world.scene(), id, "", place.position))?;
        if world.scene().is_spatial() {
            entity.set(place.rounded());
        }
        Some(
            world
                .prefabs()
                .expand(document, &entity, false)
                .map_or(entity, |expanded| expanded.root),
        )
    }

    /// Stands something of this extent on a floor, or hangs it on a wall with its front outwards.
    pub(crate) fn resting(&self, extent: Aabb, spot: Spot, invert_snap: bool) -> Transform3d {
        // A kit's floor reaches a little below its origin on purpose.
        let lift = |sunk: f32| if sunk > 0.15 { sunk } else { 0.0 };
        let point = self.snapped_spot(spot, invert_snap);
        match spot.entity {
            Some(_) if spot.is_wall() => {
                let outwards = spot.normal.with_y(0.0).normalize();
                let rotation = Vec3::Y * (outwards.x.atan2(outwards.z).to_degrees() * 100.0).round() / 100.0;
                Transform3d {
                    rotation,
                    ..Transform3d::at(point + outwards * lift(-extent.min.z))
                }
            }
            Some(_) if spot.normal.y < 0.0 => Transform3d::at(point - Vec3::Y * extent.max.y.max(0.0)),
            _ => Transform3d::at(point + Vec3::Y * lift(-extent.min.y)),
        }
    }

    fn place_for(&self, path: &AssetPath, frame: u32, pointer: Pointer) -> Transform3d {
        match self.is_spatial() {
            true => self.resting(
                self.extent_of(path, frame),
                self.spot(pointer.at, |_| true),
                pointer.ctrl,
            ),
            false => Transform3d::at(self.snapped(pointer.at, pointer.ctrl).extend(0.0)),
        }
    }

    /// An opaque image textures the block that it is dropped on, and any other becomes a billboard; Shift swaps the two.
    pub fn landing(&self, path: &AssetPath, frame: u32, pointer: Pointer) -> Landing {
        let (Some(asset), Some(scene)) = (self.document().asset(path), self.scene()) else {
            return Landing::Refused(String::new());
        };
        if let Some(id) = self.takes_model(self.figure_of(path).as_ref().unwrap_or(path), pointer) {
            return Landing::Paint(id);
        }
        if let Some((id, ..)) = self.takes_sound(path, pointer) {
            return Landing::Paint(id);
        }
        let under = || {
            self.spot(pointer.at, |_| true)
                .entity
                .and_then(|id| scene.get(id))
                .filter(|entity| !scene.is_locked(entity.id))
        };
        let refusal = match asset {
            Asset::Scene(_) => self.refusal(path),
            Asset::TileSet(_) => Some("Select a tile layer to paint with a tile set".into()),
            Asset::Blob(blob) if blob.kind() == AssetKind::Sound => None,
            Asset::Blob(blob) if !blob.kind().is_code() => Some(format!(
                "A {} is used by a screen text; choose it in the Inspector",
                blob.kind().noun()
            )),
            Asset::Clip(_) | Asset::Machine(_) | Asset::Blob(_) => {
                let target = self.pick(pointer.at).filter(|id| {
                    scene
                        .get(*id)
                        .is_some_and(|entity| !crate::picking::is_backdrop(entity))
                });
                return target.map_or(
                    Landing::Refused("Drop it on the entity that is to have it".into()),
                    Landing::Paint,
                );
            }
            _ if !scene.is_spatial() => Some(format!(
                "A {} needs a 3D scene; the File menu makes one",
                asset.kind().noun()
            )),
            Asset::Material(_) => {
                let target = under().filter(|entity| entity.has::<Block>() || entity.has::<Mesh>());
                return target.map_or(
                    Landing::Refused("Drop the material on a block or a model".into()),
                    |entity| Landing::Paint(entity.id),
                );
            }
            Asset::Image(image) => {
                let opaque = image.pixels().is_ok_and(|pixels| {
                    pixels
                        .pixels()
                        .step_by(1 + pixels.len() / 40_000)
                        .all(|pixel| pixel[3] > 0)
                });
                if let Some(block) = under().filter(|entity| entity.has::<Block>() && opaque != pointer.shift) {
                    return Landing::Paint(block.id);
                }
                None
            }
            Asset::Model(model) => model.content().err().map(|why| format!("{path}: {why}")),
        };
        match (refusal, self.previewed(path, frame)) {
            (None, Some(world)) => Landing::Place(world, self.place_for(path, frame, pointer).matrix()),
            (refusal, _) => Landing::Refused(refusal.unwrap_or_default()),
        }
    }

    /// The entity under the pointer that has a field for a sound, with the first such component and field.
    fn takes_sound(&self, path: &AssetPath, pointer: Pointer) -> Option<(Id, String, String)> {
        self.document()
            .blob(path)
            .filter(|blob| blob.kind() == AssetKind::Sound && !pointer.shift)?;
        let entity = self.scene()?.get(self.pick(pointer.at)?)?;
        let mut forms = self
            .document()
            .registry()
            .descriptors()
            .iter()
            .filter(|descriptor| entity.component(&descriptor.name).is_some());
        forms.find_map(|descriptor| {
            let field = descriptor
                .form
                .fields
                .iter()
                .find(|field| field.kind == FieldKind::Asset(AssetKind::Sound))?;
            Some((entity.id, descriptor.name.clone(), field.name.clone()))
        })
    }

    /// The prefab that was imported with an animated model, and has its bones and clips.
    pub(super) fn figure_of(&self, model: &AssetPath) -> Option<AssetPath> {
        self.document().model(model)?;
        let plays = |scene: &Scene| {
            scene
                .properties
                .root
                .and_then(|root| scene.get(root))
                .is_some_and(|root| root.has::<Animator>())
        };
        let shows = |entity: &Arc<Entity>| {
            entity
                .get::<Mesh>()
                .is_some_and(|mesh| mesh.model.as_ref() == Some(model) && !mesh.part.is_empty())
        };
        let mut found = self
            .document()
            .scenes()
            .filter(|(path, scene)| plays(scene) && scene.entities().any(shows) && self.refusal(path).is_none());
        found.next().map(|(path, _)| path.clone())
    }

    /// Does what [`Editor::landing`] says; in a 2D scene, an image becomes a sprite, or takes a starter picture's place.
    pub fn drop_asset(&mut self, path: &AssetPath, frame: u32, pointer: Pointer) {
        if !self.is_spatial() && self.document().image(path).is_some() {
            return match self.takes_picture(path, pointer) {
                Some(id) => self.give_picture(id, path, frame),
                None => self.place_sprite(path, frame, pointer),
            };
        }
        let (id, figure) = (self.ids.fresh(), self.figure_of(path));
        let path = figure.as_ref().unwrap_or(path);
        match self.landing(path, frame, pointer) {
            Landing::Refused(why) => self.notice = Some(why),
            Landing::Paint(target)
                if self.document().clip(path).is_some() || self.document().machine(path).is_some() =>
            {
                self.give_motion(target, path)
            }
            Landing::Paint(target) if let Some((_, component, field)) = self.takes_sound(path, pointer) => {
                self.select([target]);
                self.preview_field(&component, &field, |_| path.as_str().into());
                self.commit(self.label("Change the sound of"));
            }
            Landing::Paint(target) if self.document().blob(path).is_some() => {
                self.select([target]);
                self.add_component(path.as_str());
            }
            Landing::Paint(target) if self.takes_model(path, pointer).is_some() => self.give_model(target, path),
            Landing::Paint(target) => self.paint(target, path),
            Landing::Place(..) => {
                self.piece((path, frame), id, self.place_for(path, frame, pointer))
                    .into_iter()
                    .for_each(|entity| self.add_entity(entity, Vec::new()));
                self.select([id]);
            }
        }
    }

    /// Gives a material to an entity, or to all that are selected if it is one of them.
    fn paint(&mut self, target: Id, path: &AssetPath) {
        let material = match self.document().image(path) {
            Some(_) => self.preview_material_of(path),
            None => path.clone(),
        };
        let ids = if self.selection.contains(&target) {
            Vec::from_iter(self.selection.clone())
        } else {
            vec![target]
        };
        let patches = self.changed(&ids, |entity| {
            entity.get::<Block>().cloned().into_iter().for_each(|block| {
                entity.set(Block {
                    material: Some(material.clone()),
                    ..block
                })
            });
            entity.get::<Mesh>().cloned().into_iter().for_each(|mesh| {
                entity.set(Mesh {
                    material: Some(material.clone()),
                    ..mesh
                })
            });
        });
        self.apply(self.label_for("Change the material of", &ids), patches);
    }

    /// The material whose texture is this image. If there is none, one is made, and a gesture is then open.
    pub fn preview_material_of(&mut self, image: &AssetPath) -> AssetPath {
        let document = self.document();
        let shows = |path: &&AssetPath| {
            document
                .material(path)
                .is_some_and(|material| material.texture.as_ref() == Some(image))
        };
        if let Some(known) = document.paths(AssetKind::Material).find(shows) {
            return known.clone();
        }
        let pixel_art = document
            .image(image)
            .and_then(|image| image.size())
            .is_some_and(|size| size.max_element() <= 64);
        let material = Material {
            texture: Some(image.clone()),
            pixel_art,
            ..Material::default()
        };
        let (path, patch) = self.new_asset(&Form::label(image.stem()), &Asset::Material(Arc::new(material)));
        self.preview(vec![patch]);
        path
    }

    pub fn new_material(&mut self) -> AssetPath {
        let (path, patch) = self.new_asset("Material", &Asset::Material(Arc::default()));
        self.apply("New material", vec![patch]);
        path
    }
}
