//! What can be worked out about a format before any input is written.

use crate::spec::expr::{Comparison, Expr, Operator, Term, Total};
use crate::spec::format::{
    Check, Format, Kind, Limits, ListId, MemoryId, NodeId, Nodes, NumberKind, RuleId, TotalId,
    UseId, Variable,
};

/// One comparison that an `assert` or a `same` asks for.
#[derive(Clone)]
pub(super) struct Goal<'f> {
    pub owner: UseId,
    /// It need not hold if one of these does.
    pub unless: Vec<&'f Expr<Variable>>,
    pub left: &'f Expr<Variable>,
    pub comparison: Comparison,
    pub right: Operand<'f>,
}

#[derive(Clone, Copy)]
pub(super) enum Operand<'f> {
    Expr(&'f Expr<Variable>),
    /// The value that a `same` had for the first item.
    First(MemoryId),
}

impl Goal<'_> {
    pub(super) fn right_variables(&self) -> Vec<&Variable> {
        if let Operand::Expr(right) = self.right {
            right.variables()
        } else {
            Vec::new()
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Role {
    #[default]
    Value,
    /// It is the upper bound of other values.
    Scale,
    /// It says how many there are of something.
    Size,
}

/// What is known of one node.
#[derive(Default)]
pub(super) struct Place<'f> {
    pub role: Role,
    /// For a number: the goals that it is the last value of.
    pub goals: Vec<Goal<'f>>,
    /// For a number: the lists and texts whose size depends on it.
    pub governed: Vec<NodeId>,
    /// The goals on a total that something inside it feeds.
    pub total_goals: Vec<(TotalId, Goal<'f>)>,
    /// Whether writing it again could go better.
    pub may_fail: bool,
    /// For a class: the characters to write.
    pub alphabet: Alphabet,
}

#[derive(Default)]
pub(super) struct Alphabet {
    /// The plainest first.
    pub characters: Vec<char>,
    pub ascii: usize,
}

pub(crate) struct Analysis<'f> {
    pub format: &'f Format,
    pub(super) places: Vec<Place<'f>>,
    /// By rule: the nodes where it is called.
    nodes_of_rule: Vec<Vec<NodeId>>,
}

impl<'f> Analysis<'f> {
    pub(crate) fn new(format: &'f Format) -> Self {
        let nodes_of_rule = (0..format.rules.len())
            .map(|rule| {
                format
                    .uses_of(rule)
                    .map(|id| format.uses[id].node)
                    .collect()
            })
            .collect();
        let mut analysis = Self {
            format,
            places: Vec::new(),
            nodes_of_rule,
        };
        let goals = goals(format);
        analysis.places = (0..format.nodes.len())
            .map(|node| analysis.place(node, &goals))
            .collect();
        for node in (1..format.nodes.len()).rev() {
            let parent = format.nodes[node].parent.unwrap_or_default();
            analysis.places[parent].may_fail |= analysis.places[node].may_fail;
        }
        analysis
    }

    pub(crate) fn role(&self, node: NodeId) -> Role {
        self.places[node].role
    }

    /// The lists, texts and graphs whose size depends on the number at `node`.
    pub(crate) fn governed(&self, node: NodeId) -> &[NodeId] {
        &self.places[node].governed
    }

    /// Whether `variable` is the number at `node`.
    pub(crate) fn is_own(&self, node: NodeId, variable: &Variable) -> bool {
        matches!(variable, Variable::Latest(rule) if self.format.number_rules(node).any(|id| self.format.uses[id].rule == Some(*rule)))
    }

    pub(crate) fn mentions(&self, limits: Option<&Limits>, node: NodeId) -> bool {
        limits.is_some_and(|limits| {
            limits
                .value
                .variables()
                .into_iter()
                .any(|variable| self.is_own(node, variable))
        })
    }

    /// Whether, at `here`, `variable` already has the value that it will have just before `until`.
    pub(super) fn is_settled(&self, variable: &Variable, here: NodeId, until: NodeId) -> bool {
        let format = self.format;
        let is_read_later = |rule: RuleId| {
            self.nodes_of_rule[rule].iter().any(|&node| {
                node < until
                    && format.nodes[node].end > here
                    && !(node < here && self.is_own(here, variable))
            })
        };
        match *variable {
            Variable::Latest(rule) => !is_read_later(rule),
            Variable::Previous(rule) => self.nodes_of_rule[rule].iter().any(|&node| {
                format
                    .lists_around(node)
                    .any(|list| format.subtree(format.lists[list].node).contains(&here))
            }),
            Variable::Index(list) => {
                format.lists[list].node < here && here < format.nodes[format.lists[list].node].end
            }
            Variable::Total(total) => !is_read_later(format.totals[total].rule),
        }
    }

    fn place(&self, node: NodeId, goals: &[Goal<'f>]) -> Place<'f> {
        let format = self.format;
        let end_of = |goal: &Goal<'_>| format.nodes[format.uses[goal.owner].node].end;
        let mut place = Place::default();
        match &format.nodes[node].kind {
            Kind::Lookahead { .. } => place.may_fail = true,
            Kind::Class(class) => place.alphabet = alphabet(format, node, class),
            &Kind::Rule(id) => {
                let rule = &format.uses[id];
                place.may_fail = !rule.checks.is_empty()
                    || rule.length.is_some()
                    || rule
                        .range
                        .as_ref()
                        .is_some_and(|range| !range.value.variables().is_empty());
            }
            &Kind::Number(kind) => {
                let is_last_of = |goal: &&Goal<'f>| {
                    let variables = [goal.left.variables(), goal.right_variables()].concat();
                    node < end_of(goal)
                        && variables.iter().any(|variable| self.is_own(node, variable))
                        && variables
                            .iter()
                            .all(|variable| self.is_settled(variable, node, end_of(goal)))
                };
                place.goals = goals.iter().filter(is_last_of).cloned().collect();
                place.governed = (node + 1..format.nodes.len())
                    .filter(|&later| self.governs(node, later))
                    .collect();
                let bounds = |range: &Limits| {
                    range.value.high().is_some_and(|high| {
                        high.variables()
                            .into_iter()
                            .any(|variable| self.is_own(node, variable))
                    })
                };
                place.role = match kind {
                    NumberKind::Decimal => Role::Value,
                    _ if !place.governed.is_empty() => Role::Size,
                    _ if format
                        .uses
                        .iter()
                        .any(|rule| rule.range.as_ref().is_some_and(bounds)) =>
                    {
                        Role::Scale
                    }
                    _ => Role::Value,
                };
            }
            _ => {}
        }
        if matches!(
            format.nodes[node].kind,
            Kind::Number(_) | Kind::Choice(_) | Kind::List(_)
        ) {
            for goal in goals
                .iter()
                .filter(|goal| format.subtree(format.uses[goal.owner].node).contains(&node))
            {
                let Some(&Variable::Total(total)) = goal.left.variable() else {
                    continue;
                };
                let is_fed = match (&format.nodes[node].kind, format.totals[total].total) {
                    (Kind::Number(_), Total::Count) => false,
                    (Kind::Number(_), _) => format
                        .number_rules(node)
                        .any(|id| format.uses[id].feeds.contains(&total)),
                    (_, kind) => kind == Total::Count && self.feeds(node, total),
                };
                if is_fed
                    && goal
                        .right_variables()
                        .iter()
                        .all(|variable| self.is_settled(variable, node, end_of(goal)))
                {
                    place.total_goals.push((total, goal.clone()));
                }
            }
        }
        place
    }

    /// Whether something inside `node` adds to `total`.
    pub(super) fn feeds(&self, node: NodeId, total: TotalId) -> bool {
        self.format
            .uses_within(node)
            .any(|id| self.format.uses[id].feeds.contains(&total))
    }

    fn governs(&self, node: NodeId, later: NodeId) -> bool {
        let format = self.format;
        match format.nodes[later].kind {
            Kind::Rule(id) => self.mentions(format.uses[id].length.as_ref(), node),
            Kind::List(id) => {
                self.mentions(
                    format.lists[id]
                        .count
                        .as_ref()
                        .filter(|_| format.lists[id].max > 1),
                    node,
                ) || self.mentions(node_range(format, id), node)
            }
            _ => false,
        }
    }

    /// The rules that are numbers with an end left open.
    pub(crate) fn unbounded_numbers(&self) -> Vec<&'f str> {
        let format = self.format;
        let is_bounded = |node: NodeId| {
            let rules = || format.number_rules(node).map(|id| &format.uses[id]);
            let has =
                |end: fn(&Limits) -> bool| rules().any(|rule| rule.range.as_ref().is_some_and(end));
            let is_unsigned = matches!(format.nodes[node].kind, Kind::Number(NumberKind::Digits));
            let is_given = rules().any(|rule| {
                rule.length.is_some()
                    || rule
                        .checks
                        .iter()
                        .any(|check| matches!(check, Check::Equals(_) | Check::Among(_)))
            });
            is_given
                || graph_end(self, node).is_some()
                || (has(|range| range.value.high().is_some())
                    && (is_unsigned || has(|range| range.value.low().is_some())))
        };
        let numbers = (0..format.nodes.len()).filter(|&node| {
            matches!(format.nodes[node].kind, Kind::Number(_)) && !is_bounded(node)
        });
        let mut names: Vec<&str> = numbers
            .filter_map(|node| format.number_rules(node).next())
            .map(|id| format.field_name(id))
            .collect();
        names.sort_unstable();
        names.dedup();
        names
    }
}

pub(crate) fn node_range(format: &Format, list: ListId) -> Option<&Limits> {
    if let Nodes::Range(range) = &format.lists[list].graph.as_ref()?.nodes {
        Some(range)
    } else {
        None
    }
}

/// The graph that the number or text at `node` is an end of an edge in, and which end.
pub(crate) fn graph_end(analysis: &Analysis<'_>, node: NodeId) -> Option<(ListId, usize)> {
    analysis.format.lists_around(node).find_map(|list| {
        let ends = &analysis.format.lists[list].graph.as_ref()?.ends;
        Some((
            list,
            ends.iter().position(|end| {
                end.value
                    .variable()
                    .is_some_and(|variable| analysis.is_own(node, variable))
            })?,
        ))
    })
}

fn goals(format: &Format) -> Vec<Goal<'_>> {
    fn split<'f>(
        owner: UseId,
        expr: &'f Expr<Variable>,
        unless: &[&'f Expr<Variable>],
        goals: &mut Vec<Goal<'f>>,
    ) {
        match &expr.term {
            Term::Apply(Operator::And, parts) => parts
                .iter()
                .for_each(|part| split(owner, part, unless, goals)),
            Term::Apply(Operator::Or, parts) => {
                split(owner, &parts[1], &[unless, &[&parts[0]]].concat(), goals)
            }
            Term::Apply(Operator::Compare(comparison), sides) => {
                // Both ways round, so that whoever looks for a variable need only look on the left.
                for (left, comparison, right) in [
                    (&sides[0], *comparison, &sides[1]),
                    (&sides[1], comparison.mirrored(), &sides[0]),
                ] {
                    goals.extend(left.constant().is_none().then(|| Goal {
                        owner,
                        unless: unless.to_vec(),
                        left,
                        comparison,
                        right: Operand::Expr(right),
                    }));
                }
            }
            _ => {}
        }
    }
    let mut goals = Vec::new();
    for (owner, rule) in format.uses.iter().enumerate() {
        for check in &rule.checks {
            match check {
                Check::Assert(formula) => split(owner, &formula.value, &[], &mut goals),
                Check::Same { formula, memory } => {
                    goals.push(Goal {
                        owner,
                        unless: Vec::new(),
                        left: &formula.value,
                        comparison: Comparison::Equal,
                        right: Operand::First(*memory),
                    });
                }
                _ => {}
            }
        }
    }
    goals
}

/// The printable members of a class, less those that would end the text early if others remain.
fn alphabet(format: &Format, node: NodeId, class: &crate::spec::format::Class) -> Alphabet {
    let locations =
        (' '..='~').filter(|&location| !location.is_ascii_alphanumeric() && location != '.');
    let printable = ('a'..='z')
        .chain('A'..='Z')
        .chain('0'..='9')
        .chain(['.'])
        .chain(locations);
    let mut characters: Vec<char> = printable
        .chain("çãéÑßλЖ日".chars())
        .filter(|&character| class.contains(character))
        .collect();
    if characters.is_empty() {
        characters = class
            .characters()
            .filter(|character| !character.is_control())
            .take(100)
            .collect();
    }
    if characters.is_empty() {
        characters = class.characters().take(100).collect();
    }
    let text = format
        .ancestors(node)
        .find(|&outer| matches!(format.nodes[outer].kind, Kind::Text(_)));
    let may_follow = |character: &char| {
        text.is_some_and(|text| {
            character.is_ascii() && format.nodes[text].follow.contains(*character as u8)
        })
    };
    if characters.len() > 62 && !characters.iter().all(may_follow) {
        characters.retain(|character| character.is_alphanumeric() || !may_follow(character));
    }
    Alphabet {
        ascii: characters
            .iter()
            .filter(|character| character.is_ascii())
            .count(),
        characters,
    }
}
