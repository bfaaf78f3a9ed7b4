//! Chains edges into loops that pass no point twice.

/// Finds the loops among edges between `count` points. Edges that lie on no loop are left out.
///
/// An edge from a point that is `directed` is followed only forward, and cancels one that runs back along it. Any
/// other is followed either way, and cancels its like. So the wall between two solids that touch leaves no trace.
pub fn chain(count: usize, mut edges: Vec<[u32; 2]>, directed: impl Fn(u32) -> bool) -> Vec<Vec<u32>> {
    let sorted = |&[a, b]: &[u32; 2]| [a.min(b), a.max(b)];
    edges.retain(|[from, to]| from != to);
    edges.sort_unstable_by_key(sorted);
    let mut exits = Exits { first: vec![None; count], links: Vec::new(), used: Vec::new() };
    for equal in edges.chunk_by(|a, b| sorted(a) == sorted(b)) {
        let [low, high] = sorted(&equal[0]);
        if directed(low) {
            let rising = equal.iter().filter(|edge| edge[0] == low).count();
            let way = if 2 * rising > equal.len() { [low, high] } else { [high, low] };
            (0..equal.len().abs_diff(2 * rising)).for_each(|_| exits.add(&[way]));
        } else if equal.len() % 2 == 1 {
            exits.add(&[[low, high], [high, low]]);
        }
    }

    let (mut loops, mut path, mut on_path) = (Vec::new(), Vec::new(), vec![false; count]);
    for start in 0..count as u32 {
        path.push(start);
        while let Some(&point) = path.last() {
            on_path[point as usize] = true;
            match exits.take(point) {
                Some(next) if on_path[next as usize] => {
                    let met = path.iter().rposition(|&point| point == next).expect("the point is on the path");
                    loops.push(path[met..].to_vec());
                    path.drain(met + 1..).for_each(|point| on_path[point as usize] = false);
                }
                Some(next) => path.push(next),
                None => {
                    on_path[point as usize] = false;
                    path.pop();
                }
            }
        }
    }
    loops
}

/// Each point of a loop with the next one.
pub fn edges<T: Copy>(points: &[T]) -> impl Iterator<Item = [T; 2]> + Clone {
    points.iter().zip(points.iter().cycle().skip(1)).map(|(&from, &to)| [from, to])
}

/// The ways out of each point, as linked lists.
struct Exits {
    first: Vec<Option<u32>>,
    links: Vec<Link>,
    /// For each edge, whether it has been followed.
    used: Vec<bool>,
}

#[derive(Clone, Copy)]
struct Link {
    to: u32,
    edge: u32,
    next: Option<u32>,
}

impl Exits {
    /// Adds an edge that can be followed once, in any of these ways.
    fn add(&mut self, ways: &[[u32; 2]]) {
        for &[from, to] in ways {
            let next = self.first[from as usize].replace(self.links.len() as u32);
            self.links.push(Link { to, edge: self.used.len() as u32, next });
        }
        self.used.push(false);
    }

    /// Follows an edge from a point, if it has one left.
    fn take(&mut self, from: u32) -> Option<u32> {
        loop {
            let link = self.links[self.first[from as usize]? as usize];
            self.first[from as usize] = link.next;
            if !std::mem::replace(&mut self.used[link.edge as usize], true) {
                return Some(link.to);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sorted_loops(edges: &[[u32; 2]], directed: bool) -> Vec<Vec<u32>> {
        let mut loops = chain(6, edges.to_vec(), |_| directed);
        loops.iter_mut().for_each(|points| points.sort_unstable());
        loops.sort();
        loops
    }

    #[test]
    fn a_figure_of_eight_is_two_loops_and_a_loose_end_is_none() {
        let edges = [[0, 1], [1, 2], [2, 3], [3, 4], [4, 2], [2, 0], [1, 5], [3, 3]];
        for directed in [true, false] {
            assert_eq!(sorted_loops(&edges, directed), [[0, 1, 2], [2, 3, 4]]);
        }
    }

    #[test]
    fn loops_that_share_an_edge_become_one() {
        let edges = [[0, 1], [1, 2], [2, 0], [2, 1], [1, 3], [3, 2]];
        for directed in [true, false] {
            assert_eq!(sorted_loops(&edges, directed), [[0, 1, 2, 3]]);
        }
    }
}
