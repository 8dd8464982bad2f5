//! Notes which files an import reads, and keeps one that nobody asked for from reading what it should not.
//!
//! Importers name files from deep within their parsers, so this lies with the thread that runs the import.

use backlot_document::{Error, Id, Result, read_file};
use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

thread_local! {
    static CURRENT: RefCell<Access> = RefCell::default();
}

/// The files that may be read without the user's asking.
#[derive(Clone)]
pub(crate) struct Confinement {
    /// The project's folder, without symbolic links in its path.
    pub root: Option<PathBuf>,
    /// Those outside it that this user has imported or chosen.
    pub trusted: Arc<BTreeSet<PathBuf>>,
}

impl Confinement {
    fn covers(&self, file: &Path) -> bool {
        self.trusted.contains(file) || self.root.as_ref().is_some_and(|root| file.starts_with(root))
    }

    /// The system is not asked about a path that plainly leads elsewhere, since that alone may reach another machine.
    pub(crate) fn allows(&self, file: &Path) -> bool {
        self.covers(&without_dots(file)) && file.canonicalize().map_or(true, |real| self.covers(&real))
    }
}

#[derive(Default)]
pub(crate) struct Access {
    pub confinement: Option<Confinement>,
    /// A file that is read as these bytes, whether or not it is there.
    pub stand_in: Option<(PathBuf, Arc<[u8]>)>,
    /// The hash of each file that was asked for, and `None` for one that could not be read.
    pub read: Option<BTreeMap<PathBuf, Option<Id>>>,
}

impl Access {
    /// Runs an import, and returns the files that it asked for too.
    pub(crate) fn during<T>(mut self, import: impl FnOnce() -> T) -> (T, BTreeMap<PathBuf, Option<Id>>) {
        self.read = Some(BTreeMap::new());
        let outer = CURRENT.replace(self);
        let result = import();
        (result, CURRENT.replace(outer).read.unwrap_or_default())
    }
}

/// By its letters alone.
pub(crate) fn without_dots(file: &Path) -> PathBuf {
    let mut plain = PathBuf::new();
    for part in std::path::absolute(file)
        .unwrap_or_else(|_| file.to_owned())
        .components()
    {
        if part == Component::ParentDir {
            plain.pop();
        } else {
            plain.push(part);
        }
    }
    plain
}

/// One spelling for all the ways to name a file. If the file itself is a symbolic link, it stays that.
pub(crate) fn located(file: &Path) -> PathBuf {
    let whole = std::path::absolute(file).unwrap_or_else(|_| file.to_owned());
    match (whole.parent().map(Path::canonicalize), whole.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => without_dots(file),
    }
}

pub(crate) fn allows(file: &Path) -> bool {
    CURRENT.with_borrow(|access| {
        access
            .confinement
            .as_ref()
            .is_none_or(|confinement| confinement.allows(file))
    })
}

fn permit(file: &Path) -> Result<()> {
    if allows(file) {
        return Ok(());
    }
    let cause = "it lies outside the project, and is read only once you have imported or chosen it yourself";
    Err(Error::new(file.display(), cause))
}

/// For an archive, which is too large to read whole.
pub(crate) fn open(file: &Path) -> Result<File> {
    permit(file)?;
    File::open(file).map_err(|error| Error::io(file, &error))
}

pub(crate) fn read(file: &Path) -> Result<Vec<u8>> {
    permit(file)?;
    CURRENT.with_borrow_mut(|access| {
        let bytes = match &access.stand_in {
            Some((path, bytes)) if path == file => Ok(bytes.to_vec()),
            _ => read_file(file),
        };
        if let Some(read) = &mut access.read {
            read.insert(located(file), bytes.as_deref().ok().map(Id::of_bytes));
        }
        bytes
    })
}

/// Whether this import has read a file, as against bytes that lay within another.
pub(crate) fn has_read(file: &Path) -> bool {
    CURRENT.with_borrow(|access| {
        access
            .read
            .as_ref()
            .is_some_and(|read| read.contains_key(&located(file)))
    })
}
