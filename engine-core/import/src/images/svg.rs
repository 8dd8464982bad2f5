//! SVG drawings, which are drawn once, with a pixel for each CSS pixel.

use super::{ConvertError, MOST_PIXELS, Result, area, check_size};
use crate::source;
use backlot_document::{decode_text, guarded};
use glam::{UVec2, vec2};
use image::RgbaImage;
use resvg::tiny_skia::{Pixmap, Transform};
use resvg::usvg::{self, Font, FontData, FontKey, Group, ImageKind, Node, Paint, Resolvers, Tree};
use std::collections::BTreeSet;
use std::path::Path;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

/// Deeper than any real drawing, and shallow enough for the stack.
const DEEPEST: u32 = 128;

pub(crate) struct Drawing {
    pub png: Vec<u8>,
    pub warnings: BTreeSet<String>,
}

pub(crate) fn is_svg(bytes: &[u8]) -> bool {
    let text = bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes).trim_ascii_start();
    // A TGA may begin with any byte, but its second is 0 or 1.
    matches!(text, [b'<', b'!'..=u8::MAX, ..]) && text.windows(4).any(|word| word == b"<svg" || word == b":svg")
}

/// The images that it links to are looked for from `file`. Without that, it can have only embedded ones.
pub(crate) fn draw(bytes: &[u8], file: Option<&Path>) -> Result<Drawing> {
    guarded(|| draw_unguarded(bytes, file)).unwrap_or(Err(ConvertError::Damaged))
}

fn draw_unguarded(bytes: &[u8], file: Option<&Path>) -> Result<Drawing> {
    let resources = Resources {
        file,
        pixels: AtomicU64::new(0),
        warnings: Mutex::default(),
    };
    let tree = parse(bytes, &resources)?;
    let exact = vec2(tree.size().width(), tree.size().height());
    let size = exact.round().as_uvec2().max(UVec2::ONE);
    check_size(size)?;
    check_patterns(tree.root(), Transform::identity())?;
    let scale = size.as_vec2() / exact;
    let mut pixmap = Pixmap::new(size.x, size.y).ok_or(ConvertError::TooLarge(size))?;
    resvg::render(&tree, Transform::from_scale(scale.x, scale.y), &mut pixmap.as_mut());
    let pixels = RgbaImage::from_raw(size.x, size.y, pixmap.take_demultiplied()).ok_or(ConvertError::Damaged)?;
    Ok(Drawing {
        png: super::to_png(pixels)?,
        warnings: resources.warnings.into_inner().unwrap_or_else(PoisonError::into_inner),
    })
}

fn parse(bytes: &[u8], resources: &Resources) -> Result<Tree> {
    // Older programs write Latin-1, whose further letters turn up in little but the names of layers.
    let text = decode_text("", bytes).unwrap_or_else(|_| encoding_rs::WINDOWS_1252.decode(bytes).0);
    let options = usvg::Options {
        max_depth: DEEPEST,
        ..usvg::Options::default()
    };
    let resolvers = Resolvers {
        image_href: usvg::ImageHrefResolver {
            resolve_data: Box::new(|_, bytes, options, resolvers| {
                resources.image("an embedded image", bytes.to_vec(), options, resolvers)
            }),
            resolve_string: Box::new(|href, options, resolvers| {
                resources.image(href, resources.read(href)?, options, resolvers)
            }),
        },
        font: resources,
    };
    Ok(Tree::from_str(text.trim_start(), &options, &resolvers)?)
}

/// A pattern's tile gets an image of its own, however little of it shows.
fn check_patterns(group: &Group, outer: Transform) -> Result<()> {
    for node in group.children() {
        match node {
            Node::Group(inner) => check_patterns(inner, outer.pre_concat(inner.transform()))?,
            Node::Text(text) => check_patterns(text.flattened(), outer)?,
            Node::Path(path) => {
                let paints = [
                    path.fill().map(usvg::Fill::paint),
                    path.stroke().map(usvg::Stroke::paint),
                ];
                for paint in paints {
                    if let Some(Paint::Pattern(pattern)) = paint {
                        let (x, y) = outer.pre_concat(pattern.transform()).get_scale();
                        check_size(vec2(pattern.rect().width() * x, pattern.rect().height() * y).as_uvec2())?;
                    }
                }
            }
            Node::Image(_) => {}
        }
    }
    Ok(())
}

/// Gives the library its images and its font, so that it opens no file itself.
struct Resources<'a> {
    file: Option<&'a Path>,
    /// Those of the images so far.
    pixels: AtomicU64,
    warnings: Mutex<BTreeSet<String>>,
}

impl Resources<'_> {
    fn warn(&self, warning: String) {
        let mut warnings = self.warnings.lock().unwrap_or_else(PoisonError::into_inner);
        warnings.insert(warning);
    }

    fn leave_out<T>(&self, name: &str, cause: impl std::fmt::Display) -> Option<T> {
        self.warn(format!("{name} is left out: {cause}"));
        None
    }

    fn read(&self, href: &str) -> Option<Vec<u8>> {
        let path = href.strip_prefix("file://").unwrap_or(href);
        let file = match self.file {
            Some(file) if !path.contains("://") => file,
            _ => return self.leave_out(href, "it is no file beside the drawing"),
        };
        let path = percent_encoding::percent_decode_str(path).decode_utf8_lossy();
        match source::read(&source::resolve(file, &path)) {
            Ok(bytes) => Some(bytes),
            Err(error) => self.leave_out(href, error.cause()),
        }
    }

    fn image(&self, name: &str, bytes: Vec<u8>, options: &usvg::Options, resolvers: &Resolvers) -> Option<ImageKind> {
        if self.pixels.load(Ordering::Relaxed) > MOST_PIXELS {
            return self.leave_out(name, "the drawing's images are over the limit of 8192×8192 pixels");
        }
        match self.decode(bytes, options, resolvers) {
            Ok(image) => Some(image),
            Err(cause) => self.leave_out(name, cause),
        }
    }

    fn decode(&self, bytes: Vec<u8>, options: &usvg::Options, resolvers: &Resolvers) -> Result<ImageKind> {
        if is_svg(&bytes) {
            // As in a browser, this one may link to no further files.
            return Ok(ImageKind::SVG(Tree::from_data_nested(&bytes, options, resolvers)?));
        }
        // The library's own decoders keep to no limit.
        let pixels = super::decode(bytes)?;
        self.pixels
            .fetch_add(area(pixels.dimensions().into()), Ordering::Relaxed);
        Ok(ImageKind::PNG(Arc::new(super::to_png(pixels)?)))
    }
}

/// One font for all text, since an import must give the same pixels on every machine.
impl usvg::FontResolver for Resources<'_> {
    fn select_font(&self, _: &Font) -> Option<FontKey> {
        self.warn("its text is set in the font Inter; to keep another, convert the text to paths".into());
        Some(FontKey(0))
    }

    fn select_fallback(&self, _: char, _: &Font, _: &[FontKey]) -> Option<FontKey> {
        None
    }

    fn load(&self, _: FontKey) -> Option<FontData> {
        Some(FontData::new(damascene_fonts_inter::INTER_VARIABLE, 0))
    }
}
