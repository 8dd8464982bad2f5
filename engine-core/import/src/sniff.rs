//! A quick look at what a file holds, for the formats that share the endings `.json` and `.xml`.

use crate::source;
use serde::de::IgnoredAny;
use std::collections::BTreeMap;
use std::path::Path;

/// What is looked for is ASCII, so a letter of another encoding does no harm.
fn text_of(file: &Path) -> Option<String> {
    Some(encoding_rs::UTF_8.decode(&source::read(file).ok()?).0.into_owned())
}

/// Whether a file is a JSON object with one of these keys, in any letter case.
pub(crate) fn has_json_key(file: &Path, wanted: &[&str]) -> bool {
    let Some(text) = text_of(file) else { return false };
    let object: BTreeMap<String, IgnoredAny> = serde_json::from_str(&text).unwrap_or_default();
    object
        .keys()
        .any(|key| wanted.iter().any(|wanted| key.eq_ignore_ascii_case(wanted)))
}

/// Whether a file is XML whose first element has one of these names, in any letter case.
pub(crate) fn has_xml_root(file: &Path, wanted: &[&str]) -> bool {
    let Some(text) = text_of(file) else { return false };
    let mut tags = text.split('<').skip(1);
    let Some(root) = tags.find(|tag| !tag.starts_with(['?', '!'])) else {
        return false;
    };
    let name = root.split(|letter: char| !letter.is_alphanumeric()).next();
    wanted
        .iter()
        .any(|wanted| name.is_some_and(|name| name.eq_ignore_ascii_case(wanted)))
}
