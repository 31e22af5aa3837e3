//! The words for a doubt: what was seen, which party is the likelier at fault, and the key to set.

use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{escape, first_few, quote};

use super::edge::{Edge, Size};
use super::{Doubt, Pattern, Suspect};
use crate::audit::with_text;
use crate::class::ClassResults;

support::phrases! {
    trait DoubtPhrases;
    doubt_solution(sign) => "the solution may be wrong: {sign}", "a solução pode estar errada: {sign}";
    doubt_saved_answer(sign) =>
        "a saved answer may be wrong: {sign}", "uma resposta salva pode estar errada: {sign}";
    doubt_statement(sign) =>
        "the statement may be silent: {sign}", "o enunciado pode ser omisso: {sign}";
    doubt_agree(count) =>
        "{count} programs agree on an answer that the solution does not give",
        "{count} programas concordam em uma resposta diferente da esperada";
    doubt_only(count, way) => "{count} programs fail only {way}", "{count} programas só falham {way}";

    doubt_for_case() => "for upper and lower case", "por causa de maiúsculas e minúsculas";
    doubt_for_spacing() => "for white space", "por causa de espaços e quebras de linha";
    doubt_for_prompts() => "for their prompts", "por causa das mensagens que pedem a entrada";
    doubt_for_labels() => "for their wording", "por causa do jeito de escrever a resposta";
    doubt_for_last_digit() => "by one in the last decimal place", "por uma unidade na última casa decimal";
    doubt_for_little() => "by a tiny difference in a real number", "por uma diferença mínima em um número real";
    doubt_for_order() => "for the order of their answers", "por causa da ordem das respostas";
    doubt_for_time() =>
        "for time, in a language in which nobody is fast enough",
        "por tempo, em uma linguagem na qual ninguém é rápido o bastante";
    doubt_where_value(rule, value) => "where {rule} is {value}", "quando {rule} é {value}";
    doubt_where_at_most(rule, most) => "where {rule} is at most {most}", "quando {rule} é no máximo {most}";
    doubt_where_empty(rule) => "where {rule} is empty", "quando {rule} está vazio";
    doubt_where_short(rule) =>
        "where {rule} has at most one character", "quando {rule} tem no máximo um caractere";
    doubt_where_none(rule) => "where there is no {rule}", "quando não há nenhum {rule}";
    doubt_where_few(rule, most) =>
        "where a list has no more than {most} of {rule}", "quando uma lista tem no máximo {most} de {rule}";
    doubt_where_repeated(rule) => "where two values of {rule} are equal", "quando dois valores de {rule} são iguais";
    doubt_where_equal(rules) => "where {rules} have equal values", "quando há valores iguais entre {rules}";
    doubt_where_negative(rule) => "where {rule} is negative", "quando {rule} é negativo";
    doubt_where_greatest(rule) => "where {rule} is at its greatest", "quando {rule} tem o seu maior valor";

    doubt_nobody_sides() =>
        "No program gives the expected answer there, so that answer is likelier to be wrong than they are.",
        "Nenhum programa dá a resposta esperada ali, então é mais provável que o erro esteja nela.";
    doubt_few_side(count) =>
        "The expected answer is given by only {count}, so it is likelier to be wrong than they are.",
        "A resposta esperada é dada por apenas {count}, então é mais provável que o erro esteja nela.";
    doubt_statement_likelier() =>
        "A silent statement is likelier than a wrong solution.",
        "Um enunciado omisso é mais provável do que uma solução errada.";
    doubt_check_answer() =>
        "Work this input out by hand. If they are right, correct the spec and judge again.",
        "Resolva esta entrada à mão. Se eles tiverem razão, corrija o exercício e julgue de novo.";
    doubt_if_either(key) =>
        "If the statement allows their answer too, {key} accepts it.",
        "Se o enunciado também admite a resposta deles, {key} a aceita.";
    doubt_under_output(key) => "`{key}` under `[output]`", "`{key}` em `[output]`";
    doubt_time_factor(language) =>
        "If their method is the one you meant, raise `time_factor` under `[languages.{language}]`.",
        "Se o método deles é o esperado, aumente `time_factor` em `[languages.{language}]`.";
    doubt_if_no_such_input(change) =>
        "If the statement does not cover such an input, {change} under `[rules]`.",
        "Se o enunciado não prevê uma entrada assim, {change} em `[rules]`.";
    doubt_start_at(key, rule, least) =>
        "start the `{key}` of {rule} at {least}", "faça o `{key}` de {rule} começar em {least}";
    doubt_lower_range(rule) => "lower the `range` of {rule}", "reduza o `range` de {rule}";
    doubt_make_unique(rule) =>
        "keep the values distinct with `unique = true` for {rule}",
        "exija valores distintos com `unique = true` para {rule}";
    doubt_assert(conditions) => "add `assert = {conditions}`", "acrescente `assert = {conditions}`";
}

impl Doubt {
    /// Says in one line what is in doubt, and what was seen.
    pub fn describe(&self, lang: Lang) -> String {
        let count = self.students.len();
        let sign = match &self.pattern {
            Some(pattern) => lang.doubt_only(count, pattern.describe(lang)),
            None => lang.doubt_agree(count),
        };
        match self.suspect {
            Suspect::Solution => lang.doubt_solution(sign),
            Suspect::SavedAnswer => lang.doubt_saved_answer(sign),
            Suspect::Statement => lang.doubt_statement(sign),
        }
    }

    /// Says which party is the likelier at fault, and what would settle it.
    pub fn advice(&self, lang: Lang) -> String {
        self.sentences(lang).join(" ")
    }

    fn sentences(&self, lang: Lang) -> Vec<String> {
        let mut sentences = match (self.suspect, self.supporters) {
            (Suspect::Statement, _) => vec![lang.doubt_statement_likelier()],
            (_, 0) => vec![lang.doubt_nobody_sides(), lang.doubt_check_answer()],
            (_, count) => vec![lang.doubt_few_side(count), lang.doubt_check_answer()],
        };
        let accepting = |key: &str| lang.doubt_if_either(lang.doubt_under_output(key));
        match &self.pattern {
            None if self.suspect != Suspect::Statement => {}
            None | Some(Pattern::Order) => sentences.push(accepting("checker")),
            Some(Pattern::Case) => sentences.push(accepting("ignore_case = true")),
            Some(Pattern::Spacing) => sentences.push(accepting("compare = \"tokens\"")),
            Some(Pattern::Prompts) => sentences.push(accepting("ignore_prompts = true")),
            Some(Pattern::Labels) => sentences.push(accepting("compare = \"lenient\"")),
            Some(Pattern::LastDigit) => sentences.push(accepting("last_digit = true")),
            Some(Pattern::Close) => sentences.push(accepting("absolute")),
            Some(Pattern::Slow(language)) => sentences.push(lang.doubt_time_factor(language)),
            Some(Pattern::Edge(edge)) => {
                sentences.push(lang.doubt_if_no_such_input(edge.remedy(lang)));
                let may_be_tie = matches!(edge, Edge::Equal(_)) && self.answer.is_some();
                sentences.extend(may_be_tie.then(|| accepting("checker")));
            }
        }
        sentences
    }

    /// The warning for the terminal of the teacher of this `class`.
    pub fn warning(&self, class: &ClassResults) -> Diagnostic {
        let warning = Diagnostic::warning(self.describe(Lang::En));
        let warning = with_text(warning, "on the input", &self.input);
        let warning = with_text(warning, "the expected answer is", &self.expected);
        let warning = match (&self.answer, self.is_agreed) {
            (Some(answer), true) => with_text(warning, "their answer is", answer),
            (Some(answer), false) => with_text(warning, "one of their answers is", answer),
            (None, _) => warning.note("they crash there, or break a limit"),
        };
        let name = |&position: &usize| escape(class.students[position].student.label());
        let names = Vec::from_iter(self.students.iter().map(name));
        let warning = warning.note(format!("they are {}", first_few(&names)));
        self.sentences(Lang::En)
            .into_iter()
            .fold(warning, Diagnostic::note)
    }
}

impl Pattern {
    fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Case => lang.doubt_for_case(),
            Self::Spacing => lang.doubt_for_spacing(),
            Self::Prompts => lang.doubt_for_prompts(),
            Self::Labels => lang.doubt_for_labels(),
            Self::LastDigit => lang.doubt_for_last_digit(),
            Self::Close => lang.doubt_for_little(),
            Self::Order => lang.doubt_for_order(),
            Self::Slow(_) => lang.doubt_for_time(),
            Self::Edge(edge) => edge.describe(lang),
        }
    }
}

impl Edge {
    fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Least { size, most, rule } => match (size, most) {
                (Size::Length, 0) => lang.doubt_where_empty(quote(rule)),
                (Size::Length, _) => lang.doubt_where_short(quote(rule)),
                (Size::Count, 0) => lang.doubt_where_none(quote(rule)),
                (Size::Count, _) => lang.doubt_where_few(quote(rule), most),
                (_, 0) => lang.doubt_where_value(quote(rule), 0),
                (_, _) => lang.doubt_where_at_most(quote(rule), most),
            },
            Self::Zero(rule) => lang.doubt_where_value(quote(rule), 0),
            Self::Equal(rules) if rules.len() == 1 => lang.doubt_where_repeated(quote(&rules[0])),
            Self::Equal(rules) => lang.doubt_where_equal(lang.all_of(rules.iter().map(quote))),
            Self::Negative(rule) => lang.doubt_where_negative(quote(rule)),
            Self::Greatest(rule) => lang.doubt_where_greatest(quote(rule)),
        }
    }

    /// The change to the keys that leaves this edge out.
    fn remedy(&self, lang: Lang) -> String {
        match self {
            Self::Least { size, most, rule } => {
                lang.doubt_start_at(size.key(), quote(rule), most + 1)
            }
            Self::Zero(rule) => lang.doubt_assert(format!("\"{rule} != 0\"")),
            Self::Equal(rules) if rules.len() == 1 => lang.doubt_make_unique(quote(&rules[0])),
            Self::Equal(rules) => {
                let mut pairs = Vec::new();
                for (at, rule) in rules.iter().enumerate() {
                    pairs.extend(rules[..at].iter().map(|other| format!("{other} != {rule}")));
                }
                lang.doubt_assert(format!("{pairs:?}"))
            }
            Self::Negative(rule) => lang.doubt_start_at("range", quote(rule), 0),
            Self::Greatest(rule) => lang.doubt_lower_range(quote(rule)),
        }
    }
}
