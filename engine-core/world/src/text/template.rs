//! Translates a text, and fills in its variables, its plurals and the cells of tables.

use super::rich::GUARD;
use backlot_document::components::List;
use backlot_document::{AssetKind, Document, TemplatePart, Variable, template_parts};

/// The variables that hold what a game's writers have written, with its tags. Any other may hold what a player has typed.
const WRITTEN: [&str; 2] = ["said", List::ITEM];

/// The category of CLDR's that a number has in a language: zero, one, two, few, many or other.
#[cfg(feature = "languages")]
fn plural_category(language: &str, number: f64) -> Option<&'static str> {
    use intl_pluralrules::{PluralCategory, PluralRuleType, PluralRules};
    let rules_of = |code: &str| {
        let locale: unic_langid::LanguageIdentifier = code.parse().ok()?;
        PluralRules::create(locale, PluralRuleType::CARDINAL).ok()
    };
    let rules = rules_of(language).or_else(|| rules_of(language.split('-').next()?))?;
    Some(
        match rules
            .select(Variable::of_number(number.abs()).to_string().as_str())
            .ok()?
        {
            PluralCategory::ZERO => "zero",
            PluralCategory::ONE => "one",
            PluralCategory::TWO => "two",
            PluralCategory::FEW => "few",
            PluralCategory::MANY => "many",
            PluralCategory::OTHER => "other",
        },
    )
}

#[cfg(not(feature = "languages"))]
fn plural_category(_: &str, _: f64) -> Option<&'static str> {
    None
}

fn category_of(language: &str, number: f64) -> &'static str {
    plural_category(language, number).unwrap_or(if number.abs() == 1.0 { "one" } else { "other" })
}

/// The forms that a language has for whole numbers, each with the least number that takes it.
pub fn plural_forms(language: &str) -> Vec<(&'static str, u32)> {
    let mut forms: Vec<(&str, u32)> = Vec::new();
    for number in 0..=200 {
        let category = category_of(language, number.into());
        if forms.iter().all(|(known, _)| *known != category) {
            forms.push((category, number));
        }
    }
    forms
}

/// What a text is filled in with.
#[derive(Clone, Copy)]
pub struct Wording<'a> {
    pub assets: &'a Document,
    /// The code of the one to translate into. With none, nothing is translated.
    pub language: &'a str,
    /// Whose number a `#` at the end of a name is. With none, it stays.
    pub player: Option<u8>,
    /// Whether brackets in variables are kept from becoming the tags of a rich text.
    pub guards_brackets: bool,
    pub variable: &'a dyn Fn(&str) -> Option<Variable>,
}

impl<'a> Wording<'a> {
    /// With no variables, and in no language.
    pub fn of(assets: &'a Document) -> Self {
        Self {
            assets,
            language: "",
            player: None,
            guards_brackets: false,
            variable: &|_| None,
        }
    }

    pub fn translated<'text>(&self, text: &'text str) -> &'text str
    where
        'a: 'text,
    {
        self.assets
            .language(self.language)
            .map_or(text, |language| language.translate(text))
    }

    /// A text with each `{variable}` and `{table.row.column}` filled in. A row that the table lacks may be a variable that names
    /// one. A cell's own braces are filled too, but a variable's are not, and what is not known stays as it is.
    pub fn fill_in(&self, text: &str) -> String {
        self.filled(text, true)
    }

    fn filled(&self, text: &str, has_cells: bool) -> String {
        let text = self.translated(text).replace("\\n", "\n");
        let mut filled = String::with_capacity(text.len());
        self.write(&text, &template_parts(&text), None, has_cells, &mut filled);
        filled
    }

    /// `count` is what a `#` stands for, in the form of a plural.
    fn write(&self, text: &str, parts: &[TemplatePart], count: Option<&str>, has_cells: bool, out: &mut String) {
        for part in parts {
            match part {
                TemplatePart::Text(plain) => out.push_str(&text[plain.clone()].replace('#', count.unwrap_or("#"))),
                TemplatePart::Name(name) => {
                    let name = self.numbered(&text[name.clone()]);
                    let shown = self.shown(&name).or_else(|| has_cells.then(|| self.cell(&name))?);
                    out.push_str(&shown.unwrap_or_else(|| format!("{{{name}}}")));
                }
                TemplatePart::Plural { name, forms, .. } => {
                    let value = self.value(&self.numbered(&text[name.clone()])).unwrap_or_default();
                    let number = match value {
                        Variable::List(items) => items.len() as f64,
                        Variable::Text(written) => written.parse().unwrap_or(0.0),
                        other => other.amount(),
                    };
                    let count = Variable::of_number(number).to_string();
                    let keys = [&format!("={count}"), category_of(self.language, number), "other"];
                    let form_for = |key: &str| forms.iter().find(|(written, _)| text[written.clone()] == *key);
                    if let Some((_, form)) = keys.into_iter().find_map(form_for) {
                        self.write(text, form, Some(&count), has_cells, out);
                    }
                }
            }
        }
    }

    fn numbered(&self, name: &str) -> String {
        match name.strip_suffix('#').zip(self.player) {
            Some((stem, player)) => format!("{stem}{player}"),
            None => name.into(),
        }
    }

    /// A variable, or with a dot a field of one.
    fn value(&self, name: &str) -> Option<Variable> {
        (self.variable)(name).or_else(|| {
            let (holder, field) = name.split_once('.')?;
            match (self.variable)(holder)? {
                Variable::Map(mut fields) => fields.remove(field),
                _ => None,
            }
        })
    }

    fn shown(&self, name: &str) -> Option<String> {
        let value = self.value(name)?;
        let Variable::Text(text) = &value else {
            return Some(value.to_string());
        };
        let holder = name.split('.').next().unwrap_or_default();
        let text = self.translated(text);
        Some(if self.guards_brackets && !WRITTEN.contains(&holder) {
            text.replace('[', &format!("[{GUARD}"))
        } else {
            text.into()
        })
    }

    fn cell(&self, name: &str) -> Option<String> {
        let (rest, column) = name.rsplit_once('.')?;
        let (table, row) = rest.split_once('.')?;
        let table = self
            .assets
            .blob(self.assets.named(AssetKind::Table, table)?)?
            .table()
            .ok()?;
        let named_by_variable = || table.cell(&(self.variable)(row)?.to_string(), column);
        Some(self.filled(table.cell(row, column).or_else(named_by_variable)?, false))
    }
}
