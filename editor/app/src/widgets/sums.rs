//! Reads what is typed into a number's field: a number, or an expression such as `16*3`.

/// Whether a text ends with a value, so that a unit may follow.
fn ends_with_a_value(text: &str) -> bool {
    text.trim_end()
        .ends_with(|last: char| last.is_ascii_digit() || matches!(last, '.' | ')'))
}

/// A text in Rhai: with points for decimal commas, and without the field's own unit.
fn as_expression(text: &str, unit: &str) -> String {
    let mut written = String::new();
    // For each bracket that is open, whether it is that of a function, whose arguments a comma parts.
    let mut calls = Vec::new();
    let mut rest = text;
    while let Some(letter) = rest.chars().next() {
        if let Some(after) = rest.strip_prefix(unit)
            && !unit.is_empty()
            && ends_with_a_value(&written)
            && !after.starts_with(char::is_alphanumeric)
        {
            rest = after;
            continue;
        }
        rest = &rest[letter.len_utf8()..];
        match letter {
            '(' => calls.push(written.ends_with(char::is_alphabetic)),
            ')' => _ = calls.pop(),
            _ => {}
        }
        match letter {
            ',' if calls.last() == Some(&true) => written.push(','),
            '.' | ',' if !written.ends_with(|last: char| last.is_alphanumeric() || last == ')') => written += "0.",
            ',' => written.push('.'),
            '−' => written.push('-'),
            '×' => written.push('*'),
            '^' => written += "**",
            _ => written.push(letter),
        }
    }
    written
}

/// The number, or why there is none.
pub(super) fn evaluate(text: &str, unit: &str) -> Result<f64, String> {
    let sum = as_expression(text, unit.trim());
    if let Some(number) = sum.trim().parse::<f64>().ok().filter(|number| number.is_finite()) {
        return Ok(number);
    }
    let after_digits = sum.split(|letter: char| letter.is_ascii_digit()).skip(1);
    let mut words = after_digits.filter_map(|after| {
        after
            .trim_start()
            .split(|letter: char| letter.is_ascii_punctuation())
            .next()
    });
    backlot_sim::calculate(&sum).map_err(|error| {
        match (words.find(|word| !word.trim().is_empty()), error.unknown_name()) {
            (_, Some(name)) => format!("{name} is no number. Only an expression of a rule can read variables"),
            (Some(word), _) if unit.is_empty() => format!("Leave out the unit {}", word.trim()),
            (Some(word), _) => format!("This field is in {}, and not in {}", unit.trim(), word.trim()),
            _ => error.cause(),
        }
    })
}

#[cfg(test)]
mod tests {
    use super::evaluate;

    #[test]
    fn numbers_take_sums_commas_and_their_own_units() {
        for (text, unit, value) in [
            ("16*3", "", 48.0),
            ("7/2", "", 3.5),
            ("1,5", "", 1.5),
            ("(1,5+.5)*2", "", 4.0),
            ("max(1,5)", "", 5.0),
            ("2^3", "", 8.0),
            ("-8 px", " px", -8.0),
            ("90°", "°", 90.0),
            ("3 px/s", " px/s", 3.0),
            ("2m*3", " m", 6.0),
        ] {
            assert_eq!(evaluate(text, unit), Ok(value), "{text}");
        }
    }

    #[test]
    fn what_is_no_number_is_refused_with_the_reason() {
        for (text, unit, reason) in [
            ("16*", "", "missing"),
            ("1/0", "", "zero"),
            ("abc", "", "abc is no number"),
            ("2m*3", " px", "in px, and not in m"),
            ("2k", "", "the unit k"),
        ] {
            assert!(evaluate(text, unit).unwrap_err().contains(reason), "{text}");
        }
    }
}
