//! The quads of a frame's particles, and of its screen UI.

use crate::batch::{Batch, UNIT_CORNERS, tint_bytes, to_clip};
use crate::text::Lettering;
use crate::textures::{Inset, TextureKey, Textures};
use backlot_document::Bounds;
use backlot_sim::{Frame, Particle, Piece};
use glam::{Affine2, Vec2, Vec4, vec2};

pub(crate) fn particles(frame: &Frame, textures: &mut Textures, batch: &mut Batch) {
    let mut push = |particle: &Particle, corners: &dyn Fn([Vec2; 4]) -> [Vec2; 4], matrix: &Affine2| {
        let source = if particle.picture.is_some() {
            textures.picture(particle.picture)
        } else {
            textures.dot()
        };
        let wide = particle
            .picture
            .map_or(1.0, |(_, rect)| rect.size.x as f32 / rect.size.y.max(1) as f32);
        let offsets = UNIT_CORNERS.map(|unit| particle.right.rotate((2.0 * unit - 1.0) * vec2(wide, 1.0)));
        batch.push(
            source.glowing(particle.glow),
            corners(offsets),
            matrix,
            tint_bytes(particle.tint),
        );
    };
    let Some(view) = frame.spatial.as_ref().map(|spatial| &spatial.viewpoint) else {
        let clip = to_clip(frame.view.size) * frame.view.matrix();
        return frame.particles.iter().for_each(|particle| {
            push(
                particle,
                &|corners| corners.map(|corner| corner + particle.position.truncate()),
                &clip,
            )
        });
    };
    let (matrix, mut seen) = (
        view.matrix(),
        Vec::from_iter(
            frame
                .particles
                .iter()
                .map(|particle| (view.depth(particle.position), particle)),
        ),
    );
    seen.retain(|(depth, _)| (view.camera.near..view.camera.far).contains(depth));
    seen.sort_by(|a, b| b.0.total_cmp(&a.0));
    for (depth, particle) in seen {
        let (centre, scale) = (
            matrix.project_point3(particle.position),
            vec2(1.0, -1.0) / view.half_extent(depth),
        );
        let placed = |[a, b, c, _]: [Vec2; 4]| {
            let [a, b, c] = [a, b, c].map(|corner| centre.truncate() + corner * scale);
            [a, b, c, Vec2::splat(centre.z)]
        };
        push(particle, &placed, &Affine2::IDENTITY);
    }
}

pub(crate) fn screen(frame: &Frame, lettering: &mut Lettering, textures: &mut Textures, batch: &mut Batch) {
    let (size, bars, clip) = (
        frame.view.size.as_vec2(),
        frame.bars.as_vec2(),
        to_clip(frame.view.size),
    );
    let bars = [size.with_x(bars.x), size.with_y(bars.y)]
        .into_iter()
        .filter(|bar| bar.min_element() > 0.0);
    let bars = bars.flat_map(|bar| {
        [Vec2::ZERO, size - bar].map(|min| Piece::Image {
            picture: None,
            area: Bounds { min, max: min + bar },
            tint: Vec4::W,
        })
    });
    for piece in frame.screen.iter().chain(&Vec::from_iter(bars)) {
        let (source, area, tint) = match piece {
            Piece::Image {
                picture: None,
                area,
                tint,
            } => (textures.white(), area, tint),
            Piece::Image { picture, area, tint } => (textures.picture(*picture), area, tint),
            Piece::Disc { area, tint } => (textures.disc(), area, tint),
            Piece::View { id, area, tint } => {
                let key = TextureKey::Inset(Inset::Box(*id));
                let Some(size) = textures.get(key).map(|texture| texture.size) else {
                    continue;
                };
                (textures.blank(key, size), area, tint)
            }
            Piece::Text(text) => {
                lettering.draw(text, &clip, textures, batch);
                continue;
            }
            _ => continue,
        };
        batch.push(
            source,
            UNIT_CORNERS.map(|unit| area.min + unit * area.size()),
            &clip,
            tint_bytes(*tint),
        );
    }
}
