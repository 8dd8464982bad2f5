//! What a dialogue names and says, read from its lines without compiling it: for renames, translations and its map.

use crate::base::template::{closing_brace, trimmed};
use std::ops::Range;

/// A line that varies may say many things. No more than this are listed for translation.
const MOST_VARIANTS: usize = 32;
const LONGEST_SPEAKER: usize = 24;
const DEEPEST: usize = 16;

/// A part of a dialogue that can be gone to.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Knot {
    /// Empty for what stands before the first. A stitch has its knot's name, a dot, and its own.
    pub name: String,
    pub line: usize,
    pub choices: usize,
    /// Where it may go on, as that is written.
    pub diverts: Vec<String>,
}

/// The ranges are of the source's bytes.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Ink {
    /// The source with spaces for its comments.
    code: String,
    pub knots: Vec<Knot>,
    /// The names that `VAR` declares.
    pub variables: Vec<Range<usize>>,
    pub includes: Vec<Range<usize>>,
    /// Each as its key and its value.
    pub tags: Vec<[Range<usize>; 2]>,
    /// The words in conditions, assignments and braces.
    pub words: Vec<Range<usize>>,
    /// Those of the words that stand by themselves in a text's braces.
    pub shown: Vec<Range<usize>>,
    /// Each thing that it may say, with its line.
    pub texts: Vec<(usize, String)>,
}

fn without_comments(source: &str) -> String {
    let mut code = String::with_capacity(source.len());
    let mut rest = source;
    while let Some(start) = rest
        .match_indices('/')
        .map(|(at, _)| at)
        .find(|at| matches!(rest.as_bytes().get(at + 1), Some(b'/' | b'*')) && !rest[..*at].ends_with('\\'))
    {
        let comment = &rest[start..];
        let length = if comment.starts_with("//") {
            comment.find('\n')
        } else {
            comment[2..].find("*/").map(|end| end + 4)
        };
        let (comment, after) = comment.split_at(length.unwrap_or(comment.len()));
        code.push_str(&rest[..start]);
        code.extend(comment.bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' }));
        rest = after;
    }
    code + rest
}

fn is_of_a_word(letter: char) -> bool {
    letter.is_alphanumeric() || letter == '_'
}

/// The first of some marks that is not escaped, and not within braces.
fn find_mark(code: &str, range: Range<usize>, marks: &[&str]) -> Option<usize> {
    let mut depth = 0usize;
    let mut is_escaped = false;
    for (offset, letter) in code[range.clone()].char_indices() {
        let at = range.start + offset;
        if std::mem::replace(&mut is_escaped, false) {
            continue;
        }
        if depth == 0 && marks.iter().any(|mark| code[at..range.end].starts_with(mark)) {
            return Some(at);
        }
        match letter {
            '\\' => is_escaped = true,
            '{' => depth += 1,
            '}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    None
}

/// Each of the first followed by each of the second.
fn joined(firsts: &[String], seconds: &[String]) -> Vec<String> {
    let all = firsts
        .iter()
        .flat_map(|first| seconds.iter().map(move |second| format!("{first}{second}")));
    all.take(MOST_VARIANTS).collect()
}

/// Reads one line after another.
struct Reader<'a> {
    code: &'a str,
    ink: Ink,
    line: usize,
    /// For each block of several lines that is open, whether its branches begin with conditions.
    blocks: Vec<bool>,
}

impl Reader<'_> {
    fn knot(&mut self) -> &mut Knot {
        self.ink.knots.last_mut().expect("the first is there from the start")
    }

    /// The name that begins at a byte, or after the spaces there.
    fn name_at(&self, range: Range<usize>) -> Range<usize> {
        let range = trimmed(self.code, range);
        let length = self.code[range.clone()].find(|letter| !is_of_a_word(letter) && letter != '.');
        range.start..length.map_or(range.end, |length| range.start + length)
    }

    fn logic(&mut self, range: Range<usize>) {
        let mut is_quoted = false;
        let mut start = None;
        for (offset, letter) in self.code[range.clone()].char_indices().chain([(range.len(), ' ')]) {
            let at = range.start + offset;
            if is_of_a_word(letter) && !is_quoted {
                start.get_or_insert(at);
            } else if let Some(start) = start.take()
                && !self.code[..start].ends_with('.')
            {
                self.ink.words.push(start..at);
            }
            is_quoted ^= letter == '"';
        }
    }

    fn heading(&mut self, range: Range<usize>) {
        let text = &self.code[range.clone()];
        let marks = text.len() - text.trim_start_matches('=').len();
        let mut name = self.name_at(range.start + marks..range.end);
        if &self.code[name.clone()] == "function" {
            name = self.name_at(name.end..range.end);
        }
        let written = &self.code[name];
        let name = match self.knot().name.split('.').next() {
            Some(knot) if marks == 1 && !knot.is_empty() => format!("{knot}.{written}"),
            _ => written.to_owned(),
        };
        self.ink.knots.push(Knot {
            name,
            line: self.line,
            ..Knot::default()
        });
    }

    /// What a stretch of text may come to.
    fn variants(&mut self, range: Range<usize>, depth: usize) -> Vec<String> {
        let code = self.code;
        let end = find_mark(code, range.clone(), &["->", "<-"]).unwrap_or(range.end);
        let mut all = vec![String::new()];
        let mut at = range.start;
        loop {
            let open = find_mark(code, at..end, &["{"]);
            let close = open.and_then(|open| closing_brace(&code[..end], open));
            let braces = open.zip(close).filter(|_| depth < DEEPEST);
            let plain = &code[at..braces.map_or(end, |(open, _)| open)];
            all = joined(&all, &[plain.replace("<>", "").replace('\\', "")]);
            let Some((open, close)) = braces else { return all };
            all = joined(&all, &self.braces(open + 1..close, depth + 1));
            at = close + 1;
        }
    }

    /// A condition with its texts, some alternatives, or a value.
    fn braces(&mut self, range: Range<usize>, depth: usize) -> Vec<String> {
        let code = self.code;
        let colon = find_mark(code, range.clone(), &[":"]);
        let bar = find_mark(code, range.clone(), &["|"]);
        let is_alternatives =
            bar.is_some_and(|bar| !code[bar..].starts_with("||") && colon.is_none_or(|colon| bar < colon));
        let mut at = match colon {
            _ if is_alternatives => range.start + usize::from(code[range.clone()].starts_with(['&', '!', '~'])),
            Some(colon) => {
                self.logic(range.start..colon);
                colon + 1
            }
            None => {
                let value = trimmed(code, range.clone());
                self.logic(range);
                if self.ink.words.last() == Some(&value) {
                    self.ink.shown.push(value.clone());
                }
                return vec![format!("{{{}}}", &code[value])];
            }
        };
        let mut all = Vec::from_iter(bar.is_none().then(String::new));
        while at <= range.end {
            let end = find_mark(code, at..range.end, &["|"]).unwrap_or(range.end);
            all.extend(self.variants(at..end, depth));
            at = end + 1;
        }
        all
    }

    /// Notes the tags and the diverts of a line, and returns what stands before the tags.
    fn tags_and_diverts(&mut self, range: Range<usize>) -> Range<usize> {
        let code = self.code;
        for (offset, _) in code[range.clone()]
            .match_indices("->")
            .chain(code[range.clone()].match_indices("<-"))
        {
            let target = &code[self.name_at(range.start + offset + 2..range.end)];
            if !target.is_empty() && !self.knot().diverts.iter().any(|known| known == target) {
                self.knot().diverts.push(target.into());
            }
        }
        let first = find_mark(code, range.clone(), &["#"]);
        let mut next = first;
        while let Some(start) = next {
            next = find_mark(code, start + 1..range.end, &["#"]);
            let end = find_mark(code, start + 1..range.end, &["#", "]", "->"]).unwrap_or(range.end);
            if let Some(colon) = find_mark(code, start + 1..end, &[":"]) {
                self.ink
                    .tags
                    .push([trimmed(code, start + 1..colon), trimmed(code, colon + 1..end)]);
            }
        }
        range.start..first.unwrap_or(range.end)
    }

    fn say(&mut self, variants: Vec<String>) {
        for variant in variants {
            let text = variant.split_whitespace().collect::<Vec<_>>().join(" ");
            if !text.is_empty() {
                self.ink.texts.push((self.line, text));
            }
        }
    }

    /// What follows the marks of a choice or a gather, and its label.
    fn after_marks(&self, range: Range<usize>) -> Range<usize> {
        let mut rest = &self.code[range.clone()];
        while rest.starts_with(['*', '+', '-', ' ', '\t']) && !rest.starts_with("->") {
            rest = &rest[1..];
        }
        if let Some((label, after)) = rest.strip_prefix('(').and_then(|rest| rest.split_once(')'))
            && label.trim().chars().all(is_of_a_word)
        {
            rest = after.trim_start();
        }
        range.end - rest.len()..range.end
    }

    /// What is in its brackets is only offered, and what follows them is only said.
    fn choice(&mut self, range: Range<usize>) {
        let code = self.code;
        self.knot().choices += 1;
        let mut range = self.after_marks(range);
        while code[range.clone()].starts_with('{')
            && let Some(close) = closing_brace(&code[..range.end], range.start)
        {
            self.logic(range.start + 1..close);
            range = trimmed(code, close + 1..range.end);
        }
        let range = self.tags_and_diverts(range);
        let Some(open) = find_mark(code, range.clone(), &["["]) else {
            let whole = self.variants(range, 0);
            return self.say(whole);
        };
        let close = find_mark(code, open..range.end, &["]"]).unwrap_or(range.end);
        let parts = [
            range.start..open,
            open + 1..close,
            (close + 1).min(range.end)..range.end,
        ];
        let [start, offered, said] = parts.map(|part| self.variants(part, 0));
        self.say(joined(&start, &offered));
        self.say(joined(&start, &said));
    }

    fn content(&mut self, mut range: Range<usize>) {
        let code = self.code;
        let is_a_branch = code[range.clone()].starts_with('-') && !code[range.clone()].starts_with("->");
        if is_a_branch {
            range = self.after_marks(range);
            if self.blocks.last() == Some(&true)
                && let Some(colon) = find_mark(code, range.clone(), &[":"])
            {
                self.logic(range.start..colon);
                range = trimmed(code, colon + 1..range.end);
            }
        }
        let text = &code[range.clone()];
        if text.starts_with('~') {
            return self.logic(range);
        }
        if text.starts_with('}') {
            self.blocks.pop();
            range.start += 1;
        } else if text.starts_with('{') && closing_brace(&code[..range.end], range.start).is_none() {
            let first = &code[self.name_at(range.start + 1..range.end)];
            self.blocks
                .push(!matches!(first, "stopping" | "cycle" | "shuffle" | "once"));
            return self.logic(range);
        }
        let range = self.tags_and_diverts(range);
        let variants = self.variants(range, 0);
        self.say(variants);
    }

    fn read(&mut self, range: Range<usize>) {
        let first = self.name_at(range.clone());
        let rest = first.end..range.end;
        match (&self.code[first], self.code[range.clone()].chars().next()) {
            ("VAR", _) => self.ink.variables.push(self.name_at(rest)),
            ("INCLUDE", _) => self.ink.includes.push(trimmed(self.code, rest)),
            ("CONST" | "LIST" | "EXTERNAL" | "TODO", _) | (_, None) => {}
            (_, Some('=')) => self.heading(range),
            (_, Some('*' | '+')) => self.choice(range),
            _ => self.content(range),
        }
    }
}

impl Ink {
    pub fn read(source: &str) -> Self {
        let code = without_comments(source);
        let start = Knot {
            line: 1,
            ..Knot::default()
        };
        let mut reader = Reader {
            code: &code,
            ink: Self {
                knots: vec![start],
                ..Self::default()
            },
            line: 0,
            blocks: Vec::new(),
        };
        let mut at = 0;
        for line in code.split_inclusive('\n') {
            reader.line += 1;
            reader.read(trimmed(&code, at..at + line.len()));
            at += line.len();
        }
        let ink = reader.ink;
        Self { code, ..ink }
    }

    /// Its source, with spaces for its comments.
    pub fn code(&self) -> &str {
        &self.code
    }

    pub fn text(&self, range: &Range<usize>) -> &str {
        &self.code[range.clone()]
    }

    pub fn variable_names(&self) -> impl Iterator<Item = &str> {
        self.variables.iter().map(|name| self.text(name))
    }

    /// The knot that a divert leads to from another, unless it ends the conversation or leads to no heading.
    pub fn target_of(&self, from: &Knot, divert: &str) -> Option<usize> {
        let own_knot = from.name.split('.').next().unwrap_or_default();
        let head = divert.split('.').next().unwrap_or_default();
        let names = [format!("{own_knot}.{divert}"), divert.to_owned(), head.to_owned()];
        names
            .iter()
            .find_map(|name| self.knots.iter().position(|knot| knot.name == *name))
    }

    /// Parts "Mira: Hello" into its speaker and its words. What reads as a sentence, or as a time, is no speaker.
    pub fn speaker_of(line: &str) -> (&str, &str) {
        let is_a_name = |name: &str| {
            name.chars().count() <= LONGEST_SPEAKER
                && name.split_whitespace().count() <= 3
                && !name.contains([',', '!', '?', '"', '[', '。'])
        };
        match line.split_once(": ").or_else(|| line.split_once('：')) {
            Some((name, words)) if is_a_name(name) => (name.trim(), words.trim()),
            _ => ("", line),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SHOP: &str = "VAR gold = 5 // at first\n-> shop\n=== shop ===\nMira: {Hello|Again}! You have {gold}. # portrait: mira:1\n\
        * (ask) {gold >= 3} Tea[?], please. -> tea\n+ [Leave] -> END\n= tea\n~ gold -= 3\n{ gold:\n- 0: Broke.\n- else: Rich{gold > 9: indeed}.\n}\n-> shop";

    #[test]
    fn every_thing_that_may_be_said_is_listed() {
        let texts: Vec<String> = Ink::read(SHOP).texts.into_iter().map(|(_, text)| text).collect();
        let wanted = [
            "Mira: Hello! You have {gold}.",
            "Mira: Again! You have {gold}.",
            "Tea?",
            "Tea, please.",
            "Leave",
            "Broke.",
            "Rich.",
            "Rich indeed.",
        ];
        assert_eq!(texts, wanted);
    }

    #[test]
    fn knots_variables_and_tags_are_found() {
        let ink = Ink::read(SHOP);
        let leads = |knot: &Knot| Vec::from_iter(knot.diverts.iter().map(|divert| ink.target_of(knot, divert)));
        let all: Vec<_> = ink
            .knots
            .iter()
            .map(|knot| (knot.name.as_str(), knot.choices, leads(knot)))
            .collect();
        assert_eq!(
            all,
            [
                ("", 0, vec![Some(1)]),
                ("shop", 2, vec![Some(2), None]),
                ("shop.tea", 0, vec![Some(1)])
            ]
        );
        assert_eq!(ink.words.iter().filter(|word| ink.text(word) == "gold").count(), 5);
        assert_eq!((ink.shown.len(), ink.text(&ink.tags[0][1])), (1, "mira:1"));
    }

    #[test]
    fn any_cut_of_a_dialogue_is_read() {
        let source = format!("{SHOP}\n/* é */ * {{é [\\\n- {{a:|}} #\n{{|}}=");
        let cuts: Vec<usize> = source.char_indices().map(|(at, _)| at).collect();
        for (index, from) in cuts.iter().enumerate() {
            for to in &cuts[index..] {
                assert!(!Ink::read(&source[*from..*to]).knots.is_empty());
            }
        }
    }
}
