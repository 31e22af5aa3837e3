//! The little that is needed of a package's YAML files.

use std::collections::HashMap;
use std::path::Path;

use support::error::Result;
use support::files;
use support::number::Number;
pub(super) use yaml_rust2::Yaml;
use yaml_rust2::YamlLoader;
use yaml_rust2::parser::{Event, Parser};

use crate::refusal;

/// A folder of tests has its settings in one of these files.
pub(super) const GROUP_FILES: [&str; 2] = ["test_group.yaml", "testdata.yaml"];
/// The loader recurses, so deeper nesting could overflow its stack.
const MAX_DEPTH: usize = 64;
/// The loader copies out each alias, so a few that nest would fill the memory.
const MAX_EXPANDED_BYTES: usize = 16 << 20;
/// A value takes about this much memory besides its text.
const VALUE_BYTES: usize = 32;

/// The keys of a file, which has none if it is missing.
pub(super) fn read(path: &Path) -> Result<Yaml> {
    if !path.is_file() {
        return Ok(Yaml::Null);
    }
    let text = files::read_source(path)?.text;
    let refuse = |reason: String| refusal(format!("{} {reason}", files::name_of(path)));
    if let Some(excess) = excess(&text) {
        return Err(refuse(excess));
    }
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|cause| refuse(format!("is not valid YAML: {cause}")))?;
    match documents.into_iter().next().unwrap_or(Yaml::Null) {
        keys @ (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue) => Ok(keys),
        _ => Err(refuse("must hold keys and their values".to_owned())),
    }
}

/// The words of `key` for the case or folder at `path`, or else for the nearest folder above it, in
/// the package at `root`, that has the key.
pub(super) fn setting(root: &Path, path: &Path, key: &str) -> Result<Option<Vec<String>>> {
    let folders = path.ancestors().take_while(|folder| *folder != root);
    let of_folders = folders.flat_map(|folder| GROUP_FILES.map(|name| folder.join(name)));
    for file in [path.with_extension("yaml")].into_iter().chain(of_folders) {
        if let Some(words) = words(&read(&file)?[key]) {
            return Ok(Some(words));
        }
    }
    Ok(None)
}

/// How much a value holds once its aliases are copied out.
#[derive(Clone, Copy, Default)]
struct ExpandedSize {
    bytes: usize,
    depth: usize,
}

/// Says how `text` goes past the limits, without building any of it. Bad syntax is left to the loader.
fn excess(text: &str) -> Option<String> {
    let mut parser = Parser::new_from_str(text);
    // The lists and maps that are open, each with its anchor.
    let mut open: Vec<(usize, ExpandedSize)> = Vec::new();
    let mut anchors: HashMap<usize, ExpandedSize> = HashMap::new();
    let mut total = 0;
    loop {
        let (anchor, value) = match parser.next_token().ok()?.0 {
            Event::StreamEnd => return None,
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _)
                if open.len() < MAX_DEPTH =>
            {
                let bytes = VALUE_BYTES;
                open.push((anchor, ExpandedSize { bytes, depth: 1 }));
                continue;
            }
            Event::SequenceStart(..) | Event::MappingStart(..) => break,
            Event::SequenceEnd | Event::MappingEnd => open.pop()?,
            Event::Scalar(text, _, anchor, _) => {
                let bytes = VALUE_BYTES + text.len();
                (anchor, ExpandedSize { bytes, depth: 0 })
            }
            Event::Alias(anchor) => {
                let value = anchors.get(&anchor).copied().unwrap_or_default();
                total += value.bytes;
                (0, value)
            }
            _ => continue,
        };
        if anchor != 0 {
            // The loader keeps a copy of each anchored value too.
            total += value.bytes;
            anchors.insert(anchor, value);
        }
        if total > MAX_EXPANDED_BYTES {
            return Some(format!(
                "has aliases that stand for more than {} MiB",
                MAX_EXPANDED_BYTES >> 20
            ));
        }
        if open.len() + value.depth > MAX_DEPTH {
            break;
        }
        if let Some((_, parent)) = open.last_mut() {
            parent.bytes += value.bytes;
            parent.depth = parent.depth.max(value.depth + 1);
        }
    }
    Some(format!("is nested more than {MAX_DEPTH} deep"))
}

/// The keys of a map that are none of the `known` ones.
pub(super) fn other_keys(map: &Yaml, known: &[&str]) -> Vec<String> {
    let entries = map.as_hash().into_iter().flatten();
    let keys = entries.filter_map(|(key, _)| text(key));
    keys.filter(|key| !known.contains(&key.as_str())).collect()
}

pub(super) fn text(value: &Yaml) -> Option<String> {
    match value {
        Yaml::String(text) | Yaml::Real(text) => Some(text.clone()),
        Yaml::Integer(number) => Some(number.to_string()),
        Yaml::Boolean(truth) => Some(truth.to_string()),
        _ => None,
    }
}

pub(super) fn number(value: &Yaml) -> Option<Number> {
    Number::parse(&text(value)?)
}

/// The words of a list or of one string, or `None` if the key is missing.
pub(super) fn words(value: &Yaml) -> Option<Vec<String>> {
    match value {
        Yaml::Array(items) => Some(items.iter().filter_map(text).collect()),
        other => Some(text(other)?.split_whitespace().map(str::to_owned).collect()),
    }
}
