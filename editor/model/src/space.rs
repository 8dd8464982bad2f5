//! How the editor sees a 3D scene: its views, what is under the pointer, and what the selection covers.

use crate::picking::MARKER_RADIUS;
use crate::{Editor, Orbit};
use backlot_document::components::{Block, Camera3d, Light, Mesh, Transform3d};
use backlot_document::{Aabb, Bounds, Color, Entity, Id, Overlap, Ray, Scene};
use backlot_sim::{Frame, Frustum, Touch, Viewpoint, World};
use glam::{Affine3A, Quat, Vec2, Vec3};

/// With more markers than this in view, only the nearest show.
const MOST_MARKERS: usize = 200;

/// What is known of the selection. It is worked out once for each change, since it may hold thousands.
#[derive(Default)]
pub(crate) struct Chosen {
    /// Those of its objects, and of all under them.
    pub slots: Vec<u32>,
    /// The middle of the entities that can be moved, and the way that the first is turned.
    pub pivot: Option<(Vec3, Quat)>,
}

impl Chosen {
    fn of(editor: &Editor, world: &World) -> Self {
        let (scene, mut slots, mut places, mut turn) = (world.scene(), Vec::new(), Vec::new(), None);
        for entity in editor.selected() {
            let branch = [entity].into_iter().chain(scene.descendants(Some(entity.id)));
            slots.extend(branch.flat_map(|below| world.space().slots_of(below.id)));
            if entity.has::<Transform3d>() && !scene.locks(entity) {
                places.push(
                    scene
                        .matrix3d(entity.parent)
                        .transform_point3(entity.transform3d().position),
                );
                turn.get_or_insert_with(|| {
                    scene
                        .lineage(entity.id)
                        .fold(Quat::IDENTITY, |below, above| above.transform3d().turn() * below)
                });
            }
        }
        slots.sort_unstable();
        slots.dedup();
        Self {
            slots,
            pivot: Aabb::around(places).map(Aabb::centre).zip(turn),
        }
    }
}

/// Where the pointer meets the scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Spot {
    pub point: Vec3,
    pub normal: Vec3,
    /// `None` on the ground's plane.
    pub entity: Option<Id>,
}

impl Spot {
    pub(crate) fn is_wall(&self) -> bool {
        self.normal.y.abs() < 0.5
    }
}

/// Where an entity's marker stands: that of a block that subtracts is in its middle.
fn marker_place(entity: &Entity, matrix: &Affine3A) -> Vec3 {
    matrix.transform_point3(
        entity
            .get::<Block>()
            .map_or(Vec3::ZERO, |block| block.extent().centre()),
    )
}

impl Editor {
    pub fn is_spatial(&self) -> bool {
        self.scene().is_some_and(Scene::is_spatial)
    }

    /// A scene that has not been looked at yet starts where its camera was placed, or else shown whole.
    fn orbits(&self) -> [Orbit; 4] {
        let first = || {
            let mut orbit = Orbit::default();
            let placed = |world: &World| {
                let (scene, camera) = (world.scene(), world.camera()?);
                Some(Viewpoint::through(
                    scene.get(camera)?.get()?,
                    &scene.matrix3d(Some(camera)),
                    self.viewport,
                ))
            };
            match self.world().and_then(placed) {
                Some(view) => orbit = self.standing_at(orbit, &view),
                None => self
                    .world()
                    .and_then(World::spatial_bounds)
                    .into_iter()
                    .for_each(|all| orbit.frame(all, self.viewport)),
            }
            Some(orbit).filter(Orbit::is_usable).unwrap_or_default().four()
        };
        self.scene_path()
            .and_then(|path| self.view.orbits.get(path))
            .copied()
            .unwrap_or_else(first)
    }

    fn standing_at(&self, mut orbit: Orbit, view: &Viewpoint) -> Orbit {
        let ahead = self
            .cast(view.ray(view.size / 2.0), |_| true)
            .map(|touch| view.depth(touch.point).max(2.0));
        orbit.stand_at(view, ahead.unwrap_or(orbit.distance));
        orbit
    }

    /// Makes the first view that of a camera.
    pub(crate) fn stand_at(&mut self, view: &Viewpoint) {
        self.pane = 0;
        self.set_orbit(self.standing_at(self.orbit().in_perspective(), view));
    }

    /// The view that the pointer works in; there are four while [`crate::ViewState::four_views`] is on.
    pub fn pane(&self) -> usize {
        if self.view.four_views { self.pane } else { 0 }
    }

    /// A gesture stays in the view that it began in.
    pub fn set_pane(&mut self, pane: usize) {
        self.pane = if self.is_dragging() { self.pane } else { pane % 4 };
    }

    /// Looks at the editor as if another view were the one in use, and the pointer elsewhere.
    pub fn in_pane<R>(&mut self, pane: usize, look: impl FnOnce(&Self) -> R) -> R {
        let (previous, pointer) = (self.pane, self.tools.pointer);
        self.tools.pointer = pointer.filter(|_| pane == self.pane());
        self.pane = pane % 4;
        let result = look(self);
        (self.pane, self.tools.pointer) = (previous, pointer);
        result
    }

    pub fn orbit(&self) -> Orbit {
        self.orbits()[self.pane()]
    }

    pub fn set_orbit(&mut self, orbit: Orbit) {
        let mut orbits = self.orbits();
        orbits[self.pane()] = orbit;
        self.view.orbits.extend(
            self.scene_path()
                .cloned()
                .filter(|_| orbit.is_usable())
                .map(|path| (path, orbits)),
        );
    }

    pub(crate) fn change_orbit(&mut self, change: impl FnOnce(&mut Orbit)) {
        let mut orbit = self.orbit();
        change(&mut orbit);
        self.set_orbit(orbit);
    }

    /// The three further views start out on what the first looks at.
    pub(crate) fn switch_views(&mut self) {
        let orbits = self.orbits()[0].four();
        self.view
            .orbits
            .extend(self.scene_path().cloned().map(|path| (path, orbits)));
        (self.view.four_views, self.pane) = (!self.view.four_views, 0);
    }

    /// In points of the viewport, as the pointer is.
    pub fn viewpoint(&self) -> Viewpoint {
        self.orbit().viewpoint(self.viewport)
    }

    /// What the view shows, on a picture of `size` pixels.
    pub fn spatial_frame(&self, size: Vec2, outline: Color) -> Option<Frame<'_>> {
        let mut frame = self.world()?.frame_from(self.orbit().viewpoint(size));
        let spatial = frame.spatial.as_mut()?;
        spatial.shading = self.view.shading;
        spatial.culling = self
            .frozen
            .map(|(orbit, points)| orbit.viewpoint(points * size.y / self.viewport.y));
        spatial.grid = self.view.show_grid.then(|| self.orbit().grid(self.view.snap_metres));
        spatial.outlined = (&self.chosen()?.slots, outline);
        // An orthographic view stands far back, where fog would hide everything.
        spatial.environment.fog &= !self.orbit().flat && self.view.show_fog;
        Some(frame)
    }

    /// That of the view, or of the frozen culling.
    pub fn sight(&self) -> Option<backlot_sim::Sight<'_>> {
        let (world, (orbit, size)) = (self.world()?, self.frozen.unwrap_or((self.orbit(), self.viewport)));
        Some(world.space().sight(&orbit.viewpoint(size), world.assets()))
    }

    pub(crate) fn chosen(&self) -> Option<&Chosen> {
        self.stage
            .as_ref()
            .map(|stage| stage.chosen.get_or_init(|| Chosen::of(self, &stage.world)))
    }

    /// What an entity and all under it cover; just its position if they show nothing.
    pub(crate) fn branch_box(&self, id: Id) -> Option<Aabb> {
        let world = self.world()?;
        let (scene, space) = (world.scene(), world.space());
        let shown = scene
            .branch(id)
            .flat_map(|entity| space.slots_of(entity.id))
            .filter_map(|slot| space.tight_bounds(slot));
        let fallback = || {
            Some(
                scene
                    .get(id)?
                    .get::<Block>()
                    .map(Block::extent)
                    .unwrap_or_default()
                    .transformed(&scene.matrix3d(Some(id))),
            )
        };
        shown
            .reduce(Aabb::union)
            .or_else(|| Aabb::around(scene.branch(id).filter_map(|entity| world.bone(entity.id)).flatten()))
            .or_else(fallback)
    }

    pub(crate) fn frame_in_space(&mut self, selection_only: bool) {
        let selected = self
            .selection
            .iter()
            .filter(|_| selection_only)
            .filter_map(|id| self.branch_box(*id));
        let size = self.viewport;
        if let Some(bounds) = selected.reduce(Aabb::union).or_else(|| self.world()?.spatial_bounds()) {
            self.change_orbit(|orbit| orbit.frame(bounds, size));
        }
    }

    pub(crate) fn cast(&self, ray: Ray, wanted: impl Fn(Id) -> bool) -> Option<Touch> {
        self.world()
            .and_then(|world| world.space().cast(ray, world.assets(), wanted))
    }

    /// The surface at a point of the view, or else the grid's plane, or else a place in the air.
    pub(crate) fn spot(&self, at: Vec2, wanted: impl Fn(Id) -> bool) -> Spot {
        let (view, orbit) = (self.viewpoint(), self.orbit());
        let ray = view.ray(at);
        if let Some(touch) = self.cast(ray, wanted) {
            let normal = self.slab_side(touch).unwrap_or(touch.normal);
            return Spot {
                point: touch.point,
                normal,
                entity: Some(touch.id),
            };
        }
        let grid = orbit.grid(1.0);
        let normal = Vec3::AXES[grid.axis]
            * if grid.axis == 1 {
                1.0
            } else {
                -ray.direction[grid.axis].signum()
            };
        let on_grid = ray
            .on_plane(Vec3::ZERO, normal)
            .filter(|point| orbit.flat || point.distance(ray.origin) < grid.reach);
        Spot {
            point: on_grid.unwrap_or(view.point_at(at, view.depth(orbit.target))),
            normal,
            entity: None,
        }
    }

    /// The way that a kit's wall faces, whatever bevel or brick of it was touched.
    fn slab_side(&self, touch: Touch) -> Option<Vec3> {
        let world = self.world().filter(|_| touch.normal.y.abs() < 0.9)?;
        let slot = world
            .space()
            .slots_of(touch.id)
            .next()
            .filter(|_| world.scene().get(touch.id).is_some_and(|entity| entity.has::<Mesh>()))?;
        let matrix = world.space().object(slot)?.matrix;
        let look = world.space().looks()[world.space().brief(slot).look as usize]
            .geometry
            .bounds()
            .size();
        let axes = [matrix.x_axis * look.x, matrix.y_axis * look.y, matrix.z_axis * look.z];
        let size = Vec3::from(axes.map(|axis| axis.length()));
        let thin = size.min_position();
        let facing = Vec3::from(axes[thin]).try_normalize()?;
        let is_slab = (0..3).all(|axis| axis == thin || size[axis] > 2.5 * size[thin]) && facing.y.abs() < 0.1;
        (is_slab && facing.dot(touch.normal).abs() > 0.3).then(|| facing * facing.dot(touch.normal).signum())
    }

    /// The point of the scene under the pointer.
    pub fn point_under(&self, at: Vec2) -> Vec3 {
        self.spot(at, |_| true).point
    }

    /// Where a point of the scene is in the view: itself in 2D.
    pub fn in_view(&self, point: Vec3) -> Option<Vec2> {
        if self.is_spatial() {
            self.viewpoint().project(point)
        } else {
            Some(point.truncate())
        }
    }

    /// The step that things snap to, or with snapping off a fine one. `invert` is the Ctrl key.
    pub(crate) fn step(&self, invert: bool) -> f32 {
        if self.view.snap != invert {
            self.view.snap_metres.max(0.001)
        } else {
            0.001
        }
    }

    /// A spot moved to the grid along its surface, if that faces an axis or is a floor.
    pub(crate) fn snapped_spot(&self, spot: Spot, invert: bool) -> Vec3 {
        let (step, lean) = (self.step(invert), spot.normal.abs());
        let mut point = (spot.point / step).round() * step;
        match lean.max_element() > 0.999 {
            true => point[lean.max_position()] = (spot.point[lean.max_position()] * 1e3).round() / 1e3,
            false => point = spot.point,
        }
        point
    }

    /// The markers that show, each with its place in the view, the nearest first. Those behind something are left out,
    /// unless they are selected, and those of cuts unless blocks are being worked on.
    pub(crate) fn markers(&self) -> Vec<(Id, Vec2)> {
        let (Some(world), view) = (self.world().filter(|_| self.view.show_cameras), self.viewpoint()) else {
            return Vec::new();
        };
        let blocking_out =
            self.tool() == crate::Tool::Block || self.selected().take(64).any(|entity| entity.has::<Block>());
        let place = |(id, matrix): (Id, &Affine3A)| {
            let entity = world.scene().get(id).filter(|entity| entity.has::<Transform3d>())?;
            // A body or a character is picked by the parts that it shows.
            let shows = |child: Id| world.space().slots_of(child).next().is_some();
            let acts = entity.has::<Block>() || entity.has::<Light>() || entity.has::<Camera3d>();
            (acts || !world.scene().child_ids(Some(id)).take(8).any(shows)).then_some(())?;
            let point = (blocking_out || !entity.has::<Block>()).then(|| marker_place(entity, matrix))?;
            let at = view
                .project(point)
                .filter(|at| Bounds::spanning(Vec2::ZERO, view.size).contains(*at))?;
            Some((view.depth(point), id, at, point))
        };
        let mut found: Vec<_> = world.space().marks().filter_map(place).collect();
        found.sort_by(|a, b| a.0.total_cmp(&b.0));
        let shows = |(_, id, at, point): &(f32, Id, Vec2, Vec3)| {
            let ray = view.ray(*at);
            self.is_carried(*id)
                || self
                    .cast(ray, |_| true)
                    .is_none_or(|touch| touch.distance + 0.5 > ray.origin.distance(*point))
        };
        found
            .into_iter()
            .take(MOST_MARKERS)
            .filter(shows)
            .map(|(_, id, at, _)| (id, at))
            .collect()
    }

    /// A marker, or else the nearest triangle, of an entity that is not locked.
    pub(crate) fn pick_in_space(&self, at: Vec2) -> Option<Id> {
        let free = |id: Id| self.scene().is_some_and(|scene| !scene.is_locked(id));
        let marker = self
            .markers()
            .into_iter()
            .find(|(id, place)| place.distance(at) <= MARKER_RADIUS && free(*id));
        marker
            .map(|(id, _)| id)
            .or_else(|| Some(self.cast(self.viewpoint().ray(at), free)?.id))
    }

    /// The objects and markers whose middles lie in a box of the view. A floor is then not taken with all that is on it.
    pub(crate) fn pick_box_in_space(&self, area: Bounds) -> Vec<Id> {
        let (Some(world), view) = (self.world(), self.viewpoint()) else {
            return Vec::new();
        };
        let (matrix, mut found) = (view.matrix(), Vec::new());
        let frustum = Frustum::of(&matrix);
        let inside = |point: Vec3| {
            area.contains((matrix.project_point3(point).truncate() * Vec2::new(0.5, -0.5) + 0.5) * view.size)
        };
        world.space().visit(
            |bounds| frustum.overlap(bounds),
            |bounds, slot, _| {
                let centre = bounds.centre();
                if inside(centre) && frustum.overlap(&Aabb::spanning(centre, centre)) != Overlap::Outside {
                    found.extend(world.space().object(slot).map(|object| object.id));
                }
            },
        );
        found.extend(
            self.markers()
                .into_iter()
                .filter(|(_, at)| area.contains(*at))
                .map(|(id, _)| id),
        );
        found.retain(|id| !world.scene().is_locked(*id));
        found
    }
}
