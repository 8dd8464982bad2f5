//! Small pictures as text: a letter for each pixel, and a slash between rows.

use backlot_document::{AssetKind, Document, Image};
use image::{ImageFormat, Rgba, RgbaImage};

const LETTERS: [(char, [u8; 4]); 7] = [
    ('.', [0, 0, 0, 0]),
    ('R', [255, 0, 0, 255]),
    ('G', [0, 255, 0, 255]),
    ('B', [0, 0, 255, 255]),
    ('W', [255, 255, 255, 255]),
    ('K', [0, 0, 0, 255]),
    ('r', [255, 0, 0, 128]),
];

pub fn picture(text: &str) -> RgbaImage {
    let rows: Vec<&[u8]> = text.split('/').map(str::as_bytes).collect();
    RgbaImage::from_fn(rows[0].len() as u32, rows.len() as u32, |x, y| {
        let letter = char::from(rows[y as usize][x as usize]);
        Rgba(LETTERS.iter().find(|(known, _)| *known == letter).unwrap().1)
    })
}

pub fn encoded(text: &str, format: ImageFormat) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    picture(text).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn only_image(document: &Document) -> &Image {
    let paths = Vec::from_iter(document.paths(AssetKind::Image));
    assert_eq!(paths.len(), 1, "{paths:?}");
    document.image(paths[0]).unwrap()
}

/// What each frame of a project's one image shows. A colour that is near no letter's is a question mark.
pub fn frames(document: &Document) -> Vec<String> {
    let image = only_image(document);
    let letter = |x: u32, y: u32| {
        let pixel = image.pixels().unwrap().get_pixel(x, y).0;
        let is_near = |color: &[u8; 4]| {
            (color[3] == 0 && pixel[3] == 0) || color.iter().zip(pixel).all(|(a, b)| a.abs_diff(b) <= 8)
        };
        LETTERS
            .iter()
            .find(|(_, color)| is_near(color))
            .map_or('?', |known| known.0)
    };
    let text = |frame: u32| {
        let rect = image.frame(frame).unwrap();
        let end = rect.position + rect.size;
        let row = |y: u32| String::from_iter((rect.position.x..end.x).map(|x| letter(x, y)));
        Vec::from_iter((rect.position.y..end.y).map(row)).join("/")
    };
    (0..image.frame_count()).map(text).collect()
}

/// The clips of that image, such as "walk: 0@100 1@200" for frames and their milliseconds, with " ×2" if it ends.
pub fn clips(document: &Document) -> Vec<String> {
    let mut clips = Vec::new();
    for clip in &only_image(document).settings().clips {
        let frames = Vec::from_iter(clip.frames.iter().map(|frame| format!("{}@{}", frame.show, frame.ms)));
        let mut text = format!("{}: {}", clip.name, frames.join(" "));
        if clip.repeat > 0 {
            text += &format!(" ×{}", clip.repeat);
        }
        clips.push(text);
    }
    clips
}
