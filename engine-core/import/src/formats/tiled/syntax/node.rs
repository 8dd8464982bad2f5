//! One tree for both of Tiled's syntaxes. Elements have XML's names, and what they hold lies where JSON puts it.

use backlot_document::{Color, Error, Result};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Debug)]
pub(crate) struct Node {
    pub tag: String,
    pub attributes: Vec<(String, String)>,
    pub children: Vec<Node>,
    /// Encoded cells, or the words of a text object.
    pub text: String,
    /// Cells that were listed as numbers.
    pub numbers: Vec<u32>,
    pub file: Arc<Path>,
    /// 0 in JSON.
    pub line: u32,
}

/// With its flips. Some writers print those as a negative number.
pub(crate) fn tile_number(word: &str) -> Option<u32> {
    if let Ok(number) = word.parse() {
        return Some(number);
    }
    let number: f64 = word.parse().ok()?;
    let is_usable = number.fract() == 0.0 && (f64::from(i32::MIN)..=f64::from(u32::MAX)).contains(&number);
    is_usable.then_some(number as i64 as u32)
}

/// The attribute that marks a property whose type has been guessed from its value.
pub(super) const UNTYPED: &str = "(untyped)";

impl Node {
    pub(crate) fn new(tag: &str, file: &Arc<Path>) -> Self {
        Self {
            tag: tag.to_owned(),
            attributes: Vec::new(),
            children: Vec::new(),
            text: String::new(),
            numbers: Vec::new(),
            file: file.clone(),
            line: 0,
        }
    }

    pub(crate) fn error(&self, cause: impl std::fmt::Display) -> Error {
        let named = self.get("name").map_or(String::new(), |name| format!(" \"{name}\""));
        let line = if self.line > 0 {
            format!("line {}, ", self.line)
        } else {
            String::new()
        };
        Error::new(self.file.display(), cause).at(format!("{line}{}{named}", self.tag))
    }

    /// An empty attribute counts as absent.
    pub(crate) fn get(&self, name: &str) -> Option<&str> {
        self.attributes
            .iter()
            .find(|(key, value)| key == name && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    pub(crate) fn word(&self, name: &str) -> String {
        self.get(name).unwrap_or_default().trim().to_ascii_lowercase()
    }

    /// Tiled 1.9 alone calls it `class` on objects and tiles. On anything else, `type` tells what kind of node it is.
    pub(crate) fn class(&self) -> Option<&str> {
        let has_type = matches!(self.tag.as_str(), "object" | "tile");
        self.attributes
            .iter()
            .find(|(key, value)| (key == "class" || (has_type && key == "type")) && !value.is_empty())
            .map(|(_, value)| value.as_str())
    }

    pub(crate) fn is_untyped(&self) -> bool {
        self.get(UNTYPED).is_some()
    }

    pub(crate) fn all<'a>(&'a self, tag: &'a str) -> impl Iterator<Item = &'a Node> {
        self.children.iter().filter(move |child| child.tag == tag)
    }

    pub(crate) fn child(&self, tag: &str) -> Option<&Node> {
        self.children.iter().find(|child| child.tag == tag)
    }

    fn parsed(&self, name: &str) -> Result<Option<f64>> {
        let parse = |text: &str| {
            let number = text
                .trim()
                .replace(',', ".")
                .parse::<f64>()
                .ok()
                .filter(|number| number.abs() <= u32::MAX.into());
            number.ok_or_else(|| self.error(format!("{name} is \"{text}\", which is not a usable number")))
        };
        if self.child(name).is_some() {
            return Err(self.error(format!("{name} is not a number")));
        }
        self.get(name).map(parse).transpose()
    }

    pub(crate) fn number(&self, name: &str, otherwise: f32) -> Result<f32> {
        Ok(self.parsed(name)?.map_or(otherwise, |number| number as f32))
    }

    pub(crate) fn pair(&self, x: &str, y: &str, otherwise: f32) -> Result<glam::Vec2> {
        Ok(glam::vec2(self.number(x, otherwise)?, self.number(y, otherwise)?))
    }

    pub(crate) fn count(&self, name: &str, otherwise: u32) -> Result<u32> {
        match self.parsed(name)? {
            None => Ok(otherwise),
            Some(number) if number >= 0.0 && number.fract() == 0.0 => Ok(number as u32),
            Some(number) => Err(self.error(format!("{name} is {number}, and must be a whole number of 0 or more"))),
        }
    }

    pub(crate) fn gid(&self) -> Result<u32> {
        let Some(word) = self.get("gid") else { return Ok(0) };
        tile_number(word.trim()).ok_or_else(|| self.error(format!("\"{word}\" is no tile number")))
    }

    pub(crate) fn flag(&self, name: &str, otherwise: bool) -> Result<bool> {
        match self.word(name).as_str() {
            "" => Ok(otherwise),
            "1" | "true" | "yes" => Ok(true),
            "0" | "false" | "no" => Ok(false),
            other => Err(self.error(format!("{name} is \"{other}\", which is neither true nor false"))),
        }
    }

    /// Tiled writes `#rrggbb` or `#aarrggbb`. It ignores a colour that it cannot read, and so does this.
    pub(crate) fn color(&self, name: &str) -> Option<Color> {
        let digits = self.get(name)?.trim().trim_start_matches('#');
        let (alpha, rgb) = digits.split_at_checked(digits.len().checked_sub(6)?)?;
        format!("{rgb}{alpha}").try_into().ok()
    }
}
