//! A page of the manual, as the blocks that it is shown in.

use pulldown_cmark::{Event, HeadingLevel, Options, Parser, Tag, TagEnd};

#[derive(Clone, Default)]
pub struct Span {
    pub text: String,
    pub is_strong: bool,
    pub is_code: bool,
    pub link: Option<String>,
}

pub enum Block {
    /// With whether it is the page's own.
    Heading(String, bool),
    /// With its bullet or number, in a list.
    Paragraph(Option<String>, Vec<Span>),
    Code(String),
    /// The first row is the head.
    Table(Vec<Vec<Vec<Span>>>),
    /// Its file, and what it shows.
    Picture(String, String),
}

pub fn plain(spans: &[Span]) -> String {
    spans.iter().map(|span| &*span.text).collect()
}

/// What a link names a heading by.
pub fn anchor(heading: &str) -> String {
    heading
        .to_lowercase()
        .replace(' ', "-")
        .replace(|letter: char| !letter.is_alphanumeric() && letter != '-', "")
}

pub fn blocks(page: &str) -> Vec<Block> {
    let mut blocks = Vec::new();
    let mut spans = Vec::new();
    let mut style = Span::default();
    let mut number = None;
    let mut marker = None;
    let mut rows = Vec::<Vec<_>>::new();
    for event in Parser::new_ext(page, Options::ENABLE_TABLES) {
        match event {
            Event::Text(text) => spans.push(Span {
                text: text.into_string(),
                ..style.clone()
            }),
            Event::Code(text) => spans.push(Span {
                text: text.into_string(),
                is_code: true,
                ..style.clone()
            }),
            Event::SoftBreak | Event::HardBreak => spans.push(Span {
                text: " ".into(),
                ..style.clone()
            }),
            Event::Start(Tag::Strong | Tag::Emphasis) => style.is_strong = true,
            Event::End(TagEnd::Strong | TagEnd::Emphasis) => style.is_strong = false,
            Event::Start(Tag::Link { dest_url, .. } | Tag::Image { dest_url, .. }) => {
                style.link = Some(dest_url.into_string())
            }
            Event::End(TagEnd::Link) => style.link = None,
            Event::Start(Tag::List(first)) => number = first,
            Event::Start(Tag::Item) => {
                marker = Some(number.map_or("•".into(), |count| format!("{count}.")));
                number = number.map(|count| count + 1);
            }
            Event::Start(Tag::TableHead | Tag::TableRow) => rows.push(Vec::new()),
            Event::End(end) => {
                let spans = std::mem::take(&mut spans);
                match end {
                    TagEnd::Heading(level) => blocks.push(Block::Heading(plain(&spans), level == HeadingLevel::H1)),
                    TagEnd::CodeBlock => blocks.push(Block::Code(plain(&spans).trim_end().into())),
                    TagEnd::Image => blocks.extend(style.link.take().map(|file| Block::Picture(file, plain(&spans)))),
                    TagEnd::TableCell => {
                        for (row, cell) in rows.last_mut().into_iter().zip([spans]) {
                            row.push(cell);
                        }
                    }
                    TagEnd::Table => blocks.push(Block::Table(std::mem::take(&mut rows))),
                    _ if !spans.is_empty() => blocks.push(Block::Paragraph(marker.take(), spans)),
                    _ => {}
                }
            }
            _ => {}
        }
    }
    blocks
}
