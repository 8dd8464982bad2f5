//! Every text of the game beside its translation, one language at a time.

use crate::context::{Cx, Page, Request};
use crate::theme::icons::{ICON_ADD, ICON_CHECK, ICON_ERROR, ICON_HISTORY, ICON_REMOVE};
use crate::theme::{self, colors};
use crate::widgets::{self, dim};
use backlot_document::{AssetPath, Document, Language};
use backlot_model::edits::project::languages;
use backlot_model::translation::{Line, State, lines_of, unused_lines};
use egui::{Align2, Role, Sense, Ui, vec2};

#[derive(Clone, Copy, Default, PartialEq)]
enum Filter {
    #[default]
    All,
    Missing,
    Outdated,
    Faulty,
}

impl Filter {
    const ALL: [(Self, &str); 4] = [
        (Self::All, "All"),
        (Self::Missing, "Missing"),
        (Self::Outdated, "Outdated"),
        (Self::Faulty, "Faulty"),
    ];

    fn takes(self, line: &Line) -> bool {
        matches!(
            (self, &line.state),
            (Self::All, _)
                | (Self::Missing, State::Missing)
                | (Self::Outdated, State::Outdated(_))
                | (Self::Faulty, State::Faulty(_))
        )
    }
}

struct Listing {
    /// The editor's revision and the language that it was made for.
    key: (u64, AssetPath),
    lines: Vec<Line>,
    unused: Vec<String>,
}

#[derive(Default)]
pub struct TranslationsPage {
    language: Option<AssetPath>,
    filter: Filter,
    search: String,
    typed_code: String,
    listing: Option<Listing>,
}

/// To search the common languages by.
const ENGLISH_NAMES: &str = "ar Arabic|bg Bulgarian|bn Bengali|ca Catalan|cs Czech|da Danish|de German|el Greek|es Spanish|\
    fa Persian|fi Finnish|fr French|he Hebrew|hi Hindi|hu Hungarian|id Indonesian|it Italian|ja Japanese|ko Korean|\
    nb Norwegian|nl Dutch|pl Polish|pt Portuguese|pt-BR Brazilian Portuguese|ro Romanian|ru Russian|sv Swedish|th Thai|\
    tr Turkish|uk Ukrainian|ur Urdu|vi Vietnamese|zh-Hans Simplified Chinese|zh-Hant Traditional Chinese";

fn english_name(code: &str) -> &'static str {
    let mut names = ENGLISH_NAMES.split('|').filter_map(|entry| entry.split_once(' '));
    names.find(|(known, _)| *known == code).map_or("", |(_, name)| name)
}

/// The code of the common language that has this name, or else the text itself.
fn code_for(typed: &str) -> String {
    let is_named = |(code, name): &(&str, &str)| {
        [*name, english_name(code)]
            .iter()
            .any(|name| backlot_document::same_name(name, typed.trim()))
    };
    Language::common()
        .find(is_named)
        .filter(|_| !typed.is_empty())
        .map_or(typed, |(code, _)| code)
        .into()
}

fn add_language(cx: &mut Cx, code: String) {
    cx.edit_and_request(move |editor, requests| {
        editor.submit(languages::add_language(editor, &code));
        let code = code.trim().replace('_', "-");
        let added = editor
            .document()
            .languages()
            .find(|(_, language)| language.code.eq_ignore_ascii_case(&code));
        requests.extend(added.map(|(path, _)| Request::Page(Some(Box::new(TranslationsPage::of(path))))));
    });
}

fn row(ui: &mut Ui, cx: &mut Cx, path: &AssetPath, language: &Language, line: &Line) {
    let (_, rect) = ui.allocate_space(vec2(ui.available_width(), theme::ROW));
    let (left, mut field) = rect.split_left_right_at_fraction(0.5);
    let text = &line.source.text;
    let colors = colors(ui);
    let (icon, ink, note) = match &line.state {
        State::Translated => (ICON_CHECK, colors.dim, String::new()),
        State::Missing => (ICON_REMOVE, colors.accent_text, String::new()),
        State::Outdated(old) => (ICON_HISTORY, colors.accent_text, format!("\n\nIt was: {old}")),
        State::Faulty(fault) => (ICON_ERROR, colors.error, format!("\n\nIn the translation, {fault}")),
    };
    let source = ui.interact(left, egui::Id::unique(("source", text)), Sense::CLICK);
    widgets::row_background(ui, left, false, source.hovered());
    widgets::paint_icon(
        ui.painter(),
        left.left_center() + vec2(12.0, 0.0),
        icon,
        theme::ICON,
        ink,
    );
    let room = left
        .with_min_x(left.left() + 28.0)
        .with_max_x(left.right() - theme::GAP);
    widgets::paint_text(
        ui,
        room,
        Align2::LEFT_CENTER,
        &text.replace('\n', " "),
        theme::font(theme::TEXT),
        colors.text,
    );
    let tip = format!("{text}\n\n{}{note}", line.source.found);
    if widgets::named(source, Role::ListItem, text)
        .on_hover_text(tip)
        .double_clicked()
    {
        cx.requests.push(Request::GoToUse(line.source.found.clone()));
    }
    let earlier = if let State::Outdated(old) = &line.state {
        Some(old.clone())
    } else {
        None
    };
    let current = language
        .lines
        .get(earlier.as_ref().unwrap_or(text))
        .map_or("", String::as_str);
    let mut is_kept = false;
    if earlier.is_some() {
        let button;
        (field, button) = field.split_left_right_at_x(field.right() - 80.0);
        let keep = ui.place(button.shrink2(vec2(2.0, 0.0)), egui::Button::new("Still right"));
        is_kept = keep.on_hover_text("Use this translation for the new wording").clicked();
    }
    let typed = widgets::cell(ui, field, current, &format!("Translation of {text}"), "");
    if let Some(translation) = typed.or(is_kept.then(|| current.into())) {
        let (path, text) = (path.clone(), text.clone());
        cx.edit(move |editor| languages::preview_line(editor, &path, &text, translation, earlier.as_deref()));
        cx.editing(ui, format!("Translate into {}", language.name));
    }
}

impl TranslationsPage {
    pub fn of(language: &AssetPath) -> Self {
        Self {
            language: Some(language.clone()),
            ..Self::default()
        }
    }

    /// The one that is shown.
    pub fn language<'a>(&self, document: &'a Document) -> Option<(&'a AssetPath, &'a Language)> {
        let chosen = document
            .languages()
            .find(|(path, _)| Some(*path) == self.language.as_ref());
        chosen.or(document.languages().next())
    }

    fn new_language_menu(&mut self, ui: &mut Ui, cx: &mut Cx) {
        ui.set_width(240.0);
        let field = widgets::text(
            ui,
            &mut self.typed_code,
            "Language code",
            "Search, or type a code and Enter",
        );
        let mut chosen = (field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter)))
            .then(|| code_for(&self.typed_code));
        let wanted = self.typed_code.to_lowercase();
        let taken = cx.editor.document().language_choices();
        egui::ScrollArea::vertical().max_height(320.0).show(ui, |ui| {
            for (code, name) in Language::common().filter(|(code, _)| taken.iter().all(|(other, _)| other != code)) {
                if format!("{code} {name} {}", english_name(code))
                    .to_lowercase()
                    .contains(&wanted)
                    && widgets::menu_item(ui, name, code, None, true).clicked()
                {
                    chosen = Some(code.into());
                }
            }
        });
        if let Some(code) = chosen {
            add_language(cx, code);
            ui.close();
        }
    }

    fn languages(&mut self, ui: &mut Ui, cx: &mut Cx) {
        let document = cx.editor.document();
        let shown = self.language(document).map(|(path, _)| path);
        ui.horizontal_wrapped(|ui| {
            for (path, language) in document.languages() {
                let tab = widgets::tab(
                    ui,
                    egui::Id::unique(("language", path)),
                    &language.name,
                    Some(path) == shown,
                    Sense::click(),
                    0.0,
                );
                if tab.clicked() {
                    self.language = Some(path.clone());
                }
            }
            widgets::dropdown(ui, ICON_ADD, "Add a language", "Add a language", |ui| {
                self.new_language_menu(ui, cx)
            });
            for id in ["ImportTranslations", "ExportTranslationSheet", "ExportPo"] {
                if ui
                    .add_enabled(cx.editor.can(id), egui::Button::new(cx.label(id)))
                    .clicked()
                {
                    cx.request(id);
                }
            }
        });
    }

    /// It stands still while a line is typed, which would otherwise leave the list of those that are missing.
    fn follow(&mut self, cx: &Cx, path: &AssetPath, language: &Language) {
        let key = (cx.editor.revision(), path.clone());
        let is_current = |listing: &Listing| listing.key == key || (listing.key.1 == *path && cx.editor.is_busy());
        if !self.listing.as_ref().is_some_and(is_current) {
            let texts = cx.editor.document().player_texts();
            let lines = lines_of(&texts, language);
            let is_earlier = |old: &String| {
                lines
                    .iter()
                    .any(|line| matches!(&line.state, State::Outdated(other) if other == old))
            };
            let unused = unused_lines(&texts, language)
                .into_iter()
                .filter(|old| !is_earlier(old))
                .cloned()
                .collect();
            self.listing = Some(Listing { key, lines, unused });
        }
    }

    fn lines(&mut self, ui: &mut Ui, cx: &mut Cx, path: &AssetPath, language: &Language) {
        let Some(listing) = &self.listing else { return };
        ui.horizontal_wrapped(|ui| {
            ui.allocate_ui(vec2(200.0, theme::ROW), |ui| {
                widgets::search(ui, &mut self.search, "Search the texts")
            });
            for (filter, label) in Filter::ALL {
                let count = listing.lines.iter().filter(|line| filter.takes(line)).count();
                ui.selectable_value(&mut self.filter, filter, format!("{label} {count}"));
            }
            let tip = || listing.unused.iter().take(12).cloned().collect::<Vec<_>>().join("\n");
            if !listing.unused.is_empty()
                && ui
                    .button(format!("Remove {} unused", listing.unused.len()))
                    .on_hover_text(tip())
                    .clicked()
            {
                let (path, unused) = (path.clone(), listing.unused.clone());
                cx.edit(move |editor| editor.submit(languages::remove_lines(editor, &path, &unused)));
            }
        });
        let wanted = self.search.to_lowercase();
        let is_found = |line: &&Line| {
            let both = [&line.source.text, language.translate(&line.source.text)];
            self.filter.takes(line)
                && (wanted.is_empty() || both.iter().any(|text| text.to_lowercase().contains(&wanted)))
        };
        let lines: Vec<&Line> = listing.lines.iter().filter(is_found).collect();
        ui.add_space(theme::GAP);
        ui.spacing_mut().item_spacing.y = 2.0;
        egui::ScrollArea::vertical()
            .auto_shrink(false)
            .show_rows(ui, theme::ROW, lines.len(), |ui, shown| {
                for line in &lines[shown] {
                    row(ui, cx, path, language, line);
                }
            });
    }
}

impl Page for TranslationsPage {
    fn title(&self, _: &Document) -> Option<String> {
        Some("Translations".into())
    }

    fn help(&self) -> &'static str {
        "languages.md"
    }

    fn show(&mut self, ui: &mut Ui, cx: &mut Cx) {
        widgets::padded(ui, |ui| {
            self.languages(ui, cx);
            let Some((path, language)) = self.language(cx.editor.document()) else {
                let source = Language::name_of(&cx.editor.document().settings().language);
                dim(
                    ui,
                    format!(
                        "The game is written in {source}. Add a language, and every text that players read is listed here."
                    ),
                );
                return;
            };
            self.follow(cx, path, language);
            self.lines(ui, cx, path, language);
        });
        cx.hint(["Double-click a text: go to it", "Tab: the next line"]);
    }
}
