//! Finds ways over a navmesh: A* among its polygons, and then a string pulled tight through the edges between them.

use super::{Navmesh, Polygon, Spot, nearest_on};
use backlot_document::components::Stride;
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// A jump counts as so many metres more than it covers.
const JUMP_COST: f32 = 3.0;

/// The ways that a body can take.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct Able {
    pub crouch: bool,
    pub crawl: bool,
    /// The furthest that it jumps down; with `None` it does not jump.
    pub jump: Option<f32>,
}

impl Able {
    pub const ALL: Self = Self {
        crouch: true,
        crawl: true,
        jump: Some(f32::MAX),
    };

    pub(super) fn takes(self, polygon: &Polygon) -> bool {
        [true, true, self.crouch, self.crawl][polygon.stride as usize]
    }
}

/// A corner of a way, and whether that is reached by a jump.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Step {
    pub to: Spot,
    pub jump: bool,
}

#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Way {
    /// Without its start.
    pub steps: Vec<Step>,
    /// Otherwise it ends as near to its goal as can be reached.
    pub arrives: bool,
}

#[derive(Clone, Copy)]
enum Entry {
    Start,
    Edge([Vec3; 2]),
    Jump(Vec3),
}

#[derive(Clone, Copy)]
struct Visit {
    spot: Spot,
    cost: f32,
    /// The visit before it.
    from: usize,
    entry: Entry,
    closed: bool,
}

/// The polygons that a search has reached, each by its cheapest way.
struct Reached {
    visits: Vec<Visit>,
    /// For each polygon, one more than the index of its visit.
    of: Vec<u32>,
}

impl Reached {
    fn find(&self, polygon: u32) -> Option<usize> {
        (*self.of.get(polygon as usize)? as usize).checked_sub(1)
    }

    fn cost_of(&self, spot: Spot) -> Option<f32> {
        self.find(spot.polygon)
            .map(|at| self.visits[at].cost + self.visits[at].spot.at.distance(spot.at))
    }

    fn steps(&self, last: usize, end: Vec3) -> Vec<Step> {
        let back = std::iter::successors(Some(last), |at| (*at > 0).then(|| self.visits[*at].from));
        let mut steps = Vec::new();
        let mut gates = Vec::new();
        let mut start = self.visits[0].spot.at;
        for visit in Vec::from_iter(back).into_iter().rev().map(|at| self.visits[at]) {
            match visit.entry {
                Entry::Start => {}
                Entry::Edge(ends) => gates.push((ends, visit.spot.polygon)),
                Entry::Jump(from) => {
                    gates.push(([from; 2], self.visits[visit.from].spot.polygon));
                    pull(start, &std::mem::take(&mut gates), &mut steps);
                    steps.push(Step {
                        to: visit.spot,
                        jump: true,
                    });
                    start = visit.spot.at;
                }
            }
        }
        gates.push(([end; 2], self.visits[last].spot.polygon));
        pull(start, &gates, &mut steps);
        steps
    }
}

/// The corners of the shortest line through some gates, of which the last is a point. Each has the polygon behind it.
fn pull(mut apex: Vec3, gates: &[([Vec3; 2], u32)], steps: &mut Vec<Step>) {
    // The two sides of the funnel, each with its gate.
    let mut sides = [(apex, 0); 2];
    let mut next = 0;
    'gates: while let Some((ends, _)) = gates.get(next) {
        // One that the funnel begins in is behind it, whichever side rounding has put that on.
        let is_passed =
            sides.iter().all(|(corner, _)| *corner == apex) && nearest_on(*ends, apex).xz().distance(apex.xz()) < 0.01;
        if !is_passed {
            for (side, sign) in [(0, 1.0), (1, -1.0)] {
                let turn = |from: Vec3| (from - apex).xz().perp_dot((ends[side] - apex).xz()) * sign;
                let (other, gate) = sides[1 - side];
                if turn(other) > 0.0 {
                    steps.push(Step {
                        to: Spot {
                            at: other,
                            polygon: gates[gate].1,
                        },
                        jump: false,
                    });
                    (apex, sides, next) = (other, [(other, gate); 2], gate + 1);
                    continue 'gates;
                } else if turn(sides[side].0) >= 0.0 {
                    sides[side] = (ends[side], next);
                }
            }
        }
        next += 1;
    }
    steps.extend(gates.last().map(|([at, _], polygon)| Step {
        to: Spot {
            at: *at,
            polygon: *polygon,
        },
        jump: false,
    }));
}

impl Navmesh {
    /// Goes outwards until it has the goal, or all that costs less than `most`.
    fn explore(&self, start: Spot, goal: Option<Spot>, most: f32, able: Able) -> Reached {
        let first = Visit {
            spot: start,
            cost: 0.0,
            from: 0,
            entry: Entry::Start,
            closed: false,
        };
        let mut reached = Reached {
            visits: vec![first],
            of: vec![0; self.polygons.len()],
        };
        if let Some(slot) = reached.of.get_mut(start.polygon as usize) {
            *slot = 1;
        }
        // The bits of positive floats are in their order.
        let mut open = BinaryHeap::from([Reverse((0u32, 0usize))]);
        while let Some(Reverse((_, from))) = open.pop() {
            let Visit { spot, cost, closed, .. } = reached.visits[from];
            reached.visits[from].closed = true;
            if goal.is_some_and(|goal| goal.polygon == spot.polygon) {
                break;
            }
            if closed {
                continue;
            }
            let Some(here) = self.polygons.get(spot.polygon as usize) else {
                continue;
            };
            let toil = [1.0, 1.0, 1.5, 2.5][here.stride as usize];
            let edges = here.edges().filter_map(|(edge, beyond)| {
                let to = Spot {
                    at: nearest_on(edge, spot.at),
                    polygon: beyond?,
                };
                Some((to, spot.at.distance(to.at) * toil, Entry::Edge(edge)))
            });
            let jumps = here
                .jumps
                .iter()
                .filter(|jump| able.jump.is_some_and(|most| jump.from.y - jump.to.at.y <= most));
            let jumps = jumps.map(|jump| {
                (
                    jump.to,
                    spot.at.distance(jump.from) * toil + jump.from.distance(jump.to.at) + JUMP_COST,
                    Entry::Jump(jump.from),
                )
            });
            for (spot, more, entry) in edges
                .chain(jumps)
                .filter(|(spot, ..)| able.takes(&self.polygons[spot.polygon as usize]))
            {
                let visit = Visit {
                    spot,
                    cost: cost + more,
                    from,
                    entry,
                    closed: false,
                };
                let known = reached.find(spot.polygon);
                let guess = |visit: &Visit| visit.cost + goal.map_or(0.0, |goal| goal.at.distance(visit.spot.at));
                if guess(&visit) > most
                    || known.is_some_and(|at| reached.visits[at].closed || guess(&reached.visits[at]) <= guess(&visit))
                {
                    continue;
                }
                let at = known.unwrap_or(reached.visits.len());
                reached.visits.resize(reached.visits.len().max(at + 1), visit);
                (reached.visits[at], reached.of[spot.polygon as usize]) = (visit, at as u32 + 1);
                open.push(Reverse((guess(&visit).to_bits(), at)));
            }
        }
        reached
    }

    /// Whether there is a way that costs no more than so many metres.
    pub fn joins(&self, from: Spot, to: Spot, most: f32) -> bool {
        self.explore(from, Some(to), most, Able::ALL)
            .cost_of(to)
            .is_some_and(|cost| cost <= most)
    }

    pub fn way(&self, from: Spot, to: Spot, able: Able) -> Way {
        let reached = self.explore(from, Some(to), f32::MAX, able);
        let end = |at: usize| {
            self.polygons
                .get(reached.visits[at].spot.polygon as usize)
                .map_or(from.at, |polygon| polygon.nearest(to.at))
        };
        let nearest = || {
            (0..reached.visits.len())
                .min_by_key(|at| end(*at).distance_squared(to.at).to_bits())
                .unwrap_or(0)
        };
        let (last, arrives) = reached
            .find(to.polygon)
            .map_or_else(|| (nearest(), false), |at| (at, true));
        Way {
            steps: self.without_detours(from, &reached.steps(last, end(last))),
            arrives,
        }
    }

    /// Leaves out the corners that only the choice of polygons has put in a way, as where four meet in the open.
    fn without_detours(&self, mut from: Spot, steps: &[Step]) -> Vec<Step> {
        let mut kept = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            let next = steps.get(index + 1).filter(|next| !step.jump && !next.jump);
            if !next.is_some_and(|next| self.is_straight_walk(from, next.to)) {
                kept.push(*step);
                from = step.to;
            }
        }
        kept
    }

    /// Whether the line between two spots stays on polygons where an agent can stand.
    fn is_straight_walk(&self, from: Spot, to: Spot) -> bool {
        const SLACK: f32 = 0.002;
        let length = from.at.xz().distance(to.at.xz());
        let ahead = (to.at - from.at).xz().normalize_or(Vec2::X);
        let meets = |edge: [Vec3; 2]| {
            // Along the line, and across it.
            let [a, b] = edge
                .map(|end| (end - from.at).xz())
                .map(|end| Vec2::new(ahead.dot(end), ahead.perp_dot(end)));
            a.min(b).cmple(Vec2::new(length, 0.0) + SLACK).all() && a.max(b).cmpge(Vec2::splat(-SLACK)).all()
        };
        let mut crossed = vec![from.polygon];
        let mut next = 0;
        while let Some(&index) = crossed.get(next) {
            if index == to.polygon {
                return true;
            }
            next += 1;
            let Some(polygon) = self
                .polygons
                .get(index as usize)
                .filter(|polygon| polygon.stride == Stride::Walk)
            else {
                continue;
            };
            for (edge, beyond) in polygon.edges() {
                if let Some(beyond) = beyond.filter(|beyond| meets(edge) && !crossed.contains(beyond)) {
                    crossed.push(beyond);
                }
            }
        }
        false
    }

    /// To a place within reach where it can stand, which `chance`, from 0 to 1, picks. All ground is about as likely.
    pub(crate) fn stroll(&self, from: Spot, (most, able): (f32, Able), mut chance: impl FnMut() -> f32) -> Option<Way> {
        let reached = self.explore(from, None, most, able);
        let ground = |visit: &Visit| self.polygons.get(visit.spot.polygon as usize);
        let weight = |visit: &Visit| {
            ground(visit).map_or(0.0, |polygon| {
                polygon.area() * if polygon.stride == Stride::Walk { 1.0 } else { 1e-3 }
            })
        };
        let mut left = chance() * reached.visits.iter().map(weight).sum::<f32>();
        let last = reached.visits.iter().position(|visit| {
            left -= weight(visit);
            left <= 0.0
        })?;
        let visit = reached.visits[last];
        let corners = &ground(&reached.visits[last])?.corners;
        let shares = Vec::from_iter(corners.iter().map(|_| chance()).map(|roll| roll * roll * roll + 1e-3));
        let point = corners
            .iter()
            .zip(&shares)
            .map(|((at, _), share)| at * share)
            .sum::<Vec3>()
            / shares.iter().sum::<f32>();
        Some(Way {
            steps: reached.steps(last, visit.spot.at.move_towards(point, most - visit.cost)),
            arrives: true,
        })
    }

    /// To the place that is furthest from a danger by the ways that there are, of those that it gets to first.
    pub(crate) fn escape(&self, from: Spot, danger: Spot, able: Able) -> Option<Way> {
        const FURTHEST: f32 = 60.0;
        let ours = self.explore(from, None, FURTHEST, able);
        let other = self.explore(danger, None, 1.5 * FURTHEST, Able::ALL);
        let safety = |spot: Spot| {
            other
                .cost_of(spot)
                .unwrap_or_else(|| 2.0 * FURTHEST + spot.at.distance(danger.at))
        };
        let is_ahead = |at: usize| at == 0 || ours.visits[at].cost < safety(ours.visits[at].spot);
        let corners_of = |at: usize| {
            let polygon = ours.visits[at].spot.polygon;
            let ground = self.polygons.get(ours.visits[at].spot.polygon as usize)?;
            let centre = ground.centre();
            let spots = ground.corners.iter().map(|(at, _)| Spot {
                at: at.move_towards(centre, 0.4),
                polygon,
            });
            let spots = spots.filter(|spot| ours.cost_of(*spot).is_some_and(|cost| cost < safety(*spot)));
            Some(Vec::from_iter(spots.map(|spot| (safety(spot), at, spot.at))))
        };
        let mut best = Vec::from_iter(
            (0..ours.visits.len())
                .filter(|at| is_ahead(*at))
                .filter_map(corners_of)
                .flatten(),
        );
        best.sort_by(|a, b| b.0.total_cmp(&a.0));
        // A search's costs are those of a slack string, so the best few are measured tight.
        let measured = |(rough, at, end): (f32, usize, Vec3)| {
            let steps = other
                .find(ours.visits[at].spot.polygon)
                .map(|last| other.steps(last, end));
            let stride = |(from, far): (Vec3, f32), step: &Step| (step.to.at, far + from.distance(step.to.at));
            (
                steps.map_or(rough, |all| all.iter().fold((danger.at, 0.0), stride).1),
                at,
                end,
            )
        };
        let (_, last, end) = best
            .into_iter()
            .take(16)
            .map(measured)
            .max_by(|a, b| a.0.total_cmp(&b.0))?;
        Some(Way {
            steps: ours.steps(last, end),
            arrives: true,
        })
    }
}
