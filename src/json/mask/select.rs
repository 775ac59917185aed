//! Which rule each scalar of a document falls under. Where a rule could be read two ways, both
//! readings match, since a miss leaves a value in clear.

use super::Hit;
use crate::json::paths::{NodeId, PathTree, Step, is_path, steps};
use crate::json::scanner::{Kind, Scanner, Token, Visitor};
use crate::json::strings::name_meaning;
use crate::{Error, Result};

/// The root of the paths.
const DOCUMENT: NodeId = 0;
/// The root of the names, from which a step may be taken at any depth.
const ANYWHERE: NodeId = 1;

/// A call's place, or `None` for leaving a value as it is.
type Treatment = Option<u32>;

#[derive(Clone, Copy)]
struct Target {
    /// Of two rules for one value, the lower rank wins.
    rank: Rank,
    treatment: Treatment,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rank {
    Path { wildcards: usize, rule: usize },
    DottedName,
    Name,
}

pub struct Selectors {
    tree: PathTree<true>,
    /// For each node, the rule that ends there.
    targets: Vec<Option<Target>>,
}

impl Selectors {
    /// Each rule is a name or a path, and the place of its call or `None` for `keep`.
    pub fn new<'a>(rules: impl IntoIterator<Item = (&'a str, Option<u32>)>) -> Result<Self> {
        let mut selectors = Self { tree: PathTree::default(), targets: vec![None; 2] };
        selectors.tree.add_root();
        selectors.tree.add_root();
        for (rule, (text, treatment)) in rules.into_iter().enumerate() {
            let own = steps(text)?;
            let wildcards = own.iter().filter(|step| **step == Step::Any).count();
            let (root, rank) = match is_path(text) {
                true => (DOCUMENT, Rank::Path { wildcards, rule }),
                // A bare `id=keep` must not open a hole in every masked object that has an `id`.
                false if treatment.is_none() => continue,
                false => (ANYWHERE, Rank::Name),
            };
            if selectors.target(root, &own).replace(Target { rank, treatment }).is_some() {
                return Err(Error::call(format!("the rules name {text:?} twice")));
            }
            // `user.tel` may be one name, or a path whose `$.` was forgotten.
            if rank == Rank::Name
                && let Ok(dotted @ [Step::Name(_), _, ..]) = steps(&format!("$.{text}")).as_deref()
            {
                let target = Target { rank: Rank::DottedName, treatment };
                selectors.target(ANYWHERE, dotted).get_or_insert(target);
            }
        }
        Ok(selectors)
    }

    fn target(&mut self, root: NodeId, steps: &[Step<'_>]) -> &mut Option<Target> {
        let node = steps.iter().fold(root, |node, &step| self.tree.add_step(node, step));
        self.targets.resize(self.tree.nodes.len(), None);
        &mut self.targets[node]
    }
}

/// A node that the way to a value has led to.
#[derive(Clone, Copy)]
struct State {
    node: NodeId,
    /// It has been carried into an array, so that `$.users.tel` finds the `tel` of every user.
    is_carried: bool,
}

/// An open container.
#[derive(Clone, Copy, Default)]
struct Frame {
    treatment: Treatment,
    /// Its part of [`Selection::states`]. Those of its current child follow.
    first_state: usize,
    end_state: usize,
    elements: usize,
}

/// Buffers that are kept from one document to the next.
#[derive(Default)]
pub struct Selection {
    outer: Vec<Frame>,
    states: Vec<State>,
    spare: Vec<u8>,
}

impl Selection {
    /// Adds the scalars that some call applies to. `None` if the text is malformed, or a lone
    /// scalar with no rule: that may be a raw value, or a whole document encoded as a string.
    pub fn find(&mut self, selectors: &Selectors, text: &[u8], hits: &mut Vec<Hit>) -> Option<()> {
        let mut scanner = Scanner::new(text);
        let whole = selectors.targets[DOCUMENT];
        if whole.is_none() && !matches!(scanner.peek()?, b'{' | b'[') {
            return None;
        }
        self.outer.clear();
        self.states.clear();
        if selectors.tree.nodes[DOCUMENT].has_steps {
            self.states.push(State { node: DOCUMENT, is_carried: false });
        }
        let treatment = whole.and_then(|target| target.treatment);
        let frame = Frame::default();
        scanner.walk(0, &mut Walk { selectors, text, selection: self, hits, frame, treatment })?;
        scanner.finish()
    }

    /// Takes every step from a container's states to one of its children, and gives the best rule
    /// that ends there.
    #[inline(never)]
    fn advance(&mut self, selectors: &Selectors, frame: Frame, child: Child<'_>) -> Option<Target> {
        let mut best = None;
        for place in frame.first_state..frame.end_state {
            let State { node: id, is_carried } = self.states[place];
            let node = &selectors.tree.nodes[id];
            let exact = match child {
                Child::Member(text, name) => {
                    node.names.get(name_meaning(text, name, &mut self.spare))
                }
                Child::Element(index) => {
                    if !node.names.is_empty() {
                        self.states.push(State { node: id, is_carried: true });
                    }
                    node.indexes.get(&index).copied().filter(|_| !is_carried)
                }
            };
            for next in [exact, node.any.filter(|_| !is_carried)].into_iter().flatten() {
                best = better(best, self.arrive(selectors, next));
            }
        }
        best
    }

    #[inline(always)]
    fn arrive(&mut self, selectors: &Selectors, node: NodeId) -> Option<Target> {
        if selectors.tree.nodes[node].has_steps {
            self.states.push(State { node, is_carried: false });
        }
        selectors.targets[node]
    }
}

#[inline(always)]
fn better(one: Option<Target>, other: Option<Target>) -> Option<Target> {
    match (one, other) {
        (Some(one), Some(other)) => Some(if other.rank < one.rank { other } else { one }),
        _ => one.or(other),
    }
}

#[derive(Clone, Copy)]
enum Child<'a> {
    Member(&'a [u8], Token),
    Element(usize),
}

struct Walk<'a> {
    selectors: &'a Selectors,
    text: &'a [u8],
    selection: &'a mut Selection,
    hits: &'a mut Vec<Hit>,
    frame: Frame,
    /// For the value that comes next.
    treatment: Treatment,
}

impl Walk<'_> {
    #[inline(always)]
    fn step(&mut self, child: Child<'_>, named: Option<NodeId>) {
        self.selection.states.truncate(self.frame.end_state);
        self.treatment = self.frame.treatment;
        let named = named.and_then(|node| self.selection.arrive(self.selectors, node));
        if self.frame.first_state < self.frame.end_state {
            let target = better(self.selection.advance(self.selectors, self.frame, child), named);
            self.treatment = target.map_or(self.treatment, |target| target.treatment);
        } else if let Some(target) = named {
            self.treatment = target.treatment;
        }
    }
}

impl Visitor for Walk<'_> {
    #[inline(always)]
    fn open(&mut self) {
        self.selection.outer.push(self.frame);
        let (first_state, end_state) = (self.frame.end_state, self.selection.states.len());
        self.frame = Frame { treatment: self.treatment, first_state, end_state, elements: 0 };
    }

    #[inline(always)]
    fn member(&mut self, name: Token) {
        let meaning = name_meaning(self.text, name, &mut self.selection.spare);
        let named = self.selectors.tree.nodes[ANYWHERE].names.get(meaning);
        self.step(Child::Member(self.text, name), named);
    }

    #[inline(always)]
    fn element(&mut self) {
        self.step(Child::Element(self.frame.elements), None);
        self.frame.elements += 1;
    }

    #[inline(always)]
    fn scalar(&mut self, token: Token) {
        if let Some(call) = self.treatment
            && token.kind != Kind::Null
        {
            self.hits.push(Hit { token, call, row: 0 });
        }
    }

    #[inline(always)]
    fn close(&mut self) {
        self.frame = self.selection.outer.pop().unwrap_or_default();
    }
}
