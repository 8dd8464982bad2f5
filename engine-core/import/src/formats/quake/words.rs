//! The text that entities and shaders are written in: words, quoted texts and braces, with comments between them.

pub(super) struct Words<'a>(pub &'a str);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Word<'a> {
    Open,
    Close,
    /// The end of a line.
    Break,
    Text(&'a str),
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        loop {
            let rest = self
                .0
                .trim_start_matches(|letter: char| letter <= ' ' && letter != '\n');
            let past = |skipped: usize, end: &str| rest[skipped..].split_once(end).unwrap_or((&rest[skipped..], ""));
            let (word, rest) = match rest.as_bytes() {
                [] => return None,
                [b'/', b'/', ..] => (Some(Word::Break), past(2, "\n").1),
                [b'/', b'*', ..] => (None, past(2, "*/").1),
                [b'\n', ..] => (Some(Word::Break), &rest[1..]),
                [b'{', ..] => (Some(Word::Open), &rest[1..]),
                [b'}', ..] => (Some(Word::Close), &rest[1..]),
                [b'"', ..] => (Some(Word::Text(past(1, "\"").0)), past(1, "\"").1),
                _ => {
                    let (word, rest) = rest.split_at(
                        rest.find(|letter| letter <= ' ' || letter == '{' || letter == '}')
                            .unwrap_or(rest.len()),
                    );
                    (Some(Word::Text(word)), rest)
                }
            };
            self.0 = rest;
            if word.is_some() {
                return word;
            }
        }
    }
}
