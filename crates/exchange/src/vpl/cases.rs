//! Reading a cases file as VPL's evaluator does.

#[derive(Default)]
pub(super) struct Case {
    pub name: String,
    pub input: String,
    /// Any of them may match.
    pub outputs: Vec<String>,
    pub reduction: Option<String>,
    /// A student who fails sees this in place of the input and the answer.
    pub fail_message: String,
    /// The line of a tag that a spec has nothing for.
    pub unsupported: Option<String>,
}

#[derive(Default)]
pub(super) struct CasesFile {
    pub cases: Vec<Case>,
    /// The lines whose tag VPL does not know.
    pub unknown: Vec<String>,
}

/// How an output is compared.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind<'a> {
    Exact(&'a str),
    /// Its words or numbers must be there.
    Loose,
    /// A regular expression, an answer that anything may come before, or one with no words.
    Other,
}

impl<'a> Kind<'a> {
    pub(super) fn of(output: &'a str) -> Self {
        let output = output.trim_ascii();
        let is_pattern = output
            .strip_prefix('/')
            .is_some_and(|rest| rest.len() > 1 && rest.contains('/'));
        match output
            .strip_prefix('"')
            .and_then(|rest| rest.strip_suffix('"'))
        {
            Some(text) => Self::Exact(text),
            None if is_pattern || output.starts_with('*') => Self::Other,
            None if output.contains(char::is_alphanumeric) => Self::Loose,
            None => Self::Other,
        }
    }
}

/// The letters before the first `=`, and what follows it.
pub(super) fn tag(line: &str) -> (String, &str) {
    let (name, value) = line.split_once('=').unwrap_or_default();
    let letters = name.chars().filter(char::is_ascii_alphabetic);
    (
        letters.map(|letter| letter.to_ascii_lowercase()).collect(),
        value,
    )
}

impl CasesFile {
    pub(super) fn parse(text: &str) -> Self {
        let text = text.replace('\r', "");
        let mut file = Self::default();
        let mut case = Case::default();
        let mut has_begun = false;
        let mut input_end = "";
        let mut output_end = "";
        let mut lines = text.lines().peekable();
        while let Some(line) = lines.next() {
            let (name, first) = tag(line);
            // It runs to its marker, or with none, to the next tag that ends a value.
            let mut value = |marker: &str| {
                let mut value = String::new();
                let mut next = Some(first);
                while let Some(line) = next {
                    if let Some((last, _)) = line.split_once(marker).filter(|_| !marker.is_empty())
                    {
                        return value + last;
                    }
                    value += &format!("{line}\n");
                    next = lines
                        .next_if(|line| !marker.is_empty() || !ends_value(&name, &tag(line).0));
                }
                if name == "output" {
                    value.pop();
                }
                value
            };
            match name.as_str() {
                "case" => {
                    if has_begun {
                        file.cases.push(std::mem::take(&mut case));
                    }
                    case.name = first.trim().to_owned();
                }
                "input" => case.input += &value(input_end),
                "output" => case.outputs.push(value(output_end)),
                "gradereduction" => case.reduction = Some(first.trim().to_owned()),
                "failmessage" => case.fail_message = first.trim().to_owned(),
                "inputend" => input_end = first.trim(),
                "outputend" => output_end = first.trim(),
                "programtorun" | "programarguments" | "expectedexitcode" | "variation" => {
                    if !first.trim().is_empty() {
                        case.unsupported = Some(line.trim().to_owned());
                    }
                }
                "" => {}
                _ => file.unknown.push(line.trim().to_owned()),
            }
            has_begun |= ["case", "input", "output", "gradereduction"].contains(&name.as_str());
        }
        file.cases.extend(has_begun.then_some(case));
        file
    }
}

fn ends_value(own_tag: &str, tag: &str) -> bool {
    ["case", "output", "gradereduction"].contains(&tag) || (own_tag == "output" && tag == "input")
}
