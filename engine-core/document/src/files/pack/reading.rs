//! Reads the game that a pack holds.

use super::atlas;
use super::format::{PAGE, PackedFile, Trailer, VERSION};
use crate::assets::{Page, inflate};
use crate::base::{Cause, Error, Result, limits};
use crate::files::reading::from_files;
use crate::project::Document;
use crate::storage::Files;
use rayon::prelude::*;
use std::fmt::Display;
use std::io::{self, Read, Seek, SeekFrom};
use std::sync::Arc;

/// What to say of a file that was to be a pack, and that none ends.
pub const NO_PACK: &str = "this is not a Backlot pack, or it is cut off";

/// The game at the end of `source`, or `None` if no pack ends there. `name` is for errors.
pub fn read(name: impl Display, source: impl Read + Seek) -> Result<Option<Document>> {
    let name = name.to_string();
    match read_body(&name, source)? {
        Some(body) => Ok(Some(unpack(&name, &body)?)),
        None => Ok(None),
    }
}

/// The bytes that the trailer tells of.
fn read_body(name: &str, mut source: impl Read + Seek) -> Result<Option<Vec<u8>>> {
    let fail = |error: io::Error| Error::new(name, error);
    let end = source.seek(SeekFrom::End(0)).map_err(fail)?;
    let Some(body_end) = end.checked_sub(Trailer::SIZE as u64) else {
        return Ok(None);
    };
    let mut bytes = [0; Trailer::SIZE];
    source.seek(SeekFrom::Start(body_end)).map_err(fail)?;
    source.read_exact(&mut bytes).map_err(fail)?;
    let Some(trailer) = Trailer::parse(&bytes) else {
        return Ok(None);
    };
    if trailer.version > VERSION {
        return Err(Error::of(
            name,
            Cause::NewerPack {
                found: trailer.version,
                supported: VERSION,
            },
        ));
    }
    let Some(body_start) = body_end.checked_sub(trailer.length) else {
        return Err(Error::of(name, Cause::DamagedPack));
    };
    if trailer.length > limits::BYTES {
        return Err(Error::of(name, Cause::PackTooLarge));
    }
    let mut body = Vec::with_capacity(trailer.length as usize);
    source.seek(SeekFrom::Start(body_start)).map_err(fail)?;
    source.take(trailer.length).read_to_end(&mut body).map_err(fail)?;
    if crc32fast::hash(&body) != trailer.checksum {
        return Err(Error::of(name, Cause::DamagedPack));
    }
    Ok(Some(body))
}

fn unpack(name: &str, body: &[u8]) -> Result<Document> {
    let damaged = || Error::of(name, Cause::DamagedPack);
    let all: Vec<PackedFile> = postcard::from_bytes(body).map_err(|_| damaged())?;
    let mut pages = Vec::new();
    let mut packed = Vec::new();
    let mut unpacked_length = 0_u64;
    for file in all {
        if file.name.starts_with(PAGE) {
            let page = Page::new(file.deflated, file.length, file.checksum).ok_or_else(|| damaged().at(file.name))?;
            // A page's texels are unpacked only while it is drawn, so they do not count.
            unpacked_length = unpacked_length.saturating_add(page.index_length());
            pages.push((file.name, page));
        } else {
            unpacked_length = unpacked_length.saturating_add(file.length);
            packed.push(file);
        }
    }
    if unpacked_length > limits::BYTES {
        return Err(Error::of(name, Cause::PackTooLarge));
    }

    let contents: Vec<_> = packed.par_iter().map(unpack_file).collect();
    let mut files = Files::new();
    for (file, bytes) in packed.iter().zip(contents) {
        files.insert(file.name.to_owned(), bytes.ok_or_else(|| damaged().at(file.name))?);
    }
    let mut document = from_files(&files).map_err(|error| Error::new(name, error))?;
    for (file, page) in pages {
        atlas::put_images_on(page, &mut document).map_err(|cause| Error::of(name, cause).at(file))?;
    }
    Ok(document)
}

/// `None` if it is damaged.
fn unpack_file(file: &PackedFile) -> Option<Arc<[u8]>> {
    let plain = inflate(file.deflated, file.length)?;
    (crc32fast::hash(&plain) == file.checksum).then(|| plain.into())
}
