//! Texts with names in braces, `{coins}` and `{coins, plural, one {# coin} other {# coins}}`, and with tags in brackets.

use std::ops::Range;

/// Plurals within plurals go no deeper than this.
const DEEPEST: usize = 4;

#[derive(Clone, Debug, PartialEq)]
pub enum TemplatePart {
    Text(Range<usize>),
    /// What stands between two braces.
    Name(Range<usize>),
    /// As ICU's MessageFormat has it: each form is a category such as `one`, or `=0`, with its text.
    Plural {
        whole: Range<usize>,
        name: Range<usize>,
        forms: Vec<(Range<usize>, Vec<TemplatePart>)>,
    },
}

/// The ranges are of bytes. A brace that opens nothing is text.
pub fn template_parts(text: &str) -> Vec<TemplatePart> {
    parts_within(text, 0..text.len(), 0)
}

fn parts_within(text: &str, range: Range<usize>, depth: usize) -> Vec<TemplatePart> {
    let text = &text[..range.end];
    let mut parts = Vec::new();
    let mut plain_from = range.start;
    let mut at = range.start;
    while let Some(found) = text[at..].find('{') {
        let open = at + found;
        at = open + 1;
        let (part, end) = match text[at..].find(['{', '}']).map(|length| at + length) {
            Some(close) if text[close..].starts_with('}') => (TemplatePart::Name(at..close), close + 1),
            Some(inner) => match plural(text, open, inner, depth) {
                Some(found) => found,
                None => continue,
            },
            None => break,
        };
        parts.extend([TemplatePart::Text(plain_from..open), part]);
        plain_from = end;
        at = end;
    }
    parts.push(TemplatePart::Text(plain_from..text.len()));
    parts
}

/// `range` without the spaces at its ends.
pub(crate) fn trimmed(text: &str, range: Range<usize>) -> Range<usize> {
    let start = range.end - text[range.clone()].trim_start().len();
    start..start + text[range].trim().len()
}

/// Where the brace at `open` is closed.
pub(crate) fn closing_brace(text: &str, open: usize) -> Option<usize> {
    let mut depth = 0usize;
    for (at, brace) in text[open..].match_indices(['{', '}']) {
        depth = if brace == "{" { depth + 1 } else { depth.checked_sub(1)? };
        if depth == 0 {
            return Some(open + at);
        }
    }
    None
}

/// With the byte after its end. `inner` is where its first form opens.
fn plural(text: &str, open: usize, inner: usize, depth: usize) -> Option<(TemplatePart, usize)> {
    let (name, rest) = text[open + 1..inner].split_once(',')?;
    let (keyword, first) = rest.split_once(',')?;
    if keyword.trim() != "plural" || depth >= DEEPEST {
        return None;
    }
    let end = closing_brace(text, open)?;
    let mut forms = Vec::new();
    let mut at = inner - first.len();
    while let Some(found) = text[at..end].find('{') {
        let close = closing_brace(text, at + found)?;
        forms.push((
            trimmed(text, at..at + found),
            parts_within(text, at + found + 1..close, depth + 1),
        ));
        at = close + 1;
    }
    let part = TemplatePart::Plural {
        whole: open..end + 1,
        name: trimmed(text, open + 1..open + 1 + name.len()),
        forms,
    };
    Some((part, end + 1))
}

/// Where a text names a variable or a cell, in order.
pub fn template_names(text: &str) -> Vec<Range<usize>> {
    fn collect(parts: Vec<TemplatePart>, names: &mut Vec<Range<usize>>) {
        for part in parts {
            match part {
                TemplatePart::Text(_) => {}
                TemplatePart::Name(name) => names.push(name),
                TemplatePart::Plural { name, forms, .. } => {
                    names.push(name);
                    for (_, form) in forms {
                        collect(form, names);
                    }
                }
            }
        }
    }
    let mut names = Vec::new();
    collect(template_parts(text), &mut names);
    names
}

/// A tag of rich text.
#[derive(Clone, Debug, PartialEq)]
pub enum Markup {
    Bold(bool),
    Italic(bool),
    /// With none, it ends the last one.
    Color(Option<super::Color>),
    /// Where the name of an image is, and which of its frames shows.
    Icon(Range<usize>, u32),
    /// Where the name of an input action is.
    Control(Range<usize>),
}

/// Each tag, with the bytes that it takes. Other brackets are text.
pub fn markup_in(text: &str) -> Vec<(Range<usize>, Markup)> {
    let tag_at = |open: usize| {
        let close = open + 1 + text[open + 1..].find(['[', ']'])?;
        if !text[close..].starts_with(']') {
            return None;
        }
        let within = &text[open + 1..close];
        let (key, value) = within.split_once('=').unwrap_or((within, ""));
        let start = close - value.len();
        let tag = match (key, value) {
            ("b" | "/b", "") => Markup::Bold(key == "b"),
            ("i" | "/i", "") => Markup::Italic(key == "i"),
            ("/color" | "/colour", "") => Markup::Color(None),
            (_, "") => return None,
            ("color" | "colour", _) => Markup::Color(Some(value.to_owned().try_into().ok()?)),
            ("img", _) => {
                let numbered = value
                    .rsplit_once(':')
                    .and_then(|(name, frame)| Some((name, frame.parse().ok()?)));
                let (name, frame) = numbered.unwrap_or((value, 0));
                Markup::Icon(start..start + name.len(), frame)
            }
            ("key", _) => Markup::Control(start..close),
            _ => return None,
        };
        Some((open..close + 1, tag))
    };
    text.match_indices('[').filter_map(|(open, _)| tag_at(open)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_plurals_and_past_stray_braces() {
        let text = "{ {a} } {n, plural, =0 {none} other {# of {b.c}}} {m, plural, one {";
        let names: Vec<&str> = template_names(text).into_iter().map(|name| &text[name]).collect();
        assert_eq!(names, ["a", "n", "b.c"]);
    }

    #[test]
    fn only_known_tags_are_markup() {
        let text = "[[b]a[x][color=no][img=coin:2][key=]";
        assert_eq!(
            markup_in(text),
            [(1..4, Markup::Bold(true)), (18..30, Markup::Icon(23..27, 2))]
        );
    }
}
