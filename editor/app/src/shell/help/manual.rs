//! The manual's window. Its pages are those of `docs`, compiled in.

use super::markdown::{self, Block, Span};
use crate::media::Pictures;
use crate::theme::icons::{self, ICON_ARROW_BACK, ICON_CLOSE};
use crate::theme::{self, colors};
use crate::widgets::{self, IconButton};
use egui::{Align, Context, Layout, Rect, RichText, Ui, vec2};
use include_dir::{Dir, include_dir};

static DOCS: Dir = include_dir!("$CARGO_MANIFEST_DIR/../../docs");

/// Each page's file and text.
fn pages() -> impl Iterator<Item = (&'static str, &'static str)> {
    DOCS.files().filter_map(|file| {
        Some((
            file.path().to_str().filter(|name| name.ends_with(".md"))?,
            file.contents_utf8()?,
        ))
    })
}

fn title(text: &str) -> &str {
    text.lines().next().unwrap_or_default().trim_start_matches("# ")
}

#[derive(Default)]
pub struct Manual {
    /// The files that have been read, the present one last.
    trail: Vec<&'static str>,
    title: &'static str,
    blocks: Vec<Block>,
    /// The heading to scroll to; an empty one is the top.
    wanted: Option<String>,
    query: String,
}

impl Manual {
    pub fn go_to(&mut self, place: &str) {
        let (file, heading) = place.split_once('#').unwrap_or((place, ""));
        if let Some((file, text)) = pages().find(|(page, _)| *page == file) {
            if self.trail.last() != Some(&file) {
                self.trail.push(file);
            }
            self.title = title(text);
            self.blocks = markdown::blocks(text);
        }
        self.wanted = Some(heading.into());
        self.query = String::new();
    }

    /// It opens at the right of `viewport`, so that a page can be followed beside it. Returns whether it stays open.
    pub fn show(&mut self, ctx: &Context, viewport: Option<Rect>, pictures: &mut Pictures) -> bool {
        let screen = ctx.content_rect();
        let mut stays = true;
        let room = viewport.map(|area| area.shrink(theme::PAD));
        let size = vec2(
            (room.unwrap_or(screen).width() / 2.0).clamp(360.0, 560.0),
            screen.height() * 0.72,
        );
        let beside = room.map(|area| area.right_top() + vec2(-size.x, theme::TAB_BAR + theme::TOP_BAR));
        // The start screen's is another window, whose place a project's does not take over.
        let window = egui::Window::new("Manual").id(egui::Id::unique(("manual", room.is_some())));
        let window = window.title_bar(false).default_size(size).min_width(320.0);
        window
            .default_pos(beside.unwrap_or(screen.center() - size / 2.0))
            .show(ctx, |ui| {
                // Dragging its text moves the window.
                ui.style_mut().interaction.selectable_labels = false;
                ui.horizontal(|ui| stays = self.bar(ui));
                widgets::rule(ui);
                let area = egui::ScrollArea::vertical().auto_shrink(false);
                let area = if self.wanted.as_deref() == Some("") {
                    area.vertical_scroll_offset(0.0)
                } else {
                    area
                };
                let clicked = area.show(ui, |ui| {
                    if self.query.is_empty() {
                        self.page(ui, pictures)
                    } else {
                        found(ui, &self.query)
                    }
                });
                match clicked.inner {
                    Some(link) if link.contains("://") => {
                        std::thread::spawn(move || webbrowser::open(&link));
                    }
                    Some(link) => self.go_to(&link),
                    None => self.wanted = None,
                }
            });
        stays
    }

    fn bar(&mut self, ui: &mut Ui) -> bool {
        if ui
            .add_enabled(
                self.trail.len() > 1,
                IconButton::new(ICON_ARROW_BACK, "The page before"),
            )
            .clicked()
        {
            self.trail.pop();
            if let Some(file) = self.trail.last().copied() {
                self.go_to(file);
            }
        }
        let all = || {
            let mut all: Vec<_> = pages().map(|(file, text)| (file, title(text).to_owned())).collect();
            all.sort_by(|a, b| a.1.cmp(&b.1));
            all
        };
        let chosen = ui.allocate_ui(vec2(ui.available_width() * 0.4, theme::ROW), |ui| {
            widgets::choice(ui, "Page", self.title, all)
        });
        if let Some(file) = chosen.inner {
            self.go_to(file);
        }
        widgets::from_right(ui, theme::ROW, |ui| {
            let closes = ui.add(IconButton::new(ICON_CLOSE, "Close the manual")).clicked();
            widgets::search(ui, &mut self.query, "Search the manual");
            !closes
        })
    }

    /// Returns the link that was clicked.
    fn page(&self, ui: &mut Ui, pictures: &mut Pictures) -> Option<String> {
        let mut clicked = None;
        ui.set_width(ui.available_width() - theme::PAD);
        for (index, block) in self.blocks.iter().enumerate() {
            ui.add_space(theme::GAP);
            match block {
                Block::Heading(text, is_title) => {
                    ui.add_space(if *is_title { 0.0 } else { theme::PAD });
                    let label = ui.label(
                        RichText::new(text).font(theme::bold(theme::HEADING + if *is_title { 5.0 } else { 0.0 })),
                    );
                    if self
                        .wanted
                        .as_ref()
                        .is_some_and(|anchor| *anchor == markdown::anchor(text))
                    {
                        label.scroll_to_me_animation(Some(Align::TOP), egui::style::ScrollAnimation::none());
                    }
                }
                Block::Paragraph(marker, spans) => {
                    ui.horizontal_top(|ui| {
                        if let Some(bullet) = marker {
                            cell(
                                ui,
                                theme::ROW,
                                &[Span {
                                    text: bullet.clone(),
                                    ..Span::default()
                                }],
                                &mut clicked,
                            );
                        }
                        cell(ui, ui.available_width(), spans, &mut clicked);
                    });
                }
                Block::Code(text) => {
                    let code = egui::Label::new(RichText::new(text).font(theme::code_font()))
                        .extend()
                        .selectable(true);
                    let frame = egui::Frame::NONE
                        .fill(colors(ui).field)
                        .corner_radius(theme::RADIUS)
                        .inner_margin(theme::PAD);
                    frame.show(ui, |ui| {
                        egui::ScrollArea::horizontal()
                            .id_salt(index)
                            .auto_shrink([false, true])
                            .show(ui, |ui| ui.add(code))
                    });
                }
                Block::Table(rows) => table(ui, rows, &mut clicked),
                Block::Picture(file, text) => {
                    if let Some(texture) = DOCS
                        .get_file(file)
                        .and_then(|picture| pictures.illustration(picture.contents()))
                    {
                        ui.add(
                            egui::Image::new(texture)
                                .fit_to_exact_size(texture.size * (ui.available_width() / texture.size.x))
                                .alt_text(text),
                        );
                    }
                }
            }
        }
        clicked
    }
}

fn cell(ui: &mut Ui, width: f32, spans: &[Span], clicked: &mut Option<String>) {
    ui.allocate_ui_with_layout(
        vec2(width, 0.0),
        Layout::left_to_right(Align::Max).with_main_wrap(true),
        |ui| {
            ui.set_width(width);
            ui.spacing_mut().item_spacing = vec2(0.0, 2.0);
            ui.spacing_mut().interact_size.y = 0.0;
            for Span {
                text,
                is_strong,
                is_code,
                link,
            } in spans
            {
                // Each further row of a link would be a control without a name, so one that fits a row stays whole.
                let stays_whole = link.is_some() && (text.len() as f32) * 0.6 * theme::TEXT < width;
                ui.style_mut().wrap_mode = stays_whole.then_some(egui::TextWrapMode::Extend);
                let text = match (RichText::new(text), is_code, is_strong) {
                    (text, true, _) => text.font(theme::code_font()).background_color(colors(ui).field),
                    (text, _, true) => text.font(theme::bold(theme::TEXT)),
                    (text, ..) => text,
                };
                match link {
                    Some(link) if ui.link(text.clone().color(colors(ui).accent_text)).clicked() => {
                        *clicked = Some(link.clone())
                    }
                    Some(_) => {}
                    None => {
                        ui.label(text);
                    }
                }
            }
        },
    );
}

/// Columns with more to say are wider, but less than in proportion, so that short ones seldom wrap.
fn table(ui: &mut Ui, rows: &[Vec<Vec<Span>>], clicked: &mut Option<String>) {
    let longest = |column: usize| {
        rows.iter()
            .filter_map(|row| Some(markdown::plain(row.get(column)?).len()))
            .max()
            .unwrap_or(0)
    };
    let shares: Vec<_> = (0..rows.first().map_or(0, Vec::len))
        .map(|column| (longest(column).max(4) as f32).sqrt())
        .collect();
    let unit = (ui.available_width() - theme::PAD * shares.len() as f32) / shares.iter().sum::<f32>();
    for (index, row) in rows.iter().enumerate() {
        ui.horizontal_top(|ui| {
            ui.spacing_mut().item_spacing.x = theme::PAD;
            ui.visuals_mut().override_text_color = (index == 0).then_some(colors(ui).dim);
            for (spans, share) in row.iter().zip(&shares) {
                cell(ui, share * unit, spans, clicked);
            }
        });
        widgets::rule(ui);
    }
}

/// Lists the sections that hold all the words, and returns the one that was clicked.
fn found(ui: &mut Ui, query: &str) -> Option<String> {
    let query = query.to_lowercase();
    let mut clicked = None;
    let mut any = false;
    for (file, text) in pages() {
        for (index, section) in text.split("\n## ").enumerate() {
            let words = section.to_lowercase();
            if query.split_whitespace().all(|word| words.contains(word)) {
                let heading = if index == 0 { "" } else { title(section) };
                let label = if index == 0 {
                    title(text).to_owned()
                } else {
                    format!("{} › {heading}", title(text))
                };
                let row = widgets::list_row(ui, icons::ICON_DESCRIPTION, colors(ui).dim, &label, false);
                if row.clicked() {
                    clicked = Some(format!("{file}#{}", markdown::anchor(heading)));
                }
                any = true;
            }
        }
    }
    if !any {
        widgets::dim(ui, "No page has all those words.");
    }
    clicked
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::path::Path;

    fn sources_in(folder: &Path) -> String {
        let mut text = String::new();
        for entry in std::fs::read_dir(folder).unwrap() {
            let path = entry.unwrap().path();
            text += &if path.is_dir() {
                sources_in(&path)
            } else {
                std::fs::read_to_string(path).unwrap()
            };
        }
        text
    }

    #[test]
    fn every_link_and_picture_of_the_manual_and_every_topic_leads_somewhere() {
        // Each panel and page names its own topic.
        let sources = sources_in(&Path::new(env!("CARGO_MANIFEST_DIR")).join("src"));
        let is_topic = |part: &&str| {
            part.contains(".md") && part.starts_with(char::is_alphanumeric) && !part.contains(char::is_whitespace)
        };
        let topics = sources.split('"').filter(is_topic).map(|topic| ("", topic.to_owned()));
        let links = pages().flat_map(|(file, text)| {
            markdown::blocks(text).into_iter().flat_map(move |block| {
                let spans = match block {
                    Block::Paragraph(_, spans) => spans,
                    Block::Table(rows) => rows.concat().concat(),
                    Block::Picture(link, _) => vec![Span {
                        link: Some(link),
                        ..Span::default()
                    }],
                    _ => Vec::new(),
                };
                spans.into_iter().filter_map(move |span| Some((file, span.link?)))
            })
        });
        let all: Vec<_> = links.chain(topics).filter(|(_, link)| !link.contains("://")).collect();
        let leads = |(from, link): &(&str, String)| {
            let (file, heading) = link.split_once('#').unwrap_or((link, ""));
            let file = if file.is_empty() { from } else { file };
            let has = |text: &str| {
                text.lines().any(|line| {
                    line.starts_with("##") && markdown::anchor(line.trim_start_matches(['#', ' '])) == heading
                })
            };
            DOCS.contains(file) && (heading.is_empty() || pages().any(|(page, text)| page == file && has(text)))
        };
        assert!(all.len() > 50);
        assert_eq!(Vec::from_iter(all.into_iter().filter(|link| !leads(link))), []);
    }
}
