//! The one interface through which files are read and written, and what stands behind it: the disk, the files of a
//! pack, and for tests a disk that fails.

mod atomic;
mod disk;
#[cfg(test)]
mod failing;
mod file_system;
mod pack;

pub use atomic::{inside, write_atomically};
pub(crate) use atomic::{path_inside, remove_if_present, replace_file, write_new};
pub use disk::{Disk, read_file};
#[cfg(test)]
pub(crate) use failing::{Failing, Operation};
pub(crate) use file_system::ReadWith;
pub use file_system::{Entry, FileSystem, IfHeld, Lock, Metadata, Removal};
pub use pack::Files;
