//! An exported package's input validator.
//!
//! A judge need not have Gabarito. Without it the validator accepts just the inputs that were
//! exported, which Gabarito has validated already.

use engine::spec::{DEFAULT_GRAMMAR, MANIFEST};
use support::bundle::Bundle;
use support::config::{Document, Entry};
use support::error::{Error, Result};

use crate::jury::NOTHING_TO_BUILD;
use crate::material::Material;
use crate::scripts::checksum;

const RUN: &str = r#"#!/bin/sh
here=$(dirname "$0")
if [ -f "$here/input.pest" ] && command -v gabarito > /dev/null; then
    exec gabarito validate "$here" --icpc
fi
sum=$(python3 -I -S -c 'import sys, zlib; data = sys.stdin.buffer.read(); print(zlib.crc32(data), len(data))') || exit 1
grep -qxF "$sum" "$here/validated.txt" && exit 42
echo 'This is none of the inputs that were exported. To validate others, install gabarito.' >&2
exit 43
"#;
/// They only guide the generator, and may name files.
const HINTS: [&str; 2] = ["words", "interesting"];

pub(super) fn files(material: &Material<'_>) -> Result<Bundle> {
    let mut files = Bundle::default();
    files.add_script("build", NOTHING_TO_BUILD);
    files.add_script("run", RUN);
    let mut validated = String::new();
    for case in &material.cases {
        validated += &format!("{}\n", checksum(&case.input));
    }
    files.add("validated.txt", validated);

    let manifest = material.spec.manifest();
    // The keys alone would accept what a `validator` program refuses.
    if manifest.has_grammar && manifest.validator.is_none() {
        let format = &manifest.format;
        let document = Document::parse(&format.manifest).map_err(Error::spec)?;
        let rules = document
            .any_root(u64::MAX)
            .map_err(Error::spec)?
            .get("rules");
        let mut text = "[rules]\n".to_owned();
        for rule in rules
            .and_then(|rules| rules.any_table().ok())
            .into_iter()
            .flat_map(|rules| rules.entries())
        {
            text += &format!("{} = {}\n", rule.key(), inline(rule, &format.manifest.text));
        }
        files.add(MANIFEST, text);
        files.add(DEFAULT_GRAMMAR, format.grammar.text.as_str());
    }
    Ok(files)
}

/// The value of `entry`, in a form that does not depend on the heading above it.
fn inline(entry: Entry<'_>, source: &str) -> String {
    let Ok(table) = entry.any_table() else {
        return source[entry.span()].to_owned();
    };
    let keys = table
        .entries()
        .filter(|inner| !HINTS.contains(&inner.key()));
    let keys: Vec<String> = keys
        .map(|inner| format!("{} = {}", inner.key(), inline(inner, source)))
        .collect();
    format!("{{ {} }}", keys.join(", "))
}
