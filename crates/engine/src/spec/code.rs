//! `[code]`: what a program must not use, and what it must.
//!
//! ```toml
//! [code]
//! forbid  = ["sorted", "Arrays.sort", "loops", "**"]
//! require = ["recursion"]
//! ```
//!
//! An entry is a construct of the [table](CONSTRUCTS), an operator or a name. Any word could be a
//! name, so one that looks like a slip for a construct is refused: it would never match.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use support::config::Entry;
use support::diagnostic::Diagnostic;
use support::lang::Lang;
use support::text::{folded, nearest, quote};

type Result<T> = std::result::Result<T, Diagnostic>;

/// Something that several languages have, each in its own spelling.
#[derive(Debug)]
pub struct Construct {
    /// What a spec calls it.
    word: &'static str,
    /// What a message calls it, in English and in Portuguese.
    phrases: [&'static str; 2],
    /// Other words that a teacher may try, folded.
    slips: &'static str,
    /// Its signs in Python, in C and C++, in Java and in JavaScript. A kind of node of the syntax
    /// tree is in parentheses, a method is after a dot, and anything else is a keyword or a name. The
    /// kinds in capitals are not the parser's, but are worked out from the whole program.
    pub signs: [&'static str; 4],
}

const fn construct(
    word: &'static str,
    phrases: [&'static str; 2],
    slips: &'static str,
    signs: [&'static str; 4],
) -> Construct {
    Construct {
        word,
        phrases,
        slips,
        signs,
    }
}

#[rustfmt::skip]
pub static CONSTRUCTS: [Construct; 29] = [
    construct("loops", ["a loop", "um laço"], "loop looping iteration iterations iterative laco lacos repeticao",
        ["for while", "for while (BACKWARD_GOTO)", "for while", "for while"]),
    construct("for", ["a `for` loop", "um laço `for`"], "forloop forloops", ["for"; 4]),
    construct("while", ["a `while` loop", "um laço `while`"], "whileloop whileloops", ["while"; 4]),
    construct("do-while", ["a `do`-`while` loop", "um laço `do`-`while`"], "dowhileloop", ["", "do", "do", "do"]),
    construct("nested-loops", ["a loop inside a loop", "um laço dentro de outro"], "nestedloop nested", ["(NESTED_LOOP)"; 4]),
    construct("break", ["`break`", "`break`"], "", ["break", "(LOOP_BREAK)", "(LOOP_BREAK)", "(LOOP_BREAK)"]),
    construct("continue", ["`continue`", "`continue`"], "", ["continue"; 4]),
    construct("goto", ["`goto`", "`goto`"], "gotos", ["", "goto", "", ""]),
    construct("recursion", ["recursion", "recursão"], "recursive recursively recurse recursao recursividade recursivo recursiva",
        ["(RECURSION)"; 4]),
    construct("conditionals", ["a conditional", "um condicional"], "conditions branches branching condicionais", [
        "if (match_statement)",
        "if switch (conditional_expression)",
        "if switch (ternary_expression)",
        "if switch (ternary_expression)",
    ]),
    construct("if", ["`if`", "`if`"], "ifs ifelse ifstatement ifstatements", ["if"; 4]),
    construct("switch", ["`switch` or `match`", "`switch` ou `match`"], "switchcase matchcase", ["(match_statement)", "switch", "switch", "switch"]),
    construct("ternary", ["a conditional expression", "uma expressão condicional"], "ternaries ternario",
        ["(conditional_expression)", "(conditional_expression)", "(ternary_expression)", "(ternary_expression)"]),
    construct("exceptions", ["`try`", "`try`"], "tryexcept trycatch excecoes", ["try"; 4]),
    construct("functions", ["a function of your own", "uma função auxiliar"], "function helpers methods funcao funcoes", ["(FUNCTION)"; 4]),
    construct("lambda", ["a lambda", "uma função lambda"], "lambdas arrowfunctions",
        ["lambda", "(lambda_expression)", "(lambda_expression)", "(arrow_function)"]),
    construct("classes", ["a class", "uma classe"], "class classe", ["(CLASS)"; 4]),
    construct("structs", ["a struct", "uma struct"], "structures records", ["", "struct", "record", ""]),
    construct("globals", ["a global variable", "uma variável global"], "global globalvariable globalvariables globais",
        ["global (GLOBAL)", "(GLOBAL)", "(GLOBAL)", "(GLOBAL)"]),
    construct("imports", ["an import", "uma importação"], "import include includes libraries modules bibliotecas", ["(IMPORT)"; 4]),
    construct("macros", ["a macro", "uma macro"], "macro define", ["", "(preproc_def) (preproc_function_def)", "", ""]),
    construct("pointers", ["a pointer", "um ponteiro"], "pointer ponteiro ponteiros", ["", "(pointer_declarator)", "", ""]),
    construct("comprehensions", ["a comprehension", "uma compreensão"], "listcomprehension listcomprehensions compreensao",
        ["(for_in_clause)", "", "", ""]),
    construct("slices", ["a slice", "uma fatia"], "slice slicing fatias fatiamento",
        ["(slice) slice", ".substr", ".substring .subList copyOfRange", ".slice .substring .substr"]),
    construct("f-strings", ["an f-string", "uma f-string"], "fstring", ["(interpolation)", "", "", "(template_substitution)"]),
    construct("lists", LISTS, "listas", LIST_SIGNS),
    construct("arrays", LISTS, "vetor vetores", LIST_SIGNS),
    construct("dictionaries", ["a dictionary", "um dicionário"], "dictionary dicts maps dicionario dicionarios", [
        "(dictionary) (dictionary_comprehension) dict defaultdict Counter OrderedDict",
        "map unordered_map multimap",
        "Map HashMap TreeMap LinkedHashMap Hashtable",
        "(OBJECT) Map",
    ]),
    construct("sets", ["a set", "um conjunto"], "conjunto conjuntos", [
        "(set) (set_comprehension) set frozenset",
        "set unordered_set multiset",
        "Set HashSet TreeSet LinkedHashSet",
        "Set",
    ]),
];
const LISTS: [&str; 2] = ["a list or an array", "uma lista ou um vetor"];
const LIST_SIGNS: [&str; 4] = [
    "(list) (list_comprehension) list",
    "(array_declarator) (new_declarator) vector array",
    "(array_creation_expression) (array_initializer) ArrayList LinkedList",
    "(array) Array",
];

const OPERATORS: &str = "+ - * / // % ** @ ++ -- << >> >>> & | ^ ~ < <= > >= == != && || ! \
                         += -= *= /= //= %= **= :=";
/// The names of libraries that look like slips for constructs.
const LOOKALIKES: &str = "list List array Array Arrays struct Exception Function Class Dictionary \
                          dict Set set splice islice fork Record Method Module record functools \
                          includes";
const OF_IMPORTS: &str = "imports";

/// The table `[code]`.
#[derive(Debug)]
pub struct CodeRules {
    pub forbidden: Vec<CodeRule>,
    pub required: Vec<CodeRule>,
    /// The modules that may be imported although `imports` are forbidden, each in its parts.
    pub allowed: Vec<Vec<String>>,
}

/// One entry of `forbid` or `require`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum CodeRule {
    Construct(#[serde(bound(deserialize = ""))] &'static Construct),
    /// A name, a keyword or an operator. `Arrays.sort` has two parts, and `string.h` has one.
    Name {
        written: String,
        parts: Vec<String>,
    },
}

impl Serialize for Construct {
    fn serialize<S: Serializer>(&self, serializer: S) -> std::result::Result<S::Ok, S::Error> {
        serializer.serialize_str(self.word)
    }
}

impl<'de> Deserialize<'de> for &'static Construct {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> std::result::Result<Self, D::Error> {
        let word = String::deserialize(deserializer)?;
        let construct = CONSTRUCTS.iter().find(|own| own.word == word);
        construct.ok_or_else(|| de::Error::custom("no construct has this word"))
    }
}

impl CodeRule {
    /// The entry as the spec has it.
    pub fn written(&self) -> &str {
        match self {
            Self::Construct(construct) => construct.word,
            Self::Name { written, .. } => written,
        }
    }

    /// What a message calls the thing that it is about.
    pub fn describe(&self, lang: Lang) -> String {
        match self {
            Self::Construct(construct) => construct.phrases[usize::from(lang == Lang::Pt)].into(),
            Self::Name { written, .. } => quote(written),
        }
    }

    fn parse(entry: Entry<'_>) -> Result<Self> {
        let written = entry.string()?.trim();
        if let Some(construct) = CONSTRUCTS.iter().find(|own| own.word == written) {
            return Ok(Self::Construct(construct));
        }
        let is_operator = OPERATORS.split_whitespace().any(|own| own == written);
        let parts = is_operator.then(|| vec![written.to_owned()]);
        let parts = parts.or_else(|| parts_of(written));
        let is_plainly_name = written.contains(['.', ':', '('])
            || LOOKALIKES.split_whitespace().any(|own| own == written);
        if !is_plainly_name && let Some(meant) = meant_by(written) {
            let error = entry.error(format!("{} is not a construct", quote(written)));
            let error = error.note(format!("did you mean `{}`?", meant.word));
            return Err(match parts {
                Some(_) => error.note(format!("for a function of that name, write `{written}()`")),
                None => error,
            });
        }
        let Some(parts) = parts else {
            let words = Vec::from_iter(CONSTRUCTS.iter().map(|own| own.word)).join(", ");
            let message = format!("{} is no name, operator or construct", quote(written));
            return Err((entry.error(message))
                .note("a name is written as `sorted`, `math.sqrt`, `std::sort` or `string.h`")
                .note(format!("the constructs are {words}")));
        };
        let written = written.to_owned();
        Ok(Self::Name { written, parts })
    }
}

impl CodeRules {
    pub fn parse(entry: Entry<'_>) -> Result<Self> {
        let table = entry.table(&["forbid", "require", "allow"])?;
        let entries = |key| table.get(key).map_or(Vec::new(), Entry::elements);
        let forbidden = entries("forbid").into_iter().map(CodeRule::parse);
        let forbidden: Vec<CodeRule> = forbidden.collect::<Result<_>>()?;
        let is_forbidden = |written: &str| forbidden.iter().any(|own| own.written() == written);
        let required = |entry: Entry<'_>| match CodeRule::parse(entry)? {
            rule if is_forbidden(rule.written()) => {
                let rule = quote(rule.written());
                Err(entry.error(format!("{rule} is both forbidden and required")))
            }
            rule => Ok(rule),
        };
        let allowed = |entry: Entry<'_>| {
            if !is_forbidden(OF_IMPORTS) {
                let message = "`allow` makes exceptions to `imports`, which `forbid` does not have";
                return Err(entry.key_error(message));
            }
            let parts = parts_of(entry.string()?.trim());
            parts.ok_or_else(|| entry.must_be("a list of modules, such as `math` or `math.h`"))
        };
        Ok(Self {
            required: (entries("require").into_iter().map(required)).collect::<Result<_>>()?,
            allowed: (entries("allow").into_iter().map(allowed)).collect::<Result<_>>()?,
            forbidden,
        })
    }

    /// Whether it asks nothing of a program.
    pub(super) fn is_empty(&self) -> bool {
        self.forbidden.is_empty() && self.required.is_empty()
    }
}

/// Splits a name into its parts. It may be written as in code: `.sort()` or `<string.h>`.
pub fn parts_of(written: &str) -> Option<Vec<String>> {
    let name = written.trim_end_matches("()").trim_start_matches('.');
    let name = (name.strip_prefix('<').and_then(|own| own.strip_suffix('>'))).unwrap_or(name);
    if name.ends_with(".h") && !name.contains(char::is_whitespace) {
        return Some(vec![name.to_owned()]);
    }
    let name = name.replace("::", ".");
    let parts = Vec::from_iter(name.trim_end_matches(".*").split('.').map(str::to_owned));
    let is_word = |part: &String| {
        let is_in_word = |own: char| own.is_alphanumeric() || "_$".contains(own);
        part.starts_with(|first: char| !first.is_numeric()) && part.chars().all(is_in_word)
    };
    parts.iter().all(is_word).then_some(parts)
}

/// The construct for which `written` is likely to be a slip.
fn meant_by(written: &str) -> Option<&'static Construct> {
    let word = folded(written);
    let is_listed = |own: &&Construct| {
        folded(own.word) == word || own.slips.split(' ').any(|slip| slip == word)
    };
    // Short words are all near each other, as `floor` is to `loops` and `fread` to `break`.
    let is_mistyped = |own: &&Construct| {
        let known = folded(own.word);
        let lacking = |one: &str, other: &str| one.matches(|own| !other.contains(own)).count();
        known.get(..1) == word.get(..1)
            && known.len() > 3
            && known.len().abs_diff(word.len()) <= 1 + known.len() / 9
            && lacking(&word, &known).max(lacking(&known, &word)) <= 1
            && nearest(&word, [&*known]).is_some()
    };
    let constructs = || CONSTRUCTS.iter().filter(|_| !word.is_empty());
    (constructs().find(is_listed)).or_else(|| constructs().find(is_mistyped))
}

#[cfg(test)]
mod tests {
    use support::config::Document;
    use support::diagnostic::Source;

    use super::*;

    fn parsed(table: &str) -> Result<CodeRules> {
        let source = Source::new("spec.toml", &format!("[code]\n{table}"));
        let document = Document::parse(&source)?;
        CodeRules::parse(document.any_root(1)?.get("code").unwrap())
    }

    #[test]
    fn a_slip_for_a_construct_is_refused_at_its_place() {
        #[rustfmt::skip]
        let slips = [
            ("loop", "loops"), ("Loops", "loops"), ("lopos", "loops"), ("laços", "loops"),
            ("recursive", "recursion"), ("recusion", "recursion"), ("recursão", "recursion"),
            ("comprehension", "comprehensions"), ("list comprehension", "comprehensions"),
            ("for loop", "for"), ("whlie", "while"), ("import", "imports"), ("global", "globals"),
            ("lamda", "lambda"), ("class", "classes"), ("slice", "slices"), ("go to", "goto"),
            ("nested_loops", "nested-loops"), ("brake", "break"),
        ];
        for (slip, meant) in slips {
            let error = parsed(&format!("forbid = ['sum', '{slip}']")).expect_err(slip);
            assert_eq!((error.line(), error.column()), (2, 18));
            assert_eq!(error.notes()[0], format!("did you mean `{meant}`?"));
        }
    }

    #[test]
    fn a_name_of_a_library_is_no_slip() {
        let names = "sorted sort floor fread fork log pow max map filter reduce reversed reverse split \
                     splice islice list set dict Arrays Array Math math functools collections Counter \
                     count concat contains index iter itertools insert input int str strlen strcat \
                     string sets.x stream Streams round range re random replace remove import_module \
                     loop() slice() .sort() <string.h> std::sort java.util.* ** // % in Integer \
                     StringBuilder Collections Comparator fractions decimal vector lower printf \
                     strstr strtok struct bisect heapq deque match search forEach format";
        for name in names.split_whitespace() {
            let rules = parsed(&format!("forbid = '{name}'")).expect(name);
            assert!(matches!(rules.forbidden[0], CodeRule::Name { .. }));
        }
    }

    #[test]
    fn a_rule_that_cannot_be_meant_is_refused() {
        for (table, words) in [
            ("forbid = ['import math']", "is no name"),
            ("forbid = ['']", "is no name"),
            ("forbid = ['***']", "is no name"),
            ("forbid = [1]", "text in quotes"),
            ("forbid = 'for'\nrequire = 'for'", "both forbidden and"),
            ("forbid = 'for'\nallow = 'math'", "exceptions to `imports`"),
            ("forbidden = 'for'", "unknown key"),
        ] {
            let error = parsed(table).expect_err(table);
            assert!(error.message().contains(words), "{error}");
        }
    }
}
