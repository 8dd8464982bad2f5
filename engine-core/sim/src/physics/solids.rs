//! The shapes that entities collide with, and what touching them does.

use super::tile_solids::TilePiece;
use backlot_document::components::{
    Block, Body, BodyKind, Bone, Collider, Collider3d, ColliderShape, GridControls, Mesh, Path, Platformer, SolidShape,
    TileLayer, TopDown, Traits, Walker,
};
use backlot_document::{Aabb, Collision, Entity, Geometry, Id, Settings, outline};
use backlot_world::World;
use backlot_world::stance::Stance;
use glam::{Affine3A, Vec2, Vec3};
use rapier2d::parry::shape::TriMesh;
use std::sync::Arc;

/// Nothing further out collides: an `f32` no longer holds fractions of a pixel there.
const FURTHEST: f32 = 1e7;

#[derive(Clone, Debug)]
pub(crate) enum Form {
    /// By half its size.
    Box(Vec3),
    /// By half the line along its middle, and its radius. Without a line it is a ball.
    Capsule(Vec3, f32),
    Hull(Vec<Vec3>),
    Segment([Vec3; 2]),
    Mesh(Vec<Vec3>, Vec<[u32; 3]>),
}

/// A shape, and where it lies in the scene.
#[derive(Clone, Debug)]
pub(crate) struct Solid {
    pub form: Form,
    pub stance: Stance,
}

/// A collision layer's bit, and the bits of those that it meets.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Layers {
    pub own: u32,
    pub meets: u32,
}

impl Layers {
    /// A layer that does not exist counts as the default one.
    pub(crate) fn named(settings: &Settings, name: &str) -> Self {
        let (index, name) = settings
            .layer_names()
            .enumerate()
            .find(|(_, known)| *known == name)
            .unwrap_or_default();
        let met = settings
            .layer_names()
            .enumerate()
            .filter(|(_, other)| settings.layers_meet(name, other));
        Self {
            own: 1 << index,
            meets: met.map(|(index, _)| 1 << index).sum(),
        }
    }

    pub(crate) fn meet(self, other: Self) -> bool {
        self.meets & other.own != 0
    }
}

/// What touching a collider does.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Surface {
    pub collision: Collision,
    pub friction: f32,
    pub bounce: f32,
    pub layers: Layers,
    /// The variable that a sensor tile holds true.
    pub variable: Option<Arc<str>>,
    pub owner: Id,
    /// The entity whose body it is a part of.
    pub body: Option<Id>,
    pub character: bool,
    pub tile: bool,
    pub piece: Option<TilePiece>,
    pub bone: bool,
    /// It is one of the pieces that a path is cut into.
    pub joined: bool,
}

impl Surface {
    pub(super) fn new(
        world: &World,
        owner: Id,
        collision: Collision,
        (friction, bounce): (f32, f32),
        layer: &str,
    ) -> Self {
        Self {
            collision,
            friction: friction.clamp(0.0, 4.0),
            bounce: bounce.clamp(0.0, 2.0),
            layers: Layers::named(world.assets().settings(), layer),
            variable: None,
            owner,
            body: None,
            character: false,
            tile: false,
            piece: None,
            joined: false,
            bone: world.scene().get(owner).is_some_and(|entity| entity.has::<Bone>()),
        }
    }

    pub(crate) fn of_character(world: &World, entity: &Entity) -> Self {
        let layer = entity
            .get::<Walker>()
            .map(|walker| &walker.layer)
            .or(entity.get::<Collider>().map(|collider| &collider.layer));
        let plain = Self::new(
            world,
            entity.id,
            Collision::Solid,
            (1.0, 0.0),
            layer.map_or("", |layer| layer),
        );
        Self {
            character: true,
            ..plain
        }
    }

    pub(crate) fn is_sensor(&self) -> bool {
        self.collision == Collision::Sensor
    }
}

pub(crate) fn is_character(world: &World, entity: &Entity) -> bool {
    if world.scene().is_spatial() {
        entity.has::<Walker>()
    } else {
        entity.has::<Platformer>() || entity.has::<TopDown>()
    }
}

/// Whether a player steers it: as a character that moves among the colliders, or on a grid.
pub(crate) fn is_steered(world: &World, entity: &Entity) -> bool {
    is_character(world, entity) || (!world.scene().is_spatial() && entity.has::<GridControls>())
}

/// Whether a component of its own takes it along, as a Mover or a Door does.
pub(crate) fn is_led(entity: &Entity) -> bool {
    entity.has_trait(Traits::LEADS_BODY)
}

/// Whether it has a shape of its own to collide with.
pub(crate) fn collides(entity: &Entity) -> bool {
    entity.has_trait(Traits::COLLIDER)
        || entity
            .get::<Block>()
            .is_some_and(|block| block.solid && !block.subtract)
        || entity.get::<Mesh>().is_some_and(|mesh| mesh.solid)
        || entity.get::<TileLayer>().is_some_and(|layer| layer.collides)
}

/// The kind of an entity's own body, if it has one and is no character.
pub(crate) fn moves(world: &World, entity: &Entity) -> Option<BodyKind> {
    let kind = if is_led(entity) {
        BodyKind::Kinematic
    } else {
        entity.get::<Body>()?.kind
    };
    if is_character(world, entity) { None } else { Some(kind) }
}

impl Solid {
    /// A box, a ball or a capsule that fits in a box of an entity's own space.
    pub(super) fn fitted(shape: SolidShape, bounds: Aabb, matrix: &Affine3A, spatial: bool) -> Option<Self> {
        let scale = Vec3::new(matrix.x_axis.length(), matrix.y_axis.length(), matrix.z_axis.length());
        let half = (bounds.size() * scale / 2.0).clamp(Vec3::splat(0.001), Vec3::splat(FURTHEST));
        let stance = Stance {
            position: matrix.transform_point3(bounds.centre()),
            ..Stance::of(matrix, spatial)
        };
        let radius = if spatial {
            half.min_element()
        } else {
            half.x.min(half.y)
        };
        let longest = half.max_position();
        let form = match shape {
            SolidShape::Sphere => Form::Capsule(Vec3::ZERO, radius),
            SolidShape::Capsule => Form::Capsule(Vec3::AXES[longest] * (half[longest] - radius), radius),
            _ => Form::Box(half),
        };
        (matrix.is_finite() && is_near(stance.position)).then_some(Self { form, stance })
    }

    /// A form made from points of the scene, which it gets about their middle.
    fn around(points: &[Vec3], form: impl FnOnce(Vec<Vec3>) -> Form) -> Option<Self> {
        if !points.iter().copied().all(is_near) {
            return None;
        }
        let centre = Aabb::around(points.iter().copied())?.centre();
        let stance = Stance {
            position: centre,
            ..Stance::default()
        };
        Some(Self {
            form: form(points.iter().map(|point| point - centre).collect()),
            stance,
        })
    }

    fn chain(points: &[Vec3]) -> Vec<Self> {
        let lines = points.windows(2).filter(|ends| ends[0] != ends[1]);
        lines
            .filter_map(|ends| Self::around(ends, |ends| Form::Segment([ends[0], ends[1]])))
            .collect()
    }

    /// A polygon as triangles, so that it may be concave. One that crosses itself collides as its hull, and a bare line as that.
    pub(super) fn polygon(points: &[Vec3]) -> Vec<Self> {
        let Some(Self {
            form: Form::Hull(hull_points),
            stance,
        }) = Self::around(points, Form::Hull)
        else {
            return Vec::new();
        };
        let mut flat: Vec<Vec2> = hull_points.iter().map(|point| point.truncate()).collect();
        flat.dedup();
        let area: f32 = flat
            .iter()
            .zip(flat.iter().cycle().skip(1))
            .map(|(a, b)| a.perp_dot(*b))
            .sum();
        if area < 0.0 {
            flat.reverse();
        }
        let hull = |corners: &[Vec2]| Self {
            form: Form::Hull(corners.iter().map(|at| at.extend(0.0)).collect()),
            stance,
        };
        match (area.abs() > 0.01).then(|| TriMesh::from_polygon(flat.clone())) {
            Some(Some(mesh)) => mesh
                .triangles()
                .map(|triangle| hull(&[triangle.a, triangle.b, triangle.c]))
                .collect(),
            Some(None) => vec![hull(&flat)],
            None => Self::chain(points),
        }
    }

    fn of_geometry(geometry: &Geometry, matrix: &Affine3A, hull: bool) -> Option<Self> {
        if !hull && let Some(faces) = geometry.solid() {
            let points = Vec::from_iter(faces.iter().flatten().map(|point| matrix.transform_point3(*point)));
            let triangles = (0..faces.len() as u32)
                .map(|at| [0, 1, 2].map(|corner| at * 3 + corner))
                .collect();
            return Self::around(&points, |points| Form::Mesh(points, triangles));
        }
        let bounds = geometry.bounds();
        let axes = [matrix.x_axis, matrix.y_axis, matrix.z_axis].map(|axis| axis.normalize());
        let square = (0..3).all(|axis| axes[axis].dot(axes[(axis + 1) % 3]).abs() < 1e-4);
        if geometry.triangles() == 12 && square && geometry.corners().all(|corner| bounds.corners().contains(&corner)) {
            return Self::fitted(SolidShape::Box, bounds, matrix, true);
        }
        let points: Vec<_> = geometry
            .vertices()
            .iter()
            .map(|vertex| matrix.transform_point3(vertex.position))
            .collect();
        let triangles = geometry
            .surfaces()
            .iter()
            .flat_map(|surface| surface.level(0).as_chunks().0)
            .copied();
        let has_area = |[a, b, c]: &[u32; 3]| {
            let [a, b, c] = [a, b, c].map(|index| points[*index as usize]);
            (b - a).cross(c - a).length_squared() > 1e-14
        };
        let mesh = |corners| Form::Mesh(corners, triangles.filter(has_area).collect());
        if hull {
            Self::around(&points, Form::Hull)
        } else {
            Self::around(&points, mesh)
        }
    }

    /// The one convex shape that a character moves with. A walker that crouches has another `height`.
    pub(crate) fn of_character(world: &World, id: Id, height: Option<f32>) -> Option<Self> {
        let entity = world.scene().get(id)?;
        if world.scene().is_spatial()
            && let Some(walker) = entity.get::<Walker>()
        {
            let half = height.unwrap_or(walker.height).clamp(0.1, 100.0) / 2.0;
            let radius = walker.radius.clamp(0.05, half);
            let stance = Stance {
                position: world.position(id) + Vec3::Y * half,
                ..Stance::default()
            };
            return is_near(stance.position).then(|| Self {
                form: Form::Capsule(Vec3::Y * (half - radius), radius),
                stance,
            });
        }
        if world.scene().is_spatial() {
            return None;
        }
        let collider = entity.get::<Collider>()?;
        let matrix = world.scene().place(Some(id));
        if collider.shape == ColliderShape::Path {
            Self::around(&placed(&world.spline(entity)?.outline, &matrix), Form::Hull)
        } else if collider.has_points() {
            Self::around(&placed(&collider.points, &matrix), Form::Hull)
        } else {
            flat(world, entity, collider, &matrix).pop()
        }
    }

    pub(crate) fn shifted(&self, by: Vec3) -> Self {
        Self {
            form: self.form.clone(),
            stance: self.stance.shifted(by),
        }
    }

    pub(crate) fn bounds(&self) -> Aabb {
        let local = match &self.form {
            Form::Box(half) => Some(Aabb::spanning(-*half, *half)),
            Form::Capsule(half, radius) => Some(Aabb::spanning(-half.abs() - radius, half.abs() + radius)),
            Form::Hull(points) | Form::Mesh(points, _) => Aabb::around(points.iter().copied()),
            Form::Segment(ends) => Aabb::around(*ends),
        };
        local.unwrap_or_default().transformed(&self.stance.matrix())
    }
}

pub(super) fn is_near(point: Vec3) -> bool {
    point.abs().cmplt(Vec3::splat(FURTHEST)).all()
}

fn placed(points: &[Vec2], matrix: &Affine3A) -> Vec<Vec3> {
    points
        .iter()
        .map(|point| matrix.transform_point3(point.extend(0.0)))
        .collect()
}

/// A closed path is cut into pieces that each lie under a short stretch of it, so a character meets only the few at its feet.
fn along_path(world: &World, entity: &Entity, matrix: &Affine3A) -> Vec<Solid> {
    let Some(spline) = world.spline(entity) else {
        return Vec::new();
    };
    if !entity.get::<Path>().is_some_and(|path| path.closed) || spline.outline.len() < 3 {
        return Solid::chain(&placed(&spline.outline, matrix));
    }
    let pieces = outline::trapezoids(&spline.outline).into_iter();
    pieces
        .filter_map(|piece| Solid::around(&placed(&piece, matrix), Form::Hull))
        .collect()
}

fn flat(world: &World, entity: &Entity, collider: &Collider, matrix: &Affine3A) -> Vec<Solid> {
    let points = placed(&collider.points, matrix);
    let extent = collider.extent();
    let bounds = Aabb {
        min: extent.min.extend(0.0),
        max: extent.max.extend(0.0),
    };
    let fitted = |shape| Vec::from_iter(Solid::fitted(shape, bounds, matrix, false));
    match collider.shape {
        ColliderShape::Box => fitted(SolidShape::Box),
        ColliderShape::Circle => fitted(SolidShape::Sphere),
        ColliderShape::Capsule => fitted(SolidShape::Capsule),
        ColliderShape::Polygon => Solid::polygon(&points),
        ColliderShape::Hull => Vec::from_iter(Solid::around(&points, Form::Hull)),
        ColliderShape::Chain => Solid::chain(&points),
        ColliderShape::Path => along_path(world, entity, matrix),
    }
}

/// Those of an entity's model and block.
fn shown(world: &World, id: Id, hull: bool) -> Vec<Solid> {
    let space = world.space();
    let solid = |slot| {
        let look = Some(&space.looks()[space.brief(slot).look as usize])
            .filter(|look| look.facing == backlot_world::Facing::Fixed)?;
        Solid::of_geometry(&look.geometry, &space.object(slot)?.matrix, hull)
    };
    space.slots_of(id).filter_map(solid).collect()
}

/// The solids of an entity's collider. Meshes become hulls on a body that is `dynamic`.
pub(super) fn of_collider(world: &World, entity: &Entity, dynamic: bool) -> Option<(Vec<Solid>, Surface)> {
    if !world.scene().is_spatial() {
        let collider = entity.get::<Collider>()?;
        let kinds = [
            (collider.sensor, Collision::Sensor),
            (collider.ladder, Collision::Ladder),
            (collider.one_way, Collision::OneWay),
        ];
        let collision = kinds
            .into_iter()
            .find(|(is, _)| *is)
            .map_or(Collision::Solid, |(_, kind)| kind);
        let surface = Surface {
            joined: collider.shape == ColliderShape::Path,
            ..Surface::new(
                world,
                entity.id,
                collision,
                (collider.friction, collider.bounce),
                &collider.layer,
            )
        };
        return Some((
            flat(world, entity, collider, &world.scene().place(Some(entity.id))),
            surface,
        ));
    }
    let collider = entity.get::<Collider3d>()?;
    let extent = Aabb::spanning(
        collider.offset - collider.size / 2.0,
        collider.offset + collider.size / 2.0,
    );
    let solids = match collider.shape {
        SolidShape::Hull | SolidShape::Mesh => shown(world, entity.id, dynamic || collider.shape == SolidShape::Hull),
        shape => Vec::from_iter(Solid::fitted(
            shape,
            extent,
            &world.scene().place(Some(entity.id)),
            true,
        )),
    };
    let collision = if collider.sensor {
        Collision::Sensor
    } else {
        Collision::Solid
    };
    Some((
        solids,
        Surface::new(
            world,
            entity.id,
            collision,
            (collider.friction, collider.bounce),
            &collider.layer,
        ),
    ))
}

/// The same for a block or a model that is solid without a collider.
pub(super) fn of_shown(world: &World, entity: &Entity, dynamic: bool) -> Option<(Vec<Solid>, Surface)> {
    let solid =
        entity.get::<Mesh>().is_some_and(|mesh| mesh.solid) || entity.get::<Block>().is_some_and(|block| block.solid);
    (solid && !entity.has::<Collider3d>()).then(|| {
        (
            shown(world, entity.id, dynamic),
            Surface::new(world, entity.id, Collision::Solid, (1.0, 0.0), ""),
        )
    })
}
