//! The POSIX regular expression that accepts what a comparison does.

use engine::spec::{Comparison, Output};

/// With its slashes and flags. `None` if only the same bytes will do.
pub(super) fn pattern(answer: &str, rules: &Output) -> Option<String> {
    let body = match rules.comparison {
        Comparison::Exact if !rules.ignores_case => return None,
        Comparison::Exact if rules.ignores_final_newline => {
            literal(answer.strip_suffix('\n').unwrap_or(answer)) + "\n?"
        }
        Comparison::Exact => literal(answer),
        Comparison::Lines => {
            let lines = answer
                .trim_ascii_end()
                .split('\n')
                .map(|line| literal(line.trim_ascii_end()));
            Vec::from_iter(lines).join("[[:blank:]]*\n") + "[[:space:]]*"
        }
        Comparison::Tokens | Comparison::Lenient => {
            let words: Vec<String> = answer.split_ascii_whitespace().map(literal).collect();
            format!("[[:space:]]*{}[[:space:]]*", words.join("[[:space:]]+"))
        }
    };
    let flags = if rules.ignores_case { "i" } else { "" };
    Some(format!("/^{body}$/{flags}"))
}

fn literal(text: &str) -> String {
    let mut pattern = String::new();
    for character in text.chars() {
        if r"\.[()*+?{|^$".contains(character) {
            pattern.push('\\');
        }
        pattern.push(character);
    }
    pattern
}
