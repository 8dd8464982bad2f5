//! A disk for tests, which is full at the steps that a test chooses, and notes each change that it makes.

use super::disk::Disk;
use super::file_system::{Entry, FileSystem, IfHeld, Lock, Metadata, Removal};
use crate::base::Result;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

/// A change that went through.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Operation {
    CreateFile(PathBuf),
    CreateFolder(PathBuf),
    RenameTo(PathBuf),
    Remove(PathBuf),
    SyncFolder(PathBuf),
}

#[derive(Default)]
struct State {
    steps: usize,
    failing: Range<usize>,
    done: Vec<Operation>,
}

/// Each change is one step, but for making a file, which is three: it can be left absent, half written or whole.
#[derive(Default)]
pub(crate) struct Failing(Mutex<State>);

impl Failing {
    /// Starts counting steps and noting changes anew. A range without end is a kill, after which nothing happens.
    pub(crate) fn fail_at(&self, failing: Range<usize>) {
        *self.0.lock().unwrap() = State {
            failing,
            ..State::default()
        };
    }

    pub(crate) fn steps(&self) -> usize {
        self.0.lock().unwrap().steps
    }

    pub(crate) fn done(&self) -> Vec<Operation> {
        self.0.lock().unwrap().done.clone()
    }

    fn step(&self) -> io::Result<()> {
        let mut state = self.0.lock().unwrap();
        let fails = state.failing.contains(&state.steps);
        state.steps += 1;
        if fails {
            Err(io::ErrorKind::StorageFull.into())
        } else {
            Ok(())
        }
    }

    fn change(&self, operation: Operation, change: impl FnOnce() -> io::Result<()>) -> io::Result<()> {
        self.step()?;
        change()?;
        self.0.lock().unwrap().done.push(operation);
        Ok(())
    }
}

impl FileSystem for Failing {
    fn read(&self, path: &Path) -> Result<Arc<[u8]>> {
        Disk.read(path)
    }

    fn metadata(&self, path: &Path) -> io::Result<Metadata> {
        Disk.metadata(path)
    }

    fn is_link(&self, path: &Path) -> bool {
        Disk.is_link(path)
    }

    fn list(&self, folder: &Path) -> io::Result<Vec<Entry>> {
        Disk.list(folder)
    }

    fn create_file(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.change(Operation::CreateFile(path.into()), || {
            if let Err(error) = self.step() {
                Disk.create_file(path, &bytes[..bytes.len() / 2])?;
                return Err(error);
            }
            Disk.create_file(path, bytes)?;
            self.step()
        })
    }

    fn create_folder(&self, folder: &Path) -> io::Result<()> {
        self.change(Operation::CreateFolder(folder.into()), || Disk.create_folder(folder))
    }

    fn rename(&self, from: &Path, to: &Path) -> io::Result<()> {
        self.change(Operation::RenameTo(to.into()), || Disk.rename(from, to))
    }

    fn remove(&self, path: &Path, what: Removal) -> io::Result<()> {
        self.change(Operation::Remove(path.into()), || Disk.remove(path, what))
    }

    fn sync_folder(&self, folder: &Path) -> io::Result<()> {
        self.change(Operation::SyncFolder(folder.into()), || Disk.sync_folder(folder))
    }

    fn lock(&self, path: &Path, if_held: IfHeld) -> io::Result<Lock> {
        self.step()?;
        Disk.lock(path, if_held)
    }
}
