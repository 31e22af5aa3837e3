//! Holds a program to `[code]`, by its syntax trees.
//!
//! 1. `spelling` undoes disguises. `walk` and `declare` then read the trees into an `outline` that is alike in every language.
//! 2. `resolve` finds what each name means, so that the student's own `sort` is told from a library's.
//! 3. `flow` finds which parts of the program the tests can reach, and which calls are recursive.
//!
//! What is required must be where the tests can reach it. What is forbidden may be nowhere in a whole
//! program. In an exercise that asks for a function, it may be in the student's own test code.
//! Where the trees leave a doubt, the student has the benefit of it.

mod declare;
mod flow;
mod outline;
mod resolve;
mod spelling;
#[cfg(test)]
mod tests;
mod walk;

use std::collections::HashMap;

use engine::spec::Manifest;
use engine::spec::code::{CodeRule, CodeRules, parts_of};
use engine::spec::interface::{Family, is_spelling_of};
use serde::{Deserialize, Serialize};
use support::files;

use self::flow::{Flow, Tested};
use self::outline::{DefinitionKind, Dialect, Outline, PartKind, Role, Sign, Spot, is_among};
use self::resolve::{LibraryName, VALUE};
use self::walk::Walk;
use crate::sources::{ProgramText, SourceFacts, source_text};
use crate::{Candidate, SourceLine, Sources};

/// No program is read that has more source than this.
const MAX_BYTES: usize = 256 << 10;

/// The modules that are no `imports`, since a program needs them to read its input or to name the
/// types of a signature.
const BASIC_MODULES: [&str; 4] = [
    "typing collections.abc __future__",
    "stdio.h stdbool.h stddef.h cstdio iostream string vector",
    "java.io java.util.Scanner java.util.List java.util.Map java.util.Set",
    "fs readline",
];
/// A rule such as `list.sort` is about that member of any value, whose type is seldom written.
const VALUE_TYPES: &str =
    "list str dict set tuple String Array List Map Set vector string prototype";
/// The operators that a rule is also about, after the one that it names.
const SPELLINGS: [&str; 8] = [
    "and &&", "&& and", "or ||", "|| or", "not !", "! not", "== ===", "!= !==",
];

/// A rule of `[code]` that a program breaks.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Breach {
    /// The entry of `forbid` or `require`.
    pub rule: CodeRule,
    /// How the program breaks it.
    pub kind: BreachKind,
    /// The line that shows it.
    pub line: SourceLine,
    /// The text of that line.
    pub text: String,
}

/// The ways to break a rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum BreachKind {
    /// The line has what is forbidden.
    Forbidden,
    /// What is required is nowhere. The line is where the function or the program begins.
    Missing,
    /// The line has what is required, but the tests cannot reach it.
    Unreached,
}

/// Finds the rules of a `manifest` that a `candidate` breaks, with the first place of each. Gives
/// `None` if its trees cannot be read.
pub fn breaches(
    manifest: &Manifest,
    sources: &Sources,
    candidate: &Candidate,
) -> Option<Vec<Breach>> {
    let Some(rules) = &manifest.code else {
        return Some(Vec::new());
    };
    let family = Family::of(candidate.language()?)?;
    let files = sources.texts_of(candidate);
    if let Some(interface) = &manifest.interface {
        let is_asked = |name: &str| interface.names().any(|own| is_spelling_of(name, own));
        return check(rules, family, &files, &[&is_asked]);
    }
    if manifest.drivers.is_empty() {
        return check(rules, family, &files, &[]);
    }
    // A driver may take the name of the function from the input.
    let drivers = manifest.drivers.iter().map(|(_, path)| source_text(path));
    let texts = [drivers.collect(), manifest.format.grammar.text.clone()];
    let [by_driver, by_grammar] = texts.map(|text: String| SourceFacts::of(&text, None));
    let tested: [Tested<'_>; 2] = [&|name| by_driver.mentions(name), &|name| {
        by_grammar.mentions(name)
    }];
    check(rules, family, &files, &tested)
}

/// Checks the `files` of a program. The last is the one to start.
/// With no way to tell the `tested` functions by their names, it is a whole program.
fn check(
    rules: &CodeRules,
    family: Family,
    files: &[ProgramText<'_>],
    tested: &[Tested<'_>],
) -> Option<Vec<Breach>> {
    let outline = outline_of(family, files, !tested.is_empty())?;
    let flow = Flow::of(&outline, tested);
    let finder = Finder {
        outline: &outline,
        flow: &flow,
        allowed: &rules.allowed,
    };
    let place = |spot: &Spot| (outline.parts[spot.part].file, spot.row);
    let first = |spots: Vec<Spot>| {
        spots
            .iter()
            .map(place)
            .min_by_key(|&(file, row)| (!file, row))
    };
    let breach = |rule: &CodeRule, kind, (file, row): (usize, usize)| {
        let file: &ProgramText<'_> = &files[file];
        Breach {
            rule: rule.clone(),
            kind,
            line: file.line(row + 1),
            text: file
                .text
                .lines()
                .nth(row)
                .unwrap_or_default()
                .trim()
                .to_owned(),
        }
    };

    let mut found = Vec::new();
    for rule in &rules.forbidden {
        let mut spots = finder.spots(rule, false);
        spots.retain(|spot| flow.is_own_work[spot.part]);
        found.extend(first(spots).map(|at| breach(rule, BreachKind::Forbidden, at)));
    }
    for rule in &rules.required {
        let spots = finder.spots(rule, true);
        if !spots
            .iter()
            .any(|spot| flow.can_run[spot.part] && !spot.is_dead)
        {
            found.push(match first(spots) {
                Some(at) => breach(rule, BreachKind::Unreached, at),
                None => breach(rule, BreachKind::Missing, flow.start),
            });
        }
    }
    Some(found)
}

fn outline_of(family: Family, files: &[ProgramText<'_>], is_loaded: bool) -> Option<Outline> {
    if files.iter().map(|file| file.text.len()).sum::<usize>() > MAX_BYTES {
        return None;
    }
    let mut outline = Outline::new(family, files.len());
    let (_, others) = files.split_last()?;
    outline.modules = HashMap::from_iter(others.iter().enumerate().flat_map(|(position, file)| {
        let stem = files::name_of(&file.name.with_extension(""));
        let is_package = is_among("__init__ index", &stem);
        let module = if is_package {
            files::name_of(&file.name.with_file_name(""))
        } else {
            stem
        };
        [module, files::name_of(file.name)].map(|name| (name, position))
    }));
    for (position, file) in files.iter().enumerate() {
        let walk = Walk {
            outline: &mut outline,
            source: &spelling::as_read(&file.text, family)?,
            file: position,
            is_loaded: is_loaded || position < others.len(),
            row: None,
            labels: Vec::new(),
            is_too_deep: false,
        };
        walk.file()?;
    }
    Some(outline)
}

/// Finds the places that a rule is about.
struct Finder<'a> {
    outline: &'a Outline,
    flow: &'a Flow<'a>,
    allowed: &'a [Vec<String>],
}

impl Finder<'_> {
    /// With `is_generous`, a place counts even where it is in doubt.
    fn spots(&self, rule: &CodeRule, is_generous: bool) -> Vec<Spot> {
        let construct = match rule {
            CodeRule::Name { parts, .. } => return self.named(parts, true, is_generous),
            CodeRule::Construct(construct) => construct,
        };
        let signs = self.outline.family.cell(construct.signs).split_whitespace();
        let spots = signs.flat_map(|sign| match sign.strip_prefix('(') {
            Some(kind) => self.of_kind(kind.trim_end_matches(')'), is_generous),
            None => self.named(&[sign.replace('.', "")], sign.starts_with('.'), false),
        });
        spots.collect()
    }

    fn signs(&self, is_wanted: impl Fn(&Sign, &Spot) -> bool) -> Vec<Spot> {
        let signs = self
            .outline
            .signs
            .iter()
            .filter(|(sign, spot)| is_wanted(sign, spot));
        signs.map(|&(_, spot)| spot).collect()
    }

    /// The uses of the keyword, the operator or the name with these `parts`.
    fn named(&self, parts: &[String], takes_members: bool, takes_own: bool) -> Vec<Spot> {
        let mut spots = self.signs(|sign, _| match (sign, parts) {
            (Sign::Word(word), [wanted]) => is_spelling(wanted, word),
            _ => false,
        });
        let is_wanted = |name: &LibraryName<'_>| match (&name[..], parts) {
            ([VALUE, ..], _) if !takes_members => false,
            ([VALUE, member], [.., owner, wanted]) => {
                member == wanted && is_among(VALUE_TYPES, owner)
            }
            _ => {
                let parts = parts.iter().filter(|part| *part != "prototype");
                let start = name.len().saturating_sub(parts.clone().count());
                name[start..].iter().eq(parts)
            }
        };
        let is_own = |&id| {
            let own: &outline::Definition = &self.outline.definitions[id];
            matches!(
                own.kind,
                DefinitionKind::Function(_) | DefinitionKind::Class(_)
            ) && parts == [&*own.name]
        };
        for (mention, meaning) in self.flow.mentions() {
            if meaning.names.iter().any(is_wanted)
                || (takes_own && meaning.definitions.iter().any(is_own))
            {
                spots.push(mention.spot);
            }
        }
        spots
    }

    fn of_kind(&self, kind: &str, is_generous: bool) -> Vec<Spot> {
        let (outline, flow) = (self.outline, self.flow);
        let mut spots = self.signs(|sign, spot| match sign {
            // Java has every function in a class.
            Sign::Node("CLASS") if outline.family == Family::Java => {
                kind == "CLASS"
                    && (is_generous
                        || flow
                            .starts
                            .iter()
                            .all(|&own| outline.parts[own].parent != Some(spot.part)))
            }
            Sign::Node(own) => *own == kind,
            Sign::Import(path) => kind == "IMPORT" && !self.is_allowed(path),
            Sign::Word(_) => false,
        });
        let spot_of = |part| Spot {
            part,
            row: outline.parts[part].row,
            is_dead: false,
        };
        match kind {
            "RECURSION" => spots.extend(flow.recursive_calls(is_generous)),
            "FUNCTION" => {
                let is_helper = |&part: &outline::PartId| {
                    let own = &outline.parts[part];
                    own.kind == PartKind::Function
                        && !own.is_implicit
                        && !flow.starts.contains(&part)
                };
                spots.extend(outline.parts.indices().filter(is_helper).map(spot_of));
            }
            "GLOBAL" => {
                let is_global = |own: &(&outline::Mention, &resolve::Meaning<'_>)| {
                    self.is_use_of_global(own.0, own.1)
                };
                spots.extend(flow.mentions().filter(is_global).map(|(own, _)| own.spot));
            }
            _ => {}
        }
        spots
    }

    fn is_allowed(&self, path: &[String]) -> bool {
        let basic = self
            .outline
            .family
            .cell(BASIC_MODULES)
            .split(' ')
            .filter_map(parts_of);
        let mut allowed = basic.chain(self.allowed.iter().cloned());
        let is_own = |part: &String| {
            self.outline
                .modules
                .contains_key(files::name_of(part.as_ref()).as_str())
        };
        path.iter().any(is_own)
            || allowed.any(|parts| path.windows(parts.len()).any(|own| own == parts))
    }

    /// Whether a function changes a variable that is outside all functions, or reads one that is no
    /// constant.
    fn is_use_of_global(&self, mention: &outline::Mention, meaning: &resolve::Meaning<'_>) -> bool {
        let outline = self.outline;
        let is_global = |&id: &outline::DefinitionId| {
            let own = &outline.definitions[id];
            let is_import = |value: &std::rc::Rc<outline::Term>| value.is_of_module();
            let is_constant = own.is_constant
                || (outline.family.is_script() && own.name == own.name.to_uppercase());
            own.kind == DefinitionKind::Variable
                && (outline.is_global(id) || own.is_static)
                && !own.values.iter().any(is_import)
                && (mention.role == Role::Written || !is_constant)
        };
        outline.parts[mention.spot.part].kind == PartKind::Function
            && meaning.definitions.first().is_some_and(is_global)
    }
}

/// Whether a rule about the keyword or the operator `wanted` is about the token `word` too.
fn is_spelling(wanted: &str, word: &str) -> bool {
    // `%=` is a use of `%`, but `<=` is none of `<`.
    let is_assigning = !is_among("< > = !", wanted) && word.strip_suffix('=') == Some(wanted);
    let is_other = |pair: &&str| pair.split_once(' ') == Some((wanted, word));
    is_assigning || is_among(word, wanted) || SPELLINGS.iter().any(is_other)
}
