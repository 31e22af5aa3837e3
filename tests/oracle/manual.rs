//! The examples of the README and of `docs/` are real.
//!
//! Each page is replayed in an empty folder. A fenced block whose first line is like "```toml sum/spec.toml"
//! is written to that file. In a `console` block, each `$ command` is run by `sh`, and what it prints on
//! both streams must be the lines that follow it; a line `[…]` stands for any number of lines.
#![cfg(unix)]

use std::fs;
use std::path::Path;
use std::process::Command;

use crate::support::{Folder, files_under, has_tool, repository};

fn fits(expected: &[&str], printed: &[&str]) -> bool {
    match expected.split_first() {
        None => printed.is_empty(),
        Some((&"[…]", rest)) => {
            (0..=printed.len()).any(|skipped| fits(rest, &printed[skipped..]))
        }
        Some((line, rest)) => printed.first() == Some(line) && fits(rest, &printed[1..]),
    }
}

/// Runs the commands of a `console` block, and says how many there were.
fn replay(block: &str, folder: &Folder, page: &Path) -> usize {
    let binaries = Path::new(env!("CARGO_BIN_EXE_gabarito")).parent().unwrap();
    let block = format!("\n{block}");
    for example in block.split("\n$ ").skip(1) {
        let (command, expected) = example.split_once('\n').unwrap_or((example, ""));
        let mut shell = Command::new("sh");
        shell
            .arg("-c")
            .arg(format!("exec 2>&1; {command}"))
            .current_dir(folder.path(""));
        let output = shell
            .env(
                "PATH",
                format!("{}:{}", binaries.display(), std::env::var("PATH").unwrap()),
            )
            .output()
            .unwrap();
        let printed = String::from_utf8(output.stdout).unwrap();
        let [expected_lines, printed_lines] =
            [expected, &printed].map(|text| text.trim_end().lines().collect::<Vec<_>>());
        assert!(
            fits(&expected_lines, &printed_lines),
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
    let mut commands = 0;
    for page in files_under(&repository("docs"), ".md")
        .into_iter()
        .chain([repository("README.md")])
    {
        let (folder, text) = (Folder::new(), fs::read_to_string(&page).unwrap());
        std::os::unix::fs::symlink(repository("spec"), folder.path("spec")).unwrap();
        for block in text.split("\n```").skip(1).step_by(2) {
            let (info, body) = block.split_once('\n').unwrap_or((block, ""));
            match info.split_once(' ') {
                Some((_, file)) => _ = folder.write(file, format!("{body}\n")),
                None if info == "console" => commands += replay(body, &folder, &page),
                None => {}
            }
        }
    }
    assert!(commands > 0);
}
