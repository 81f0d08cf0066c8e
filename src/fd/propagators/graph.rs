//! Directed graphs as packed adjacency lists, and their strongly connected components.

/// Nodes are numbered in the order they are added.
#[derive(Default)]
pub struct Graph {
    ends: Vec<usize>,
    targets: Vec<usize>,
}

impl Graph {
    pub fn add_node(&mut self, successors: impl IntoIterator<Item = usize>) {
        self.targets.extend(successors);
        self.ends.push(self.targets.len());
    }

    pub fn len(&self) -> usize {
        self.ends.len()
    }

    pub fn successors(&self, node: usize) -> &[usize] {
        &self.targets
            [node.checked_sub(1).map_or(0, |previous| self.ends[previous])..self.ends[node]]
    }

    /// For each node, the root of its component: Tarjan's algorithm, with a stack of its own.
    pub fn components(&self) -> Vec<usize> {
        const NONE: usize = usize::MAX;
        let mut root_of = vec![NONE; self.len()];
        let mut place = vec![NONE; self.len()];
        let mut open = Vec::new();
        // A node, its successors still to visit, and the lowest place in `open` that it reaches.
        let mut path = Vec::new();
        for start in 0..self.len() {
            let mut entering = (place[start] == NONE).then_some(start);
            loop {
                if let Some(node) = entering.take() {
                    place[node] = open.len();
                    open.push(node);
                    path.push((node, self.successors(node).iter(), place[node]));
                }
                let Some((node, successors, lowest)) = path.last_mut() else { break };
                match successors.next() {
                    Some(&next) if place[next] == NONE => entering = Some(next),
                    Some(&next) if root_of[next] == NONE => *lowest = place[next].min(*lowest),
                    Some(_) => {}
                    None => {
                        let (node, lowest) = (*node, *lowest);
                        path.pop();
                        if lowest == place[node] {
                            open.drain(lowest..).for_each(|member| root_of[member] = node);
                        } else if let Some((_, _, above)) = path.last_mut() {
                            *above = lowest.min(*above);
                        }
                    }
                }
            }
        }
        root_of
    }
}
