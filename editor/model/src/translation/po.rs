//! One language as a PO file of gettext's. Plurals stay in their texts, as ICU's MessageFormat has them.

use super::Delivery;
use super::progress::{State, lines_of};
use backlot_document::{Document, Error, Language, Result, guarded};
use polib::catalog::Catalog;
use polib::message::{Message, MessageFlags};
use polib::metadata::CatalogMetadata;
use polib::po_file;
use std::io::BufWriter;

fn on_one_line(text: &str) -> String {
    text.split_whitespace().collect::<Vec<_>>().join(" ")
}

/// An outdated translation is in it as a fuzzy one.
pub fn to_po(document: &Document, language: &Language) -> String {
    let mut catalog = Catalog::new(CatalogMetadata {
        project_id_version: on_one_line(&document.settings().name),
        mime_version: "1.0".into(),
        content_type: "text/plain; charset=UTF-8".into(),
        content_transfer_encoding: "8bit".into(),
        language: on_one_line(&language.code).replace('-', "_"),
        ..CatalogMetadata::new()
    });
    for line in lines_of(&document.player_texts(), language) {
        let mut flags = MessageFlags::new();
        let mut comment = on_one_line(&line.source.found.to_string());
        let mut translated = &line.source.text;
        if let State::Outdated(old) = &line.state {
            flags.add_flag("fuzzy");
            comment += &format!("\nIt was: {}", on_one_line(old));
            translated = old;
        }
        let message = Message::build_singular()
            .with_extracted_comments(comment)
            .with_flags(flags)
            .with_msgid(line.source.text.clone())
            .with_msgstr(language.lines.get(translated).cloned().unwrap_or_default())
            .done();
        catalog.append_or_update(message);
    }
    let mut bytes = Vec::new();
    po_file::write(&catalog, &mut BufWriter::new(&mut bytes)).expect("memory takes any bytes");
    String::from_utf8_lossy(&bytes).into_owned()
}

/// The parser takes each line's quotes on trust, and needs an empty line between two entries, and none within one.
fn tidied(file: &str, text: &str) -> Result<String> {
    let mut tidy = String::new();
    let mut is_in_translation = false;
    for (index, line) in text.lines().map(str::trim).enumerate() {
        if line.is_empty() || line == "#" {
            continue;
        }
        let (keyword, quoted) = line.split_at(line.find('"').unwrap_or(line.len()));
        let keyword = keyword.trim_end();
        if !keyword.is_empty() {
            let was_in_translation = std::mem::replace(&mut is_in_translation, keyword.starts_with("msgstr"));
            if was_in_translation && !is_in_translation {
                tidy.push('\n');
            }
        }
        if line.starts_with('#') {
            // The flags of an entry that is commented out must not pass to the next.
            tidy += if line.starts_with("#~") { "#~\n\n" } else { line };
            tidy += if line.starts_with("#~") { "" } else { "\n" };
            continue;
        }
        let is_known = matches!(keyword, "" | "msgctxt" | "msgid" | "msgid_plural") || keyword.starts_with("msgstr");
        let within = quoted.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
        let is_closed = within.is_some_and(|within| {
            !within.replace("\\\\", "").replace("\\\"", "").contains('"') && !within.replace("\\\\", "").ends_with('\\')
        });
        if !is_known || !is_closed {
            let cause = "expected msgid or msgstr with one text in quotes; a quote within that is written \\\"";
            return Err(Error::new(file, cause).at(format!("line {}", index + 1)));
        }
        tidy += format!("{keyword} {quoted}\n").trim_start();
    }
    Ok(tidy)
}

/// `code` is of the language that it is taken to be for, if its header names none.
pub fn from_po(file: &str, text: &str, code: Option<&str>) -> Result<Delivery> {
    let tidy = tidied(file, text)?;
    let parsed = guarded(|| po_file::parse_from_reader(tidy.as_bytes()));
    let catalog = parsed
        .ok_or_else(|| Error::new(file, "this is not a PO file"))?
        .map_err(|error| Error::new(file, error))?;
    let named = catalog.metadata.language.replace('_', "-");
    let Some(code) = Some(named.as_str()).filter(|named| Language::is_a_code(named)).or(code) else {
        return Err(Error::new(
            file,
            "its header names no language; add a line such as \"Language: de\\n\"",
        ));
    };
    let mut delivery = Delivery::default();
    let lines = delivery.languages.entry(code.into()).or_default();
    for message in catalog
        .messages()
        .filter(|message| message.is_translated() && !message.msgid().is_empty())
    {
        let left_out = |why: &str| format!("{file}: \"{}\" was left out, since {why}", message.msgid());
        match message.msgstr() {
            _ if message.is_fuzzy() => delivery.notes.push(left_out("it is marked as fuzzy")),
            Ok(translation) => drop(lines.insert(message.msgid().into(), translation.into())),
            Err(_) => delivery.notes.push(left_out(
                "plurals belong in the text, as {n, plural, one {…} other {…}}",
            )),
        }
    }
    Ok(delivery)
}
