//! The interface to files.

use crate::base::Result;
use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::SystemTime;

/// A place that holds files. One that can only be read implements just [`FileSystem::read`].
pub trait FileSystem: Send + Sync {
    /// Reads a file that someone else may have made, within [`limits::BYTES`](crate::limits::BYTES).
    fn read(&self, path: &Path) -> Result<Arc<[u8]>>;

    /// Follows links.
    fn metadata(&self, _path: &Path) -> io::Result<Metadata> {
        Err(io::ErrorKind::Unsupported.into())
    }

    fn is_link(&self, _path: &Path) -> bool {
        false
    }

    /// What is in a folder, in no order. Names that are not Unicode are left out.
    fn list(&self, _folder: &Path) -> io::Result<Vec<Entry>> {
        Err(io::ErrorKind::Unsupported.into())
    }

    /// Makes a file that is not there yet, and returns once its bytes would outlast a power cut.
    fn create_file(&self, _path: &Path, _bytes: &[u8]) -> io::Result<()> {
        read_only()
    }

    /// Makes a folder and those above it, unless they are there.
    fn create_folder(&self, _folder: &Path) -> io::Result<()> {
        read_only()
    }

    /// Replaces whatever file is at `to`, in one step.
    fn rename(&self, _from: &Path, _to: &Path) -> io::Result<()> {
        read_only()
    }

    fn remove(&self, _path: &Path, _what: Removal) -> io::Result<()> {
        read_only()
    }

    /// Makes the renames in a folder outlast a power cut. Not every system can, and a kill does not need it.
    fn sync_folder(&self, _folder: &Path) -> io::Result<()> {
        read_only()
    }

    /// Takes a lock that other processes see, making its file if need be.
    fn lock(&self, _path: &Path, _if_held: IfHeld) -> io::Result<Lock> {
        read_only()
    }

    fn exists(&self, path: &Path) -> bool {
        self.metadata(path).is_ok()
    }

    fn is_file(&self, path: &Path) -> bool {
        self.metadata(path).is_ok_and(|metadata| metadata.is_file)
    }
}

fn read_only<T>() -> io::Result<T> {
    Err(io::ErrorKind::ReadOnlyFilesystem.into())
}

#[derive(Clone, Copy, Debug)]
pub struct Metadata {
    pub is_file: bool,
    pub is_folder: bool,
    pub is_read_only: bool,
    pub length: u64,
    pub modified: Option<SystemTime>,
}

/// One name in a folder.
#[derive(Clone, Debug)]
pub struct Entry {
    pub name: String,
    /// A link to a folder is none.
    pub is_folder: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Removal {
    File,
    /// It fails if anything is in the folder.
    EmptyFolder,
    /// With all that is in it.
    Folder,
}

/// What to do about a lock that another process holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum IfHeld {
    Wait,
    Fail,
}

/// Held until it is dropped. The system lets go of it however the process ends.
pub type Lock = Box<dyn Send + Sync>;

/// The files that a function finds by their paths in a project, such as those of a git commit or of a backup.
pub(crate) struct ReadWith<F>(pub F);

impl<F: Fn(&str) -> Result<Arc<[u8]>> + Send + Sync> FileSystem for ReadWith<F> {
    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        self.0(&path.to_string_lossy())
    }
}
