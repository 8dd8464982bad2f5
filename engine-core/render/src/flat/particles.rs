//! The particle pass: a quad for each particle, which in a 3D scene faces the camera.

use crate::quads::batch::{Batch, UNIT_CORNERS, tint_bytes};
use crate::quads::textures::{Source, Textures};
use backlot_world::{Particle, Viewpoint};
use glam::{Affine2, Mat4, Vec2, Vec4, vec2};

/// `to_clip` is from a 2D scene.
pub(crate) fn draw(particle: &Particle, to_clip: &Affine2, tint: Vec4, textures: &mut Textures, batch: &mut Batch) {
    let corners = corner_offsets(particle).map(|offset| offset + particle.position.truncate());
    batch.push(
        source(particle, textures),
        corners,
        to_clip,
        tint_bytes(particle.tint * tint),
    );
}

/// `to_clip` is the matrix of the viewpoint.
pub(crate) fn draw_in_depth(
    particle: &Particle,
    depth: f32,
    view: &Viewpoint,
    to_clip: &Mat4,
    textures: &mut Textures,
    batch: &mut Batch,
) {
    let centre = to_clip.project_point3(particle.position);
    let scale = vec2(1.0, -1.0) / view.half_extent(depth);
    let mut corners = corner_offsets(particle).map(|offset| centre.truncate() + offset * scale);
    // The shader finds the last corner from the others, so that one carries the depth.
    corners[3] = Vec2::splat(centre.z);
    let tint = tint_bytes(particle.tint);
    batch.push(source(particle, textures), corners, &Affine2::IDENTITY, tint);
}

fn source(particle: &Particle, textures: &mut Textures) -> Source {
    let source = if particle.picture.is_some() {
        textures.picture(particle.picture)
    } else {
        textures.dot()
    };
    source.glowing(particle.glow)
}

fn corner_offsets(particle: &Particle) -> [Vec2; 4] {
    let aspect = particle
        .picture
        .map_or(1.0, |(_, rect)| rect.size.x as f32 / rect.size.y.max(1) as f32);
    UNIT_CORNERS.map(|unit| particle.right.rotate((2.0 * unit - 1.0) * vec2(aspect, 1.0)))
}
