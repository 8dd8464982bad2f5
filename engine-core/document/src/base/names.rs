//! Compares names, makes them unique, and makes file names from whatever a designer typed.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

/// `wanted` if it is free, otherwise the same with the next free number: "Coin", "Coin 2", "Coin 3".
pub fn unique_name(wanted: &str, taken: impl Fn(&str) -> bool) -> String {
    if !taken(wanted) {
        return wanted.to_owned();
    }
    let numbered = wanted
        .rsplit_once(' ')
        .and_then(|(stem, number)| Some((stem, number.parse::<u32>().ok()?)));
    let (stem, number) = numbered.unwrap_or((wanted, 1));
    (u64::from(number) + 1..)
        .map(|number| format!("{stem} {number}"))
        .find(|name| !taken(name))
        .unwrap_or_default()
}

/// Equal but for letter case, and for whether an accent is a part of its letter (NFC) or a mark of its own (NFD).
pub fn same(a: &str, b: &str) -> bool {
    if a.is_ascii() && b.is_ascii() {
        a.eq_ignore_ascii_case(b)
    } else {
        folded(a).eq(folded(b))
    }
}

/// What [`same`] compares.
pub(crate) fn folded(name: &str) -> impl Iterator<Item = char> {
    name.nfd().flat_map(char::to_lowercase)
}

/// Thai, Hindi and many other scripts spell words with marks that are no letters, and Persian with joiners.
fn is_part_of_a_word(letter: char) -> bool {
    const JOINERS: [char; 2] = ['\u{200c}', '\u{200d}'];
    letter.is_alphanumeric() || letter == '_' || is_combining_mark(letter) || JOINERS.contains(&letter)
}

/// A file name, without extension, that is safe on Windows, macOS and Linux.
pub(crate) fn file_stem(name: &str) -> String {
    let is_a_word = |word: &&str| word.chars().any(|letter| letter.is_alphanumeric() || letter == '_');
    let words: Vec<&str> = name
        .split(|letter| !is_part_of_a_word(letter))
        .filter(is_a_word)
        .collect();
    usable_stem(words.join("-").to_lowercase().nfc().take(48).collect())
}

pub(crate) fn usable_stem(stem: String) -> String {
    match stem.as_str() {
        "" => "untitled".into(),
        _ if is_a_device(&stem) => stem + "_",
        _ => stem,
    }
}

fn is_a_device(stem: &str) -> bool {
    matches!(
        stem.to_lowercase().as_bytes(),
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'0'..=b'9'] | [b'l', b'p', b't', b'0'..=b'9']
    )
}

/// Why a path would break a project on another system.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub(crate) enum Unportable {
    #[error("Windows allows no {0:?} in a name")]
    Character(char),
    #[error("Windows allows no dot or space at the end of \"{0}\"")]
    Ending(String),
    #[error("Windows keeps the name \"{0}\" for a device")]
    Device(String),
    #[error("{path} differs from {twin} only in letter case or in how an accent is stored, which other systems ignore")]
    Twin { path: String, twin: String },
}

/// Why Windows would refuse a path.
pub(crate) fn forbidden(path: &str) -> Option<Unportable> {
    let is_forbidden = |letter: &char| letter.is_control() || "<>:\"|?*".contains(*letter);
    for part in path.split('/') {
        if let Some(character) = part.chars().find(is_forbidden) {
            return Some(Unportable::Character(character));
        }
        if part.ends_with(['.', ' ']) {
            return Some(Unportable::Ending(part.to_owned()));
        }
        let stem = part.split('.').next().unwrap_or_default();
        if is_a_device(stem.trim_end()) {
            return Some(Unportable::Device(part.to_owned()));
        }
    }
    None
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_names_are_safe_everywhere() {
        for (name, stem) in [
            ("Level 1: The Cave?", "level-1-the-cave"),
            ("../../etc", "etc"),
            ("Forêt", "forêt"),
            ("Fore\u{302}t", "forêt"),
            ("ป่าไม้", "ป่าไม้"),
            ("दुश्मन राजा", "दुश्मन-राजा"),
            ("Win ❤\u{fe0f}", "win"),
            ("CON", "con_"),
            ("com1", "com1_"),
            ("$(*)", "untitled"),
        ] {
            assert_eq!(file_stem(name), stem);
        }
    }

    #[test]
    fn numbering_continues_from_the_name() {
        assert_eq!(
            unique_name("Coin 2", |name| ["Coin 2", "Coin 3"].contains(&name)),
            "Coin 4"
        );
        assert_eq!(unique_name("Coin", |name| name == "Coin"), "Coin 2");
    }
}
