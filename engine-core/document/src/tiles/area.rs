//! A set of cells, kept as runs along rows, and the shapes that tools draw.

use super::cell::{Cell, CellRect};
use super::layer::Tiles;
use glam::{IVec2, ivec2};

/// The cells of one row from `left` to `right`, both included.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Span {
    pub y: i32,
    pub left: i32,
    pub right: i32,
}

impl Span {
    pub fn start(self) -> IVec2 {
        ivec2(self.left, self.y)
    }

    pub fn width(self) -> usize {
        (self.right - self.left + 1) as usize
    }

    pub fn rect(self) -> CellRect {
        CellRect {
            min: self.start(),
            max: ivec2(self.right, self.y),
        }
    }
}

/// Its spans are sorted, and no two touch.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Area(Vec<Span>);

impl Area {
    pub fn from_spans(spans: impl IntoIterator<Item = Span>) -> Self {
        let mut spans: Vec<Span> = spans.into_iter().filter(|span| span.left <= span.right).collect();
        spans.sort_unstable();
        spans.dedup_by(|next, kept| {
            let joins = next.y == kept.y && next.left <= kept.right + 1;
            if joins {
                kept.right = kept.right.max(next.right);
            }
            joins
        });
        Self(spans)
    }

    pub fn from_cells(cells: impl IntoIterator<Item = IVec2>) -> Self {
        Self::from_spans(cells.into_iter().map(|at| Span {
            y: at.y,
            left: at.x,
            right: at.x,
        }))
    }

    pub fn rectangle(rect: CellRect) -> Self {
        Self(
            (rect.min.y..=rect.max.y)
                .map(|y| Span {
                    y,
                    left: rect.min.x,
                    right: rect.max.x,
                })
                .collect(),
        )
    }

    /// The cells whose centres lie in the ellipse that fills `rect`.
    pub fn ellipse(rect: CellRect) -> Self {
        let radius = rect.size().as_dvec2() / 2.0;
        let centre = (rect.min + rect.max).as_dvec2() / 2.0;
        Self::from_spans((rect.min.y..=rect.max.y).map(|y| {
            let half = (radius.x * (1.0 - ((f64::from(y) - centre.y) / radius.y).powi(2)).sqrt()).max(0.5);
            Span {
                y,
                left: (centre.x - half).ceil() as i32,
                right: (centre.x + half).floor() as i32,
            }
        }))
    }

    pub fn spans(&self) -> &[Span] {
        &self.0
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn count(&self) -> u64 {
        self.0.iter().map(|span| span.width() as u64).sum()
    }

    pub fn cells(&self) -> impl Iterator<Item = IVec2> {
        self.0.iter().flat_map(|span| span.rect().cells())
    }

    pub fn bounds(&self) -> Option<CellRect> {
        self.0.iter().map(|span| span.rect()).reduce(CellRect::union)
    }

    /// The spans that overlap one.
    fn under(&self, span: Span) -> &[Span] {
        let from = self
            .0
            .partition_point(|other| (other.y, other.right) < (span.y, span.left));
        &self.0[from..self
            .0
            .partition_point(|other| (other.y, other.left) <= (span.y, span.right))]
    }

    pub fn contains(&self, at: IVec2) -> bool {
        !self
            .under(Span {
                y: at.y,
                left: at.x,
                right: at.x,
            })
            .is_empty()
    }

    /// For each cell of a span, whether the area has it.
    pub fn mask(&self, span: Span) -> Vec<bool> {
        let mut mask = vec![false; span.width()];
        for over in self.under(span) {
            mask[(over.left.max(span.left) - span.left) as usize..=(over.right.min(span.right) - span.left) as usize]
                .fill(true);
        }
        mask
    }

    /// With every cell that touches it, at a corner too.
    pub fn grown(&self) -> Self {
        Self::from_spans(self.0.iter().flat_map(|span| {
            [-1, 0, 1].map(|dy| Span {
                y: span.y + dy,
                left: span.left - 1,
                right: span.right + 1,
            })
        }))
    }

    pub fn shifted(&self, by: IVec2) -> Self {
        Self(
            self.0
                .iter()
                .map(|span| Span {
                    y: span.y + by.y,
                    left: span.left + by.x,
                    right: span.right + by.x,
                })
                .collect(),
        )
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::from_spans(self.0.iter().chain(&other.0).copied())
    }

    pub fn intersection(&self, other: &Self) -> Self {
        let common = |span: &Span| {
            let span = *span;
            other.under(span).iter().map(move |over| Span {
                left: span.left.max(over.left),
                right: span.right.min(over.right),
                ..span
            })
        };
        Self(self.0.iter().flat_map(common).collect())
    }

    pub fn within(&self, rect: CellRect) -> Self {
        let rows = self.0.iter().filter(|span| (rect.min.y..=rect.max.y).contains(&span.y));
        Self::from_spans(rows.map(|span| Span {
            left: span.left.max(rect.min.x),
            right: span.right.min(rect.max.x),
            ..*span
        }))
    }

    pub fn without(&self, other: &Self) -> Self {
        let mut spans = Vec::new();
        for mut rest in self.0.iter().copied() {
            for hole in other.under(rest) {
                spans.push(Span {
                    right: hole.left - 1,
                    ..rest
                });
                rest.left = hole.right + 1;
            }
            spans.push(rest);
        }
        Self::from_spans(spans)
    }
}

impl Tiles {
    pub fn erase(&mut self, area: &Area) {
        let Some(bounds) = area.bounds() else { return };
        self.unstack(bounds, |at| area.contains(at));
        let Some(painted) = self.bounds().and_then(|painted| painted.intersection(bounds)) else {
            return;
        };
        let empty = vec![Cell::EMPTY; painted.size().x as usize];
        for span in area.within(painted).spans() {
            self.set_row(span.start(), &empty[..span.width()]);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn areas_combine_as_sets_do() {
        let mut rng = fastrand::Rng::with_seed(3);
        let field = CellRect::spanning(IVec2::splat(-6), IVec2::splat(6));
        for _ in 0..50 {
            let [a, b] = [(); 2].map(|()| Area::from_cells(field.cells().filter(|_| rng.u8(..3) > 0)));
            let expect = |keep: fn(bool, bool) -> bool| {
                Area::from_cells(field.cells().filter(|at| keep(a.contains(*at), b.contains(*at))))
            };
            assert_eq!(a.union(&b), expect(|a, b| a || b));
            assert_eq!(a.intersection(&b), expect(|a, b| a && b));
            assert_eq!(a.without(&b), expect(|a, b| a && !b));
        }
    }
}
