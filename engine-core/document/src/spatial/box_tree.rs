//! A tree of boxes that finds the items in a volume or along a ray. The items under a node lie together, so a node that
//! is wholly inside a volume costs no further tests.

use super::aabb::{Aabb, Overlap, Ray};

const LEAF: usize = 8;

#[derive(Clone, Debug)]
struct Node {
    bounds: Aabb,
    items: std::ops::Range<usize>,
    /// The index of its second child; the first follows it. 0 for a leaf.
    second: usize,
}

#[derive(Clone, Debug, Default)]
pub struct BoxTree {
    nodes: Vec<Node>,
    items: Vec<(Aabb, u32)>,
}

impl BoxTree {
    pub fn new(items: Vec<(Aabb, u32)>) -> Self {
        let mut tree = Self {
            nodes: Vec::with_capacity(items.len() / 2),
            items,
        };
        if let Some(room) = Aabb::around(tree.items.iter().map(|(bounds, _)| bounds.centre())) {
            tree.split(0..tree.items.len(), room);
        }
        tree
    }

    /// `room` holds the items' centres. Returns the bounds of the new node.
    fn split(&mut self, range: std::ops::Range<usize>, room: Aabb) -> Aabb {
        let index = self.nodes.len();
        let items = &mut self.items[range.clone()];
        self.nodes.push(Node {
            bounds: room,
            items: range.clone(),
            second: 0,
        });
        let bounds = if items.len() <= LEAF {
            items
                .iter()
                .map(|(bounds, _)| *bounds)
                .reduce(Aabb::union)
                .unwrap_or(room)
        } else {
            let axis = room.size().max_position();
            let half = items.len() / 2;
            let middle = |(bounds, _): &(Aabb, u32)| bounds.min[axis] + bounds.max[axis];
            let (_, median, _) = items.select_nth_unstable_by(half, |a, b| middle(a).total_cmp(&middle(b)));
            let cut = middle(median) / 2.0;
            let mut low = room;
            let mut high = room;
            low.max[axis] = cut;
            high.min[axis] = cut;
            let first = self.split(range.start..range.start + half, low);
            self.nodes[index].second = self.nodes.len();
            first.union(self.split(range.start + half..range.end, high))
        };
        self.nodes[index].bounds = bounds;
        bounds
    }

    /// Calls `found` for each item that `test` does not put outside.
    #[inline]
    pub fn visit(&self, test: impl Fn(&Aabb) -> Overlap, mut found: impl FnMut(&Aabb, u32)) {
        if self.nodes.is_empty() {
            return;
        }
        let mut stack = vec![0];
        while let Some(index) = stack.pop() {
            let node = &self.nodes[index];
            match test(&node.bounds) {
                Overlap::Outside => {}
                Overlap::Partly if node.second > 0 => stack.extend([node.second, index + 1]),
                overlap => {
                    for (bounds, item) in &self.items[node.items.clone()] {
                        if overlap == Overlap::Inside || test(bounds) != Overlap::Outside {
                            found(bounds, *item);
                        }
                    }
                }
            }
        }
    }

    /// Offers `hit` the items whose boxes a ray enters before `limit`, roughly the nearest first. It answers with the
    /// distance of a hit, and nothing further away is then offered.
    pub fn cast(&self, ray: Ray, mut limit: f32, mut hit: impl FnMut(u32) -> Option<f32>) {
        let entering = ray.entering();
        let reach = |index: usize| Some((entering(&self.nodes.get(index)?.bounds)?, index));
        let Some(root) = reach(0) else { return };
        let mut stack = vec![root];
        while let Some((distance, index)) = stack.pop() {
            let node = &self.nodes[index];
            if distance > limit {
                continue;
            }
            if node.second > 0 {
                let a = reach(index + 1);
                let b = reach(node.second);
                stack.extend(if a > b { [a, b] } else { [b, a] }.into_iter().flatten());
                continue;
            }
            for (bounds, item) in &self.items[node.items.clone()] {
                if entering(bounds).is_some_and(|distance| distance <= limit) {
                    limit = hit(*item).map_or(limit, |distance| distance.min(limit));
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use glam::Vec3;

    #[test]
    fn it_finds_what_testing_every_box_does() {
        let mut rng = fastrand::Rng::with_seed(4);
        let mut point = |size: f32| Vec3::from_array([0; 3].map(|_| (rng.f32() - 0.5) * size));
        let boxes: Vec<_> = (0..900)
            .map(|item| (point(40.0), point(6.0), item))
            .map(|(at, size, item)| (Aabb::spanning(at, at + size), item))
            .collect();
        let tree = BoxTree::new(boxes.clone());
        for _ in 0..100 {
            let volume = Aabb::spanning(point(40.0), point(40.0));
            let mut found = Vec::new();
            tree.visit(
                |bounds| {
                    if bounds.overlaps(volume) {
                        Overlap::Partly
                    } else {
                        Overlap::Outside
                    }
                },
                |_, item| found.push(item),
            );
            found.sort();
            assert!(
                found.into_iter().eq(boxes
                    .iter()
                    .filter(|(bounds, _)| bounds.overlaps(volume))
                    .map(|(_, item)| *item))
            );

            let ray = Ray {
                origin: point(60.0),
                direction: point(1.0),
            };
            let mut nearest = f32::MAX;
            tree.cast(ray, f32::MAX, |item| {
                ray.entering()(&boxes[item as usize].0).inspect(|at| nearest = nearest.min(*at))
            });
            assert_eq!(
                nearest,
                boxes
                    .iter()
                    .filter_map(|(bounds, _)| ray.entering()(bounds))
                    .fold(f32::MAX, f32::min)
            );
        }
    }
}
