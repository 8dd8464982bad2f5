//! How the editor sees a 2D scene: where it looks, and what cameras and entities cover.

use crate::picking::scene_bounds;
use crate::{Editor, Eye};
use backlot_document::components::{Camera, Camera3d, TileLayer};
use backlot_document::{Bounds, Entity, Id, Scene};
use glam::vec2;
use std::sync::Arc;

impl Editor {
    /// A scene that has not been looked at yet starts on its camera's view, or else shown whole.
    pub fn eye(&self) -> Eye {
        let known = self.scene_path().and_then(|path| self.view.eyes.get(path));
        let first = || {
            let world = self.world().filter(|world| !world.scene().is_spatial())?;
            let seen = world.camera().and_then(|camera| self.camera_bounds(camera));
            Some(Eye::framing(
                seen.map(|seen| seen.grown(16.0)).or_else(|| world.bounds())?,
                self.viewport,
            ))
        };
        known.copied().or_else(first).unwrap_or(Eye {
            centre: vec2(160.0, 90.0),
            zoom: 2.0,
        })
    }

    pub fn set_eye(&mut self, eye: Eye) {
        if let Some(path) = self.scene_path().cloned() {
            self.view.eyes.insert(path, eye);
        }
    }

    pub fn look_at_cell(&mut self, layer: Id, cell: glam::IVec2) {
        let place = |scene: &Scene| {
            let outline = scene.get(layer)?.get::<TileLayer>()?.lattice().outline(cell);
            Some(
                scene
                    .matrix(Some(layer))
                    .transform_point2(Bounds::around(outline)?.centre()),
            )
        };
        if let Some(centre) = self.scene().and_then(place) {
            self.set_eye(Eye {
                centre,
                zoom: self.eye().zoom.max(1.0),
            });
        }
    }

    /// What the viewport sets apart.
    pub fn focus(&self) -> backlot_sim::Focus {
        backlot_sim::Focus {
            layer: self.tile_layer().map(|layer| layer.id),
            dim_others: self.view.dim_layers,
            parallax: self.play.is_some(),
        }
    }

    /// The part of the scene that the viewport shows.
    pub fn seen(&self) -> Bounds {
        let eye = self.eye();
        Bounds::centred(eye.centre, self.viewport / eye.zoom)
    }

    /// The selected entity, if there is just one and it is a camera.
    pub fn selected_camera(&self) -> Option<Id> {
        let is_camera = |entity: &&Arc<Entity>| {
            if self.is_spatial() {
                entity.has::<Camera3d>()
            } else {
                entity.has::<Camera>()
            }
        };
        self.sole_selected().filter(is_camera).map(|entity| entity.id)
    }

    /// What a camera sees from where it stands.
    pub(crate) fn camera_bounds(&self, id: Id) -> Option<Bounds> {
        let (scene, window) = (self.scene()?, self.document().settings().window().as_vec2());
        let height = scene.get(id)?.get::<Camera>()?.height;
        Some(Bounds::centred(
            scene.matrix(Some(id)).translation,
            window * height / window.y,
        ))
    }

    /// Looks at the selection, or at the whole scene if there is none.
    pub(crate) fn frame(&mut self, selection_only: bool) {
        if self.is_spatial() {
            return self.frame_in_space(selection_only);
        }
        let selected = self.selected().filter(|_| selection_only);
        let selected = selected
            .filter_map(|entity| self.camera_bounds(entity.id).or(self.branch_bounds(entity.id)))
            .reduce(Bounds::union);
        if let Some(bounds) = selected.or_else(|| self.world()?.bounds()) {
            self.set_eye(Eye::framing(bounds, self.viewport));
        }
    }

    /// What an entity and all under it cover. A group's own position does not count.
    pub(crate) fn branch_bounds(&self, id: Id) -> Option<Bounds> {
        let world = self.world()?;
        let counts = |entity: &&Arc<Entity>| {
            !world.scene().has_children(entity.id) || crate::picking::outline(entity, world).is_some()
        };
        world
            .scene()
            .branch(id)
            .filter(counts)
            .map(|entity| scene_bounds(entity, world))
            .reduce(Bounds::union)
    }
}
