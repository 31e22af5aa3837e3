//! The words for a rule of `[code]` that a program breaks.

use run::constructs::{Breach, BreachKind};
use support::lang::Lang;
use support::text::escape;

support::phrases! {
    pub(crate) trait BreachPhrases;
    rule_violation() => "rule-violation", "regra violada";
    forbids(what) => "this exercise forbids {what}", "este exercício proíbe usar {what}";
    requires(what) => "this exercise requires {what}", "este exercício exige usar {what}";
    not_used_from(rule, text) =>
        "{rule}, which the code that begins here does not use: {text}",
        "{rule}, o que o código que começa aqui não faz: {text}";
    never_reached(rule, text) =>
        "{rule}, and the tests never reach this line: {text}",
        "{rule}, e os testes nunca chegam a esta linha: {text}";
}

/// Says what the rule is, in words that are the same for all who break it.
pub(crate) fn rule_of(lang: Lang, breach: &Breach) -> String {
    let what = breach.rule.describe(lang);
    match breach.kind {
        BreachKind::Forbidden => lang.forbids(what),
        BreachKind::Missing | BreachKind::Unreached => lang.requires(what),
    }
}

/// Says it in one line, as in "ana.py:2: this exercise forbids `sorted`: `return sorted(xs)`".
pub(crate) fn describe(lang: Lang, breach: &Breach) -> String {
    let rule = rule_of(lang, breach);
    let text = format!(
        "`{}`",
        lang.clipped_lines(breach.text.as_bytes(), 1).concat()
    );
    let said = match breach.kind {
        BreachKind::Forbidden => format!("{rule}: {text}"),
        BreachKind::Missing => lang.not_used_from(rule, text),
        BreachKind::Unreached => lang.never_reached(rule, text),
    };
    format!("{}: {said}", escape(breach.line.describe(lang)))
}
