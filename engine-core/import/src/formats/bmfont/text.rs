//! The text form and the XML form, which have the same tags and keys.

use super::description::{Description, FontError, Kerning, Letter};
use backlot_document::{Error, PixelRect};
use glam::{ivec2, uvec2};
use std::path::Path;

/// Windows' names and numbers for code pages.
const CHARSETS: [(&str, u8); 14] = [
    ("ANSI", 0),
    ("SHIFTJIS", 128),
    ("HANGUL", 129),
    ("HANGEUL", 129),
    ("GB2312", 134),
    ("CHINESEBIG5", 136),
    ("GREEK", 161),
    ("TURKISH", 162),
    ("VIETNAMESE", 163),
    ("HEBREW", 177),
    ("ARABIC", 178),
    ("BALTIC", 186),
    ("RUSSIAN", 204),
    ("EASTEUROPE", 238),
];

struct Tag<'a> {
    name: &'a str,
    values: Vec<(&'a str, &'a str)>,
}

impl<'a> Tag<'a> {
    fn of_line(line: &'a str) -> Self {
        let line = line.trim();
        let (name, mut rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut values = Vec::new();
        while let Some((before, after)) = rest.split_once('=') {
            // Some writers add the letter itself, which may be a quote: letter=""".
            let (value, after) = match after.strip_prefix("\"\"\"").map(|after| ("\"", after)) {
                Some(quote) => quote,
                None => match after.strip_prefix('"') {
                    Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
                    None => after.split_once(char::is_whitespace).unwrap_or((after, "")),
                },
            };
            values.push((before.split_whitespace().next_back().unwrap_or_default(), value));
            rest = after;
        }
        Self { name, values }
    }

    fn get(&self, key: &str) -> Option<&'a str> {
        let found = self.values.iter().find(|(name, _)| name.eq_ignore_ascii_case(key));
        found.map(|(_, value)| *value)
    }

    /// 0 if it is absent. Some writers give fractions.
    fn number(&self, key: &'static str) -> Result<i32, FontError> {
        self.within(key, -2e6..=2e6)
    }

    fn count(&self, key: &'static str) -> Result<u32, FontError> {
        Ok(self.within(key, 0.0..=2e6)? as u32)
    }

    fn within(&self, key: &'static str, range: std::ops::RangeInclusive<f64>) -> Result<i32, FontError> {
        let Some(value) = self.get(key) else { return Ok(0) };
        match value.trim().parse::<f64>() {
            Ok(number) if range.contains(&number) => Ok(number.round() as i32),
            _ => Err(FontError::Number {
                key,
                value: value.to_owned(),
            }),
        }
    }

    fn code(&self, key: &'static str) -> Result<i32, FontError> {
        match self.get(key) {
            None => Err(FontError::Missing(key)),
            Some("4294967295") => Ok(-1),
            Some(_) => self.number(key),
        }
    }

    fn letter(&self) -> Result<Letter, FontError> {
        if self.get("xadvance").is_none() {
            return Err(FontError::Missing("xadvance"));
        }
        Ok(Letter {
            code: self.code("id")?,
            rect: PixelRect {
                position: uvec2(self.count("x")?, self.count("y")?),
                size: uvec2(self.count("width")?, self.count("height")?),
            },
            offset: ivec2(self.number("xoffset")?, self.number("yoffset")?),
            advance: self.number("xadvance")?,
            page: self.count("page")?,
            channels: self.count("chnl")? as u8,
        })
    }

    fn add_to(&self, font: &mut Description) -> Result<(), FontError> {
        match self.name {
            "info" => {
                font.size = self.number("size")?;
                font.outline = self.get("outline").is_some_and(|width| width != "0");
                let charset = CHARSETS.iter().find(|(name, _)| self.get("charset") == Some(name));
                let is_unicode = self.get("unicode") != Some("0");
                font.charset = if is_unicode {
                    None
                } else {
                    charset.map(|(_, number)| *number)
                };
            }
            "common" => {
                font.line_height = self.count("lineHeight")?;
                font.packed = self.get("packed") == Some("1");
                font.alpha_holds_both = self.get("alphaChnl") == Some("2");
            }
            "page" => {
                let file = self.get("file").ok_or(FontError::Missing("file"))?;
                font.pages.insert(self.count("id")?, file.to_owned());
            }
            "char" => font.letters.push(self.letter()?),
            "kerning" => font.kernings.push(Kerning {
                first: self.code("first")?,
                second: self.code("second")?,
                amount: self.number("amount")?,
            }),
            _ => {}
        }
        Ok(())
    }
}

pub(super) fn read(file: &Path, text: &str) -> backlot_document::Result<Description> {
    let at_line = |line: usize, cause: FontError| Error::new(file.display(), cause).at(format!("line {line}"));
    let mut font = Description::default();
    if !text.trim_start().starts_with('<') {
        for (number, line) in (1..).zip(text.lines()) {
            Tag::of_line(line)
                .add_to(&mut font)
                .map_err(|cause| at_line(number, cause))?;
        }
        return Ok(font);
    }
    let xml = roxmltree::Document::parse(text.trim_start())
        .map_err(|error| at_line(error.pos().row as usize, FontError::Xml(error)))?;
    for element in xml.descendants().filter(roxmltree::Node::is_element) {
        let tag = Tag {
            name: element.tag_name().name(),
            values: element.attributes().map(|pair| (pair.name(), pair.value())).collect(),
        };
        tag.add_to(&mut font)
            .map_err(|cause| at_line(xml.text_pos_at(element.range().start).row as usize, cause))?;
    }
    Ok(font)
}
