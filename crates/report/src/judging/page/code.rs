//! A student's files, with their lines numbered.
//!
//! The file that was judged comes first, and is open. A long file is cut, but never at the line that
//! the reason names, which is marked.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::Serialize;
use support::lang::Lang;

use super::phrases::PagePhrases;
use crate::judging::path;

/// How many files of each student are shown, and how many lines of each file.
const FILES: usize = 12;
const LINES: usize = 1000;
/// How many lines are shown on each side of a marked line that lies past those.
const LINES_AROUND: usize = 10;

/// The files of one student.
#[derive(Serialize)]
pub(super) struct Listing {
    files: Vec<ListedFile>,
    /// Sentences on the files that are not shown.
    notes: Vec<String>,
}

#[derive(Serialize)]
struct ListedFile {
    name: String,
    is_judged: bool,
    is_open: bool,
    marked: Option<usize>,
    passages: Vec<Passage>,
}

/// Lines that follow each other, and the mark of any that are left out after them.
#[derive(Serialize)]
struct Passage {
    start: usize,
    lines: Vec<String>,
    cut: Option<String>,
}

/// What a result says of a student's files.
#[derive(Clone, Copy, Default)]
pub(super) struct Pointers<'a> {
    /// The file that was judged.
    pub judged: Option<&'a Path>,
    /// The files that a question asks about.
    pub rivals: &'a [PathBuf],
    /// The file and the line that the reason names.
    pub line: Option<(&'a str, usize)>,
}

pub(super) fn listing(lang: Lang, mut files: Vec<(PathBuf, String)>, at: Pointers<'_>) -> Listing {
    let is_judged = |name: &Path| at.judged == Some(name);
    let is_rival = |name: &Path| at.rivals.iter().any(|rival| rival == name);
    // Of two files with one name in different folders, the judged one is likelier to be meant.
    files.sort_by_key(|(name, _)| !is_judged(name));
    let marked = at.line.and_then(|(file, number)| {
        let mut names = files.iter().map(|(name, _)| name);
        let exact = names.clone().find(|name| *name == Path::new(file));
        let name = exact.or_else(|| names.find(|name| name.ends_with(file)))?;
        Some((name.clone(), number))
    });
    let marked_in = |name: &Path| {
        marked
            .as_ref()
            .filter(|(file, _)| file == name)
            .map(|at| at.1)
    };
    files.sort_by_key(|(name, _)| (!is_judged(name), marked_in(name).is_none(), !is_rival(name)));

    let list = |(name, text): &(PathBuf, String)| ListedFile {
        name: path(name),
        is_judged: is_judged(name),
        is_open: files.len() == 1 || is_judged(name) || is_rival(name) || marked_in(name).is_some(),
        marked: marked_in(name),
        passages: passages(lang, text, marked_in(name)),
    };
    let unlisted = at
        .judged
        .filter(|_| !files.iter().any(|(name, _)| is_judged(name)));
    let mut notes = Vec::from_iter(unlisted.map(|file| lang.judged_is_not_text(path(file))));
    notes.extend((files.len() > FILES).then(|| lang.files_not_shown(files.len() - FILES)));
    Listing {
        files: files.iter().take(FILES).map(list).collect(),
        notes,
    }
}

fn passages(lang: Lang, text: &str, marked: Option<usize>) -> Vec<Passage> {
    // Compilers count a lone CR as a line end too.
    let text = text.replace("\r\n", "\n").replace('\r', "\n");
    let lines = Vec::from_iter(text.lines());
    let shown = shown_lines(lines.len(), marked);
    let line = |line: &&str| {
        lang.clipped_lines(line.replace('\t', "    ").as_bytes(), 1)
            .concat()
    };
    let passage = |(position, range): (usize, &Range<usize>)| {
        let next = shown
            .get(position + 1)
            .map_or(lines.len(), |next| next.start);
        Passage {
            start: range.start + 1,
            lines: lines[range.clone()].iter().map(line).collect(),
            cut: (next > range.end).then(|| lang.more(lang.lines(next - range.end))),
        }
    };
    shown.iter().enumerate().map(passage).collect()
}

/// Which of `count` lines to show, counted from 0: the first ones, and those around the `marked` one.
fn shown_lines(count: usize, marked: Option<usize>) -> Vec<Range<usize>> {
    let first = 0..count.min(LINES);
    let around = marked
        .filter(|&line| line > LINES && line <= count)
        .map(|line| (line - 1 - LINES_AROUND).max(LINES)..(line + LINES_AROUND).min(count));
    [first].into_iter().chain(around).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_judged_file_comes_first_however_many_there_are() {
        let files = (1..=30).map(|number| (PathBuf::from(format!("{number}/a.c")), "x\n".into()));
        let at = Pointers {
            judged: Some(Path::new("29/a.c")),
            line: Some(("a.c", 1)),
            ..Pointers::default()
        };
        let listing = listing(Lang::Pt, files.collect(), at);
        let [first, second, ..] = &listing.files[..] else {
            panic!("too few files");
        };
        assert_eq!(
            (&*first.name, first.is_open, first.marked),
            ("29/a.c", true, Some(1))
        );
        assert_eq!(
            (&*second.name, second.is_open, second.marked),
            ("1/a.c", false, None)
        );
        assert_eq!(
            listing.notes,
            ["Outros arquivos, que não aparecem aqui: 18"]
        );
    }

    #[test]
    fn a_long_file_keeps_its_numbers_and_the_marked_line() {
        let text = String::from_iter((1..=3000).map(|number| format!("{number}\r\n")));
        for marked in [1, 1000, 1001, 1011, 1012, 2500, 3000] {
            let mut numbers = Vec::new();
            for passage in passages(Lang::En, &text, Some(marked)) {
                for (number, line) in (passage.start..).zip(&passage.lines) {
                    assert_eq!(*line, number.to_string());
                    numbers.push(number);
                }
            }
            assert!(
                numbers.contains(&marked) && numbers.len() <= 1021,
                "{marked}"
            );
            assert!(numbers.is_sorted_by(|one, next| one < next), "{marked}");
        }
        let cuts = passages(Lang::En, &text, Some(2500)).into_iter();
        assert_eq!(
            Vec::from_iter(cuts.filter_map(|passage| passage.cut)),
            ["… (1489 lines more)", "… (490 lines more)"]
        );
    }
}
