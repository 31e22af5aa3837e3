//! Reading files up to a limit, and decoding text however it was saved.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::Encoding;

use super::MAX_SOURCE_BYTES;
use crate::diagnostic::{Diagnostic, Source};
use crate::error::{Attempt, Error, ErrorKind, Result};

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

/// All of `reader`, which is called `name`; an error if that is more than `limit` bytes.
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
    let sample = &bytes[..bytes
        .len()
        .min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES)];
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(sample, sample.len() == bytes.len());
    let encoding = detector.guess(Some(REGION), Utf8Detection::Allow);
    encoding.decode(bytes).0.into_owned()
}

/// Less the byte order mark and the CRs of a file that was saved on Windows.
pub fn with_plain_line_ends(bytes: Vec<u8>) -> Vec<u8> {
    let text = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
    let lines = text.split_inclusive(|&byte| byte == b'\n');
    let parts = lines.flat_map(|line| {
        line.strip_suffix(b"\r\n")
            .map_or([line, b""], |bare| [bare, b"\n"])
    });
    parts.flatten().copied().collect()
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
