//! Drafts a grammar and its keys from sample inputs.
//!
//! Each sample is cut into lines and words. A `layout` says how the lines fall into parts, such as
//! one line and then `n` rows, and each part's lines have a shape. The `search` finds the layout
//! that is simplest to describe, and `write` puts it into words, with a rule for each `column`.

mod column;
mod layout;
mod search;
mod write;

use engine::spec::Package;
use layout::SampleInputs;
use run::LoadedSpec;
use support::error::{ErrorKind, Result};

pub(super) struct DraftedSpec {
    pub grammar: String,
    /// The table `[rules]`.
    pub rules: String,
    pub spec: LoadedSpec,
}

impl DraftedSpec {
    fn new(grammar: String, rules: String) -> Result<Self> {
        let spec = LoadedSpec::new(Package::from_text(&grammar, &rules, &[])?);
        Ok(Self {
            grammar,
            rules,
            spec,
        })
    }
}

/// Drafts a spec that accepts all the `inputs`, if they share a layout.
pub(super) fn draft(inputs: &[&[u8]]) -> Result<Option<DraftedSpec>> {
    let texts = inputs.iter().map(|input| str::from_utf8(input).ok());
    let Some(texts) = texts.collect::<Option<Vec<_>>>() else {
        return Ok(None);
    };
    let samples = SampleInputs::new(&texts);
    let Some((grammar, rules)) =
        search::simplest(&samples).and_then(|layout| write::texts(&layout, &samples))
    else {
        return Ok(None);
    };
    let checked = DraftedSpec::new(grammar, rules).and_then(|draft| {
        for input in inputs {
            if !draft.spec.faults_of(*input)?.is_empty() {
                return Ok(None);
            }
        }
        Ok(Some(draft))
    });
    match checked {
        // The samples have something past the language's limits.
        Err(error) if error.kind() == ErrorKind::Spec => Ok(None),
        outcome => outcome,
    }
}

pub(super) fn any_text() -> Result<DraftedSpec> {
    let grammar = r#"// This accepts any text. Describe the input here: docs/recipes.md has grammars to copy.

file = { SOI ~ ANY* ~ EOI }
"#;
    DraftedSpec::new(grammar.to_owned(), "[rules]\n".to_owned())
}
