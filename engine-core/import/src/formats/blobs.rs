//! Sounds, fonts, scripts, shaders, tables and dialogues, which are checked and then copied.

use crate::builder::Builder;
use crate::importer::Importer;
use crate::source;
use backlot_document::{AssetKind, Blob, Error, Result};
use std::path::Path;

pub(super) struct Blobs;

impl Importer for Blobs {
    fn name(&self) -> &str {
        "Sound, font, script, shader, table or dialogue"
    }

    fn endings(&self) -> &[&str] {
        &["wav", "ogg", "mp3", "flac", "ttf", "otf", "rhai", "wgsl", "csv", "ink"]
    }

    fn import(&self, file: &Path, builder: &mut Builder) -> Result<()> {
        let Some((kind, ending)) = AssetKind::of(&file.to_string_lossy()) else {
            return Err(builder.unknown_format(file));
        };
        let bytes = if kind.is_text() {
            source::read_text(file, builder.options().encoding)?.into_bytes()
        } else {
            source::read(file)?
        };
        let blob = Blob::new(kind, bytes);
        check(file, kind, &blob)?;
        if kind == AssetKind::Table
            && let Some(doubt) = blob.table().ok().and_then(|table| table.doubt.as_ref())
        {
            builder.warn(file, format_args!("line {}: {doubt}", doubt.line));
        }
        let path = builder.blob(&source::stem(file), ending, blob);
        builder.present(path);
        Ok(())
    }
}

fn is_font(bytes: &[u8]) -> bool {
    matches!(bytes.first_chunk(), Some(b"\0\x01\0\0" | b"OTTO" | b"true" | b"ttcf"))
}

fn check(file: &Path, kind: AssetKind, blob: &Blob) -> Result<()> {
    match kind {
        AssetKind::Sound => {
            blob.seconds().map_err(|cause| Error::new(file.display(), cause))?;
        }
        AssetKind::Table => {
            blob.table()
                .map_err(|error| Error::new(file.display(), error).at(format!("line {}", error.line)))?;
        }
        AssetKind::Font if !is_font(blob.bytes()) => {
            return Err(Error::new(file.display(), "this is not a TrueType or OpenType font"));
        }
        _ => {}
    }
    Ok(())
}
