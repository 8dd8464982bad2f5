//! Sheets of frames: finding the grid of one, and making one of separate images.

use super::art_scale;
use crate::editor::Editor;
use backlot_document::{Asset, AssetKind, AssetPath, Clip, Document, Grid, Image, ImageSettings, Patch, Timed};
use glam::{UVec2, uvec2};
use image::{RgbaImage, imageops};
use std::collections::HashSet;

const MOST_FRAMES: usize = 256;
const LARGEST_FRAME: u32 = 1024;
const MOST_PIXELS: u64 = 1 << 24;
const FRAME_MS: u32 = 100;

const USUAL_SIDES: [u32; 8] = [16, 24, 32, 48, 64, 96, 128, 256];

/// The smallest usual size that cuts through none of a sheet's figures, and leaves one in most of its frames.
fn size_by_gaps(pixels: &RgbaImage) -> Option<u32> {
    let size = UVec2::from(pixels.dimensions());
    let is_drawn = |x: u32, y: u32| pixels.get_pixel(x, y).0[3] > 0;
    let fits = |side: &u32| {
        let side = *side;
        let lines = |length: u32| (side..length).step_by(side as usize);
        let cuts_across = |x| (0..size.y).any(|y| is_drawn(x - 1, y) && is_drawn(x, y));
        let cuts_down = |y| (0..size.x).any(|x| is_drawn(x, y - 1) && is_drawn(x, y));
        let count = size / side;
        if size % side != UVec2::ZERO
            || count == UVec2::ONE
            || lines(size.x).any(cuts_across)
            || lines(size.y).any(cuts_down)
        {
            return false;
        }
        let drawn = pixels.enumerate_pixels().filter(|(x, y, _)| is_drawn(*x, *y));
        let used: HashSet<_> = drawn.map(|(x, y, _)| (x / side, y / side)).collect();
        used.len() as u32 > count.element_product() / 2
    };
    USUAL_SIDES.into_iter().find(fits)
}

/// The width of the frames in a wide strip: square if that cuts through no figure, or else the narrowest that does not.
fn width_in_strip(pixels: &RgbaImage) -> Option<u32> {
    let (width, height) = pixels.dimensions();
    let is_drawn = |x: u32, y: u32| pixels.get_pixel(x, y).0[3] > 0;
    let fits = |side: &u32| {
        let side = *side;
        let starts = || (0..width).step_by(side as usize);
        // A tail or a sword may just touch the next frame's figure.
        let cuts =
            |x: u32| (0..height).filter(|y| is_drawn(x - 1, *y) && is_drawn(x, *y)).count() > height as usize / 5;
        let is_used = |start: u32| (start..start + side).any(|x| (0..height).any(|y| is_drawn(x, y)));
        width % side == 0 && !starts().skip(1).any(cuts) && starts().all(is_used)
    };
    if height == 0 || width < 2 * height {
        return None;
    }
    std::iter::once(height).chain(height.div_ceil(2)..=width / 2).find(fits)
}

/// The size of a sprite's frames: by the gaps between them, or else by their edges.
fn size_of_frames(pixels: &RgbaImage) -> Option<u32> {
    size_by_gaps(pixels).or_else(|| size_by_edges(pixels))
}

/// The smallest usual size at whose edges a sheet changes more than it does elsewhere.
fn size_by_edges(pixels: &RgbaImage) -> Option<u32> {
    let size = UVec2::from(pixels.dimensions());
    let covered = |at: UVec2| {
        let [red, green, blue, alpha] = pixels.get_pixel(at.x, at.y).0.map(u32::from);
        [red * alpha / 255, green * alpha / 255, blue * alpha / 255, alpha]
    };
    let edges = [UVec2::X, UVec2::Y].map(|axis| {
        let along = 1 - axis;
        let length = size.dot(1 - axis);
        let samples: Vec<_> = (0..length)
            .step_by(1 + length as usize / 128)
            .map(|at| along * at)
            .collect();
        let change = |at: UVec2| {
            covered(at)
                .into_iter()
                .zip(covered(at - axis))
                .map(|(a, b)| a.abs_diff(b))
                .sum::<u32>()
        };
        let mean =
            |edge: u32| samples.iter().map(|at| change(at + axis * edge)).sum::<u32>() as f32 / samples.len() as f32;
        (1..size.dot(axis)).map(mean).collect::<Vec<_>>()
    });
    let mean = |first: usize, step: usize| {
        let all = edges.iter().flat_map(|edges| edges.iter().skip(first).step_by(step));
        all.clone().sum::<f32>() / all.count() as f32
    };
    // Every other edge is one of the next larger size too.
    let stands_out =
        |side: &u32| size % *side == UVec2::ZERO && mean(*side as usize - 1, 2 * *side as usize) > 1.3 * mean(0, 1);
    USUAL_SIDES.into_iter().find(stands_out)
}

/// The grid that an image has, or a guess: square frames for a strip, else by its gaps or edges, else a usual size that fits evenly.
pub fn likely_grid(image: &Image, for_tiles: bool) -> Grid {
    let guess = || {
        let size = image.size()?;
        let strip = Some(size.min_element()).filter(|side| !for_tiles && size.max_element() > *side);
        let pixels = image.pixels().ok()?;
        // Two rows of square frames are no strip.
        let is_one_row = !for_tiles && size_by_gaps(pixels).is_none_or(|side| side == size.y);
        if is_one_row && let Some(width) = width_in_strip(pixels) {
            return Some(Grid {
                size: uvec2(width, size.y),
                ..Grid::default()
            });
        }
        let by_content = if for_tiles {
            size_by_edges(pixels)
        } else {
            size_of_frames(pixels)
        };
        let sides = strip.into_iter().chain(by_content).chain([16, 32, 24, 8]);
        let side = sides
            .into_iter()
            .find(|side| *side > 0 && size % *side == UVec2::ZERO)?;
        Some(Grid {
            size: UVec2::splat(side),
            ..Grid::default()
        })
    };
    image.settings().grid.or_else(guess).unwrap_or_default()
}

/// "hero_walk2" is frame 2 of the walk of the hero.
fn parts(path: &AssetPath) -> (&str, &str, u32) {
    let bare = path.stem().trim_end_matches(|letter: char| letter.is_ascii_digit());
    let number = path.stem()[bare.len()..].parse().unwrap_or(0);
    let bare = bare.trim_end_matches(['_', '-', ' ']);
    let (family, pose) = bare.rsplit_once(['_', '-', ' ']).unwrap_or((bare, ""));
    (family, pose, number)
}

/// The unsliced images of the same size and folder whose names begin as that of one does, in order. With no others, none.
pub fn frames_like<'a>(document: &'a Document, path: &AssetPath) -> Vec<&'a AssetPath> {
    let size = |path: &AssetPath| {
        document
            .image(path)
            .filter(|image| image.settings().grid.is_none())?
            .size()
    };
    let family = parts(path).0;
    let start = format!("{}{family}", path.folder());
    let is_like = |other: &&AssetPath| {
        other.as_str().starts_with(&start)
            && (other.folder(), parts(other).0) == (path.folder(), family)
            && size(other)
                .is_some_and(|other_size| Some(other_size) == size(path) && other_size.max_element() <= LARGEST_FRAME)
    };
    let mut all: Vec<_> = document.paths(AssetKind::Image).filter(is_like).collect();
    all.sort_by_cached_key(|frame| (parts(frame).1 != "idle", parts(frame)));
    let pixels = size(path).unwrap_or_default().as_u64vec2().element_product() * all.len() as u64;
    if (2..=MOST_FRAMES).contains(&all.len()) && pixels <= MOST_PIXELS {
        all
    } else {
        Vec::new()
    }
}

fn joined(document: &Document, frames: &[&AssetPath]) -> Option<Image> {
    let size = document.image(frames.first()?)?.size()?;
    let columns = (frames.len() as u32).min(if size.x * frames.len() as u32 > 4096 {
        16
    } else {
        u32::MAX
    });
    let whole = size * uvec2(columns, (frames.len() as u32).div_ceil(columns));
    let mut sheet = RgbaImage::new(whole.x, whole.y);
    let mut clips = Vec::<Clip>::new();
    for (index, path) in (0..).zip(frames) {
        let at = size * uvec2(index % columns, index / columns);
        let pose = parts(path).1;
        imageops::replace(
            &mut sheet,
            document.image(path)?.pixels().ok()?,
            at.x.into(),
            at.y.into(),
        );
        let frame = Timed {
            show: index,
            ms: FRAME_MS,
        };
        match clips.last_mut().filter(|last| last.name == pose) {
            Some(clip) => clip.frames.push(frame),
            None => clips.extend((!pose.is_empty()).then(|| Clip {
                name: pose.into(),
                frames: vec![frame],
                repeat: 0,
            })),
        }
    }
    let mut png = std::io::Cursor::new(Vec::new());
    sheet.write_to(&mut png, image::ImageFormat::Png).ok()?;
    let grid = Some(Grid {
        size,
        ..Grid::default()
    });
    Some(Image::new(
        png.into_inner(),
        ImageSettings {
            grid,
            clips,
            ..ImageSettings::default()
        },
    ))
}

/// The sheet that a sprite takes its frames from, if it is given this image: itself, sliced, or for one with `poses` a sheet
/// of it and its like. A gesture may then be open.
pub(crate) fn preview_frames_of(editor: &mut Editor, path: &AssetPath, poses: bool) -> Option<AssetPath> {
    let image = editor
        .document()
        .image(path)
        .filter(|image| image.settings().grid.is_none() && !editor.is_playing())?;
    let is_pose = !parts(path).1.is_empty() && !frames_like(editor.document(), path).is_empty();
    let is_large = image.size()?.max_element() as f32 > 2.5 * art_scale::metre(editor);
    let side = if is_large && !is_pose {
        image.pixels().ok().and_then(size_of_frames)
    } else {
        None
    };
    let Some(side) = side else {
        return poses.then(|| preview_sheet_of(editor, path))?;
    };
    let grid = Some(Grid {
        size: UVec2::splat(side),
        ..Grid::default()
    });
    let sliced = image.with_settings(ImageSettings {
        grid,
        ..image.settings().clone()
    });
    editor.preview(vec![Patch::put_asset(path, Asset::Image(sliced))]);
    editor.tell(format!(
        "{} is sliced into frames of {side} pixels; double-click it to change that",
        path.file_name()
    ));
    Some(path.clone())
}

/// The sheet of an image's [`frames_like`], with a clip for each pose. If there is none yet, one is made, and a gesture is then open.
pub fn preview_sheet_of(editor: &mut Editor, path: &AssetPath) -> Option<AssetPath> {
    if editor.is_playing() {
        return None;
    }
    let document = editor.document();
    let sheet = Asset::Image(joined(document, &frames_like(document, path))?);
    if let Some((known, _)) = document.assets().find(|(_, asset)| **asset == sheet) {
        return Some(known.clone());
    }
    let new = document.free_path(path.folder(), parts(path).0, ".png");
    editor.preview(vec![Patch::put_asset(&new, sheet)]);
    Some(new)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Figures of 12 × 13 pixels in the middle of their frames.
    fn sheet(columns: u32, rows: u32, side: u32) -> RgbaImage {
        RgbaImage::from_fn(columns * side, rows * side, |x, y| {
            let is_figure = (x % side).abs_diff(side / 2) < 6 && (y % side).abs_diff(side / 2) < 7;
            [200, 80, 40, if is_figure { 255 } else { 0 }].into()
        })
    }

    #[test]
    fn frames_are_found_by_the_gaps_between_figures() {
        assert_eq!(size_by_gaps(&sheet(3, 4, 16)), Some(16));
        assert_eq!(size_by_gaps(&sheet(7, 4, 32)), Some(32));
        assert_eq!(size_by_gaps(&sheet(2, 2, 48)), Some(48));
        assert_eq!(size_by_gaps(&sheet(1, 1, 48)), None);
    }

    #[test]
    fn the_frames_of_a_strip_need_not_be_square() {
        let strip = |count: u32, width: u32, height: u32| {
            RgbaImage::from_fn(count * width, height, |x, _| {
                [0, 0, 0, if (1..width - 1).contains(&(x % width)) { 255 } else { 0 }].into()
            })
        };
        for (count, width, height) in [(2, 16, 14), (2, 16, 8), (4, 16, 16), (5, 12, 24)] {
            assert_eq!(
                width_in_strip(&strip(count, width, height)),
                Some(width),
                "{count} of {width} × {height}"
            );
        }
        assert_eq!(width_in_strip(&strip(1, 32, 8)), None);
    }
}
