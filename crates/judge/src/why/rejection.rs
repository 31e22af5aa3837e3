//! Why a compiler refused a program: its first error, and which of the common mistakes that is.

use std::sync::LazyLock;

use regex::Regex;
use run::{BuildFailure, OwnCode, SourceLine, wording};
use support::lang::Lang;
use support::text::{escape, quote};

use super::exception::ExceptionPhrases;
use super::{generalised, regex};

/// The first line with an error. A linker's starts with an object file and an offset.
static FIRST_ERROR: LazyLock<Regex> = LazyLock::new(|| {
    regex(concat!(
        r"(?m)(?<linker>(?:undefined reference to|multiple definition of) [^;\n]*)",
        r"|^.*?(?:[Ee]rror(?:\[\w+\]| \w+)?|Fatal): (?<message>.*)",
    ))
});
/// The name that an error is about. Java gives it a few lines further down.
static NAME: LazyLock<Regex> = LazyLock::new(|| {
    regex(
        r"\A.*?[‘'`]([\w:]+)|\A(?:package |variable )?([\w./+]+)(?:: No such| does not| might| is already)|symbol: +\w+ (\w+)",
    )
});

support::phrases! {
    trait RejectionPhrases;
    mistake_no_main() => "there is no function `main`", "falta a função `main`";
    mistake_undefined(name) =>
        "the function {name} is called, but not defined",
        "a função {name} é chamada, mas não foi definida";
    mistake_undeclared(name) =>
        "{name} is used, but not declared", "o nome {name} é usado, mas não foi declarado";
    mistake_no_library(name) =>
        "there is no header or package {name} here",
        "o cabeçalho ou pacote {name} não existe aqui";
    mistake_redeclared(name) => "{name} is declared twice", "o nome {name} foi declarado duas vezes";
    mistake_unset(name) =>
        "the variable {name} may have no value", "a variável {name} pode estar sem valor";
    mistake_semicolon() => "a semicolon is missing", "falta um ponto e vírgula";
    mistake_colon() => "a colon is missing", "faltam os dois-pontos";
    mistake_bracket() =>
        "a brace, bracket or parenthesis lacks its pair",
        "uma chave, um colchete ou um parêntese está sem o seu par";
    mistake_quote() => "a string lacks its closing quote", "um texto está sem as aspas finais";
    mistake_indentation() => "the indentation is wrong", "a indentação está errada";
    mistake_old_print() =>
        "`print` lacks its parentheses, as in Python 2",
        "o `print` está sem parênteses, como no Python 2";
    mistake_character() =>
        "the code has a character that does not belong there, such as a curly quote",
        "o código tem um caractere inválido, como aspas curvas";
    mistake_else() => "an `else` has no `if`", "há um `else` sem o seu `if`";
    mistake_assignment() =>
        "something that is not a variable is assigned to, as with `=` for `==`",
        "há uma atribuição a algo que não é uma variável, como `=` no lugar de `==`";
    mistake_arguments() =>
        "a call does not fit the function's parameters",
        "uma chamada não corresponde aos parâmetros da função";
    mistake_types() => "two types do not fit each other", "há tipos incompatíveis";
    mistake_no_return() => "a `return` is missing", "falta um `return`";
    mistake_outside() =>
        "a `return`, `break` or `continue` is out of place",
        "um `return`, `break` ou `continue` está fora do lugar";
    mistake_syntax() => "the syntax is wrong", "há um erro de sintaxe";
    cannot_be_called(error) =>
        "the tests cannot call the program's function as it is written: {error}",
        "os testes não conseguem chamar a função do programa do jeito que ela está: {error}";
}

#[derive(Clone, Copy, Debug)]
enum Phrase {
    Plain(fn(Lang) -> String),
    /// It needs the name that the error is about.
    Named(fn(Lang, String) -> String),
}

/// The common mistakes, each with how gcc, clang, javac and Python begin to tell of it. The first
/// that fits counts.
#[rustfmt::skip]
static MISTAKES: LazyLock<[(Regex, Phrase); 20]> = LazyLock::new(|| {
    use Phrase::{Named, Plain};
    [
        ("undefined reference to .main'", Plain(Lang::mistake_no_main)),
        ("undefined reference", Named(Lang::mistake_undefined)),
        ("undeclared|not declared|cannot find symbol|unknown type name|does not name a type", Named(Lang::mistake_undeclared)),
        ("No such file|file not found|^package .* does not exist", Named(Lang::mistake_no_library)),
        ("redeclar|redefinition|conflicting (types|declaration)|multiple definition|already defined", Named(Lang::mistake_redeclared)),
        ("might not have been initialized", Named(Lang::mistake_unset)),
        ("expected (.,. or )?.;.|.;. expected|^expected .=., .,., .;.|expected initializer before", Plain(Lang::mistake_semicolon)),
        ("^expected ':'", Plain(Lang::mistake_colon)),
        (r"at end of input|end of file while|never closed|unmatched '|closing parenthesis|expected .[)}\]].|.[)}\]]. expected", Plain(Lang::mistake_bracket)),
        ("missing terminating|unclosed string|unterminated .*string|EOL while", Plain(Lang::mistake_quote)),
        ("indent", Plain(Lang::mistake_indentation)),
        ("Missing parentheses in call", Plain(Lang::mistake_old_print)),
        ("^stray|illegal character|invalid (non-printable )?character|extended character", Plain(Lang::mistake_character)),
        (".else. without", Plain(Lang::mistake_else)),
        ("lvalue required|not assignable|cannot assign to|meant '=='", Plain(Lang::mistake_assignment)),
        ("too (few|many) arguments|no matching function|cannot be applied to|no suitable", Plain(Lang::mistake_arguments)),
        ("incompatible types?|invalid operands|bad operand|cannot convert|no match for .operator|subscript", Plain(Lang::mistake_types)),
        ("missing return", Plain(Lang::mistake_no_return)),
        ("outside (function|loop|switch)|not within (a )?loop|not properly in loop", Plain(Lang::mistake_outside)),
        ("(?i)syntax|^expected|expected$|illegal start|not a statement", Plain(Lang::mistake_syntax)),
    ]
    .map(|(pattern, phrase)| (regex(pattern), phrase))
});

/// The first error that a compiler found.
#[derive(Debug)]
pub(crate) struct Rejection {
    /// The compiler's line with the error.
    said: String,
    /// That line without the place.
    message: String,
    /// The name that it is about, or nothing.
    name: String,
    mistake: Option<Phrase>,
    pub line: Option<SourceLine>,
    /// Whether it is the driver that does not compile or link with this program.
    is_drivers: bool,
}

impl Rejection {
    /// Gives `None` if the `failure` is not that a compiler refused the `code`.
    pub(crate) fn of(failure: &BuildFailure, code: &OwnCode) -> Option<Self> {
        let BuildFailure::Rejected { .. } = failure else {
            return None;
        };
        let text = wording::build_failure(Lang::En, failure);
        let text = String::from_utf8_lossy(&text);
        let found = FIRST_ERROR.captures(&text);
        let (said, message) = match &found {
            Some(found) => {
                let message = found.name("message").unwrap_or(found.get_match());
                (found.get_match().range(), message.range())
            }
            None => {
                let first_line = 0..text.find('\n').unwrap_or(text.len());
                (first_line.clone(), first_line)
            }
        };
        let is_linkers = found.is_some_and(|found| found.name("linker").is_some());
        // A linker names the file that wanted the name just before.
        let before = &text[..said.start];
        let is_drivers = match is_linkers {
            true => before.contains("_both_") || before.contains("_driver/"),
            false => text[said.clone()].starts_with("_driver/"),
        };
        // Python names the line before the error, and Rust after it.
        let lines = code.lines_in(&text);
        let on_it = lines.iter().find(|(at, _)| said.contains(at));
        let earlier = lines.iter().rfind(|(at, _)| *at < said.start);
        let line = on_it.or(earlier).or(lines.first());
        let name = NAME.captures(&text[message.start..]);
        let name = name.and_then(|name| name.iter().skip(1).flatten().next());
        let message = &text[message];
        let mistake = MISTAKES
            .iter()
            .find(|(pattern, _)| pattern.is_match(message));
        Some(Self {
            said: text[said].to_owned(),
            message: message.to_owned(),
            name: name.map_or("", |name| name.as_str()).to_owned(),
            mistake: mistake.map(|&(_, phrase)| phrase),
            line: line
                .filter(|_| !is_linkers && !is_drivers)
                .map(|(_, line)| line.clone()),
            is_drivers,
        })
    }

    /// Says what the mistake is, in the compiler's own words if it is no common one.
    pub(crate) fn cause(&self, lang: Lang) -> String {
        let lacks_name = [
            "undefined ref",
            "undeclared",
            "not declared",
            "cannot find symbol",
        ];
        let name = quote(&self.name);
        match self.mistake {
            _ if self.is_drivers && lacks_name.iter().any(|own| self.message.contains(own)) => {
                lang.lacks_called_name(name)
            }
            _ if self.is_drivers => lang.cannot_be_called(escape(&self.message)),
            Some(Phrase::Plain(phrase)) => phrase(lang),
            Some(Phrase::Named(phrase)) if !self.name.is_empty() => phrase(lang, name),
            _ => escape(&self.message),
        }
    }

    /// The error, if it lies in the call that Gabarito wrote for a signature.
    pub(crate) fn of_harness(self) -> Option<String> {
        self.said
            .starts_with("_driver/calls")
            .then_some(self.message)
    }

    /// Says it in one line, with its place. In English the compiler's own line says most.
    pub(crate) fn describe(&self, lang: Lang) -> String {
        match &self.line {
            None if self.is_drivers => self.cause(lang),
            Some(line) if lang != Lang::En || line.cell.is_some() => {
                format!("{}: {}", line.describe(lang), self.cause(lang))
            }
            _ if lang == Lang::En => self.said.clone(),
            _ => self.cause(lang),
        }
    }

    /// What it has in common with the same mistake in another program.
    pub(crate) fn kind(&self) -> String {
        generalised(&self.cause(Lang::En))
    }
}
