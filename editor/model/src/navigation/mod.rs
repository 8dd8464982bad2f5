//! The navmesh in the editor: baking it, and knowing when it is out of date.

mod baking;
mod ground;
mod meshing;
mod outlines;
mod regions;
mod tiles;
mod voxels;

use crate::Editor;
use backlot_document::components::{Agent, Navigation};
use backlot_document::{AssetPath, Component, Document, Entity, Error, Id, IdSource, Problem};
use backlot_sim::{Navmesh, World};
use baking::{BakeError, Source};
use std::cell::RefCell;
use std::sync::Arc;

/// What a bake has made for an entity, or why it has made nothing.
pub struct Baked {
    scene: AssetPath,
    entity: Id,
    outcome: Result<String, BakeError>,
}

#[derive(Default)]
pub(crate) struct Navigating {
    /// It waits here while the designer is in a gesture or in a game.
    baked: Option<Baked>,
    /// The mesh of a component.
    read: RefCell<Option<(Component, Option<Arc<Navmesh>>)>>,
    /// The ends that the path tool has been given, in the scene.
    pub ends: Vec<glam::Vec3>,
}

/// The scenes whose agents have no navmesh, or one that no longer fits.
pub fn navigation_problems(document: &Document) -> Vec<Problem> {
    let problem = |(path, scene): (&AssetPath, &Arc<backlot_document::Scene>)| {
        let first = scene
            .entities()
            .find(|entity| entity.has::<Navigation>() || (entity.has::<Agent>() && scene.properties.root.is_none()))?;
        let world = World::new(document, path)?;
        let (entity, message) = match world
            .navigation()
            .map(|(entity, navigation)| (entity, navigation, Navmesh::of(navigation)))
        {
            None => (&**first, "the scene has no navmesh for its agents"),
            Some((entity, _, None)) => (entity, "it has not been baked"),
            Some((entity, navigation, Some((_, source))))
                if Source::of(&world, navigation).map(|now| now.hash()) != Ok(source) =>
            {
                (entity, "the level or the settings have changed since it was baked")
            }
            Some(_) => return None,
        };
        let mut problem = Problem::at(path, None, format!("{message}; choose Bake navigation"));
        (problem.place, problem.entity, problem.breaks) = (entity.name.clone(), Some(entity.id), false);
        Some(problem)
    };
    document.scenes().filter_map(problem).collect()
}

/// Bakes all of those. Returns the project, and the name of each scene that was baked.
pub fn bake_navigation(document: &Document) -> backlot_document::Result<(Document, Vec<String>)> {
    let (mut editor, mut names) = (
        Editor::new(document.clone(), Default::default(), IdSource::random()),
        Vec::new(),
    );
    for path in navigation_problems(document)
        .into_iter()
        .filter_map(|problem| problem.asset)
    {
        editor.open_scene(&path);
        let Some(baked) = editor.baking().map(|work| work()) else {
            continue;
        };
        baked.outcome.as_ref().map_err(|why| Error::new(&path, why))?;
        editor.take_baked(baked);
        names.extend(editor.scene().map(|scene| scene.properties.name.clone()));
    }
    Ok((editor.document().clone(), names))
}

impl Editor {
    pub fn navmesh(&self) -> Option<Arc<Navmesh>> {
        let ((entity, navigation), mut read) = (self.world()?.navigation()?, self.navigating.read.borrow_mut());
        let component = entity.component("Navigation")?;
        read.take_if(|(known, _)| known != component);
        read.get_or_insert_with(|| {
            (
                component.clone(),
                Navmesh::of(navigation).map(|(mesh, _)| Arc::new(mesh)),
            )
        })
        .1
        .clone()
    }

    /// A Navigation for a scene that has none. In a map it takes the steps that the player does.
    pub(crate) fn missing_navigation(&mut self) -> Option<Entity> {
        let id = self.ids.fresh();
        let scene = self.world().filter(|world| world.navigation().is_none())?.scene();
        let walker = scene
            .entities()
            .find_map(|entity| entity.get::<backlot_document::components::Walker>());
        let step = walker.map_or(0.0, |walker| walker.step).max(Navigation::default().step);
        Some(
            self.at_home(Entity::new(id, self.free_entity_name("Navigation")).with(Navigation {
                step,
                ..Navigation::default()
            })),
        )
    }

    /// The work of it, which may be done on another thread. [`Editor::take_baked`] takes what it returns.
    pub fn baking(&mut self) -> Option<impl FnOnce() -> Baked + Send + use<>> {
        if let Some(entity) = self.missing_navigation() {
            self.apply("Add Navigation", self.put([entity]));
        }
        let world = self.world()?;
        let ((entity, navigation), mut world) = (
            world
                .navigation()
                .map(|(entity, navigation)| (entity.id, navigation.clone()))?,
            world.clone(),
        );
        Some(move || {
            world.unpose();
            world.run_rules(usize::MAX, glam::Vec2::ZERO);
            let outcome =
                Source::of(&world, &navigation).and_then(|source| Ok(source.bake(&world)?.to_text(source.hash())));
            Baked {
                scene: world.path().clone(),
                entity,
                outcome,
            }
        })
    }

    pub fn take_baked(&mut self, baked: Baked) {
        self.navigating.baked = Some(baked);
        self.land_baked();
    }

    /// Puts a bake that has been waiting into the scene, if it can now.
    pub fn land_baked(&mut self) {
        let is_free = !self.is_busy() && self.play.is_none();
        let Some(Baked { scene, entity, outcome }) = self.navigating.baked.take_if(|_| is_free) else {
            return;
        };
        match outcome {
            _ if Some(&scene) != self.scene_path() => {
                self.notice = Some("Nothing was baked, since another scene was opened".into())
            }
            Ok(baked) => {
                let take = |holder: &mut Entity| {
                    holder.get().cloned().into_iter().for_each(|old| {
                        holder.set(Navigation {
                            baked: baked.clone(),
                            ..old
                        })
                    })
                };
                self.apply("Bake navigation", self.changed([&entity], take));
                self.notice = self.navmesh_summary().map(|summary| format!("Baked {summary}"));
            }
            Err(why) => self.notice = Some(format!("Nothing was baked: {why}")),
        }
    }

    pub fn navmesh_summary(&self) -> Option<String> {
        let mesh = self.navmesh()?;
        let jumps: usize = mesh.polygons().iter().map(|polygon| polygon.jumps.len()).sum();
        Some(format!("{} polygons and {jumps} jump links", mesh.polygons().len()))
    }
}
