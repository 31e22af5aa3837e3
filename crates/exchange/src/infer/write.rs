//! A layout as a grammar and its keys, with the names that a person would choose.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::column::{self, GuessedBound, SampleWord, ValueRule, alternatives, literal};
use super::layout::{
    GivenSize, InputLayout, LineCount, PartLines, SampleInputs, SampleLine, SampleReading,
    Sentinel, SizeField, SizeForm,
};
use super::search::{Description, LayoutPart, LineShape, PartLine};

const SIZES: &[&str] = &["n", "m", "k", "q"];
const NUMBERS: &[&str] = &["a", "b", "c", "d", "e", "f", "g", "h", "u", "v", "w"];
const ITEMS: &[&str] = &["x", "y", "z"];
const ROWS: &[&str] = &["row", "item", "entry"];
/// A bound such as `1..=n` needs this many values, since fewer may fit it by chance.
const EVIDENCE: usize = 6;

/// Gives the grammar, and the table `[rules]`.
pub(super) fn texts(layout: &InputLayout, samples: &SampleInputs<'_>) -> Option<(String, String)> {
    let reading = layout.read(samples, usize::MAX)?;
    let description = Description::new(layout, &reading, usize::MAX)?;
    let parts = description.parts.iter();
    let worded = parts.filter(|(_, shape)| *shape != LineShape::Text);
    let rows = worded.flat_map(|(part, _)| &part.rows);
    let spacing = DraftSpacing::new(samples, &reading, rows.map(|&(_, line)| line));
    let mut writer = GrammarWriter {
        spacing: &spacing,
        sentinel: match samples.sentinel {
            Some(Sentinel::Line(text)) => literal(text),
            _ => r#""-" ~ ASCII_NONZERO_DIGIT ~ ASCII_DIGIT{,8}"#.to_owned(),
        },
        samples: samples.files.len(),
        taken: HashSet::new(),
        sizes: HashMap::new(),
        outer_rules: Vec::new(),
        inner_rules: Vec::new(),
        keys: Vec::new(),
    };
    writer.name_sizes(layout, &description);

    let mut patterns = Vec::new();
    for ((part, shape), runs) in description.parts.iter().zip(&reading.runs) {
        patterns.push(writer.part(part, *shape, runs));
    }
    if let Some(cases) = layout.cases {
        let case = patterns.split_off(cases.first).join(" ~ ");
        writer.outer_rules.insert(0, ("case".to_owned(), case));
        patterns.push(writer.repeated("case", cases.count, reading.case_counts.iter().copied()));
    }
    patterns.extend(spacing.tail.clone());
    let file = format!("SOI ~ {} ~ EOI", patterns.join(" ~ "));
    writer.outer_rules.insert(0, ("file".to_owned(), file));
    Some((writer.grammar(), writer.table()))
}

struct GrammarWriter<'w> {
    spacing: &'w DraftSpacing,
    /// The pattern of the line that marks the end.
    sentinel: String,
    /// How many samples there are.
    samples: usize,
    taken: HashSet<String>,
    /// The names of the fields that give sizes.
    sizes: HashMap<SizeField, String>,
    /// The names and patterns of the rules for lines and larger things.
    outer_rules: Vec<(String, String)>,
    /// The names and patterns of the rules for single values.
    inner_rules: Vec<(String, String)>,
    /// The keys, each with its value and its comment.
    keys: Vec<[String; 3]>,
}

impl GrammarWriter<'_> {
    /// Takes the first name that is free, of `names` and then of numbered ones.
    fn name(&mut self, names: &[&str]) -> String {
        let numbered = (2..).map(|number| format!("{}{number}", names[0]));
        let mut all = names.iter().map(|&name| name.to_owned()).chain(numbered);
        all.find(|name| self.taken.insert(name.clone()))
            .unwrap_or_default()
    }

    fn name_sizes(&mut self, layout: &InputLayout, description: &Description<'_>) {
        if let Some(field) = layout.cases.and_then(|cases| cases.count.field()) {
            self.sizes.insert(field, "t".to_owned());
        }
        let mut fields: Vec<SizeField> = Vec::new();
        for (part, shape) in &description.parts {
            fields.extend(part.count.field());
            match shape {
                LineShape::List { count, .. } => fields.extend(count.field()),
                LineShape::Cells(size) => fields.push(size.field),
                _ => {}
            }
        }
        // In `n m` and then `m` edges, `n` is a size too.
        let beside = |field: &&SizeField| {
            fields
                .iter()
                .any(|size| size.part == field.part && size.column > field.column)
        };
        fields.extend(Vec::from_iter(description.fields.iter().filter(beside)));
        fields.sort_by_key(|field| (field.part, field.column));
        for field in fields {
            if !self.sizes.contains_key(&field) {
                let name = self.name(SIZES);
                self.sizes.insert(field, name);
            }
        }
    }

    fn part(&mut self, part: &LayoutPart<'_>, shape: LineShape, runs: &[PartLines<'_>]) -> String {
        let line = self.line(part, shape);
        if part.count == LineCount::One {
            return line;
        }
        let name = self.name(match shape {
            LineShape::Commands => &["command"],
            _ => ROWS,
        });
        self.outer_rules.push((name.clone(), line));
        self.repeated(&name, part.count, runs.iter().map(|run| run.lines.len()))
    }

    fn repeated(
        &mut self,
        item: &str,
        count: LineCount,
        lengths: impl Iterator<Item = usize>,
    ) -> String {
        self.count(item, count, lengths);
        match count {
            LineCount::Fixed(length) => format!("{item}{{{length}}}"),
            LineCount::ToSentinel => {
                if self.taken.insert("end".to_owned()) {
                    let end = self.whole_line(vec![self.sentinel.clone()]);
                    self.outer_rules.push(("end".to_owned(), end));
                }
                format!("(!end ~ {item})* ~ end")
            }
            _ => format!("{item}*"),
        }
    }

    fn count(&mut self, item: &str, count: LineCount, lengths: impl Iterator<Item = usize>) {
        match count {
            LineCount::Given(GivenSize { field, form }) => {
                let name = &self.sizes[&field];
                let size = match form {
                    SizeForm::Plain => name.clone(),
                    SizeForm::OneLess => format!("{name} - 1"),
                    SizeForm::Twice => format!("2 * {name}"),
                    SizeForm::OneMore => format!("{name} + 1"),
                };
                self.keys
                    .push([format!("{item}.count"), size, String::new()]);
            }
            LineCount::ToEnd | LineCount::ToSentinel => {
                self.guess(item, column::amount("count", lengths))
            }
            LineCount::One | LineCount::Fixed(_) => {}
        }
    }

    fn guess(&mut self, rule: &str, guesses: impl IntoIterator<Item = GuessedBound>) {
        for GuessedBound { key, bounds, seen } in guesses {
            let comment = format!("# guess: the samples have {seen}");
            self.keys.push([format!("{rule}.{key}"), bounds, comment]);
        }
    }

    fn whole_line(&self, mut patterns: Vec<String>) -> String {
        patterns.splice(..0, self.spacing.indent.clone());
        patterns.push(self.spacing.line_end.clone());
        patterns.join(" ~ ")
    }

    fn line(&mut self, part: &LayoutPart<'_>, shape: LineShape) -> String {
        let whole_lines = || Vec::from_iter(part.rows.iter().map(|&(run, line)| (run, line.text)));
        let patterns = match shape {
            LineShape::Fields(width) => self.fields(part.position, &part.rows, 0..width),
            LineShape::List { before, count } => self.list(part, before, count),
            LineShape::Cells(size) => {
                let name = self.name(&["cell"]);
                self.inner_rules
                    .push((name.clone(), column::cell(&whole_lines())));
                self.count(&name, LineCount::Given(size), [].into_iter());
                vec![format!("{name}+")]
            }
            LineShape::Commands => vec![format!("({})", self.commands(part))],
            LineShape::Text => {
                let name = self.name(&["text", "phrase"]);
                let lines = || part.rows.iter().map(|&(_, line)| line);
                let has_blank = lines().any(SampleLine::is_blank);
                let repeat = if has_blank { '*' } else { '+' };
                let pattern = format!("(!{} ~ ANY){repeat}", self.spacing.line_end);
                self.inner_rules.push((name.clone(), pattern));
                let texts = lines().map(|line| line.whole.trim_end_matches([' ', '\t']));
                let lengths = texts.map(|text| text.chars().count());
                self.guess(&name, column::amount("length", lengths));
                vec![name]
            }
        };
        self.whole_line(patterns)
    }

    /// Gives the rules of these `columns`, with a gap between each two.
    fn fields(
        &mut self,
        part: usize,
        rows: &[PartLine<'_>],
        columns: std::ops::Range<usize>,
    ) -> Vec<String> {
        let mut patterns = Vec::new();
        for column in columns {
            if column > 0 {
                patterns.push(self.spacing.gap.clone());
            }
            let values = Vec::from_iter(rows.iter().map(|&(run, line)| (run, line.words[column])));
            let size = self.sizes.get(&SizeField { part, column }).cloned();
            patterns.push(self.value(part, &values, size, NUMBERS));
        }
        patterns
    }

    /// The name of a new rule for the `values`. Numbers take one of the `names`, unless they are a
    /// `size`.
    fn value(
        &mut self,
        part: usize,
        values: &[SampleWord<'_>],
        size: Option<String>,
        names: &[&str],
    ) -> String {
        let mut column = ValueRule::of(values);
        if column.pattern == "int"
            && size.is_none()
            && let Some(bounds) = self.positions(part, values)
            && let Some(range) = column.guesses.first_mut()
        {
            range.bounds = bounds;
        }
        let name = size.unwrap_or_else(|| self.name(column.names.unwrap_or(names)));
        self.inner_rules.push((name.clone(), column.pattern));
        self.guess(&name, column.guesses);
        name
    }

    /// Gives bounds such as `1..=n`, if the `values` look like positions among an earlier part's size.
    fn positions(&self, part: usize, values: &[SampleWord<'_>]) -> Option<String> {
        let mut sizes = Vec::from_iter(&self.sizes);
        sizes.retain(|(field, name)| field.part < part && *name != "t");
        sizes.sort_by_key(|(field, _)| (field.part, field.column));
        values.get(EVIDENCE - 1)?;
        sizes.into_iter().find_map(|(field, name)| {
            let pair = |(run, word): &SampleWord<'_>| {
                Some((word.parse::<usize>().ok()?, field.value(run, None)?))
            };
            let pairs: Vec<(usize, usize)> = values.iter().map(pair).collect::<Option<_>>()?;
            let first = usize::from(pairs.iter().all(|&(value, _)| value > 0));
            let fits = pairs.iter().all(|&(value, size)| value - first < size);
            // In one sample of several, a value may be the last position by chance.
            let is_last = |&(_, &(value, size)): &(_, &(usize, usize))| value - first + 1 == size;
            let lasts = values.iter().zip(&pairs).filter(is_last);
            let reaching: HashSet<usize> = lasts.map(|((run, _), _)| run.sample).collect();
            let is_likely = fits && reaching.len() >= self.samples.min(2);
            is_likely.then(|| match first {
                1 => format!("1..={name}"),
                _ => format!("0..{name}"),
            })
        })
    }

    fn list(&mut self, part: &LayoutPart<'_>, before: usize, count: LineCount) -> Vec<String> {
        let mut patterns = self.fields(part.position, &part.rows, 0..before);
        let values = part
            .rows
            .iter()
            .flat_map(|&(run, line)| line.words[before..].iter().map(move |&word| (run, word)));
        let item = self.value(part.position, &Vec::from_iter(values), None, ITEMS);
        let lengths = || part.rows.iter().map(|(_, line)| line.words.len() - before);
        self.count(&item, count, lengths());

        let next = format!("({} ~ {item})", self.spacing.gap);
        // An input's first size is seldom 0, but a later one often is.
        let may_be_empty = lengths().any(|length| length == 0)
            || matches!(count, LineCount::Given(size) if size.field.part > 1);
        patterns.push(match count {
            _ if before > 0 => format!("{next}*"),
            LineCount::Fixed(length) => format!("{item} ~ {next}{{{}}}", length - 1),
            _ if may_be_empty => format!("({item} ~ {next}*)?"),
            _ => format!("{item} ~ {next}*"),
        });
        patterns
    }

    fn commands(&mut self, part: &LayoutPart<'_>) -> String {
        let mut by_keyword: BTreeMap<&str, Vec<PartLine<'_>>> = BTreeMap::new();
        for &row in &part.rows {
            by_keyword.entry(row.1.words[0]).or_default().push(row);
        }
        let mut alternatives = Vec::new();
        for keyword in column::in_order_of_trial(&by_keyword.keys().copied().collect()) {
            let rows = &by_keyword[keyword];
            let mut patterns = vec![literal(keyword)];
            patterns.extend(self.fields(part.position, rows, 1..rows[0].1.words.len()));
            alternatives.push(patterns.join(" ~ "));
        }
        alternatives.join(" | ")
    }

    fn grammar(&self) -> String {
        let rules = || self.outer_rules.iter().chain(&self.inner_rules);
        let width = rules().map(|(name, _)| name.len()).max().unwrap_or(0);
        let mut text = "// Drafted from samples. Check it against the statement, and give the rules its names.\n\n".to_owned();
        for (name, pattern) in rules() {
            let is_choice = pattern.starts_with(['"', '(']) && pattern.contains("\" | \"");
            text += &format!("{name:width$} = {{ {pattern} }}");
            if is_choice {
                text += "  // guess: the samples have no others";
            }
            text.push('\n');
        }
        if !self.spacing.rules.is_empty() {
            text += "\n// The samples are spaced unevenly. If tests should not be, tighten these, and run `validate --fix`.\n";
        }
        for (name, pattern) in &self.spacing.rules {
            text += &format!("{name} = _{{ {pattern} }}\n");
        }
        text
    }

    fn table(&self) -> String {
        let widest = |cell: usize| self.keys.iter().map(|key| key[cell].len()).max();
        let (key_width, value_width) = (widest(0).unwrap_or(0), widest(1).unwrap_or(0) + 2);
        let mut text = "# Replace each guess with the statement's bound: tests are generated up to these.\n[rules]\n".to_owned();
        for [key, value, comment] in &self.keys {
            let value = literal(value);
            text += format!("{key:key_width$} = {value:value_width$}  {comment}").trim_end();
            text.push('\n');
        }
        text
    }
}

const MAX_GAPS: usize = 3;

/// The white space of a draft, which is exact if the samples are tidy, and else as loose as they need.
/// Each text is a pattern, or the name of one of the `rules`.
struct DraftSpacing {
    indent: Option<String>,
    gap: String,
    line_end: String,
    /// What may follow the last line.
    tail: Option<String>,
    rules: Vec<(&'static str, String)>,
}

impl DraftSpacing {
    /// Works out the spacing, given the `worded` lines, which are those that are not free text.
    fn new<'a>(
        samples: &SampleInputs<'_>,
        reading: &SampleReading<'_>,
        worded: impl Iterator<Item = &'a SampleLine<'a>>,
    ) -> Self {
        let mut rules = Vec::new();
        let mut named = |name: &'static str, pattern: String| {
            rules.push((name, pattern));
            name.to_owned()
        };
        let lines = || samples.files.iter().flatten();
        let mut gaps = BTreeSet::new();
        let mut indents = BTreeSet::new();
        for line in worded.filter(|line| !line.is_blank()) {
            gaps.extend(line.gaps());
            let unindented = line.whole.trim_start_matches([' ', '\t']);
            indents.insert(&line.whole[..line.whole.len() - unindented.len()]);
        }
        let trails = lines()
            .map(|line| &line.whole[line.whole.trim_end_matches([' ', '\t']).len()..])
            .collect();

        let gap = match gaps.len() {
            0 | 1 => literal(gaps.first().unwrap_or(&" ")),
            2..=MAX_GAPS => named("gap", alternatives(gaps)),
            _ => named("gap", run_of(&gaps, 1).unwrap_or_default()),
        };
        let mut end = Vec::from_iter(run_of(&trails, 0));
        if samples.texts.iter().any(|text| text.contains("\r\n")) {
            end.push(r#""\r"?"#.to_owned());
        }
        let is_cut = samples
            .texts
            .iter()
            .any(|text| !text.is_empty() && !text.ends_with('\n'));
        end.push(if is_cut { r#"("\n" | EOI)"# } else { r#""\n""# }.to_owned());
        let line_end = if end.len() == 1 && !is_cut {
            end.concat()
        } else {
            named("eol", end.join(" ~ "))
        };
        let rests = reading.rests.iter();
        let blank_lines = rests.map(|rest| rest.len()).max().unwrap_or(0);
        Self {
            indent: run_of(&indents, 0).map(|pattern| named("indent", pattern)),
            tail: (blank_lines > 0).then(|| format!("{line_end}{{,{blank_lines}}}")),
            gap,
            line_end,
            rules,
        }
    }
}

/// The pattern for at `least` so many of the characters of the `texts`, up to the longest's length.
fn run_of(texts: &BTreeSet<&str>, least: usize) -> Option<String> {
    let lengths = texts.iter().map(|text| text.len());
    let most = lengths.max().filter(|&most| most > 0)?;
    let characters = column::characters_of(texts.iter().copied());
    let class = if characters.len() == 1 {
        alternatives(characters)
    } else {
        format!("({})", alternatives(characters))
    };
    Some(match (least, most) {
        (0, 1) => format!("{class}?"),
        (0, _) => format!("{class}{{,{most}}}"),
        _ => format!("{class}{{{least},{most}}}"),
    })
}
