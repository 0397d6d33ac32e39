//! Finds the ways from direct dependencies to a package, at a cost that all the answers of a question share.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, VecDeque};
use std::sync::OnceLock;

/// The packages in all the chains of one answer. Without it, they could be quadratic in the graph.
const MAX_LINKS: usize = 100_000;
/// What the answers about one project share, and the least that each of them gets.
const SHARED_LINKS: usize = 500_000;
const MIN_LINKS: usize = 200;
/// The same for the edges that their searches follow, on top of one pass over the graph.
const SHARED_STEPS: usize = 4_000_000;
const MIN_STEPS: usize = 1_000;

/// A graph of packages, each known by its place.
pub(crate) struct ChainIndex {
    dependencies: Vec<Vec<usize>>,
    dependents: Vec<Vec<usize>>,
    edges: usize,
    starts: Vec<Option<Start>>,
    /// Made when it is first needed.
    best: OnceLock<Vec<Option<BestWay>>>,
}

/// A direct dependency.
#[derive(Clone, Copy)]
pub(crate) struct Start {
    /// A chain from a lesser one comes first, whatever its length.
    pub(crate) rank: (bool, bool),
    /// Decides between chains of one rank and length.
    pub(crate) order: usize,
    /// How many manifests declare it.
    pub(crate) declarations: usize,
}

#[derive(Clone, Copy)]
struct BestWay {
    start: usize,
    previous: Option<usize>,
    length: usize,
}

pub(crate) struct Chain {
    /// From a direct dependency to the package.
    pub(crate) places: Vec<usize>,
    /// How many of its start's declarations there is room for.
    pub(crate) declarations: usize,
}

/// What an answer has no room for.
#[derive(Default)]
pub(crate) struct Omitted {
    /// Chains that were found, one for each manifest that declares a start.
    pub(crate) chains: usize,
    /// The packages that follow the start of the first chain.
    pub(crate) links: usize,
    /// Whether the search stopped early, so that not all chains were found.
    pub(crate) is_unfinished: bool,
}

/// For each package that leads to a target, the next on the shortest way.
struct Search {
    next: HashMap<usize, Option<usize>>,
    /// Each direct dependency among them: its place, and the length of its chain.
    starts: Vec<(Start, usize, usize)>,
    is_finished: bool,
}

impl ChainIndex {
    pub(crate) fn new(dependencies: Vec<Vec<usize>>, starts: Vec<Option<Start>>) -> Self {
        let mut dependents = vec![Vec::new(); dependencies.len()];
        for (parent, children) in dependencies.iter().enumerate() {
            for &child in children {
                dependents[child].push(parent);
            }
        }
        let edges = dependencies.iter().map(Vec::len).sum();
        Self { dependencies, dependents, edges, starts, best: OnceLock::new() }
    }

    /// The shortest chain from each direct dependency, the best first, for one of so many `answers`.
    pub(crate) fn chains_to(&self, target: usize, answers: usize) -> (Vec<Chain>, Omitted) {
        let answers = answers.max(1);
        let share = (SHARED_LINKS / answers).max(MIN_LINKS);
        let room = share.min(MAX_LINKS);
        let longest = if answers == 1 { usize::MAX } else { share };
        let search = self.search(target, ((SHARED_STEPS + self.edges) / answers).max(MIN_STEPS));
        let mut omitted = Omitted { is_unfinished: !search.is_finished, ..Omitted::default() };

        let best = if search.is_finished { None } else { self.best_ways()[target] };
        let unreached = best.filter(|best| !search.next.contains_key(&best.start));
        let unreached = unreached.and_then(|best| Some((self.starts[best.start]?, best.start, best.length)));
        let mut chains = Vec::new();
        let mut links = 0;
        for (start, place, length) in unreached.into_iter().chain(search.starts) {
            links += length + start.declarations - 1;
            if links > room && place != target && !chains.is_empty() {
                omitted.chains += start.declarations;
                continue;
            }
            let hidden = length.saturating_sub(longest);
            let rest: Vec<usize> = match search.next.get(&place) {
                Some(&second) => std::iter::successors(second, |place| search.next[place]).skip(hidden).collect(),
                None => self.end_of_best_way(target, length - hidden - 1),
            };
            let declarations = if place == target { start.declarations } else { start.declarations.min(room) };
            omitted.links += hidden;
            omitted.chains += start.declarations - declarations;
            chains.push(Chain { places: [vec![place], rest].concat(), declarations });
        }
        (chains, omitted)
    }

    /// Backwards from `target`, along at most `steps` edges.
    fn search(&self, target: usize, mut steps: usize) -> Search {
        let mut next = HashMap::from([(target, None)]);
        let mut reached = vec![(target, 1)];
        let mut is_finished = true;
        let mut done = 0;
        while let Some(&(place, length)) = reached.get(done).filter(|_| is_finished) {
            let parents = &self.dependents[place];
            for &parent in parents.iter().take(steps) {
                if let Entry::Vacant(unreached) = next.entry(parent) {
                    unreached.insert(Some(place));
                    reached.push((parent, length + 1));
                }
            }
            is_finished = parents.len() <= steps;
            steps = steps.saturating_sub(parents.len());
            done += 1;
        }
        let direct = reached.into_iter().filter_map(|(place, length)| Some((self.starts[place]?, place, length)));
        let mut starts: Vec<_> = direct.collect();
        starts.sort_unstable_by_key(|(start, _, length)| (start.rank, *length, start.order));
        Search { next, starts, is_finished }
    }

    /// The last `count` packages of the best way to `target`.
    fn end_of_best_way(&self, target: usize, count: usize) -> Vec<usize> {
        let upward = std::iter::successors(Some(target), |place| self.best_ways()[*place]?.previous);
        let mut places: Vec<usize> = upward.take(count).collect();
        places.reverse();
        places
    }

    /// The direct dependency that the first chain to `place` starts at.
    pub(crate) fn start(&self, place: usize) -> Option<usize> {
        Some(self.best_ways()[place]?.start)
    }

    /// The package before `place` on its first chain.
    pub(crate) fn parent(&self, place: usize) -> Option<usize> {
        self.best_ways()[place]?.previous
    }

    /// One search forwards gives the first chain of every package.
    fn best_ways(&self) -> &[Option<BestWay>] {
        self.best.get_or_init(|| {
            let direct = self.starts.iter().zip(0..).filter_map(|(start, place)| Some(((*start)?, place)));
            let mut starts: Vec<(Start, usize)> = direct.collect();
            starts.sort_unstable_by_key(|(start, _)| (start.rank, start.order));
            let mut ways = vec![None; self.starts.len()];
            for of_one_rank in starts.chunk_by(|a, b| a.0.rank == b.0.rank) {
                let first = |&(_, start): &(Start, usize)| (start, BestWay { start, previous: None, length: 1 });
                let mut pending: VecDeque<_> = of_one_rank.iter().map(first).collect();
                while let Some((place, way)) = pending.pop_front() {
                    if ways[place].is_none() {
                        ways[place] = Some(way);
                        let onward = BestWay { previous: Some(place), length: way.length + 1, ..way };
                        pending.extend(self.dependencies[place].iter().map(|&child| (child, onward)));
                    }
                }
            }
            (0..ways.len()).map(|place| self.through_first_parent(&ways, place)).collect()
        })
    }

    /// Of equally good ways, the one that a search backwards would take.
    fn through_first_parent(&self, ways: &[Option<BestWay>], place: usize) -> Option<BestWay> {
        let way = ways[place]?;
        let is_on_it = |before: BestWay| before.start == way.start && before.length + 1 == way.length;
        let previous = self.dependents[place].iter().copied().find(|&parent| ways[parent].is_some_and(is_on_it));
        Some(BestWay { previous, ..way })
    }
}

impl Omitted {
    /// For the answer's `notes`.
    pub(crate) fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.links > 0 {
            notes.push(format!("the chain leaves out the {} packages after its first", self.links));
        }
        if self.is_unfinished {
            notes.push("other chains may be left out; ask about this package alone for more".to_owned());
        } else if self.chains > 0 {
            notes.push(format!("{} longer chains are left out", self.chains));
        }
        notes
    }
}
