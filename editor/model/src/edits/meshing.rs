//! Making a sprite a mesh: triangles within its outline, bound to the bones that lie on it.

use crate::Editor;
use backlot_document::components::{Deform, Sprite};
use backlot_document::{Bounds, Entity};
use glam::{Affine2, Vec2, Vec4};

const MOST_BONES: usize = 32;

pub(crate) fn distance_to_line(point: Vec2, [a, b]: [Vec2; 2]) -> f32 {
    a.lerp(
        b,
        ((point - a).dot(b - a) / a.distance_squared(b).max(1e-6)).clamp(0.0, 1.0),
    )
    .distance(point)
}

impl Editor {
    /// A mesh for a sprite as it stands, with each corner pulled most by the nearest bones.
    pub(super) fn mesh_for(&self, entity: &Entity) -> Option<Deform> {
        let (world, scene) = self.world().zip(self.scene())?;
        let (matrix, item) = (
            scene.matrix(Some(entity.id)),
            world.sprite_item(entity.get::<Sprite>()?, Affine2::IDENTITY, Vec4::ONE),
        );
        let ((image, rect), covered) = (item.picture?, Bounds::UNIT.transformed(matrix * item.matrix));
        let figure = scene.animator_of(entity.id).map(|root| root.id);
        let lies_on = |(id, [a, b]): &(_, [Vec2; 2])| {
            covered.contains(a.midpoint(*b))
                && (figure.is_none() || scene.animator_of(*id).map(|root| root.id) == figure)
        };
        let bones = Vec::from_iter(
            world
                .bones()
                .map(|(id, ends)| (id, ends.map(|end| end.truncate())))
                .filter(lies_on)
                .take(MOST_BONES),
        );
        let pixels = image.pixels().ok().filter(|_| !bones.is_empty())?;
        let (points, triangles) = super::outline::fill(rect.size, |at| {
            pixels
                .get_pixel_checked(rect.position.x + at.x, rect.position.y + at.y)
                .is_some_and(|pixel| pixel[3] > 0)
        });
        let weights = points.iter().flat_map(|at| {
            let point = (matrix * item.matrix).transform_point2(Vec2::from(at.map(f32::from)) / rect.size.as_vec2());
            let pulls = Vec::from_iter(
                bones
                    .iter()
                    .map(|(_, ends)| (distance_to_line(point, *ends) / covered.size().length() + 0.02).powi(-6)),
            );
            let total: f32 = pulls.iter().sum();
            pulls.into_iter().map(move |pull| (255.0 * pull / total).round() as u8)
        });
        let binds = bones
            .iter()
            .flat_map(|(id, _)| (scene.matrix(Some(*id)).inverse() * matrix).to_cols_array())
            .map(|part| (part * 1e5).round() / 1e5);
        let mesh = Deform {
            bones: bones.iter().map(|(id, _)| Some(*id)).collect(),
            binds: binds.collect(),
            weights: weights.collect(),
            points,
            triangles,
        };
        mesh.binds.iter().all(|part| part.is_finite()).then_some(mesh)
    }

    /// Binds the selected sprites to the bones at rest, with new weights.
    pub(crate) fn make_meshes(&mut self) {
        self.rest();
        let made = Vec::from_iter(
            self.selected()
                .filter_map(|entity| Some(Entity::clone(entity).with(self.mesh_for(entity)?))),
        );
        self.notice = made
            .is_empty()
            .then(|| "Draw bones on the sprite first, with the Bone tool".into());
        self.apply(self.label("Make a mesh of"), self.put(made));
    }
}
