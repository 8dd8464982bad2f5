//! The binary form: blocks, each with its kind and its size.

use super::description::{Description, FontError, Kerning, Letter};
use crate::source;
use backlot_document::PixelRect;
use glam::{ivec2, uvec2};

pub(super) const SIGNATURE: &[u8] = b"BMF";

pub(super) fn read(bytes: &[u8]) -> Result<Description, FontError> {
    let mut rest = match bytes {
        [_, _, _, 3, blocks @ ..] => blocks,
        [_, _, _, version, ..] => return Err(FontError::Version(*version)),
        _ => return Err(FontError::CutOff),
    };
    let mut font = Description::default();
    while !rest.is_empty() {
        let ([kind, size @ ..], after) = rest.split_first_chunk::<5>().ok_or(FontError::CutOff)?;
        let size = u32::from_le_bytes(*size) as usize;
        let (block, after) = after.split_at_checked(size).ok_or(FontError::CutOff)?;
        match kind {
            1 => info(block.first_chunk().ok_or(FontError::CutOff)?, &mut font),
            2 => common(block.first_chunk().ok_or(FontError::CutOff)?, &mut font),
            3 => {
                let names = block.split(|byte| *byte == 0).filter(|name| !name.is_empty());
                font.pages = (0..).zip(names.map(file_name)).collect();
            }
            4 => font.letters.extend(block.as_chunks().0.iter().map(letter)),
            5 => font.kernings.extend(block.as_chunks().0.iter().map(kerning)),
            _ => {}
        }
        rest = after;
    }
    Ok(font)
}

fn file_name(bytes: &[u8]) -> String {
    String::from_utf8(bytes.to_vec()).unwrap_or_else(|_| source::name_in_bytes(bytes))
}

fn unsigned(record: &[u8], at: usize) -> u32 {
    u16::from_le_bytes([record[at], record[at + 1]]).into()
}

fn signed(record: &[u8], at: usize) -> i32 {
    i16::from_le_bytes([record[at], record[at + 1]]).into()
}

fn code(record: &[u8], at: usize) -> i32 {
    i32::from_le_bytes([record[at], record[at + 1], record[at + 2], record[at + 3]])
}

/// BMFont numbers the bits of its flags from the highest, and other writers from the lowest.
fn has_flag(flags: u8, bit: u8) -> bool {
    (flags | flags.reverse_bits()) >> bit & 1 == 1
}

fn info(block: &[u8; 14], font: &mut Description) {
    font.size = signed(block, 0);
    let is_unicode = has_flag(block[2], 1);
    font.charset = if is_unicode { None } else { Some(block[3]) };
    font.outline = block[13] > 0;
}

fn common(block: &[u8; 15], font: &mut Description) {
    font.line_height = unsigned(block, 0);
    font.packed = has_flag(block[10], 7);
    font.alpha_holds_both = block[11] == 2;
}

fn letter(record: &[u8; 20]) -> Letter {
    Letter {
        code: code(record, 0),
        rect: PixelRect {
            position: uvec2(unsigned(record, 4), unsigned(record, 6)),
            size: uvec2(unsigned(record, 8), unsigned(record, 10)),
        },
        offset: ivec2(signed(record, 12), signed(record, 14)),
        advance: signed(record, 16),
        page: record[18].into(),
        channels: record[19],
    }
}

fn kerning(record: &[u8; 10]) -> Kerning {
    Kerning {
        first: code(record, 0),
        second: code(record, 4),
        amount: signed(record, 8),
    }
}
