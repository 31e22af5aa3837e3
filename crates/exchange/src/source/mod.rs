//! Drafts a `[function]` or a `[class]` spec from a solution whose types are written out.
//!
//! Each language's file lists the source's [`Offer`]s: the functions and classes that could be the
//! exercise, with their signatures. The exercise is the one that no other uses.

mod c;
mod java;
mod python;
#[cfg(test)]
mod tests;
mod types;

use std::collections::HashSet;
use std::ops::Range;
use std::path::Path;

use engine::spec::MANIFEST;
use engine::spec::interface::{Family, Signature};
use run::syntax::{self, Node};
use support::bundle::Bundle;
use support::diagnostic::{Diagnostic, Source};
use support::error::{Error, Result};
use support::files;
use support::text::{listed, quote, suggest, toml_string};

use crate::exercise::NewSpec;
use crate::refusal;

/// A signature, or what keeps a function from having one.
type Drafted = Result<Draft, Diagnostic>;

/// The signature of one function or method.
struct Draft {
    signature: Signature,
    /// The keys that its own types call for, such as a `length` of 1 for a `char`, by parameter.
    keys: Vec<(String, Key)>,
}

/// A key of `[rules]` and its value, as TOML.
type Key = (&'static str, String);

/// A function or a class that could be the exercise.
struct Offer {
    name: String,
    /// Its place in the source.
    span: Range<usize>,
    is_class: bool,
    is_private: bool,
    /// Its signature. Those of a class are its constructor's and then its methods'.
    drafts: Vec<Drafted>,
    /// Its docstring.
    docstring: Option<String>,
}

/// Drafts a spec whose solution is the source at `path`. Of several functions it takes the one with this `name`.
pub fn from_source(path: &Path, family: Family, name: Option<&str>) -> Result<NewSpec> {
    let content = files::read(path)?;
    let source = Source::new(path.display(), &run::source_text(path));
    let extension = path
        .extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase();
    let solution = match family {
        Family::Java => run::java_file_name(&source.text).unwrap_or("Solution.java".to_owned()),
        _ => format!("solution.{extension}"),
    };
    let (manifest, statement) = texts(&source, family, name, &solution).map_err(Error::usage)?;
    let mut files = Bundle::default();
    files.add(MANIFEST, manifest);
    files.add("statement.md", statement);
    files.add(solution, content);
    let new = NewSpec::of(files);
    crate::import::require_sound(&new).map_err(|error| {
        let fault = error.diagnostics()[0].message();
        refusal(format!("no spec can be drafted from it: {fault}")).in_file(path.display())
    })?;
    Ok(new)
}

/// The text of `spec.toml`, and of the statement.
fn texts(
    source: &Source,
    family: Family,
    name: Option<&str>,
    solution: &str,
) -> Result<(String, String), Diagnostic> {
    let in_file = |message: &str| Diagnostic::error(message).in_file(&source.name);
    let tree = syntax::parse(source.text.as_bytes(), family);
    let tree = tree.ok_or_else(|| in_file("it cannot be parsed"))?;
    let root = tree.root_node();
    let offers = match family {
        Family::Python => python::offers(source, root),
        Family::Java => java::offers(source, root),
        Family::C | Family::Cpp => c::offers(source, family),
        Family::JavaScript => {
            let advice = "write the `signature` yourself, as docs/functions.md shows";
            return Err(in_file("JavaScript has no types to draft a spec from").note(advice));
        }
    };
    // C's macros may look like mistakes.
    if let Some(fault) = syntax::descendants(root).find(|own| own.is_error() || own.is_missing())
        && (offers.is_empty() || !matches!(family, Family::C | Family::Cpp))
    {
        let message = format!("this is not valid {}", family.name());
        return Err(source.error(&fault.byte_range(), message));
    }
    let offer = chosen(offers, name, source, root).map_err(|error| error.in_file(&source.name))?;
    let about = offer
        .docstring
        .clone()
        .or_else(|| comment_before(&source.text, root, offer.span.start));
    let about = about.unwrap_or_else(|| match offer.is_class {
        true => format!("Write the class `{}`.", offer.name),
        false => format!("Write the function `{}`.", offer.name),
    });
    let drafts: Vec<Draft> = offer.drafts.into_iter().collect::<Result<_, _>>()?;
    let statement = format!("# {}\n\n{about}\n", offer.name);
    Ok((manifest(solution, offer.is_class, &drafts), statement))
}

/// The offer with this `name`, or else the public one that no other uses.
fn chosen(
    mut offers: Vec<Offer>,
    name: Option<&str>,
    source: &Source,
    root: Node<'_>,
) -> Result<Offer, Diagnostic> {
    if let Some(name) = name {
        let Some(position) = offers.iter().rposition(|own| own.name == name) else {
            let error =
                Diagnostic::error(format!("it has no function or class named {}", quote(name)));
            return Err(error.note(suggest(name, offers.iter().map(|own| &*own.name))));
        };
        return Ok(offers.swap_remove(position));
    }
    let is_test = |name: &str| name.to_lowercase().starts_with("test");
    offers.retain(|own| own.name != "main");
    if !offers.iter().all(|own| is_test(&own.name)) {
        offers.retain(|own| !is_test(&own.name));
    }
    offers.sort_by_key(|own| own.span.start);
    let mut used = HashSet::new();
    for node in syntax::descendants(root).filter(|own| own.kind().ends_with("identifier")) {
        let (name, at) = (text(source, node), node.start_byte());
        let user = offers[..offers.partition_point(|own| own.span.start <= at)].last();
        used.extend(
            user.filter(|own| own.span.contains(&at) && own.name != name)
                .map(|_| name),
        );
    }
    let tests: [&dyn Fn(&Offer) -> bool; 2] =
        [&|own| !own.is_private, &|own| !used.contains(&*own.name)];
    for is_likely in tests {
        if offers.iter().any(is_likely) {
            offers.retain(is_likely);
        }
    }
    // Of Java's overloads, the one with the fewest parameters is the one to call.
    let parameters = |own: &Offer| {
        own.drafts[0]
            .as_ref()
            .map_or(usize::MAX, |own| own.signature.parameters.len())
    };
    if offers.iter().all(|own| own.name == offers[0].name) {
        let error = Diagnostic::error("it defines no function or class to draft a spec from");
        let advice = "for a whole program, start with `gabarito new DIR`, or with `--infer`";
        return offers
            .into_iter()
            .rev()
            .min_by_key(parameters)
            .ok_or(error.note(advice));
    }
    let mut names = Vec::from_iter(offers.iter().map(|own| quote(&own.name)));
    names.dedup();
    let error = Diagnostic::error(format!("the exercise could be {}", listed(names, "or")));
    Err(error.note(format!("choose one, as with `--name {}`", offers[0].name)))
}

fn manifest(solution: &str, is_class: bool, drafts: &[Draft]) -> String {
    let written = Vec::from_iter(
        drafts
            .iter()
            .map(|own| toml_string(&own.signature.to_string())),
    );
    let mut text = format!("solution = {}\n\n", toml_string(solution));
    text += &match is_class {
        true => {
            let methods = String::from_iter(written[1..].iter().map(|own| format!("    {own},\n")));
            format!("[class]\nnew = {}\nmethods = [\n{methods}]\n", written[0])
        }
        false => format!("[function]\nsignature = {}\n", written[0]),
    };

    let (mut lines, mut seen) = (String::new(), HashSet::new());
    for (position, draft) in drafts.iter().enumerate() {
        for parameter in &draft.signature.parameters {
            let needed = draft
                .keys
                .iter()
                .filter(|(name, _)| *name == parameter.name);
            let needed = Vec::from_iter(needed.map(|(_, key)| key));
            let is_matrix = needed.iter().any(|(key, _)| *key == "rectangular");
            let mut keys = parameter
                .kind
                .default_bounds(is_class && position == 0, is_matrix);
            keys.retain(|(key, _)| needed.iter().all(|(own, _)| own != key));
            let keys = keys
                .iter()
                .map(|(key, bounds)| format!("{key} = \"{bounds}\""));
            let keys = Vec::from_iter(
                keys.chain(needed.iter().map(|(key, value)| format!("{key} = {value}"))),
            );
            if !keys.is_empty() && seen.insert(&parameter.name) {
                let is_bare = parameter
                    .name
                    .chars()
                    .all(|own| own.is_ascii_alphanumeric() || own == '_');
                let name = if is_bare {
                    parameter.name.clone()
                } else {
                    toml_string(&parameter.name)
                };
                let mark = if needed.is_empty() { "# " } else { "" };
                lines += &format!("{mark}{name} = {{ {} }}\n", keys.join(", "));
            }
        }
    }
    if lines.is_empty() {
        return text;
    }
    // With its heading in a comment, a line that is taken out of one would fall under the signature.
    text + "\n# The lines with `#` show the default bounds. To change one, take its `#` away.\n[rules]\n"
        + &lines
}

fn text<'s>(source: &'s Source, node: Node<'_>) -> &'s str {
    source.text.get(node.byte_range()).unwrap_or_default()
}

/// The words of the comments just before `start`, or else of those at the top of the file.
fn comment_before(text: &str, root: Node<'_>, start: usize) -> Option<String> {
    let comments = syntax::descendants(root).filter(|own| own.kind().ends_with("comment"));
    let mut runs: Vec<Range<usize>> = Vec::new();
    for span in comments
        .map(|own| own.byte_range())
        .filter(|own| own.end <= start)
    {
        let is_for_tools = ["#!", "# -*-", "# In[", "# %"]
            .iter()
            .any(|own| text[span.clone()].starts_with(own));
        let follows_code = !text[..span.start]
            .trim_end_matches([' ', '\t'])
            .ends_with('\n')
            && span.start > 0;
        match runs.last_mut() {
            _ if is_for_tools || follows_code => {}
            Some(run) if text[run.end..span.start].trim().is_empty() => run.end = span.end,
            _ => runs.push(span),
        }
    }
    let nearest = runs
        .last()
        .filter(|run| text[run.end..start].trim().is_empty());
    let is_at_top = |run: &&Range<usize>| {
        text[..run.start]
            .lines()
            .all(|own| own.is_empty() || own.starts_with('#'))
    };
    let run = nearest.or(runs.first().filter(is_at_top))?;
    let lines = text[run.clone()].lines().map(|line| {
        let line = line.trim().trim_end_matches("*/").trim_end();
        line.trim_start_matches(['/', '#']).trim_start_matches('*')
    });
    Some(dedented(&format!("\n{}", Vec::from_iter(lines).join("\n")))).filter(|own| !own.is_empty())
}

/// Takes from a `docstring` the margin that all its lines after the first share.
fn dedented(docstring: &str) -> String {
    let margin_of = |line: &str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let later = docstring
        .lines()
        .skip(1)
        .filter(|line| !line.trim().is_empty());
    let margin = later.map(margin_of).min().unwrap_or(0);
    let lines = docstring
        .lines()
        .map(|line| line[margin.min(margin_of(line))..].trim_end());
    Vec::from_iter(lines).join("\n").trim().to_owned()
}
