//! All languages as one CSV file: a row for each text, and a column for each language.

use super::Delivery;
use super::progress::{State, lines_of};
use backlot_document::{Cells, Document, Error, Language, Result, same_name};

const TEXT: &str = "text";
const BESIDE: [&str; 2] = ["where", "notes"];

/// Whether a spreadsheet would take it for a formula, or would once the marks that guard against that were gone.
fn needs_guard(text: &str) -> bool {
    text.trim_start_matches('\'')
        .trim_start()
        .starts_with(['=', '+', '-', '@'])
}

fn guarded(text: String) -> String {
    if needs_guard(&text) { format!("'{text}") } else { text }
}

fn unguarded(cell: &str) -> &str {
    cell.strip_prefix('\'').filter(|rest| needs_guard(rest)).unwrap_or(cell)
}

pub fn to_csv(document: &Document) -> String {
    let texts = document.player_texts();
    let languages: Vec<&Language> = document.languages().map(|(_, language)| language).collect();
    let lines: Vec<_> = languages.iter().map(|language| lines_of(&texts, language)).collect();
    let codes = languages.iter().map(|language| language.code.as_str());
    let header = [TEXT].into_iter().chain(codes).chain(BESIDE);
    let mut rows = vec![header.map(|name| guarded(name.into())).collect()];
    for (index, source) in texts.iter().enumerate() {
        let mut row = vec![source.text.clone()];
        let mut notes = Vec::new();
        for (language, lines) in languages.iter().zip(&lines) {
            row.push(language.lines.get(&source.text).cloned().unwrap_or_default());
            match &lines[index].state {
                State::Outdated(old) => notes.push(format!("{} was: {}", language.code, language.translate(old))),
                State::Faulty(fault) => notes.push(format!("{}: {fault}", language.code)),
                State::Translated | State::Missing => {}
            }
        }
        row.extend([source.found.to_string(), notes.join("\n")]);
        rows.push(row.into_iter().map(guarded).collect());
    }
    Cells::for_spreadsheet(rows).to_text()
}

/// The code of the language that a column's name stands for: the code in any letter case, or the language's name.
fn code_for(document: &Document, name: &str) -> Option<String> {
    let name = name.replace('_', "-");
    let of_project = document
        .languages()
        .map(|(_, language)| (language.code.as_str(), language.name.as_str()));
    let mut known = of_project.chain(Language::common());
    if let Some((code, _)) = known.find(|(code, title)| same_name(code, &name) || same_name(title, &name)) {
        return Some(code.into());
    }
    // Of three letters, it is more likely a word such as "key".
    (Language::is_a_code(&name) && name.split('-').next()?.len() == 2).then_some(name)
}

/// An empty cell changes nothing.
pub fn from_csv(document: &Document, file: &str, text: &str) -> Result<Delivery> {
    let cells = Cells::read(text).map_err(|error| Error::new(file, &error).at(format!("line {}", error.line)))?;
    let text_column = |row: &Vec<String>| row.iter().position(|cell| same_name(cell, TEXT));
    let found = cells
        .rows
        .iter()
        .enumerate()
        .find_map(|(index, row)| Some((index, text_column(row)?)));
    let Some((header, source_column)) = found else {
        return Err(Error::new(
            file,
            "no row names a column \"text\"; export a sheet to see the columns that are needed",
        ));
    };
    if let Some(row) = (header..cells.rows.len()).find(|row| cells.rows[*row].len() > cells.rows[header].len()) {
        let cause = "it has more cells than the header; a text with a separator in it needs quotes";
        return Err(Error::new(file, cause).at(format!("row {}", row + 1)));
    }
    let mut delivery = Delivery::default();
    for (column, name) in cells.rows[header].iter().enumerate() {
        if column == source_column || name.is_empty() || BESIDE.iter().any(|beside| same_name(beside, name)) {
            continue;
        }
        let Some(code) = code_for(document, name) else {
            delivery.notes.push(format!(
                "{file}: the column \"{name}\" names no language, and was left out"
            ));
            continue;
        };
        if delivery.languages.contains_key(&code) {
            return Err(
                Error::new(file, format!("two columns are for {code}; delete one")).at(format!("row {}", header + 1))
            );
        }
        let lines = delivery.languages.entry(code).or_default();
        for row in header + 1..cells.rows.len() {
            let [source, translation] = [source_column, column].map(|column| unguarded(cells.get(row, column)));
            if source.is_empty() || translation.is_empty() {
                continue;
            }
            if lines
                .insert(source.into(), translation.into())
                .is_some_and(|other| other != translation)
            {
                let cause = format!("\"{source}\" has another translation in a row above; keep one of the two");
                return Err(Error::new(file, cause).at(format!("row {}, {name}", row + 1)));
            }
        }
    }
    if delivery.languages.is_empty() {
        return Err(
            Error::new(file, "no column is named by a language's code, such as de or pt-BR")
                .at(format!("row {}", header + 1)),
        );
    }
    Ok(delivery)
}
