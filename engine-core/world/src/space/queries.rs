//! What the renderer and the editor ask of a space.

use super::{Brief, Facing, Look, Object, PAGE, Space};
use backlot_document::{Aabb, Document, Id, Overlap, Ray};
use glam::{Affine3A, Mat3, Quat, Vec3};
use std::sync::Arc;

/// Where a ray meets an object.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Touch {
    pub id: Id,
    pub distance: f32,
    pub point: Vec3,
    /// Of length 1, on the side that the ray came from.
    pub normal: Vec3,
    /// The triangle that it met.
    pub corners: [Vec3; 3],
}

impl Space {
    /// How many objects there are.
    pub fn count(&self) -> usize {
        self.count
    }

    pub fn pages(&self) -> &[Arc<Vec<Option<Object>>>] {
        &self.pages
    }

    #[inline]
    pub fn object(&self, slot: u32) -> Option<&Object> {
        self.pages.get(slot as usize / PAGE)?[slot as usize % PAGE].as_ref()
    }

    pub fn brief(&self, slot: u32) -> Brief {
        self.briefs.get(slot as usize).copied().unwrap_or_default()
    }

    /// The slots of the objects that have a shader, each with the component that names that.
    pub fn shaded(&self) -> impl Iterator<Item = (u32, &backlot_document::Component)> {
        self.shaded
            .iter()
            .flat_map(|(id, shader)| self.slots_of(*id).map(move |slot| (slot, shader)))
    }

    pub fn looks(&self) -> &[Arc<Look>] {
        &self.looks.all
    }

    /// The slots of an entity's objects.
    pub fn slots_of(&self, id: Id) -> impl Iterator<Item = u32> {
        self.slots.get(&id).into_iter().flatten().flatten().copied()
    }

    /// The visible entities that show nothing themselves, or are lights, cameras or environments, with their places.
    pub fn marks(&self) -> impl Iterator<Item = (Id, &Affine3A)> {
        self.marks.iter().map(|(id, matrix)| (*id, matrix))
    }

    pub(crate) fn mark(&self, id: Id) -> Option<&Affine3A> {
        self.marks.get(&id)
    }

    pub fn objects(&self) -> impl Iterator<Item = (&Object, &Look)> {
        let all = self.pages.iter().flat_map(|page| page.iter()).zip(&self.briefs);
        all.filter_map(|(object, brief)| Some((object.as_ref()?, &*self.looks.all[brief.look as usize])))
    }

    /// Around the objects' boxes.
    pub fn bounds(&self) -> Option<Aabb> {
        self.objects().map(|(object, _)| object.bounds).reduce(Aabb::union)
    }

    /// Around the boxes of one entity's objects.
    pub fn bounds_of(&self, id: Id) -> Option<Aabb> {
        self.slots_of(id)
            .filter_map(|slot| Some(self.object(slot)?.bounds))
            .reduce(Aabb::union)
    }

    /// The entities with an object that reaches into a box. They are sorted, since the tree's order depends on how the scene
    /// came to be.
    pub fn entities_in(&self, area: Aabb) -> Vec<Id> {
        let test = |bounds: &Aabb| {
            if bounds.overlaps(area) {
                Overlap::Partly
            } else {
                Overlap::Outside
            }
        };
        let mut found = Vec::new();
        self.visit(test, |_, slot, _| {
            found.extend(self.object(slot).map(|object| object.id))
        });
        found.sort();
        found.dedup();
        found
    }

    /// Around an object's vertices.
    pub fn tight_bounds(&self, slot: u32) -> Option<Aabb> {
        let object = self.object(slot)?;
        let look = &self.looks.all[self.brief(slot).look as usize];
        if object.deformed.is_some() {
            return Aabb::around(self.corners(slot));
        }
        let axes = [object.matrix.x_axis, object.matrix.y_axis, object.matrix.z_axis];
        match look.facing != Facing::Fixed
            || axes
                .iter()
                .all(|axis| axis.abs().element_sum() <= axis.abs().max_element() * 1.000_01)
        {
            true => Some(object.bounds),
            false => Aabb::around(
                look.geometry
                    .corners()
                    .map(|corner| object.matrix.transform_point3(corner)),
            ),
        }
    }

    /// The vertices of an object, in the scene.
    pub fn corners(&self, slot: u32) -> impl Iterator<Item = Vec3> {
        self.object(slot).into_iter().flat_map(move |object| {
            let vertices = self.looks.all[self.brief(slot).look as usize].geometry.vertices();
            let positions = self
                .deformed(slot)
                .unwrap_or_else(|| vertices.iter().map(|vertex| vertex.position).collect());
            positions
                .into_iter()
                .map(|position| object.matrix.transform_point3(position))
        })
    }

    fn loose(&self) -> impl Iterator<Item = (u32, &Object)> {
        self.loose.iter().filter_map(|slot| Some((*slot, self.object(*slot)?)))
    }

    /// Calls `found` with the bounds, slot and brief of each object that `test` does not put outside.
    #[inline]
    pub fn visit(&self, test: impl Fn(&Aabb) -> Overlap, mut found: impl FnMut(&Aabb, u32, &Brief)) {
        self.tree.visit(&test, |bounds, slot| {
            let brief = &self.briefs[slot as usize];
            if brief.in_tree {
                found(bounds, slot, brief);
            }
        });
        for (slot, object) in self
            .loose()
            .filter(|(_, object)| test(&object.bounds) != Overlap::Outside)
        {
            found(&object.bounds, slot, &self.briefs[slot as usize]);
        }
    }

    /// The first triangle on a ray, of an entity that is `wanted`. The ray passes through what is not drawn from its side.
    pub fn cast(&self, ray: Ray, assets: &Document, wanted: impl Fn(Id) -> bool) -> Option<Touch> {
        let mut nearest = None::<Touch>;
        let mut offer = |slot: u32| {
            let object = self.object(slot).filter(|object| wanted(object.id))?;
            let touch = self.touch(
                object,
                slot,
                ray,
                nearest.map_or(f32::MAX, |touch| touch.distance),
                assets,
            )?;
            Some(nearest.insert(touch).distance)
        };
        self.tree.cast(ray, f32::MAX, |slot| {
            self.briefs[slot as usize].in_tree.then(|| offer(slot))?
        });
        let entering = ray.entering();
        for (slot, _) in self.loose().filter(|(_, object)| entering(&object.bounds).is_some()) {
            offer(slot);
        }
        nearest
    }

    fn touch(&self, object: &Object, slot: u32, ray: Ray, limit: f32, assets: &Document) -> Option<Touch> {
        let look = &self.looks.all[self.briefs[slot as usize].look as usize];
        let mut matrix = object.matrix;
        if look.facing != Facing::Fixed {
            let back = if look.facing == Facing::Upright {
                -ray.direction.with_y(0.0)
            } else {
                -ray.direction
            }
            .try_normalize()?;
            let right = Vec3::Y.cross(back).normalize_or(Vec3::X);
            let turn = Quat::from_mat3(&Mat3::from_cols(right, back.cross(right), back));
            let scale = Vec3::new(matrix.x_axis.length(), matrix.y_axis.length(), 1.0);
            matrix = Affine3A::from_scale_rotation_translation(scale, turn, matrix.translation.into());
        }
        let two_sided = |slot| {
            let mut surfaces = look.geometry.surfaces().iter().zip(&look.finishes);
            surfaces.any(|(surface, finish)| surface.slot == slot && finish.material(assets).two_sided)
        };
        let local_ray = ray.transformed(&Some(matrix.inverse()).filter(Affine3A::is_finite)?);
        let hit = match self.deformed(slot) {
            Some(positions) => look
                .geometry
                .cast_moved(local_ray, &positions)
                .filter(|hit| hit.distance <= limit),
            None => look.geometry.cast(local_ray, limit, two_sided),
        }?;
        let corners @ [a, b, c] = hit.corners.map(|corner| matrix.transform_point3(corner));
        let normal = (b - a).cross(c - a).normalize_or(Vec3::Y);
        let normal = if normal.dot(ray.direction) > 0.0 {
            -normal
        } else {
            normal
        };
        Some(Touch {
            id: object.id,
            distance: hit.distance,
            point: ray.at(hit.distance),
            normal,
            corners,
        })
    }
}
