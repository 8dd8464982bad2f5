//! New agents, the figures that are their bodies, and their minds' states.

use super::placement::empty_at;
use crate::Editor;
use backlot_document::components::{
    Agent, Block, BlockShape, Bone, Collider, Collider3d, Fate, Health, HitBox, Mesh, Mind, MindKind, Navigation, Path,
    Poses, SolidShape, Sprite, Transform3d, Walker,
};
use backlot_document::{Asset, AssetKind, AssetPath, Color, ComponentType, Entity, Id, Machine, Patch, Ray, UpAxis};
use glam::{Vec2, Vec3, vec3};
use std::sync::Arc;

/// The agent that an entity is, or is under.
pub(crate) fn agent_of(scene: &backlot_document::Scene, id: Id) -> Option<Id> {
    scene
        .lineage(id)
        .find(|entity| entity.has::<Agent>())
        .map(|entity| entity.id)
}

impl Editor {
    fn navigation_settings(&self) -> Navigation {
        self.world()
            .and_then(|world| world.navigation())
            .map(|(_, navigation)| navigation.clone())
            .unwrap_or_default()
    }

    /// The collider of an agent, which is as large as the navmesh allows.
    pub(super) fn fit_agent(&self, entity: &mut Entity) {
        let Navigation { radius, height, .. } = self.navigation_settings();
        match self.is_spatial() {
            true => {
                let (size, offset) = (vec3(2.0 * radius, height, 2.0 * radius), Vec3::Y * height / 2.0);
                entity.set(Collider3d {
                    shape: SolidShape::Capsule,
                    size,
                    offset,
                    ..Collider3d::default()
                });
            }
            false => {
                let scale = if entity.has::<Sprite>() {
                    entity.transform().scale.x.abs()
                } else {
                    self.art_scale()
                };
                let size = Vec2::splat((2.0 * radius * self.metres().0.x / scale.max(0.01)).round());
                entity.set(Collider {
                    size,
                    ..Collider::default()
                })
            }
        }
    }

    /// The middle of the view, or open ground near that if an agent or a character stands there. A step aside is not enough: a
    /// predator would begin on top of its prey, or beyond a wall.
    fn room_for_agent(&self) -> Vec3 {
        let (middle, (across, up)) = (self.middle(), self.metres());
        let Some(scene) = self.scene() else { return middle };
        let others = Vec::from_iter(
            scene
                .entities()
                .filter(|entity| entity.has::<Agent>() || crate::play::is_steered(entity))
                .map(|entity| Vec3::from(scene.place(Some(entity.id)).translation)),
        );
        let within = |at: Vec3, metres: f32| {
            others
                .iter()
                .copied()
                .find(|other| other.distance(at) < metres * up.length())
        };
        let Some(taken) = within(middle, 2.5) else {
            return middle;
        };
        let is_level = |id: Id| {
            !scene
                .lineage(id)
                .any(|entity| entity.has::<Agent>() || entity.has::<Walker>())
        };
        let ground = |way: Vec3| {
            if !self.is_spatial() {
                return Some(taken + across * way.x + up * way.z);
            }
            let eye = taken + Vec3::Y;
            let wall = self.cast(
                Ray {
                    origin: eye,
                    direction: way.normalize(),
                },
                is_level,
            );
            let floor = self.cast(
                Ray {
                    origin: eye + way,
                    direction: Vec3::NEG_Y,
                },
                is_level,
            )?;
            (floor.distance < 2.0 && wall.is_none_or(|hit| hit.distance > way.length() + 0.5)).then_some(floor.point)
        };
        let ways = [4.0, 2.0]
            .into_iter()
            .flat_map(|far| [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z].map(|way| way * far));
        ways.filter_map(ground)
            .find(|at| within(*at, 1.5).is_none())
            .unwrap_or(taken)
    }

    pub(super) fn add_agent(&mut self, kind: MindKind) {
        let ([id, body, visor, route], middle) = ([(); 4].map(|()| self.ids.fresh()), self.room_for_agent());
        let (navigation, sprite) = (
            self.missing_navigation(),
            (!self.is_spatial()).then(|| self.starter_sprite("beetle")),
        );
        let (Some(scene), Navigation { radius, height, .. }) = (self.scene(), self.navigation_settings()) else {
            return;
        };
        let (name, tint) = match kind {
            MindKind::Predator => ("Predator", [0xff, 0x60, 0x50, 0xff]),
            MindKind::Prey => ("Prey", [0x80, 0xe0, 0x90, 0xff]),
            MindKind::Patrol => ("Guard", [0xc0, 0x80, 0xff, 0xff]),
            _ => ("Wanderer", [0xff, 0xd8, 0x70, 0xff]),
        };
        let mind = Mind {
            kind,
            route: (kind == MindKind::Patrol).then_some(route),
            ..Mind::default()
        };
        let is_prey = kind == MindKind::Prey;
        let agent = if is_prey {
            Agent {
                run: 3.8,
                sight_angle: 260.0,
                ..Agent::default()
            }
        } else {
            Agent::default()
        };
        let (mut entity, mut also) = (
            empty_at(scene, id, name, middle).with(agent).with(mind),
            Vec::from_iter(navigation),
        );
        self.fit_agent(&mut entity);
        is_prey.then(|| {
            entity.set(Health {
                full: 1,
                at_zero: Fate::Stay,
                ..Health::default()
            })
        });
        let part = |(part_id, parent): (Id, Id), name: &str, at: Vec3, block: Block| {
            let mut part = Entity::new(part_id, name)
                .with(Transform3d::at(at).rounded())
                .with(Block {
                    texture_size: 0.0,
                    solid: false,
                    ..block
                });
            part.parent = Some(parent);
            part
        };
        match sprite {
            Some(sprite) => {
                entity = entity.with(sprite).with(Poses {
                    run: glam::uvec2(0, 1),
                    rate: 8.0,
                    ..Poses::default()
                })
            }
            None => {
                let trunk = Block {
                    shape: BlockShape::Cylinder,
                    size: vec3(2.0 * radius, height, 2.0 * radius),
                    tint: Color(tint),
                    ..Block::default()
                };
                let eyes = Block {
                    size: vec3(1.4 * radius, height / 10.0, radius),
                    tint: Color([0x30, 0x38, 0x50, 0xff]),
                    ..Block::default()
                };
                also.extend([
                    part((body, id), "Body", Vec3::ZERO, trunk),
                    part((visor, body), "Visor", vec3(0.0, 0.8 * height, -0.65 * radius), eyes),
                ]);
            }
        }
        if kind == MindKind::Patrol {
            let path = Path {
                points: vec![Vec3::ZERO, self.metres().0 * 5.0],
                ..Path::default()
            };
            also.push(self.at_home(empty_at(scene, route, self.free_entity_name("Route"), middle).with(path)));
        }
        also.extend(
            (kind == MindKind::Predator)
                .then(|| self.characters_given_health())
                .into_iter()
                .flatten(),
        );
        self.add_entity(entity, also);
        self.select([id]);
    }

    /// The prefabs that can be the body of an agent or a walker in a 3D scene, and the models that are not in one of those.
    pub fn bodies(&self) -> Vec<&AssetPath> {
        let document = self.document();
        let is_figure = |scene: &backlot_document::Scene| {
            scene.is_spatial()
                && scene.properties.root.is_some()
                && !scene
                    .entities()
                    .any(|entity| entity.has::<Agent>() || entity.has::<Walker>())
        };
        let prefabs = document
            .scenes()
            .filter(|(path, scene)| is_figure(scene) && self.refusal(path).is_none())
            .map(|(path, _)| path);
        prefabs
            .chain(
                document
                    .paths(AssetKind::Model)
                    .filter(|path| path.ending() != ".bsp" && self.figure_of(path).is_none()),
            )
            .collect()
    }

    /// What turns the figure that some entities show so that it stands upright and faces negative z.
    pub(super) fn rotation_to_face_forward<'a>(&self, mut entities: impl Iterator<Item = &'a Arc<Entity>>) -> Vec3 {
        let model = entities.find_map(|entity| entity.get::<Mesh>()?.model.as_ref());
        // A figure in glTF faces the other way, and one from GoldSrc may have been left on its back.
        match model.and_then(|path| Some((path.ending(), self.document().model(path)?.settings().up))) {
            Some((".mdl", UpAxis::Y)) => vec3(-90.0, 90.0, 0.0),
            Some((".mdl", _)) | None => Vec3::ZERO,
            Some(_) => Vec3::Y * 180.0,
        }
    }

    /// Puts a prefab or a model under each selected agent or walker, in place of what showed it, upright and of its height.
    pub fn set_body(&mut self, path: &AssetPath) -> Option<()> {
        (!self.refuses_while_playing()).then_some(())?;
        let (shown, mut ids) = (self.previewed(path, 0)?, self.ids.fork());
        let rotation = self.rotation_to_face_forward(shown.scene().entities());
        let (turned, space) = (
            Transform3d {
                rotation,
                ..Transform3d::default()
            },
            shown.space(),
        );
        let boxes = shown
            .scene()
            .entities()
            .flat_map(|entity| space.slots_of(entity.id))
            .filter_map(|slot| space.tight_bounds(slot));
        let all = boxes
            .reduce(backlot_document::Aabb::union)?
            .transformed(&turned.matrix());
        let (scene, scene_path, mut patches) = (self.scene()?, self.scene_path()?, Vec::new());
        let has_body = |entity: &&Arc<Entity>| entity.has::<Agent>() || entity.has::<Walker>();
        for agent in self
            .selected()
            .filter(has_body)
            .filter(|entity| entity.part.is_none() && entity.prefab.is_none())
        {
            let height = agent
                .get::<Walker>()
                .map_or(self.navigation_settings().height, |walker| walker.height);
            let scale = Some(height / all.size().y)
                .filter(|factor| factor.is_normal())?
                .clamp(1e-4, 1e4);
            let place = Transform3d {
                position: Vec3::NEG_Y * all.min.y * scale,
                rotation,
                scale: Vec3::splat(scale),
            }
            .rounded();
            let old = scene
                .children(Some(agent.id))
                .filter(|child| child.name == "Body")
                .flat_map(|child| scene.branch(child.id));
            patches.extend(old.filter(|entity| entity.part.is_none()).map(|entity| Patch::Entity {
                scene: scene_path.clone(),
                id: entity.id,
                entity: None,
            }));
            let mut body = self.piece((path, 0), ids.fresh(), place)?.with(place);
            (body.name, body.parent) = ("Body".into(), Some(agent.id));
            body.set_field(Mesh::NAME, "solid", false.into()).ok();
            patches.extend(self.put([body]));
        }
        self.apply(self.label("Change the body of"), patches);
        Some(())
    }

    /// The selected agent whose mind the States panel shows.
    pub fn thinker(&self) -> Option<(&Arc<Entity>, &Mind)> {
        self.sole_selected().and_then(|entity| Some((entity, entity.get()?)))
    }

    /// Its states, which are a ready mind's if it has none.
    pub fn mind_states(&self) -> Option<Arc<Machine>> {
        let (_, mind) = self.thinker()?;
        let machine = mind
            .states
            .as_ref()
            .and_then(|path| self.document().machine(path))
            .cloned();
        Some(machine.unwrap_or_else(|| Arc::new(Machine::of_mind(mind.kind))))
    }

    /// Shows a change to those. A ready mind becomes an asset of the project with the first. A gesture is then open.
    pub fn preview_mind_states(&mut self, machine: Machine) {
        let Some((entity, mind)) = self.thinker().map(|(entity, mind)| (entity.clone(), mind.clone())) else {
            return;
        };
        let asset = Asset::Machine(Arc::new(machine));
        match mind
            .states
            .as_ref()
            .and_then(|states| self.document().locate(states))
            .map(|(path, _)| path.clone())
        {
            Some(path) => self.preview_asset(&path, asset),
            None if self.refuses_while_playing() => {}
            None => {
                let (path, patch) = self.new_asset(&format!("{} mind", entity.name), &asset);
                let mut patches = self.put([Entity::clone(&entity).with(Mind {
                    states: Some(path),
                    ..mind
                })]);
                patches.push(patch);
                self.preview(patches);
            }
        }
    }

    /// Gives a mind's states to the agent that an entity is or is under, or else makes it one.
    pub(crate) fn give_mind(&mut self, id: Id, states: &AssetPath) {
        let id = self.scene().and_then(|scene| agent_of(scene, id)).unwrap_or(id);
        let patches = self.changed([&id], |entity| {
            self.furnish(entity, Mind::NAME);
            entity.set(Mind {
                states: Some(states.clone()),
                ..entity.get().cloned().unwrap_or_default()
            });
        });
        self.apply(self.label_for("Change the mind of", &[id]), patches);
        self.select([id]);
    }

    /// Gives each bone of the Timeline's figure a hit box, unless it has one on it or just under it.
    pub(crate) fn add_hit_boxes(&mut self) {
        let Some((scene, root)) = self.scene().zip(self.animator()) else {
            return;
        };
        let is_bare = |entity: &&Arc<Entity>| {
            entity.has::<Bone>()
                && !scene
                    .children(Some(entity.id))
                    .any(|child| child.has::<HitBox>() && !child.has::<Bone>())
        };
        let ids = Vec::from_iter(scene.figure(root.id).filter(is_bare).map(|entity| entity.id));
        self.apply(
            "Add hit boxes",
            self.changed(&ids, |entity| self.furnish(entity, HitBox::NAME)),
        );
    }
}
