//! A game as a program: the player with the pack appended, or for macOS a bundle of the two.

use super::parts::{Output, escaped, file_name, icon};
use super::players::System;
use backlot_document::{Document, Result, read_file};
use std::path::Path;

pub(super) fn program(game: &Document, system: System, player: &Path, pack: Vec<u8>) -> Result<Output> {
    let name = file_name(game, system.ending());
    let mut program = read_file(player)?;
    let player_size = program.len() as u64;
    if system != System::Macos {
        program.extend(pack);
        return Ok(Output::single(name, program, player_size));
    }
    let within = |file: &str| format!("{name}.app/Contents/{file}");
    let main = within(&format!("MacOS/{name}"));
    let files = vec![
        (within("Resources/game.pack"), pack.into()),
        (within("Resources/icon.icns"), icns(&icon(game)).into()),
        (
            within("Info.plist"),
            plist(&game.settings().name, &name).into_bytes().into(),
        ),
        (main.clone(), program.into()),
    ];
    Ok(Output {
        files,
        main,
        player_size,
    })
}

/// An icon file with one PNG of 256 pixels.
fn icns(png: &[u8]) -> Vec<u8> {
    let length = |more: u32| (png.len() as u32 + more).to_be_bytes();
    [b"icns", &length(16)[..], b"ic08", &length(8), png].concat()
}

fn plist(title: &str, program: &str) -> String {
    let id = format!(
        "games.backlot.{}",
        program.replace(|letter: char| !letter.is_ascii_alphanumeric(), "-")
    );
    let fields = [
        ("Name", title),
        ("Executable", program),
        ("Identifier", &id),
        ("IconFile", "icon.icns"),
        ("PackageType", "APPL"),
    ];
    let fields = String::from_iter(
        fields.map(|(key, value)| format!("<key>CFBundle{key}</key><string>{}</string>\n", escaped(value))),
    );
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plist version=\"1.0\"><dict>\n{fields}<key>NSHighResolutionCapable</key><true/>\n</dict></plist>\n"
    )
}
