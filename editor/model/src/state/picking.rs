//! Finds the entities at a point or in a box, through a spatial index that follows the edits.

use backlot_document::components::{
    AmbientLight, Animator, Bone, Camera, DrawnShape, Ground, Light2d, Line, Path, Repeat, Shape, ShapeKind, Sprite,
    TileLayer, Traits, Transform, WorldText,
};
use backlot_document::{Bounds, Entity, Id, outline};
use backlot_world::drawing::{shape_path, text_extent};
use backlot_world::{World, frame};
use glam::{Vec2, Vec4};
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};
use std::collections::{BTreeSet, HashMap};

/// How near to a marker a click must be, in points.
pub(crate) const MARKER_RADIUS: f32 = 11.0;
/// Keeps the tree's sums of areas finite.
const FURTHEST: f32 = 1e12;

type Item = GeomWithData<Rectangle<[f32; 2]>, Id>;

#[derive(Default)]
pub(crate) struct Index {
    tree: RTree<Item>,
    items: HashMap<Id, Item>,
}

impl Index {
    pub(crate) fn new(world: &World) -> Self {
        let flat = world.scene().entities().take_while(|_| !world.scene().is_spatial());
        let items: Vec<Item> = flat.filter_map(|entity| item(entity, world)).collect();
        Self {
            items: items.iter().map(|item| (item.data, *item)).collect(),
            tree: RTree::bulk_load(items),
        }
    }

    /// Catches up with entities that have changed, come or gone.
    pub(crate) fn update(&mut self, world: &World, changed: &BTreeSet<Id>) {
        let below = changed
            .iter()
            .flat_map(|id| world.scene().descendants(Some(*id)))
            .map(|entity| entity.id);
        let moved: BTreeSet<Id> = changed.iter().copied().chain(below).collect();
        if moved.len() > self.items.len() / 4 {
            return *self = Self::new(world);
        }
        for id in moved {
            if let Some(old) = self.items.remove(&id) {
                self.tree.remove(&old);
            }
            if let Some(new) = world.scene().get(id).and_then(|entity| item(entity, world)) {
                self.items.insert(id, new);
                self.tree.insert(new);
            }
        }
    }

    /// The visible entities that may reach into an area, in no order.
    pub(crate) fn near<'a>(&'a self, world: &'a World, area: Bounds) -> impl Iterator<Item = &'a Entity> {
        let found = self
            .tree
            .locate_in_envelope_intersecting(&AABB::from_corners(area.min.into(), area.max.into()));
        found
            .filter_map(|item| world.scene().get(item.data))
            .map(|entity| &**entity)
            .filter(|entity| !world.scene().is_hidden(entity.id))
    }

    /// The frontmost entity at a point that is not locked. Markers are in front of all pictures, and the objects that
    /// are `selected` in front of those.
    pub(crate) fn pick<'a>(
        &'a self,
        world: &'a World,
        point: Vec2,
        zoom: f32,
        selected: &BTreeSet<Id>,
    ) -> Option<&'a Entity> {
        let scene = world.scene();
        let radius = MARKER_RADIUS / zoom;
        let rank = |entity: &'a Entity| {
            let matrix = scene.matrix(Some(entity.id));
            let marker = has_marker(entity, world);
            let on_marker = marker && marker_at(entity, world).distance(point) <= radius;
            let held = selected.contains(&entity.id) && !is_backdrop(entity);
            let on_shape = entity
                .get::<Shape>()
                .is_some_and(|shape| touches(shape, matrix, point, radius / 2.0, held));
            let on_drawing = is_drawn_at(entity, world, point, radius / 2.0)
                || is_on_ground(entity, world, matrix, point, radius / 2.0);
            (on_marker || on_shape || on_drawing || covers(entity, world, matrix.inverse().transform_point2(point)))
                .then(|| ((held, on_marker, scene.drawing_key(entity.id)), entity))
        };
        let candidates = self
            .near(world, Bounds::spanning(point, point).grown(radius))
            .filter(|entity| !scene.is_locked(entity.id));
        candidates
            .filter_map(rank)
            .max_by(|(a, _), (b, _)| a.cmp(b))
            .map(|(_, entity)| entity)
    }

    /// The objects that a box touches.
    pub(crate) fn pick_box(&self, world: &World, area: Bounds) -> Vec<Id> {
        let wanted = |entity: &&Entity| {
            let shown = entity.has::<Sprite>()
                || entity.has::<Shape>()
                || entity.has_trait(Traits::DRAWN)
                || has_marker(entity, world);
            let bounds = scene_bounds(entity, world);
            // Ground lies around what stands on it, so a box takes it only whole.
            let is_caught = if entity.has::<Ground>() {
                bounds.union(area) == area
            } else {
                shown && bounds.overlaps(area)
            };
            is_caught && !is_backdrop(entity) && !world.scene().is_locked(entity.id)
        };
        self.near(world, area).filter(wanted).map(|entity| entity.id).collect()
    }
}

/// What an entity covers in its own space: its picture, or else its collider.
pub(crate) fn outline(entity: &Entity, world: &World) -> Option<Bounds> {
    world.extent(entity).or_else(|| world.collider_rect(entity))
}

/// The same in the scene; just its position if it covers nothing.
pub(crate) fn scene_bounds(entity: &Entity, world: &World) -> Bounds {
    let local_bounds = outline(entity, world).unwrap_or(Bounds::spanning(Vec2::ZERO, Vec2::ZERO));
    local_bounds.transformed(world.scene().matrix(Some(entity.id)))
}

/// Whether the viewport stands an icon in for it, since it shows nothing itself.
pub(crate) fn has_marker(entity: &Entity, world: &World) -> bool {
    let shows = entity.has::<Sprite>()
        || entity.has::<TileLayer>()
        || entity
            .component("Widget")
            .or(entity.component("ScreenEffect"))
            .is_some()
        || entity.has_trait(Traits::DRAWN)
        || entity.has::<Bone>()
        || (entity.has::<Ground>() && entity.get::<Path>().is_some_and(|path| path.points.len() > 1))
        || (entity.has::<AmbientLight>() && !entity.has::<Transform>())
        || entity
            .get::<Shape>()
            .is_some_and(|shape| shape.kind != ShapeKind::Point);
    let is_group = world.scene().has_children(entity.id)
        && (entity.components().len() <= 1
            || entity.has::<Animator>()
            || world
                .scene()
                .children(Some(entity.id))
                .take(4)
                .any(|child| child.has::<Animator>()));
    // The marker of a light in the middle of its carrier would take the clicks that are meant for that.
    let carrier = entity.parent.and_then(|parent| world.scene().get(parent));
    let is_carried_light = entity.has::<Light2d>()
        && entity.transform().position == Vec2::ZERO
        && carrier.is_some_and(|carrier| carrier.has::<Sprite>() || carrier.has_trait(Traits::CHARACTER));
    !shows && !is_group && !is_carried_light
}

/// A camera's is on the top of its frame, since the middle is where new things land.
pub(crate) fn marker_at(entity: &Entity, world: &World) -> Vec2 {
    let height = entity.get::<Camera>().map_or(0.0, |camera| camera.height);
    world.scene().matrix(Some(entity.id)).translation - Vec2::Y * height / 2.0
}

/// Layers and backdrops lie under every click, so a drag that starts on them draws a box instead.
pub(crate) fn is_backdrop(entity: &Entity) -> bool {
    entity.has::<TileLayer>() || entity.get::<Sprite>().is_some_and(|sprite| sprite.repeat != Repeat::No)
}

fn item(entity: &Entity, world: &World) -> Option<Item> {
    let position = world.scene().matrix(Some(entity.id)).translation;
    let Bounds { min, max } = scene_bounds(entity, world).union(Bounds::spanning(position, marker_at(entity, world)));
    let usable = [min, max]
        .iter()
        .all(|corner| corner.abs().cmplt(Vec2::splat(FURTHEST)).all());
    usable.then(|| Item::new(Rectangle::from_corners(min.into(), max.into()), entity.id))
}

/// A shape is picked by its line, so that a large area does not hide what stands in it; once `held`, by its inside too.
fn touches(shape: &Shape, matrix: glam::Affine2, point: Vec2, reach: f32, held: bool) -> bool {
    let corners: Vec<Vec2> = shape
        .outline()
        .into_iter()
        .map(|corner| matrix.transform_point2(corner))
        .collect();
    let closed = shape.kind != ShapeKind::Polyline;
    let mut lines = corners
        .iter()
        .zip(corners.iter().cycle().skip(1))
        .take(corners.len().saturating_sub(usize::from(!closed)));
    let inside = held && closed && outline::contains(&corners, point);
    inside || lines.any(|(a, b)| distance_to_line(point, [*a, *b]) <= reach)
}

/// By what it shows, or within `reach` of its line.
fn is_on_ground(entity: &Entity, world: &World, matrix: glam::Affine2, point: Vec2, reach: f32) -> bool {
    let Some(spline) = entity.get::<Ground>().and_then(|_| world.spline(entity)) else {
        return false;
    };
    let is_near = |ends: &[Vec2; 2]| distance_to_line(point, ends.map(|end| matrix.transform_point2(end))) <= reach;
    spline.covers(matrix.inverse().transform_point2(point)) || spline.outline.array_windows().any(is_near)
}
/// Whether an entity's shape, line or text shows at a point of the scene. A line is hit within `reach` of it.
fn is_drawn_at(entity: &Entity, world: &World, point: Vec2, reach: f32) -> bool {
    if !entity.has_trait(Traits::DRAWN) {
        return false;
    }
    let matrix = world.scene().matrix(Some(entity.id));
    let scale = matrix.matrix2.determinant().abs().sqrt();
    let touches_path = |points: Vec<Vec2>, is_closed: bool, width: f32, is_filled: bool| {
        let kind = if is_closed {
            ShapeKind::Polygon
        } else {
            ShapeKind::Polyline
        };
        let path = Shape {
            kind,
            points,
            ..Shape::default()
        };
        touches(&path, matrix, point, reach.max(width * scale), is_filled)
    };
    let on_shape = entity
        .get::<DrawnShape>()
        .is_some_and(|shape| touches_path(shape_path(shape), true, shape.outline_width, shape.fill.0[3] > 0));
    let on_line = entity.get::<Line>().is_some_and(|line| {
        let points = line.points.iter().map(|point| point.truncate()).collect();
        touches_path(points, line.closed, line.width / 2.0, false)
    });
    let on_text = entity.get::<WorldText>().is_some_and(|text| {
        text_extent(text, &text.text, world.assets()).contains(matrix.inverse().transform_point2(point))
    });
    on_shape || on_line || on_text
}

/// `point` is in the entity's own space.
fn covers(entity: &Entity, world: &World, point: Vec2) -> bool {
    if let Some(layer) = entity.get::<TileLayer>() {
        return world
            .colliding_tiles(entity)
            .any(|tiles| !tiles.get(layer.lattice().cell_at(point)).is_empty());
    }
    let Some(sprite) = entity.get::<Sprite>() else {
        return !entity.has::<Shape>()
            && !entity.has::<Path>()
            && !entity.has_trait(Traits::DRAWN)
            && outline(entity, world).is_some_and(|outline| outline.contains(point));
    };
    let item = frame::sprite_item(world, sprite, glam::Affine2::IDENTITY, Vec4::ONE);
    let unit = item.matrix.inverse().transform_point2(point);
    // The empty corners of a large picture must not hide what lies behind; a small one should be easy to hit.
    let clear = item
        .picture
        .filter(|(_, rect)| rect.size.max_element() > 32)
        .and_then(|(image, rect)| {
            let at = rect.position.saturating_add((unit * rect.size.as_vec2()).as_uvec2());
            Some(image.pixels().ok()?.get_pixel_checked(at.x, at.y)?.0[3] == 0)
        });
    Bounds::UNIT.contains(unit) && clear != Some(true)
}

pub(crate) fn distance_to_line(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    a.lerp(
        b,
        ((point - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0),
    )
    .distance(point)
}
