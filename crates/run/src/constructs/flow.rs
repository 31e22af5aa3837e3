//! Which parts of a program the tests can reach, and which of its calls are recursive.
//!
//! A part reaches whatever it mentions, called or not. A mention of a variable reaches the code
//! that gives it its value as the file is loaded, such as a loop that fills a table.

use std::collections::HashSet;
use std::iter::zip;

use index_vec::{IndexVec, index_vec};
use petgraph::algo::kosaraju_scc;
use petgraph::graph::DiGraph;

use super::outline::DefinitionKind::{Class, Function, Import, Macro, Variable};
use super::outline::{DefinitionId, Dialect, Mention, Outline, PartId, PartKind, Role, Spot, Term};
use super::resolve::{Meaning, Resolver};

/// Says whether the tests call the function with this name.
pub(super) type Tested<'a> = &'a dyn Fn(&str) -> bool;

pub(super) struct Flow<'o> {
    outline: &'o Outline,
    /// What each of the outline's mentions means.
    meanings: Vec<Meaning<'o>>,
    /// The parts at which the tests begin.
    pub starts: HashSet<PartId>,
    /// The file and the line of the first of them.
    pub start: (usize, usize),
    /// Whether the tests can reach each part, by way of code that is not dead.
    pub can_run: IndexVec<PartId, bool>,
    /// Whether each part belongs to the answer, and not to the student's own tests or another program.
    pub is_own_work: IndexVec<PartId, bool>,
}

impl<'o> Flow<'o> {
    /// The flow of a whole program, or from the functions that the first of `tested` to find any finds.
    pub(super) fn of(outline: &'o Outline, tested: &[Tested<'_>]) -> Self {
        let resolver = Resolver::new(outline);
        let mut flow = Self {
            outline,
            meanings: outline
                .mentions
                .iter()
                .map(|own| resolver.meaning(own))
                .collect(),
            starts: HashSet::new(),
            start: (outline.files - 1, 0),
            can_run: IndexVec::new(),
            is_own_work: IndexVec::new(),
        };
        let is_whole = tested.is_empty();
        let mut called = match is_whole {
            true => flow.functions(&|name| name == "main" && !outline.family.is_script(), false),
            false => flow.tested(tested),
        };
        called.sort();
        flow.starts
            .extend(called.iter().flat_map(|&id| &outline.definitions[id].parts));
        let is_function = |&&id: &&DefinitionId| !matches!(outline.definitions[id].kind, Class(_));
        if let Some(&first) = called.iter().find(is_function).or(called.first()) {
            flow.start = (outline.part_of(first).file, outline.part_of(first).row);
        }
        // A script runs its statements, and those of all that it imports.
        let runs = |&part: &PartId| {
            let own = &outline.parts[part];
            is_whole
                && outline.family.is_script()
                && own.kind == PartKind::Statement
                && own.parent.is_none()
        };
        flow.starts.extend(outline.parts.indices().filter(runs));

        flow.can_run = flow.reached(&called, false);
        let mut is_own_work = flow.reached(&called, true);
        // An import that nothing uses is still made.
        let imports = flow.meanings.iter().flat_map(|own| &own.definitions);
        let used: HashSet<PartId> = imports
            .map(|&id| outline.definitions[id].parts[0])
            .collect();
        for (id, part) in outline.parts.iter_enumerated() {
            let is_idle =
                part.kind == PartKind::Import && part.parent.is_none() && !used.contains(&id);
            is_own_work[id] |= (is_whole || is_idle) && part.file == outline.files - 1;
        }
        Self {
            is_own_work,
            ..flow
        }
    }

    pub(super) fn mentions(&self) -> impl Iterator<Item = (&'o Mention, &Meaning<'o>)> {
        zip(&self.outline.mentions, &self.meanings)
    }

    /// The definitions that the tests call. If no name tells, they may call any function.
    fn tested(&self, tested: &[Tested<'_>]) -> Vec<DefinitionId> {
        let any: Tested<'_> = &|_| true;
        let ways = tested.iter().flat_map(|&own| [(own, false), (own, true)]);
        let mut found = ways
            .chain([(any, false)])
            .map(|(is_tested, takes_variables)| {
                self.functions(&|name| name != "main" && is_tested(name), takes_variables)
            });
        let mut ids = found.find(|ids| !ids.is_empty()).unwrap_or_default();
        // After `order = sorted`, it is no longer the function `order` that the tests call.
        let names: HashSet<&str> = ids
            .iter()
            .map(|&id| &*self.outline.definitions[id].name)
            .collect();
        ids.extend(self.functions(&|name| names.contains(name), true));
        ids
    }

    /// The functions and classes whose names are wanted, or else the variables and imports. Those of the
    /// file that is started come before all others.
    fn functions(&self, is_wanted: Tested<'_>, takes_variables: bool) -> Vec<DefinitionId> {
        let outline = self.outline;
        let mut found = Vec::from_iter(outline.definitions.indices().filter(|&id| {
            let own = &outline.definitions[id];
            let is_member = own
                .scope
                .is_none_or(|scope| outline.scopes[scope].class.is_some());
            let is_of_kind = match own.kind {
                Function(_) | Class(_) | Macro => !takes_variables,
                Variable | Import => takes_variables && outline.family.is_script(),
            };
            is_of_kind
                && (is_member || outline.is_global(id))
                && !own.is_replaced
                && is_wanted(&own.name)
        }));
        let is_in_started = |&id: &DefinitionId| outline.part_of(id).file == outline.files - 1;
        if found.iter().any(is_in_started) {
            found.retain(is_in_started);
        }
        found
    }

    /// Marks the parts that the starts reach, if these definitions are `called`.
    fn reached(&self, called: &[DefinitionId], follows_dead: bool) -> IndexVec<PartId, bool> {
        let outline = self.outline;
        let mut mentioned: IndexVec<PartId, Vec<DefinitionId>> =
            index_vec![Vec::new(); outline.parts.len()];
        let mut makers: IndexVec<DefinitionId, _> = outline
            .definitions
            .iter()
            .map(|own| own.parts.clone())
            .collect();
        let mut is_test = index_vec![false; outline.parts.len()];
        let mut is_run_on_loading = is_test.clone();
        for (mention, meaning) in self
            .mentions()
            .filter(|own| follows_dead || !own.0.spot.is_dead)
        {
            let part = mention.spot.part;
            mentioned[part].extend(&meaning.definitions);
            for &id in &meaning.definitions {
                let is_tested = called.binary_search(&id).is_ok();
                let (definition, caller) = (&outline.definitions[id], &outline.parts[part]);
                let is_call = matches!(mention.role, Role::Called(_));
                is_test[part] |= is_tested && is_call;
                is_run_on_loading[definition.parts[0]] |=
                    is_call && caller.kind == PartKind::Statement && caller.parent.is_none();
                if mention.role == Role::Written
                    && matches!(definition.kind, Variable | Function(_))
                {
                    makers[id].push(part);
                }
            }
        }
        let mut implied = index_vec![Vec::new(); outline.parts.len()];
        for (id, part) in outline.parts.iter_enumerated() {
            if let Some(parent) = part.parent {
                implied[parent].extend(part.is_implicit.then_some(id));
                implied[id]
                    .extend((outline.parts[parent].kind == PartKind::Class).then_some(parent));
            }
        }

        let mut is_reached = index_vec![false; outline.parts.len()];
        let mut waiting = Vec::from_iter(self.starts.iter().copied());
        while let Some(part) = waiting.pop() {
            if std::mem::replace(&mut is_reached[part], true) {
                continue;
            }
            waiting.extend(&implied[part]);
            for &id in &mentioned[part] {
                let definition = &outline.definitions[id];
                let is_needed = |&maker: &PartId| {
                    let sets_up = outline.parts[maker].kind == PartKind::Statement
                        || (is_run_on_loading[maker] && outline.is_global(id));
                    let is_body = definition.kind != Variable && definition.parts.contains(&maker);
                    is_body || (sets_up && !is_test[maker])
                };
                waiting.extend(
                    std::mem::take(&mut makers[id])
                        .into_iter()
                        .filter(is_needed),
                );
            }
        }
        is_reached
    }

    /// The calls that lead back to the function that makes them. With `is_generous`, a call counts
    /// for every function that it may mean, and otherwise only if it can mean just one.
    pub(super) fn recursive_calls(&self, is_generous: bool) -> Vec<Spot> {
        let outline = self.outline;
        let mut calls: Vec<(Spot, PartId)> = Vec::new();
        for (mention, meaning) in self.mentions() {
            let is_call = matches!(mention.role, Role::Called(_));
            // A parameter's value is not known, so a function that is passed on may be called.
            if !(is_call || mention.role == Role::Passed) || (is_generous && mention.spot.is_dead) {
                continue;
            }
            let definitions = meaning
                .definitions
                .iter()
                .map(|&id| &outline.definitions[id]);
            let functions = definitions
                .clone()
                .filter(|own| matches!(own.kind, Function(_) | Macro));
            let mut callees = Vec::from_iter(functions.map(|own| own.parts[0]));
            if is_generous
                && is_call
                && callees.is_empty()
                && matches!(*mention.term, Term::Name { .. })
            {
                // As in `fib = remember(lambda n: fib(n - 1) + fib(n - 2))`.
                callees.extend(
                    definitions
                        .filter(|own| own.kind == Variable)
                        .map(|own| own.parts[0]),
                );
                callees.retain(|&own| outline.parts[own].kind == PartKind::Statement);
            }
            callees.dedup();
            if is_generous || (callees.len() == 1 && !meaning.is_doubtful) {
                calls.extend(callees.into_iter().map(|callee| (mention.spot, callee)));
            }
        }
        let edges = calls
            .iter()
            .map(|(spot, callee)| (spot.part.raw(), callee.raw()));
        let mut cycle_of = index_vec![0; outline.parts.len()];
        for (cycle, parts) in kosaraju_scc(&DiGraph::<(), ()>::from_edges(edges))
            .iter()
            .enumerate()
        {
            for part in parts {
                cycle_of[PartId::new(part.index())] = cycle;
            }
        }
        calls.retain(|&(spot, callee)| cycle_of[spot.part] == cycle_of[callee]);
        calls.into_iter().map(|(spot, _)| spot).collect()
    }
}
