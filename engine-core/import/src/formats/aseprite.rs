//! Aseprite files: the visible layers of each frame are flattened onto a sheet, and tags become clips.

use crate::builder::Builder;
use crate::importer::{Importer, Role};
use crate::source;
use asefile::{AnimationDirection, AsepriteFile};
use backlot_document::{Clip, Error, Grid, ImageSettings, PixelRect, Result, Timed, guarded, unique_name};
use glam::{UVec2, uvec2};
use image::{RgbaImage, imageops};
use std::path::Path;

/// A row of frames wraps beyond this width.
const WIDEST: u32 = 4096;
const MOST_PIXELS: u64 = 1 << 26;

/// Why a file cannot be made into a sheet.
#[derive(Debug, thiserror::Error)]
enum AsepriteError {
    #[error("this is not an Aseprite file")]
    NotAseprite,
    #[error("the file is cut off")]
    CutOff,
    #[error("the file is damaged")]
    Damaged,
    #[error("the file is damaged, or from a newer Aseprite ({0})")]
    Unreadable(asefile::AsepriteParseError),
    #[error("{frames} frames of {}×{} pixels cannot be made into one sheet", size.x, size.y)]
    TooLarge { frames: u32, size: UVec2 },
    #[error("a frame has the wrong size")]
    FrameSize,
    #[error(transparent)]
    Encoding(#[from] image::ImageError),
}

struct Sheet {
    png: Vec<u8>,
    settings: ImageSettings,
    hidden_layers: Vec<String>,
}

pub(super) struct Aseprite;

impl Importer for Aseprite {
    fn name(&self) -> &str {
        "Aseprite"
    }

    fn endings(&self) -> &[&str] {
        &["ase", "aseprite"]
    }

    fn role(&self, _: &Path) -> Role {
        Role::Part
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let sheet = read(file, u32::MAX)?;
        if !sheet.hidden_layers.is_empty() {
            builder.warn(
                file,
                format!("the hidden layers are left out: {}", sheet.hidden_layers.join(", ")),
            );
        }
        let image = builder.image_from(file, sheet.png, sheet.settings)?;
        builder.present_picture(file, image);
        Ok(())
    }

    /// The first frame, for a tile set's image.
    fn read_picture(&self, file: &Path) -> Result<Vec<u8>> {
        Ok(read(file, 1)?.png)
    }
}

fn read(file: &Path, most_frames: u32) -> Result<Sheet> {
    let bytes = source::read(file)?;
    let sheet = match bytes.first_chunk::<6>() {
        Some([a, b, c, d, 0xe0, 0xa5]) if u32::from_le_bytes([*a, *b, *c, *d]) as usize > bytes.len() => {
            Err(AsepriteError::CutOff)
        }
        Some([.., 0xe0, 0xa5]) => guarded(|| flatten(&bytes, most_frames)).unwrap_or(Err(AsepriteError::Damaged)),
        _ => Err(AsepriteError::NotAseprite),
    };
    sheet.map_err(|cause| Error::new(file.display(), cause))
}

fn flatten(bytes: &[u8], most_frames: u32) -> std::result::Result<Sheet, AsepriteError> {
    let mut bytes = bytes.to_vec();
    let reversed = take_reversed_tags(&mut bytes).unwrap_or_default();
    let file = AsepriteFile::read(&bytes[..]).map_err(AsepriteError::Unreadable)?;
    let size = uvec2(file.width() as u32, file.height() as u32);
    let count = file.num_frames().min(most_frames);
    if !(1..=MOST_PIXELS).contains(&(size.as_u64vec2().element_product() * u64::from(count))) {
        return Err(AsepriteError::TooLarge { frames: count, size });
    }
    let columns = (WIDEST / size.x).clamp(1, count);
    let rects: Vec<_> = (0..count)
        .map(|frame| PixelRect {
            position: uvec2(frame % columns, frame / columns) * size,
            size,
        })
        .collect();
    let UVec2 { x: width, y: height } = uvec2(columns, count.div_ceil(columns)) * size;
    let mut sheet = RgbaImage::new(width, height);
    for (frame, rect) in (0..).zip(&rects) {
        let pixels = RgbaImage::from_raw(size.x, size.y, file.frame(frame).image().into_raw())
            .ok_or(AsepriteError::FrameSize)?;
        imageops::replace(&mut sheet, &pixels, rect.position.x.into(), rect.position.y.into());
    }
    let mut png = std::io::Cursor::new(Vec::new());
    sheet.write_to(&mut png, image::ImageFormat::Png)?;

    let mut settings = ImageSettings {
        clips: clips(&file, count, &reversed),
        ..ImageSettings::default()
    };
    match count {
        1 => {}
        _ if count.is_multiple_of(columns) => {
            settings.grid = Some(Grid {
                size,
                ..Grid::default()
            })
        }
        // A grid would count the empty end of the last row as frames.
        _ => settings.frames = rects,
    }
    let hidden_layers = file
        .layers()
        .filter(|layer| !layer.is_visible())
        .map(|layer| layer.name().to_owned())
        .collect();
    Ok(Sheet {
        png: png.into_inner(),
        settings,
        hidden_layers,
    })
}

/// The library refuses the direction "ping-pong reverse". This makes such tags plain ping-pong, and returns their indices.
fn take_reversed_tags(bytes: &mut [u8]) -> Option<Vec<u32>> {
    const FIRST_CHUNK: usize = 128 + 16;
    const TAGS: usize = 0x2018;
    let word = |bytes: &[u8], at: usize| Some(usize::from(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?)));
    let long = |bytes: &[u8], at: usize| Some(word(bytes, at)? | word(bytes, at + 2)? << 16);
    // Tags are always in the first frame.
    let mut chunk = FIRST_CHUNK;
    let end = 128 + long(bytes, 128)?;
    while chunk < end && word(bytes, chunk + 4)? != TAGS {
        chunk += long(bytes, chunk)?.max(6);
    }
    if chunk >= end {
        return None;
    }
    let mut tag = chunk + 16;
    let mut reversed = Vec::new();
    for index in 0..word(bytes, chunk + 6)? {
        if let Some(direction) = bytes.get_mut(tag + 4).filter(|direction| **direction == 3) {
            *direction = 2;
            reversed.push(index as u32);
        }
        tag += 19 + word(bytes, tag + 17)?;
    }
    Some(reversed)
}

fn clips(file: &AsepriteFile, count: u32, reversed: &[u32]) -> Vec<Clip> {
    let timed = |frames: Vec<u32>| {
        frames
            .into_iter()
            .map(|show| Timed {
                show,
                ms: file.frame(show).duration(),
            })
            .collect()
    };
    let mut clips: Vec<Clip> = Vec::new();
    for (index, tag) in (0..file.num_tags()).filter_map(|index| Some((index, file.get_tag(index)?))) {
        let run = tag.from_frame()..=tag.to_frame().min(count - 1);
        let frames = match tag.animation_direction() {
            AnimationDirection::Forward => run.collect(),
            AnimationDirection::Reverse => run.rev().collect(),
            AnimationDirection::PingPong if reversed.contains(&index) => {
                run.clone().rev().chain(run.start() + 1..*run.end()).collect()
            }
            AnimationDirection::PingPong => run.clone().chain((run.start() + 1..*run.end()).rev()).collect(),
        };
        let name = unique_name(tag.name(), |name| {
            name.is_empty() || clips.iter().any(|clip| clip.name == name)
        });
        clips.push(Clip {
            name,
            frames: timed(frames),
        });
    }
    if clips.is_empty() && count > 1 {
        clips.push(Clip {
            name: "All frames".into(),
            frames: timed((0..count).collect()),
        });
    }
    clips
}
