//! The game's files around a map: those of its folder, and of the archives there. Nothing is unpacked to the disk.

use crate::source;
use backlot_document::{Error, Result, limits};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use zip::ZipArchive;

/// Of one file in an archive.
const MOST_BYTES: u64 = 256 << 20;

pub(super) struct Library {
    /// A file in the folder that holds `maps` and `textures`.
    beside: PathBuf,
    archives: Vec<(PathBuf, ZipArchive<File>)>,
    /// The archive that has each name, in small letters, and where.
    entries: BTreeMap<String, (usize, usize)>,
    /// The bytes that may still be unpacked.
    left: u64,
}

fn listed(folder: &Path, ending: &str) -> Vec<PathBuf> {
    let all = std::fs::read_dir(folder)
        .into_iter()
        .flatten()
        .flatten()
        .map(|entry| entry.path());
    let mut files: Vec<_> = all
        .filter(|path| source::ends_with(path, &[ending]) && path.is_file())
        .collect();
    files.sort();
    files
}

impl Library {
    /// As in the game, of two archives that have a file the later by name gives it. But the one that is imported comes first.
    pub(super) fn around(file: &Path) -> Result<Self> {
        let folder = std::path::absolute(source::folder(file)).unwrap_or_default();
        let in_maps = folder.file_name().is_some_and(|name| name.eq_ignore_ascii_case("maps"));
        let beside = if in_maps { folder } else { folder.join("maps") };
        let mut library = Self {
            beside,
            archives: Vec::new(),
            entries: BTreeMap::new(),
            left: limits::BYTES,
        };
        for other in listed(source::folder(&library.beside), "pk3") {
            // A neighbour that is damaged does not stop the import.
            _ = library.take(&other);
        }
        if source::ends_with(file, &["pk3"]) {
            library.take(file)?;
        }
        Ok(library)
    }

    fn take(&mut self, file: &Path) -> Result<()> {
        let opened = crate::access::open(file)?;
        let archive = ZipArchive::new(opened)
            .map_err(|why| Error::new(file.display(), format!("this is not a whole zip archive: {why}")))?;
        let name = |at| {
            Some((
                archive.name_for_index(at)?.replace('\\', "/").to_lowercase(),
                (self.archives.len(), at),
            ))
        };
        self.entries.extend((0..archive.len()).filter_map(name));
        self.archives.push((file.to_owned(), archive));
        Ok(())
    }

    /// The maps of the archive that is imported.
    pub(super) fn maps(&self) -> Vec<String> {
        let in_archive = self
            .entries
            .iter()
            .filter(|(_, (archive, _))| archive + 1 == self.archives.len());
        in_archive
            .map(|(name, _)| name.clone())
            .filter(|name| name.ends_with(".bsp") && !name.starts_with("__macosx/"))
            .collect()
    }

    pub(super) fn scripts(&self) -> Vec<String> {
        let folders = std::fs::read_dir(source::folder(&self.beside))
            .into_iter()
            .flatten()
            .flatten();
        let loose = folders
            .filter(|entry| entry.file_name().eq_ignore_ascii_case("scripts"))
            .flat_map(|entry| listed(&entry.path(), "shader"));
        let packed = self
            .entries
            .keys()
            .filter(|name| name.starts_with("scripts/") && name.ends_with(".shader"))
            .cloned();
        packed
            .chain(loose.filter_map(|path| Some(format!("scripts/{}", path.file_name()?.to_str()?))))
            .collect()
    }

    /// `None` if there is no such file.
    pub(super) fn read(&mut self, name: &str) -> Option<Result<Vec<u8>>> {
        let Some((archive, at)) = self.entries.get(&name.replace('\\', "/").to_lowercase()) else {
            return Some(source::resolve(&self.beside, name))
                .filter(|path| path.is_file())
                .map(|path| source::read(&path));
        };
        let (file, archive) = &mut self.archives[*archive];
        let most = MOST_BYTES.min(self.left);
        let mut bytes = Vec::new();
        let unpack = || {
            let entry = archive.by_index(*at)?;
            let size = entry.size();
            if size > most {
                return Err(std::io::Error::other(
                    "it unpacks to more than 256 MiB, or the archive to more than 1 GiB",
                ));
            }
            self.left -= size;
            entry.take(size + 1).read_to_end(&mut bytes)?;
            if bytes.len() as u64 != size {
                return Err(std::io::Error::other("it is not of the size that is stated"));
            }
            Ok(bytes)
        };
        Some(unpack().map_err(|why| Error::new(file.display(), why).at(name)))
    }
}
