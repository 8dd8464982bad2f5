//! AngelCode's BMFont, as text, XML or binary. It becomes a bitmap font, and its pages become images.

mod binary;
mod description;
mod pages;
mod text;

use crate::builder::Builder;
use crate::importer::Importer;
use crate::{sniff, source};
use backlot_document::{BitmapFont, BitmapGlyph, Blob, Encoding, Error, Result};
use description::{Description, FontError};
use std::collections::BTreeMap;
use std::path::Path;

/// The binary form can have no more.
const MOST_PAGES: usize = 256;

pub(super) struct BmFont;

impl Importer for BmFont {
    fn name(&self) -> &str {
        "BMFont"
    }

    fn endings(&self) -> &[&str] {
        &["fnt", "xml"]
    }

    fn recognises(&self, file: &Path) -> bool {
        sniff::has_xml_root(file, &["font"])
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let bytes = source::read(file)?;
        let description = if bytes.starts_with(binary::SIGNATURE) {
            binary::read(&bytes).map_err(|cause| Error::new(file.display(), cause))?
        } else {
            text::read(file, &source::read_text(file, builder.options().encoding)?)?
        };
        let font = convert(file, &description, builder)?;
        let path = builder.blob(&source::stem(file), BitmapFont::ENDING, Blob::of_font(&font));
        builder.present(path);
        Ok(())
    }
}

/// By Windows' number for it.
fn code_page(charset: u8) -> Option<&'static Encoding> {
    Some(match charset {
        0 => encoding_rs::WINDOWS_1252,
        128 => encoding_rs::SHIFT_JIS,
        129 => encoding_rs::EUC_KR,
        134 => encoding_rs::GBK,
        136 => encoding_rs::BIG5,
        161 => encoding_rs::WINDOWS_1253,
        162 => encoding_rs::WINDOWS_1254,
        163 => encoding_rs::WINDOWS_1258,
        177 => encoding_rs::WINDOWS_1255,
        178 => encoding_rs::WINDOWS_1256,
        186 => encoding_rs::WINDOWS_1257,
        204 => encoding_rs::WINDOWS_1251,
        238 => encoding_rs::WINDOWS_1250,
        _ => return None,
    })
}

fn letter_of(code: i32, font: &Description) -> Option<char> {
    if code == -1 {
        return Some(char::REPLACEMENT_CHARACTER);
    }
    match (font.charset.and_then(code_page), u8::try_from(code)) {
        (Some(encoding), Ok(byte)) => encoding
            .decode_without_bom_handling_and_without_replacement(&[byte])?
            .chars()
            .next(),
        _ => char::from_u32(code.try_into().ok()?),
    }
}

fn convert(file: &Path, description: &Description, builder: &mut Builder) -> Result<BitmapFont> {
    let fail = |cause: FontError| Error::new(file.display(), cause);
    if description.line_height == 0 || description.letters.is_empty() {
        return Err(fail(FontError::NoFont));
    }
    if description.pages.len() > MOST_PAGES {
        return Err(fail(FontError::TooManyPages(MOST_PAGES)));
    }
    let mut pages = Vec::new();
    let mut page_indices = BTreeMap::new();
    let mut glyphs = BTreeMap::new();
    for letter in &description.letters {
        let mut glyph = BitmapGlyph {
            offset: letter.offset,
            advance: letter.advance,
            ..BitmapGlyph::default()
        };
        if letter.rect.size.min_element() > 0 {
            let Some(reference) = description.pages.get(&letter.page) else {
                return Err(fail(FontError::NoPage {
                    code: letter.code,
                    page: letter.page,
                }));
            };
            let channel = pages::channel_of(letter, description);
            glyph.page = *page_indices.entry((letter.page, channel)).or_insert(pages.len());
            if glyph.page == pages.len() {
                pages.push(pages::import(file, reference, channel, description, builder)?);
            }
            let mut rect = letter.rect;
            if let Some(size) = pages[glyph.page].size {
                if rect.position.cmpge(size).any() {
                    return Err(fail(FontError::OffPage(letter.code)));
                }
                rect.size = rect.size.min(size - rect.position);
            }
            glyph.rect = Some(rect);
        }
        glyphs.extend(letter_of(letter.code, description).map(|letter| (letter, glyph)));
    }
    for kerning in description.kernings.iter().filter(|kerning| kerning.amount != 0) {
        if let Some(first) = letter_of(kerning.first, description)
            && let Some(second) = letter_of(kerning.second, description)
            && let Some(glyph) = glyphs.get_mut(&first)
        {
            glyph.kerning.insert(second, kerning.amount);
        }
    }
    Ok(BitmapFont {
        size: match description.size.unsigned_abs() {
            0 => description.line_height,
            size => size,
        },
        line_height: description.line_height,
        pixel_art: !pages.iter().any(|page| page.has_soft_edges),
        pages: pages.into_iter().map(|page| page.image).collect(),
        glyphs,
    })
}
