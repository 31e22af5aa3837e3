//! Every link in the manual leads to a file of the repository, and to a heading that the file has.

use std::fs;
use std::path::Path;

use crate::support::{entries, files_under, repository};

/// The text of a Markdown page, without its fenced blocks.
fn prose(page: &Path) -> String {
    let text = fs::read_to_string(page).unwrap();
    text.split("\n```").step_by(2).collect()
}

/// The anchor that GitHub gives to `line`, if it is a heading.
fn anchor(line: &str) -> Option<String> {
    let heading = line.strip_prefix('#')?.trim_start_matches('#').trim();
    let mut anchor = heading.to_lowercase().replace(' ', "-");
    anchor.retain(|sign| sign.is_alphanumeric() || "-_".contains(sign));
    Some(anchor)
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, wanted) = link.split_once('#').unwrap_or((link, ""));
    let target = match file {
        "" => page.to_owned(),
        _ => page.parent().unwrap().join(file),
    };
    let has_anchor = || {
        prose(&target)
            .lines()
            .filter_map(anchor)
            .any(|own| own == wanted)
    };
    target.exists() && (wanted.is_empty() || has_anchor())
}

#[test]
fn no_link_is_broken() {
    let mut pages = entries(&repository(""));
    pages.retain(|path| path.extension().is_some_and(|extension| extension == "md"));
    pages.extend(files_under(&repository("docs"), ".md"));

    let mut broken = Vec::new();
    for page in pages {
        for rest in prose(&page).split("](").skip(1) {
            let (link, _) = rest.split_once(')').unwrap();
            if !link.starts_with("https://") && !leads_somewhere(&page, link) {
                broken.push(format!("{}: {link}", page.display()));
            }
        }
    }
    assert!(broken.is_empty(), "broken links:\n{}", broken.join("\n"));
}
