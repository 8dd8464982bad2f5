//! Cuts blocks out of a block. Every solid is a few convex pieces, so clipping faces by planes is all that it takes.

use super::solid::{Face, Solid};
use backlot_document::Vertex;
use backlot_document::polygon::plane;
use glam::Vec4;

/// Points nearer to a plane than this, in metres, lie in it.
const THICKNESS: f32 = 2e-4;

fn face_plane(face: &Face) -> Vec4 {
    plane(face.iter().map(|vertex| vertex.position))
}

fn hulls(solid: &Solid) -> Vec<Vec<Vec4>> {
    solid
        .pieces
        .iter()
        .map(|piece| piece.iter().map(face_plane).collect())
        .collect()
}

/// The part of a face that is inside a hull, and the parts that are outside. Where the face lies in one of the hull's
/// own, `flush_is_inside` is asked, with whether the two face the same way.
fn clip(face: &Face, hull: &[Vec4], flush_is_inside: impl Fn(bool) -> bool) -> (Option<Face>, Vec<Face>) {
    let mut inside = face.clone();
    let mut outside = Vec::new();
    for plane in hull {
        let height = |vertex: &Vertex| {
            Some(plane.dot(vertex.position.extend(1.0)))
                .filter(|by| by.abs() > THICKNESS)
                .unwrap_or(0.0)
        };
        match (
            inside.iter().any(|vertex| height(vertex) > 0.0),
            inside.iter().any(|vertex| height(vertex) < 0.0),
        ) {
            (false, true) => continue,
            (false, false) if flush_is_inside(plane.truncate().dot(face_plane(face).truncate()) > 0.0) => continue,
            (_, false) => return (None, vec![face.clone()]),
            (true, true) => {}
        }
        let mut above = Face::new();
        let mut below = Face::new();
        for (from, to) in inside.iter().zip(inside.iter().cycle().skip(1)) {
            let here = height(from);
            let there = height(to);
            above.extend((here >= 0.0).then_some(*from));
            below.extend((here <= 0.0).then_some(*from));
            if here * there < 0.0 {
                let share = here / (here - there);
                let normal = from.normal.lerp(to.normal, share);
                let crossing = Vertex::new(
                    from.position.lerp(to.position, share),
                    normal,
                    from.uv.lerp(to.uv, share),
                );
                above.push(crossing);
                below.push(crossing);
            }
        }
        outside.push(above);
        inside = below;
    }
    (Some(inside), outside)
}

fn outside(faces: Vec<Face>, hulls: &[Vec<Vec4>], flush_is_inside: impl Fn(bool) -> bool) -> Vec<Face> {
    hulls.iter().fold(faces, |faces, hull| {
        faces
            .iter()
            .flat_map(|face| clip(face, hull, &flush_is_inside).1)
            .collect()
    })
}

/// The faces of what is left of a solid.
pub(super) fn subtract(solid: Solid, cutters: &[Solid]) -> Vec<Face> {
    let pieces = hulls(&solid);
    let holes = Vec::from_iter(cutters.iter().map(hulls));
    // A doorway takes the wall's base with it, and leaves the floor that it stands on.
    let mut faces = holes
        .iter()
        .fold(solid.faces, |faces, hole| outside(faces, hole, |same_way| same_way));
    for (index, cutter) in cutters
        .iter()
        .enumerate()
        .filter(|(_, cutter)| !cutter.pieces.is_empty())
    {
        let within = |face| pieces.iter().filter_map(move |hull| clip(face, hull, |_| false).0);
        let mut lining: Vec<Face> = cutter.faces.iter().flat_map(within).collect();
        for (other, hole) in holes.iter().enumerate().filter(|(other, _)| *other != index) {
            // Of two holes that share a side, the first lines it.
            lining = outside(lining, hole, |same_way| !same_way || other < index);
        }
        let turned = |face: Face| {
            face.into_iter()
                .rev()
                .map(|vertex| Vertex {
                    normal: -vertex.normal,
                    ..vertex
                })
                .collect()
        };
        faces.extend(lining.into_iter().map(turned));
    }
    faces
}
