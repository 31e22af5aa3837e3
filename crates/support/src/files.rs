//! Files and folders, with errors that name the path and say what was being done.
//!
//! [`decode`] is the one place where bytes become text. What a user asked to have written goes
//! through [`output`](crate::output), and not through [`write()`].

mod identity;

use std::collections::HashSet;
use std::env;
use std::fs::{self, DirBuilder, File};
use std::io::{self, Read, Write};
use std::path::{self, Component, Path, PathBuf};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;
pub(crate) use identity::{FileId, is_own_folder, leads_to};
pub use identity::{identity, is_same};

use crate::cleanup::{Leftover, Tracked, folder_of};
use crate::diagnostic::{Diagnostic, Source};
use crate::error::{Attempt, Error, ErrorKind, Result};

/// The size of the largest spec, grammar, policy or key that is read.
pub(crate) const MAX_SOURCE_BYTES: u64 = 1 << 20;
/// With a number after it, this is the extension of a kept copy.
const KEPT: &str = "kept-";
/// The detector is slow, so it sees this many bytes from the first that is not ASCII.
const SAMPLE_BYTES: usize = 16 << 10;
/// The detector leans to this country's encoding, Windows-1252, where a text has few accents.
const REGION: &[u8] = b"br";

pub fn open(path: &Path) -> Result<File> {
    let open_file = || {
        let file = File::open(path)?;
        if file.metadata()?.is_dir() {
            return Err(io::Error::other("it is a folder"));
        }
        Ok(file)
    };
    open_file().trying_to(format_args!("read {}", path.display()))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).trying_to(format_args!("read {}", path.display()))
}

/// The first `count` bytes of the file at `path`, or `None` if it cannot be read.
pub fn head(path: &Path, count: u64) -> Option<Vec<u8>> {
    let mut head = Vec::new();
    open(path).ok()?.take(count).read_to_end(&mut head).ok()?;
    Some(head)
}

/// Reads all of `reader`, which is called `name`. More than `limit` bytes are an error.
pub fn read_at_most(reader: impl Read, name: &Path, limit: u64) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    reader
        .take(limit + 1)
        .read_to_end(&mut bytes)
        .trying_to(format_args!("read {}", name.display()))?;
    if bytes.len() as u64 > limit {
        let message = format!("the file is larger than the limit of {} MiB", limit >> 20);
        let fault = Diagnostic::error(message).in_file(name.display());
        return Err(Error::new(ErrorKind::Io, [fault]));
    }
    Ok(bytes)
}

pub fn read_source(path: &Path) -> Result<Source> {
    let bytes = read_at_most(open(path)?, path, MAX_SOURCE_BYTES)?;
    Ok(Source::new(path.display(), &decode(&bytes)))
}

/// The encoding that a byte order mark announces, and the length of that mark.
pub fn announced_encoding(head: &[u8]) -> Option<(&'static Encoding, usize)> {
    Encoding::for_bom(head)
}

/// Turns the bytes of a file, or of a file's name, into text, in whatever encoding it was saved.
pub fn decode(bytes: &[u8]) -> String {
    let sample_end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let sample = bytes.get(..sample_end).unwrap_or(bytes);
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let encoding = detector.guess(Some(REGION), Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

/// Takes out the byte order mark and the CRs of a file that was saved on Windows.
pub fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let parts = lines.flat_map(|line| {
        line.strip_suffix(b"\r\n")
            .map_or([line, b""], |bare| [bare, b"\n"])
    });
    parts.flatten().copied().collect()
}

/// Replaces the file at `path` in one step, and keeps no copy of it.
pub fn write(path: &Path, bytes: impl AsRef<[u8]>) -> Result<()> {
    let replace = || {
        let (mut temporary, _tracked) = Tracked::new(|| {
            let temporary = tempfile::Builder::new()
                .prefix(".gabarito-")
                .make_in(folder_of(path), |name| File::create_new(name))?;
            let leftover = Leftover::Path(temporary.path().to_owned());
            Ok((temporary, leftover))
        })?;
        temporary.write_all(bytes.as_ref())?;
        temporary.persist(path)?;
        io::Result::Ok(())
    };
    replace().trying_to(format_args!("write {}", path.display()))
}

/// Creates a folder that only its owner can enter.
pub fn create_private_folder(path: &Path) -> io::Result<()> {
    let builder = &mut DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(builder, 0o700);
    builder.create(path)
}

/// Turns `text` into the name of a file that stays in its folder and is not hidden.
pub fn safe_name(text: &str) -> String {
    const MOST_CHARS: usize = 60;
    let mut name = String::new();
    for character in text.chars().take(MOST_CHARS) {
        let is_first = name.is_empty();
        let is_safe = character.is_alphanumeric() || (!is_first && " .-_@,+".contains(character));
        name.push(if is_safe { character } else { '_' });
    }
    if name.is_empty() {
        name.push('_');
    }
    name
}

/// A different name for the page of each student with one of these `ids`.
pub(crate) fn page_names<'a>(ids: impl IntoIterator<Item = &'a str>) -> Vec<String> {
    // Some file systems cannot tell the cases apart.
    let mut taken = HashSet::new();
    let name_page = |id| {
        let stem = safe_name(id);
        let mut name = format!("{stem}.txt");
        let mut copy = 1;
        while !taken.insert(name.to_lowercase()) {
            copy += 1;
            name = format!("{stem}~{copy}.txt");
        }
        name
    };
    ids.into_iter().map(name_page).collect()
}

pub fn create_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).trying_to(format_args!("create the folder {}", path.display()))
}

/// What `folder` holds, by name, less hidden entries, kept copies and what macOS adds to a zip.
pub fn entries(folder: &Path) -> Result<Vec<PathBuf>> {
    let action = format!("read the folder {}", folder.display());
    let mut paths = Vec::new();
    for entry in fs::read_dir(folder).trying_to(&action)? {
        let path = entry.trying_to(&action)?.path();
        let name = name_of(&path);
        if !name.starts_with('.') && name != "__MACOSX" && !is_kept_copy(&path) {
            paths.push(path);
        }
    }
    paths.sort();
    Ok(paths)
}

/// Every file at any depth of `folder`, by name, less those that [`entries`] leaves out.
pub fn files_under(folder: &Path) -> Result<Vec<PathBuf>> {
    fn visit(folder: &Path, above: &mut Vec<PathBuf>, found: &mut Vec<PathBuf>) -> Result<()> {
        let real = fs::canonicalize(folder)
            .trying_to(format_args!("read the folder {}", folder.display()))?;
        if above.contains(&real) {
            // A link back to a folder that is being listed.
            return Ok(());
        }
        above.push(real);
        for path in entries(folder)? {
            if path.is_dir() {
                visit(&path, above, found)?;
            } else {
                found.push(path);
            }
        }
        above.pop();
        Ok(())
    }
    let mut found = Vec::new();
    visit(folder, &mut Vec::new(), &mut found)?;
    Ok(found)
}

/// The name under which the `number`th replaced version of `file` is kept.
pub(crate) fn kept_copy_of(file: &Path, number: u64) -> PathBuf {
    file.with_added_extension(format!("{KEPT}{number}"))
}

pub fn is_kept_copy(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default().to_string_lossy();
    let number = extension.strip_prefix(KEPT);
    number.is_some_and(|number| number.parse::<u64>().is_ok()) && !path.is_dir()
}

/// The absolute form of `path` with every link followed, though its last parts may be missing.
pub fn real_path(path: &Path) -> io::Result<PathBuf> {
    let mut real = PathBuf::new();
    for part in path::absolute(path)?.components() {
        if part == Component::ParentDir {
            real.pop();
            continue;
        }
        real.push(part);
        if real.is_symlink() {
            real = real.canonicalize().unwrap_or(real);
        }
    }
    Ok(real)
}

/// An absolute `path` as seen from the current folder, if it is in there.
pub fn relative(path: &Path) -> PathBuf {
    let current = env::current_dir().unwrap_or_default();
    match path.strip_prefix(current) {
        Ok(inside) if inside.as_os_str().is_empty() => ".".into(),
        inside => inside.unwrap_or(path).to_owned(),
    }
}

pub fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Capitals make no difference, since students on Windows write `MAIN.C`, and mean C.
pub fn has_extension(path: &Path, extension: &str) -> bool {
    path.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case(extension))
}

pub fn has_any_extension(path: &Path, extensions: &[impl AsRef<str>]) -> bool {
    let mut extensions = extensions.iter();
    extensions.any(|extension| has_extension(path, extension.as_ref()))
}

#[cfg(test)]
mod tests {
    use encoding_rs::{SHIFT_JIS, UTF_8, WINDOWS_1251, WINDOWS_1252};

    use super::decode;

    #[test]
    fn text_is_read_in_the_encoding_that_it_was_saved_in() {
        let western = [
            "Zoé",
            "João",
            "Nº;Nome\n1;Inês",
            "Matrícula;Nome;Média\n1;Conceição Araújo;7",
            "RA;Nome;Avaliação 1\n7;Zoé Um;8",
            "NÃO É PRIMO",
            "é",
            "// função\nint main() {}",
            "1ª prova; 2º período; 30°",
            "Name;Übung\nJörg Weiß;3",
            "Muñoz, Íñigo",
        ];
        let others = [
            (
                SHIFT_JIS,
                "学籍番号,氏名,課題1\n1001,山田 太郎,8\n1002,佐藤 花子,9",
            ),
            (
                WINDOWS_1251,
                "Фамилия;Имя;Оценка\nИванов;Пётр;5\nСмирнова;Анна;4",
            ),
        ];
        let western = western.map(|text| (WINDOWS_1252, text));
        for (encoding, text) in western.into_iter().chain(others) {
            assert_eq!(decode(&encoding.encode(text).0), text);
            assert_eq!(decode(&UTF_8.encode(text).0), text);
            let marked = format!("\u{feff}{text}");
            assert_eq!(decode(marked.as_bytes()), text);
            let utf_16: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
            assert_eq!(decode(&utf_16), text);
        }
    }

    #[test]
    fn a_long_text_may_have_its_accents_anywhere() {
        let text = format!("{}{}", "a".repeat(99_999), "maçã ".repeat(9_999));
        assert_eq!(decode(text.as_bytes()), text);
        assert_eq!(decode(&WINDOWS_1252.encode(&text).0), text);
    }
}
