//! A game as a program: the player with the pack appended, or for macOS a bundle of the two.

use super::{System, escaped, file_name, icon};
use backlot_document::{Document, Result, inside, limits, write_atomically};
use std::path::{Path, PathBuf};

/// Returns the executable, and the size of the player.
pub(super) fn write(
    game: &Document,
    (system, player): (System, &Path),
    pack: &[u8],
    folder: &Path,
) -> Result<(PathBuf, u64)> {
    let (name, mut program) = (file_name(game, system.ending()), limits::read_file(player)?);
    let size = program.len() as u64;
    let path = if system == System::Macos {
        let within = |file: &str| inside(folder, &format!("{name}.app/Contents/{file}"));
        write_atomically(&within("Resources/game.pack")?, pack)?;
        write_atomically(&within("Resources/icon.icns")?, &icns(&icon(game)))?;
        write_atomically(&within("Info.plist")?, plist(&game.settings().name, &name).as_bytes())?;
        within(&format!("MacOS/{name}"))?
    } else {
        program.extend(pack);
        folder.join(name)
    };
    write_atomically(&path, &program)?;
    #[cfg(unix)]
    std::fs::set_permissions(&path, std::os::unix::fs::PermissionsExt::from_mode(0o755))
        .map_err(|error| backlot_document::Error::io(&path, &error))?;
    Ok((path, size))
}

/// An icon file with one PNG of 256 pixels.
fn icns(png: &[u8]) -> Vec<u8> {
    let length = |more: u32| (png.len() as u32 + more).to_be_bytes();
    [b"icns", &length(16)[..], b"ic08", &length(8), png].concat()
}

fn plist(title: &str, program: &str) -> String {
    let id = format!("games.backlot.{}", program.replace(|own: char| !own.is_ascii_alphanumeric(), "-"));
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
