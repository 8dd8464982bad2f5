//! Text in any script: a cell of a sheet, and the order in which words that run from right to left are painted.

use super::relabel;
use egui::{Align2, Rect, TextEdit, Ui, vec2};
use std::borrow::Cow;
use unicode_bidi::ParagraphBidiInfo;

/// egui shapes each word, but puts the words down from left to right.
pub fn in_painting_order(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let bidi = ParagraphBidiInfo::new(text, None);
    if !bidi.has_rtl() {
        return text.into();
    }
    let (levels, runs) = bidi.visual_runs(0..text.len());
    let mut ordered = String::with_capacity(text.len());
    for run in runs {
        if levels[run.start].is_ltr() {
            ordered += &text[run];
            continue;
        }
        // What is no letter of such a script is drawn by another font, and so is a piece by itself.
        let is_apart = |letter: char| letter.is_ascii() || letter.is_whitespace();
        for piece in text[run].split_inclusive(is_apart).rev() {
            let word = piece.strip_suffix(is_apart).unwrap_or(piece);
            ordered.extend(piece[word.len()..].chars().map(mirrored));
            ordered += word;
        }
    }
    ordered.into()
}

fn mirrored(mark: char) -> char {
    const PAIRS: &str = "()[]{}<>";
    PAIRS
        .find(mark)
        .map_or(mark, |index| PAIRS.as_bytes()[index ^ 1].into())
}

/// A field in `rect`. Returns its text each time that is changed. `name` must be its own among its neighbours'.
pub fn cell(ui: &mut Ui, rect: Rect, current: &str, name: &str, hint: &str) -> Option<String> {
    let id = egui::Id::unique(("cell", name));
    let has_focus = ui.memory(|memory| memory.has_focus(id));
    // What is stored may have lost the space that has just been typed.
    let draft = ui.data_mut(|data| data.remove_temp::<String>(id));
    let mut text = match draft.filter(|draft| draft.trim() == current.trim()) {
        Some(draft) if has_focus => draft,
        _ if has_focus => current.to_owned(),
        _ => in_painting_order(current).into_owned(),
    };
    let edit = TextEdit::singleline(&mut text)
        .id(id)
        .hint_text(in_painting_order(hint).into_owned())
        .margin(vec2(8.0, 3.0))
        .align(Align2::LEFT_CENTER);
    let response = ui.place(rect, edit);
    relabel(&response, name);
    if !has_focus {
        return None;
    }
    ui.data_mut(|data| data.insert_temp(id, text.clone()));
    response.changed().then_some(text)
}

#[cfg(test)]
mod tests {
    use super::in_painting_order;

    #[test]
    fn words_that_run_from_right_to_left_change_places() {
        assert_eq!(in_painting_order("باب الحديقة (2)"), "(2) الحديقة باب");
        assert_eq!(in_painting_order("Gate باب كبير"), "Gate كبير باب");
        assert_eq!(in_painting_order("庭 の 門"), "庭 の 門");
    }
}
