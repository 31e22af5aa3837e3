//! The examples of the README and of `docs/` are real.
//!
//! Each page is replayed in an empty folder. A fenced block whose first line is like "```toml sum/spec.toml"
//! is written to that file. In a `console` block, each `$ command` is run by `sh`, and what it prints on
//! both streams must be the lines that follow it; a line `[…]` stands for any number of lines,
//! and a `[…]` inside a line for any text.
#![cfg(unix)]

use std::path::Path;
use std::process::Command;
use std::sync::Mutex;
use std::{fs, iter, thread};

use crate::support::{CACHE, Folder, files_under, has_tool, repository};

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((&"[…]", rest)) => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => {
            printed.first().is_some_and(|first| fits_line(line, first)) && fits(rest, &printed[1..])
        }
    }
}

fn fits_line(expected: &str, printed: &str) -> bool {
    let Some((start, rest)) = expected.split_once("[…]") else {
        return expected == printed;
    };
    printed.strip_prefix(start).is_some_and(|after| {
        (0..=after.len())
            .any(|skipped| after.get(skipped..).is_some_and(|end| fits_line(rest, end)))
    })
}

#[test]
fn a_gap_stands_for_any_text_and_nothing_else_does() {
    assert!(fits(&["a […] c", "[…]", "z"], &["a b b c", "x", "y", "z"]));
    assert!(!fits(&["a […] c"], &["a b d"]));
    assert!(!fits(&["a […] c"], &["a b c", "z"]));
}

/// What `command` prints on both streams, with `gabarito` on the path.
fn run_in_shell(command: &str, folder: &Folder) -> String {
    let binaries = Path::new(env!("CARGO_BIN_EXE_gabarito")).parent().unwrap();
    let path = format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap());
    let output = Command::new("sh")
        .arg("-c")
        .arg(format!("exec 2>&1; {command}"))
        .current_dir(folder.path(""))
        .env("PATH", path)
        .env("GABARITO_CACHE", CACHE)
        .output()
        .unwrap();
    String::from_utf8(output.stdout).unwrap()
}

fn lines(text: &str) -> Vec<&str> {
    text.trim_end().lines().collect()
}

/// Runs the commands of a `console` block, and says how many there were.
fn replay(block: &str, folder: &Folder, page: &Path) -> usize {
    let block = format!("\n{block}");
    for example in block.split("\n$ ").skip(1) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let printed = run_in_shell(command, folder);
        assert!(
            fits(&lines(expected), &lines(&printed)),
            "{}: `{command}` printed\n{printed}",
            page.display()
        );
    }
    block.matches("\n$ ").count()
}

#[test]
fn every_example_prints_what_the_page_says() {
    if !(has_tool("python3") && has_tool("gcc")) {
        return;
    }
    let mut pages = files_under(&repository("docs"), ".md");
    pages.extend(["README.md", "README.pt-BR.md"].map(repository));
    if let Ok(wanted) = std::env::var("PAGE") {
        pages.retain(|page| {
            page.file_name()
                .unwrap()
                .to_string_lossy()
                .contains(&wanted)
        });
    }
    let pages = Mutex::new(pages);
    let work = || {
        iter::from_fn(|| pages.lock().unwrap().pop())
            .map(|page| replay_page(&page))
            .sum::<usize>()
    };
    let commands = thread::scope(|scope| {
        let other = scope.spawn(work);
        work() + other.join().unwrap()
    });
    assert!(commands > 0);
}

/// Writes the files of a `page` and runs its commands, and says how many there were.
fn replay_page(page: &Path) -> usize {
    let text = fs::read_to_string(page).unwrap();
    let folder = Folder::new();
    std::os::unix::fs::symlink(repository("spec"), folder.path("spec")).unwrap();
    let mut commands = 0;
    for block in text.split("\n```").skip(1).step_by(2) {
        let (info, body) = block.split_once('\n').unwrap_or((block, ""));
        if let Some((_language, file)) = info.split_once(' ') {
            folder.write(file, format!("{body}\n"));
        } else if info == "console" {
            commands += replay(body, &folder, page);
        }
    }
    commands
}
