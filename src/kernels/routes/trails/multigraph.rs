//! Small multigraphs as sorted lists of bundles, and a naming of their vertices that alike graphs
//! tend to share.

use crate::math::word_size::hash_pair;

/// Graphs of at most this many vertices can be renamed.
pub const SMALL: usize = 16;

/// Parallel edges: their lower end, their higher end, and how many.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Bundle(pub u32, pub u32, pub u32);

#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Multigraph(Vec<Bundle>);

impl Multigraph {
    pub fn bundles(&self) -> &[Bundle] {
        &self.0
    }

    pub fn add(&mut self, a: u32, b: u32, edges: u32) {
        match self.0.binary_search_by_key(&(a.min(b), a.max(b)), |bundle| (bundle.0, bundle.1)) {
            Ok(index) => self.0[index].2 += edges,
            Err(index) => self.0.insert(index, Bundle(a.min(b), a.max(b), edges)),
        }
    }

    /// A copy with one edge fewer in a bundle.
    pub fn without(&self, index: usize) -> Self {
        let mut rest = self.clone();
        rest.take(index);
        rest
    }

    pub fn take(&mut self, index: usize) {
        self.0[index].2 -= 1;
        if self.0[index].2 == 0 {
            self.0.remove(index);
        }
    }

    pub fn degree(&self, vertex: u32) -> u32 {
        let touching = self.0.iter().filter(|bundle| bundle.0 == vertex || bundle.1 == vertex);
        touching.map(|bundle| bundle.2).sum()
    }

    /// Renames the vertices `first..end` among themselves, those of least degree first; any earlier
    /// one keeps its name.
    ///
    /// Colors are refined by the neighbors' colors, and a tie is broken by singling out its
    /// first vertex. Alike graphs then agree unless tied vertices were not truly alike, which
    /// costs time but never the count.
    pub fn rename(&mut self, first: u32, end: u32) {
        let base = end.saturating_sub(SMALL as u32);
        let free = (first - base) as usize..(end - base) as usize;
        let slot = |vertex: u32| (vertex - base) as usize;
        let mut degrees = [0; SMALL];
        for &Bundle(a, b, edges) in &self.0 {
            degrees[slot(a)] += edges;
            degrees[slot(b)] += edges;
        }
        let mut colors: [u64; SMALL] =
            std::array::from_fn(|vertex| u64::from(free.contains(&vertex)));
        let mut order: [usize; SMALL] = std::array::from_fn(|vertex| vertex);
        let order = &mut order[free.clone()];
        let mut ties = usize::MAX;
        loop {
            let old = colors;
            for &Bundle(a, b, edges) in &self.0 {
                for (own, other) in [(slot(a), slot(b)), (slot(b), slot(a))] {
                    let hash = hash_pair(old[other], edges.into());
                    colors[own] = colors[own].wrapping_add(hash ^ hash >> 29);
                }
            }
            order.sort_unstable_by_key(|&vertex| (degrees[vertex], colors[vertex], vertex));
            let is_tie = |pair: &&[usize]| colors[pair[0]] == colors[pair[1]];
            let mut tied = order.windows(2).filter(is_tie).map(|pair| pair[0]);
            let Some(first_tied) = tied.next() else { break };
            let now = 1 + tied.count();
            // Refinement has stopped breaking ties, so one vertex is singled out.
            if now >= ties {
                colors[first_tied] = hash_pair(colors[first_tied], now as u64);
            }
            ties = now;
        }
        let mut names: [u32; SMALL] = std::array::from_fn(|vertex| base + vertex as u32);
        for (&vertex, name) in order.iter().zip(first..) {
            names[vertex] = name;
        }
        for Bundle(a, b, _) in &mut self.0 {
            let one = names[slot(*a)];
            let other = names[slot(*b)];
            *a = one.min(other);
            *b = one.max(other);
        }
        self.0.sort_unstable();
    }
}
