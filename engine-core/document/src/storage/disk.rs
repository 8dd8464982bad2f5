//! The machine's own files. Nothing else in this crate calls `std::fs`.

use super::file_system::{Entry, FileSystem, IfHeld, Lock, Metadata, Removal};
use crate::base::{Cause, Error, Result, limits};
use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;

#[derive(Clone, Copy, Debug)]
pub struct Disk;

/// Reads a file that someone else may have made.
pub fn read_file(path: &Path) -> Result<Vec<u8>> {
    let fail = |error| Error::io(path, &error);
    let metadata = fs::metadata(path).map_err(fail)?;
    // A pipe or a device may never end.
    if !metadata.is_file() && !metadata.is_dir() {
        return Err(Error::of(path.display(), Cause::SpecialFile));
    }
    if metadata.len() > limits::BYTES {
        return Err(Error::of(path.display(), Cause::FileTooLarge));
    }
    fs::read(path).map_err(fail)
}

impl FileSystem for Disk {
    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        Ok(read_file(path)?.into())
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        let metadata = fs::metadata(path)?;
        Ok(Metadata {
            is_file: metadata.is_file(),
            is_folder: metadata.is_dir(),
            is_read_only: metadata.permissions().readonly(),
            length: metadata.len(),
            modified: metadata.modified().ok(),
        })
    }

    fn is_link(&self, path: &Path) -> bool {
        path.is_symlink()
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(folder)? {
            let entry = entry?;
            if let Ok(name) = entry.file_name().into_string() {
                // One that has gone since the folder was read is no reason to give up on the others.
                let is_folder = entry.file_type().is_ok_and(|kind| kind.is_dir());
                entries.push(Entry { name, is_folder });
            }
        }
        Ok(entries)
    }

    fn create_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let mut file = fs::File::create_new(path)?;
        file.write_all(bytes)?;
        file.sync_all()
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        fs::create_dir_all(folder)
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        fs::rename(from, to)
    }

    fn remove(&self, path: &Path, what: Removal) -> io::Result<()> {
        match what {
            Removal::File => fs::remove_file(path),
            Removal::EmptyFolder => fs::remove_dir(path),
            Removal::Folder => fs::remove_dir_all(path),
        }
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        fs::File::open(folder)?.sync_all()
    }

    fn lock(&self, path: &Path, if_held: IfHeld) -> io::Result<Lock> {
        let file = fs::File::create(path)?;
        match if_held {
            IfHeld::Wait => file.lock()?,
            IfHeld::Fail => {
                // Any other failure passes, since some network drives have no locks.
                if let Err(fs::TryLockError::WouldBlock) = file.try_lock() {
                    return Err(io::ErrorKind::WouldBlock.into());
                }
            }
        }
        Ok(Box::new(file))
    }
}
