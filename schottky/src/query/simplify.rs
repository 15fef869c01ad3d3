//! Rewriting a tree so that asking it costs a search for each column, and not a step for each condition.
//!
//! ```text
//! (a = 1 and b = 5) or (a = 1 and b = 7) or (a = 2 and b = 5) or ..     becomes     a: 1 -> b in [5, 7]
//!                                                                                      2 -> b in [5]
//! ```
//!
//! Operands that are leaves on one column become one leaf, which also shows a contradiction between them. Operands that
//! each start with a leaf on one column become a leaf with a branch for each of its segments. That can multiply the size
//! of a tree, so it has a budget, past which operands are left as they are.

use super::{
    Shared,
    partition::{Partition, PartitionBuilder},
    tree::{Fold, Tree},
};
use alloc::{collections::BTreeSet, vec, vec::Vec};

/// With fewer operands than this, asking each in turn is as quick as branches.
const FEWEST_TO_BRANCH: usize = 3;

/// How many levels of branches there may be. Each is a frame on the stack.
const MOST_LEVELS: usize = 16;

/// The budget, in segments, is the least budget plus so many for each segment of the tree.
const BUDGET_PER_SEGMENT: usize = 12;
const LEAST_BUDGET: usize = 4096;

/// A leaf with no branches, and the answer that is wanted of it.
#[derive(Clone)]
struct Test(Shared<Partition>, bool);

impl Test {
    fn column(&self) -> (Option<usize>, &[u8]) {
        (self.0.column, &self.0.variant)
    }
}

/// Operands under one operator, as they were written. Each of the `clauses` is under the other operator.
struct Operands {
    is_and: bool,
    tests: Vec<Test>,
    clauses: Vec<Clause>,
}

/// Operands under one operator, once simplified.
#[derive(Clone)]
struct Clause {
    /// In the order of their columns.
    tests: Vec<Test>,
    rest: Option<Tree>,
}

impl Clause {
    /// Its *guard*: the test on its first column, unless `rest` names an earlier one.
    fn guard(&self) -> Option<&Test> {
        let first_of_rest = self.rest.as_ref().map_or(usize::MAX, |rest| rest.summary.first_column);
        self.tests.first().filter(|test| test.0.column.unwrap_or(0) <= first_of_rest)
    }

    fn into_tree(self, is_and: bool) -> Tree {
        let tests = self.tests.into_iter().map(|Test(leaf, wanted)| Tree::wanting(leaf, wanted));
        tests.chain(self.rest).reduce(|left, right| left.join(right, is_and)).expect("a clause is never empty")
    }
}

impl Operands {
    fn new(is_and: bool) -> Self {
        Self { is_and, tests: Vec::new(), clauses: Vec::new() }
    }

    fn push(&mut self, mut clause: Clause) {
        if clause.tests.len() == 1 && clause.rest.is_none() {
            self.tests.append(&mut clause.tests);
        } else {
            self.clauses.push(clause);
        }
    }

    fn len(&self) -> usize {
        self.tests.len() + self.clauses.len()
    }
}

struct Simplifier {
    budget: usize,
    level: usize,
}

pub(super) fn simplify(tree: &Tree) -> Tree {
    let budget = LEAST_BUDGET.saturating_add(tree.summary.size.saturating_mul(BUDGET_PER_SEGMENT));
    let simplifier = &mut Simplifier { budget, level: 0 };
    let operands = tree.fold(&mut *simplifier);
    simplifier.tree_of(operands)
}

impl<'t> Fold<'t> for &mut Simplifier {
    type Value = Operands;

    fn leaf(&mut self, leaf: &'t Shared<Partition>, wanted: bool) -> Operands {
        Operands { tests: vec![Test(leaf.clone(), wanted)], ..Operands::new(true) }
    }

    fn join(&mut self, is_and: bool, left: Operands, right: impl FnOnce(&mut Self) -> Operands) -> Operands {
        let right = right(self);
        let [mut left, mut right] = [left, right].map(|operands| self.under(is_and, operands));
        left.tests.append(&mut right.tests);
        left.clauses.append(&mut right.clauses);
        left
    }
}

impl Simplifier {
    /// The condition of `operands`, rewritten as operands of `and` or of `or`.
    fn under(&mut self, is_and: bool, operands: Operands) -> Operands {
        if operands.is_and == is_and || operands.len() == 1 {
            return Operands { is_and, ..operands };
        }
        let mut outer = Operands::new(is_and);
        outer.push(self.clause_of(operands));
        outer
    }

    fn tree_of(&mut self, operands: Operands) -> Tree {
        let is_and = operands.is_and;
        self.clause_of(operands).into_tree(is_and)
    }

    fn clause_of(&mut self, Operands { is_and, mut tests, mut clauses }: Operands) -> Clause {
        tests.sort_by(|a, b| a.column().cmp(&b.column()));
        if tests.windows(2).any(|pair| pair[0].column() == pair[1].column()) {
            let groups = tests.chunk_by(|a, b| a.column() == b.column());
            tests = groups
                .flat_map(|group| self.merged(is_and, group).map_or_else(|| group.into(), |one| vec![one]))
                .collect();
        }

        fn column_of(clause: &Clause) -> Option<(Option<usize>, &[u8])> {
            clause.guard().map(Test::column)
        }
        clauses.sort_by(|a, b| column_of(a).cmp(&column_of(b)));
        let (mut rest, mut clauses) = (None::<Tree>, clauses.into_iter());
        while let Some(len) = clauses.as_slice().chunk_by(|a, b| column_of(a) == column_of(b)).next().map(<[_]>::len) {
            let branched = self.branched(is_and, &clauses.as_slice()[..len]);
            let is_left_as_it_is = branched.is_none();
            let unchanged =
                clauses.by_ref().take(len).filter(|_| is_left_as_it_is).map(|clause| clause.into_tree(!is_and));
            rest = rest.into_iter().chain(branched).chain(unchanged).reduce(|left, right| left.join(right, is_and));
        }
        Clause { tests, rest }
    }

    /// One test for several on a column.
    fn merged(&mut self, is_and: bool, tests: &[Test]) -> Option<Test> {
        if tests.len() == 1 {
            return None;
        }
        let leaf =
            self.sweep(is_and, &Vec::from_iter(tests), |_, live| Some(Outcome::Always(live.is_empty() == is_and)))?;
        Some(Test(Shared::new(leaf), true))
    }

    /// One leaf with branches, for clauses that have guards on one column.
    fn branched(&mut self, is_and: bool, clauses: &[Clause]) -> Option<Tree> {
        let guards = clauses.iter().map(Clause::guard).collect::<Option<Vec<_>>>()?;
        // A leaf on a variant's field fails for every other variant, while an `or` that starts with it may still hold there.
        let hides_other_variants = is_and && !guards[0].0.variant.is_empty();
        if clauses.len() < FEWEST_TO_BRANCH || self.level == MOST_LEVELS || hides_other_variants {
            return None;
        }
        self.level += 1;
        let leaf = self.sweep(is_and, &guards, |simplifier, live| {
            let mut operands = Operands::new(is_and);
            for Clause { tests, rest } in live.iter().map(|&index| &clauses[index]) {
                simplifier.spend(tests.len() + rest.as_ref().map_or(0, |rest| rest.leaves().count()))?;
                operands.push(Clause { tests: tests[1..].into(), rest: rest.clone() });
            }
            Some(if live.is_empty() { Outcome::Always(is_and) } else { Outcome::Branch(simplifier.tree_of(operands)) })
        });
        self.level -= 1;
        leaf.map(Tree::new)
    }

    /// Makes a leaf that is cut wherever one of the tests is. For each segment, `outcome` is given the positions of
    /// the tests that matter there: those that hold under an `or`, and those that fail under an `and`.
    fn sweep(
        &mut self,
        is_and: bool,
        tests: &[&Test],
        mut outcome: impl FnMut(&mut Self, &BTreeSet<usize>) -> Option<Outcome>,
    ) -> Option<Partition> {
        self.spend(tests.iter().map(|test| test.0.segments.len()).sum())?;
        let mut changes = Vec::new();
        for (index, Test(leaf, wanted)) in tests.iter().enumerate() {
            changes.extend(leaf.segments.iter().map(|segment| {
                let matters = (segment.answer == Some(*wanted)) != is_and;
                (leaf.start(segment), index, matters, segment.is_point)
            }));
        }
        changes.sort_by_key(|&(start, ..)| start);

        let (column, variant) = tests[0].column();
        let (mut builder, mut live) = (PartitionBuilder::new(column, variant.into(), Some(false)), BTreeSet::new());
        for changes in changes.chunk_by(|a, b| a.0 == b.0) {
            for &(_, index, matters, _) in changes {
                _ = if matters { live.insert(index) } else { live.remove(&index) };
            }
            let (start, is_point) = (changes[0].0, changes.iter().any(|&(.., is_point)| is_point));
            match outcome(self, &live)? {
                Outcome::Always(holds) if !is_point && builder.ends_with_span(Some(holds)) => {}
                Outcome::Always(holds) => builder.push(start, Some(holds), is_point),
                Outcome::Branch(branch) => builder.push_branch(start, branch, is_point),
            }
        }
        Some(builder.finish())
    }

    fn spend(&mut self, cost: usize) -> Option<()> {
        self.budget.checked_sub(cost).map(|left| self.budget = left)
    }
}

/// What a new leaf says in one segment.
enum Outcome {
    Always(bool),
    Branch(Tree),
}
