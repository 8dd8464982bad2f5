//! Damages a file by chance.

use fastrand::Rng;
use serde_json::{Value, json};

const NUMBERS: [&str; 18] = [
    "0",
    "1",
    "2",
    "-1",
    "31",
    "255",
    "256",
    "65535",
    "65536",
    "16777216",
    "2147483647",
    "-2147483648",
    "4294967295",
    "18446744073709551615",
    "1e38",
    "-1e38",
    "1e-40",
    "0.5",
];

fn any_value<'a>(value: &'a mut Value, rng: &mut Rng) -> &'a mut Value {
    let count = value
        .as_array()
        .map(Vec::len)
        .or(value.as_object().map(|object| object.len()))
        .unwrap_or(0);
    if count == 0 || rng.u8(..6) == 0 {
        return value;
    }
    let at = rng.usize(..count);
    match value {
        Value::Array(items) => any_value(&mut items[at], rng),
        Value::Object(fields) => any_value(fields.values_mut().nth(at).unwrap(), rng),
        other => other,
    }
}

pub fn mutate(bytes: &mut Vec<u8>, rng: &mut Rng) {
    let number = rng.choice(NUMBERS).unwrap();
    if let Ok(mut value) = serde_json::from_slice::<Value>(bytes)
        && rng.bool()
    {
        let other = any_value(&mut value, rng).clone();
        match (any_value(&mut value, rng), rng.u8(..4)) {
            (Value::Array(items), 0) if !items.is_empty() => items.push(rng.choice(items.iter()).unwrap().clone()),
            (Value::Array(items), _) => _ = items.pop(),
            (Value::Object(fields), 0..3) => fields.retain(|_, _| rng.u8(..5) > 0),
            (target @ Value::Number(_), _) => *target = number.parse().unwrap(),
            (target, 0) => {
                *target = rng
                    .choice([
                        json!(null),
                        json!(""),
                        json!([]),
                        json!({}),
                        json!(true),
                        json!("é/../\u{0}"),
                    ])
                    .unwrap()
            }
            (target, _) => *target = other,
        }
        return *bytes = value.to_string().into_bytes();
    }
    // Headers hold most of the sizes.
    let reach = if rng.u8(..4) == 0 {
        bytes.len().min(160)
    } else {
        bytes.len()
    };
    let at = rng.usize(..=reach);
    let run =
        |from: usize, is_in: &dyn Fn(u8) -> bool| from + bytes[from..].iter().take_while(|byte| is_in(**byte)).count();
    let line = run(at, &|byte| byte != b'\n');
    let digits = run(at, &|byte| !byte.is_ascii_digit());
    let line = line..run((line + 1).min(bytes.len()), &|byte| byte != b'\n');
    let digits = digits..run(digits, &|byte| byte.is_ascii_digit() || byte == b'.');
    let near = at..(at + rng.usize(1..40)).min(bytes.len());
    let to = rng.usize(..=bytes.len());
    let word = rng
        .choice([
            0,
            1,
            0x7f,
            0x80,
            0xff,
            0x7fff,
            0xffff,
            0x10_0000,
            0x7fff_ffff,
            u32::MAX,
            bytes.len() as u32,
        ])
        .unwrap();
    let (place, new) = match rng.u8(..12) {
        0 => (at..bytes.len(), Vec::new()),
        1 => (near, Vec::new()),
        2 => (to..to, bytes[near].to_vec()),
        3 => (line, Vec::new()),
        4 => (line.start..line.start, bytes[line].repeat(rng.usize(1..4))),
        5..=7 if str::from_utf8(bytes).is_ok() => (digits, number.into()),
        kind => {
            let new = match kind % 4 {
                0 => word.to_le_bytes()[..rng.usize(1..=4)].to_vec(),
                1 => word.to_be_bytes()[rng.usize(..4)..].to_vec(),
                2 => vec![bytes.get(at).unwrap_or(&0) ^ 1 << rng.u8(..8)],
                _ => vec![rng.u8(..)],
            };
            (at..(at + new.len()).min(bytes.len()), new)
        }
    };
    bytes.splice(place, new);
}

/// Without this, nearly all damage to a PNG or an Ogg would stop at a checksum.
pub fn mend_checksums(bytes: &mut [u8]) -> Option<()> {
    let mut at = if bytes.starts_with(b"\x89PNG") { 8 } else { 0 };
    while bytes.starts_with(b"\x89PNG") {
        let end = at + 8 + u32::from_be_bytes(*bytes.get(at..)?.first_chunk()?) as usize;
        let sum = crc32fast::hash(bytes.get(at + 4..end)?);
        bytes.get_mut(end..end + 4)?.copy_from_slice(&sum.to_be_bytes());
        at = end + 4;
    }
    while bytes.get(at..)?.starts_with(b"OggS") {
        let sizes = bytes.get(at + 27..at + 27 + usize::from(*bytes.get(at + 26)?))?;
        let end = at + 27 + sizes.len() + sizes.iter().map(|size| usize::from(*size)).sum::<usize>();
        let page = bytes.get_mut(at..end)?;
        page[22..26].fill(0);
        let shift = |sum: u32, _| sum << 1 ^ if sum >> 31 == 1 { 0x04c1_1db7 } else { 0 };
        let sum = page
            .iter()
            .fold(0, |sum, byte| (0..8).fold(sum ^ u32::from(*byte) << 24, shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        at = end;
    }
    Some(())
}
