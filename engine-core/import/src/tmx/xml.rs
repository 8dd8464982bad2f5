//! A small XML tree to write.

use backlot_document::Color;
use std::fmt::{Display, Write};

pub(super) struct Element {
    pub tag: &'static str,
    attributes: String,
    pub children: Vec<Element>,
    /// Needs no escaping.
    pub text: String,
}

impl Element {
    pub(super) fn new(tag: &'static str) -> Self {
        Self {
            tag,
            attributes: String::new(),
            children: Vec::new(),
            text: String::new(),
        }
    }

    pub(super) fn with(mut self, name: &str, value: impl Display) -> Self {
        write!(self.attributes, " {name}=\"").ok();
        for letter in value.to_string().chars() {
            match letter {
                '&' | '<' | '>' | '"' | '\n' | '\r' | '\t' => _ = write!(self.attributes, "&#{};", u32::from(letter)),
                // XML cannot hold these in any form.
                ..' ' | '\u{fffe}' | '\u{ffff}' => self.attributes.push(char::REPLACEMENT_CHARACTER),
                _ => self.attributes.push(letter),
            }
        }
        self.attributes.push('"');
        self
    }

    /// Leaves the attribute out if it has its usual value.
    pub(super) fn unless<T: Display + PartialEq>(self, name: &str, value: T, usual: T) -> Self {
        if value == usual { self } else { self.with(name, value) }
    }

    pub(super) fn holding(mut self, children: impl IntoIterator<Item = Element>) -> Self {
        self.children.extend(children);
        self
    }

    /// `None` if it has no children.
    pub(super) fn filled(self) -> Option<Self> {
        (!self.children.is_empty()).then_some(self)
    }

    pub(super) fn into_file(self) -> String {
        let mut file = "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n".to_owned();
        self.write(&mut file, 0);
        file
    }

    fn write(self, file: &mut String, depth: usize) {
        let Self {
            tag,
            attributes,
            children,
            text,
        } = self;
        write!(file, "{:depth$}<{tag}{attributes}", "").ok();
        if children.is_empty() {
            if text.is_empty() {
                writeln!(file, "/>")
            } else {
                writeln!(file, ">{text}</{tag}>")
            }
            .ok();
            return;
        }
        file.push_str(">\n");
        for child in children {
            child.write(file, depth + 1);
        }
        writeln!(file, "{:depth$}</{tag}>", "").ok();
    }
}

/// Tiled puts alpha first.
pub(super) fn color(Color([r, g, b, a]): Color) -> String {
    if a == u8::MAX {
        format!("#{r:02x}{g:02x}{b:02x}")
    } else {
        format!("#{a:02x}{r:02x}{g:02x}{b:02x}")
    }
}

pub(super) fn points(points: &[glam::Vec2]) -> String {
    points
        .iter()
        .map(|point| format!("{},{}", point.x, point.y))
        .collect::<Vec<_>>()
        .join(" ")
}
