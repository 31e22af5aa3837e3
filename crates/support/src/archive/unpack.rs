//! Unpacks zip, 7z and tar archives that nobody has vouched for.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};

use flate2::read::GzDecoder;
use oem_cp::code_table::DECODING_TABLE_CP850;
use zip::ZipArchive;

use super::seven_zip::{self, Repack};
use super::{Refusal, Room, UNREAD_EXTENSIONS, is_archive};
use crate::cleanup::Scratch;
use crate::diagnostic::Diagnostic;
use crate::error::{Attempt, Error, ErrorKind, Result};
use crate::files;
use crate::text::quote;

pub(super) const MAX_PATH_BYTES: u64 = 4096;

/// The paths in a zip or 7z archive, and none of any other file.
pub fn zip_listing(path: &Path) -> Vec<String> {
    if files::has_extension(path, "7z") {
        let names = |tar: &mut dyn Read| {
            let mut tar = tar::Archive::new(tar);
            let entries = tar.entries()?.take(Room::LARGE.entries as usize);
            let name = |entry: tar::Entry<'_, _>| files::decode(&entry.path_bytes());
            entries.map(|entry| entry.map(name)).collect()
        };
        let listing = seven_zip::as_tar(path, Repack::Names, names);
        return listing.and_then(|names| names).unwrap_or_default();
    }
    let Some(Ok(mut archive)) = File::open(path).ok().map(ZipArchive::new) else {
        return Vec::new();
    };
    let name = |index| Some(zip_name(archive.by_index_raw(index).ok()?.name_raw()));
    (0..).map_while(name).collect()
}

/// Many tools write UTF-8 and do not say so. Windows writes the console's code page, which a zip
/// does not name. It is taken to be 850, as in Brazil and western Europe, whose accented letters
/// include nearly all of the American 437's.
fn zip_name(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(name) => name.to_owned(),
        Err(_) => oem_cp::decode_string_complete_table(bytes, &DECODING_TABLE_CP850),
    }
}

/// Gives `path` itself or, if it is an archive, the folder of its files with the [`Scratch`] that
/// keeps them on disk.
pub fn open_folder(path: &Path) -> Result<(PathBuf, Option<Scratch>)> {
    if !is_archive(path) {
        return Ok((path.to_owned(), None));
    }
    let folder = Scratch::new()?;
    let mut room = Room::LARGE;
    let mut unpacker = Unpacker::run(path, &folder, &mut room)?;
    unpacker.copy_links()?;
    if let Some(refusal) = unpacker.refusals.pop() {
        return Err(refusal.error);
    }
    let entries = files::entries(folder.path())?;
    // Zipping a folder puts that folder in the archive.
    let root = match &entries[..] {
        [only] if only.is_dir() => only.clone(),
        _ => folder.path().to_owned(),
    };
    Ok((root, Some(folder)))
}

/// Writes the plain files of `archive` into `folder`.
pub fn unpack(archive: &Path, folder: &Scratch, room: &mut Room) -> Result<Vec<Refusal>> {
    Ok(Unpacker::run(archive, folder, room)?.refusals)
}

enum ArchiveItem<'a> {
    File(&'a mut dyn Read),
    Link(PathBuf),
    /// A folder or a device.
    Nothing,
}

/// A file of an archive, which remembers why it could not be read.
struct MemberReader<'a> {
    reader: &'a mut dyn Read,
    damage: Option<String>,
}

impl Read for MemberReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let outcome = self.reader.read(buffer);
        outcome.inspect_err(|cause| self.damage = Some(cause.to_string()))
    }
}

struct Unpacker<'a> {
    name: String,
    folder: &'a Scratch,
    room: &'a mut Room,
    refusals: Vec<Refusal>,
    /// The links that stay inside, with their targets as written.
    links: Vec<(PathBuf, PathBuf)>,
}

impl<'a> Unpacker<'a> {
    fn run(archive: &Path, folder: &'a Scratch, room: &'a mut Room) -> Result<Self> {
        let mut unpacker = Self {
            name: quote(files::name_of(archive)),
            folder,
            room,
            refusals: Vec::new(),
            links: Vec::new(),
        };
        let file = files::open(archive)?;
        let has = |extension| files::has_extension(archive, extension);
        if files::has_any_extension(archive, &UNREAD_EXTENSIONS) {
            return Err(
                unpacker.refusal("is of a kind that cannot be opened; only zip, 7z and tar can")
            );
        }
        // A tar's headers can claim any length, and an entry that is refused is still read through.
        let most = 2 * unpacker.room.bytes;
        if has("zip") {
            unpacker.zip(file)?;
        } else if has("7z") {
            let read = |tar: &mut dyn Read| unpacker.tar(tar.take(most));
            let unpacked = seven_zip::as_tar(archive, Repack::Everything, read);
            unpacked.trying_to(format_args!("open the archive {}", unpacker.name))??;
        } else if has("tar") {
            unpacker.tar(file)?;
        } else {
            unpacker.tar(GzDecoder::new(file).take(most))?;
        }
        Ok(unpacker)
    }

    /// Puts a copy of its target in each link's place. A package shares tests between groups so.
    fn copy_links(&mut self) -> Result<()> {
        while !self.links.is_empty() {
            let mut links = self.links.iter().enumerate();
            let found =
                links.find_map(|(at, (link, target))| Some((at, self.original(link, target)?)));
            let Some((position, original)) = found else {
                let link = quote(self.links[0].0.display().to_string());
                return Err(
                    self.refusal(&format!("has {link}, a link to nothing that can be copied"))
                );
            };
            let (link, _) = self.links.swap_remove(position);
            let originals = if original.is_dir() {
                files::files_under(&original)?
            } else {
                vec![original.clone()]
            };
            for file in originals {
                let inside = file.strip_prefix(&original).unwrap_or(&file);
                let copy: PathBuf = link.iter().chain(inside).collect();
                self.add(
                    &copy.to_string_lossy(),
                    ArchiveItem::File(&mut files::open(&file)?),
                )?;
            }
        }
        Ok(())
    }

    /// The file or folder that a `link` leads to, once that holds no link that is still to be copied.
    fn original(&self, link: &Path, target: &Path) -> Option<PathBuf> {
        let root = self.folder.path();
        let is_whole = |place: &Path| !self.links.iter().any(|(other, _)| other.starts_with(place));
        // A hard link's target is from the top.
        let mut places = resolved(&link.with_file_name(target))
            .into_iter()
            .chain(resolved(target));
        let place = places.find(|place| root.join(place).exists() && is_whole(place))?;
        Some(root.join(place))
    }

    fn zip(&mut self, file: File) -> Result<()> {
        let action = format!("open the archive {}", self.name);
        let mut archive = ZipArchive::new(file)
            .map_err(io::Error::other)
            .trying_to(&action)?;
        for index in 0..archive.len() {
            let mut entry = archive
                .by_index(index)
                .map_err(io::Error::other)
                .trying_to(&action)?;
            let name = zip_name(entry.name_raw());
            let content = if entry.is_symlink() {
                let target = files::read_at_most(entry, Path::new(&name), MAX_PATH_BYTES)?;
                ArchiveItem::Link(zip_name(&target).into())
            } else if entry.is_dir() {
                ArchiveItem::Nothing
            } else {
                ArchiveItem::File(&mut entry)
            };
            self.add(&name, content)?;
        }
        Ok(())
    }

    fn tar(&mut self, file: impl Read) -> Result<()> {
        let action = format!("open the archive {}", self.name);
        for entry in tar::Archive::new(file).entries().trying_to(&action)? {
            let mut entry = entry.trying_to(&action)?;
            let name = files::decode(&entry.path_bytes());
            let target = entry.link_name_bytes().map(|target| files::decode(&target));
            let content = match target {
                Some(target) => ArchiveItem::Link(target.into()),
                None if entry.header().entry_type().is_file() => ArchiveItem::File(&mut entry),
                None => ArchiveItem::Nothing,
            };
            self.add(&name, content)?;
        }
        Ok(())
    }

    fn add(&mut self, name: &str, content: ArchiveItem<'_>) -> Result<()> {
        let entries_left = self.room.entries.checked_sub(1);
        self.room.entries = entries_left.ok_or_else(|| self.overflow())?;
        let written = PathBuf::from(name.replace('\\', "/"));
        let is_plain =
            |part: &Component<'_>| matches!(part, Component::Normal(_) | Component::CurDir);
        let mut path: PathBuf = written.components().take_while(is_plain).collect();
        let is_inside = written.components().all(|part| is_plain(&part));
        if let Ok(bare) = path.strip_prefix(".") {
            path = bare.to_owned();
        }

        let error = match content {
            _ if !is_inside => self.refusal(&format!(
                "has {}, which leads out of its folder",
                quote(name)
            )),
            ArchiveItem::Link(target) if leads_out(&path, &target) => {
                self.refusal(&format!("has {}, a link out of its folder", quote(name)))
            }
            ArchiveItem::Link(target) if !target.has_root() => {
                self.links.push((path, target));
                return Ok(());
            }
            ArchiveItem::File(reader) if !name.ends_with('\\') => {
                let mut member = MemberReader {
                    reader,
                    damage: None,
                };
                let mut limited = member.by_ref().take(self.room.bytes + 1);
                let stored = self.folder.store(&path, &mut limited);
                let bytes_left = limited.limit().checked_sub(1);
                self.room.bytes = bytes_left.ok_or_else(|| self.overflow())?;
                match (stored, member.damage) {
                    (Ok(_), _) => return Ok(()),
                    (Err(_), Some(cause)) => {
                        self.refusal(&format!("has {}, which is damaged: {cause}", quote(name)))
                    }
                    (Err(error), None) => {
                        error.note(format!("for {} of the archive {}", quote(name), self.name))
                    }
                }
            }
            _ => return Ok(()),
        };
        self.refusals.push(Refusal { path, error });
        Ok(())
    }

    fn overflow(&self) -> Error {
        self.refusal(&format!("unpacks past the limit of {}", self.room.stated))
    }

    fn refusal(&self, reason: &str) -> Error {
        let message = format!("the archive {} {reason}", self.name);
        Error::new(ErrorKind::Io, [Diagnostic::error(message)])
    }
}

/// The path with no `.` or `..`, or `None` if it climbs out.
fn resolved(path: &Path) -> Option<PathBuf> {
    let mut place = PathBuf::new();
    for part in path.components() {
        match part {
            Component::Normal(name) => place.push(name),
            Component::CurDir => {}
            Component::ParentDir if place.pop() => {}
            _ => return None,
        }
    }
    Some(place)
}

/// No link is ever made, so the one that every virtual environment has to its Python can pass.
fn leads_out(link: &Path, target: &Path) -> bool {
    if files::name_of(link).starts_with("python") && link.with_file_name("").ends_with("bin") {
        return false;
    }
    let climbs = target
        .components()
        .filter(|part| *part == Component::ParentDir);
    target.has_root() || climbs.count() >= link.components().count()
}
