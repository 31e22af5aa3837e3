//! The little that is needed of a package's YAML files.

use std::path::Path;

pub(super) use yaml_rust2::Yaml;
use yaml_rust2::YamlLoader;
use yaml_rust2::parser::{Event, Parser};

use crate::exchange::exercise::refusal;
use crate::support::error::Result;
use crate::support::files;
use crate::support::number::Number;

/// Each alias is copied out, so a few that nest would fill the memory.
const MAX_ALIASES: usize = 16;

/// The keys of a file, which has none if it is missing.
pub(super) fn read(path: &Path) -> Result<Yaml> {
    if !path.is_file() {
        return Ok(Yaml::Null);
    }
    let text = files::read_source(path)?.text;
    let refuse = |reason: String| refusal(format!("{} {reason}", files::name_of(path)));
    if aliases(&text) > MAX_ALIASES {
        return Err(refuse(format!("has more than {MAX_ALIASES} aliases")));
    }
    let documents = YamlLoader::load_from_str(&text)
        .map_err(|cause| refuse(format!("is not valid YAML: {cause}")))?;
    match documents.into_iter().next().unwrap_or(Yaml::Null) {
        keys @ (Yaml::Hash(_) | Yaml::Null | Yaml::BadValue) => Ok(keys),
        _ => Err(refuse("must hold keys and their values".to_owned())),
    }
}

fn aliases(text: &str) -> usize {
    let mut parser = Parser::new_from_str(text);
    let events = std::iter::from_fn(|| parser.next_token().ok().map(|(event, _)| event));
    let events = events.take_while(|event| *event != Event::StreamEnd);
    events
        .filter(|event| matches!(event, Event::Alias(_)))
        .count()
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

/// Of a list, or of one string. `None` if the key is missing.
pub(super) fn words(value: &Yaml) -> Option<Vec<String>> {
    match value {
        Yaml::Array(items) => Some(items.iter().filter_map(text).collect()),
        other => Some(text(other)?.split_whitespace().map(str::to_owned).collect()),
    }
}
