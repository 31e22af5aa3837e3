//! What judges an output in an exported package: the default checker where that accepts just what
//! the spec does, and else a program.

use engine::spec::{Comparison, IcpcFlags};
use support::bundle::Bundle;
use support::error::Result;
use support::number::Number;

use crate::jury::{self, Layout, NOTHING_TO_BUILD};
use crate::material::{Case, Material};
use crate::scripts::{self, ICPC_CHECKER};

pub(super) struct Checker {
    /// `None` for the default checker.
    pub program: Option<Bundle>,
    pub arguments: Vec<String>,
}

pub(super) fn of(material: &mut Material<'_>) -> Result<Checker> {
    if let Some(program) = jury::folder(material.spec, Layout::Package)? {
        material.differ_if_several_answers(|first, other| first == other);
        return Ok(Checker {
            program: Some(program),
            arguments: material.rules.arguments.clone(),
        });
    }
    if default_will_do(material) {
        return Ok(Checker {
            program: None,
            arguments: IcpcFlags::words(&material.rules),
        });
    }
    let mut files = Bundle::default();
    files.add_script("build", NOTHING_TO_BUILD);
    files.add_script("run", scripts::standalone(ICPC_CHECKER, material));
    Ok(Checker {
        program: Some(files),
        arguments: Vec::new(),
    })
}

fn default_will_do(material: &Material<'_>) -> bool {
    let rules = &material.rules;
    let is_integer = |word: &str| !word.contains(['.', 'e', 'E']) && Number::parse(word).is_some();
    let has_integer = |answer: &[u8]| {
        String::from_utf8_lossy(answer)
            .split_ascii_whitespace()
            .any(is_integer)
    };
    // Its tolerance applies to integers too.
    let would_tolerate_more = rules.has_tolerance()
        && !rules.tolerates_integers
        && material.cases.iter().any(|case| has_integer(&case.answer));
    rules.comparison != Comparison::Lines
        && !rules.ignores_final_newline
        && !rules.last_digit
        && !would_tolerate_more
        && material.cases.iter().all(Case::has_one_answer)
}
