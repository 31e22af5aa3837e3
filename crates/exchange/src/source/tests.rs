//! The drafts of the sources in `cases.txt`.

use engine::spec::Package;
use engine::spec::languages::Languages;
use support::cleanup::Scratch;

use super::*;

/// The files of the spec that a source gives, less its copy, or else the error.
fn drafted(file: &str, source: &str, name: Option<&str>) -> Result<String> {
    let (folder, spec) = (Scratch::new()?, Scratch::new()?);
    let path = folder.store(file, source.as_bytes())?;
    let new = from_source(&path, Languages::shipped().family_of(&path).unwrap(), name)?;
    new.files.store_in(&spec)?;
    let manifest = files::read_source(&spec.path().join(MANIFEST))?.text;
    // Every line that is offered for editing is a sound one.
    let edited = manifest
        .lines()
        .filter(|line| !line.starts_with("# The lines"));
    let edited = Vec::from_iter(edited.map(|line| line.trim_start_matches("# "))).join("\n");
    files::write(&spec.path().join(MANIFEST), edited)?;
    let statement = Package::load(spec.path(), &[])?.statement()?;
    Ok(manifest + &statement.unwrap())
}

#[test]
fn each_source_gives_its_draft_or_its_error() {
    let mut failures = Vec::new();
    for case in include_str!("cases.txt").split("\n== ").skip(1) {
        let (heading, rest) = case.split_once('\n').unwrap();
        let (source, wanted) = rest.split_once("--\n").unwrap();
        let mut words = heading.split(' ');
        let got = drafted(words.next().unwrap(), source, words.next());
        let got = got.unwrap_or_else(|error| error.to_string());
        if !wanted.lines().all(|line| got.contains(line)) {
            failures.push(format!("== {case}\ngives\n{got}"));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n\n"));
}
