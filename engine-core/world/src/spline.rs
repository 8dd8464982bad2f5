//! A 2D path made ready: its outline, and the triangles of the ground that is drawn along it.

use backlot_document::components::{Ground, Path};
use backlot_document::{AssetPath, Bounds, Document, outline};
use glam::{BVec2, Vec2, vec2};

/// An edge picture is broken at a corner that turns by more than the angle with this cosine, and bent round any other.
const SHARPEST_BEND: f32 = 0.3;
/// The width, in pixels, of an open path that has no picture at all.
const BARE_WIDTH: f32 = 4.0;

/// The triangles that show one picture.
#[derive(Debug)]
pub(crate) struct Patch {
    /// Without one they are a plain colour.
    pub picture: Option<AssetPath>,
    pub repeat: BVec2,
    /// Whether the ground's colour multiplies it.
    pub is_fill: bool,
    pub triangles: Vec<[Point; 3]>,
}

/// All is in its entity's own space.
#[derive(Debug)]
#[non_exhaustive]
pub struct Spline {
    /// A closed one runs clockwise, and an open one ends to the right of where it begins. So its outside is on its left.
    pub outline: Vec<Vec2>,
    /// What it covers, pictures included.
    pub bounds: Option<Bounds>,
    /// From the back to the front.
    pub(crate) patches: Vec<Patch>,
}

#[derive(Clone, Copy, PartialEq)]
enum Facing {
    Up,
    Sideways,
    Down,
}

/// A part of the outline that faces one way and has no sharp corner.
struct Stretch {
    facing: Facing,
    points: Vec<Vec2>,
    /// Whether it goes all the way round.
    is_ring: bool,
}

/// A corner of a triangle: its position, and where on the picture that is.
type Point = (Vec2, Vec2);

fn add_quad(to: &mut Vec<[Point; 3]>, [a, b, c, d]: [Point; 4]) {
    to.extend([[a, b, c], [a, c, d]]);
}

/// `level` is the cosine of the steepest top.
fn stretches(outline: &[Vec2], is_closed: bool, level: f32) -> Vec<Stretch> {
    let way = |[from, to]: [Vec2; 2]| (to - from).normalize_or_zero();
    let facing = |side: [Vec2; 2]| match way(side).x {
        across if across >= level => Facing::Up,
        across if across <= -level => Facing::Down,
        _ => Facing::Sideways,
    };
    let goes_on = |before: [Vec2; 2], after: [Vec2; 2]| {
        facing(before) == facing(after) && way(before).dot(way(after)) > SHARPEST_BEND
    };
    let mut sides: Vec<[Vec2; 2]> = outline::sides(outline).collect();
    let mut is_ring = false;
    if is_closed {
        let count = sides.len();
        let first_break = (0..count).find(|at| !goes_on(sides[(at + count - 1) % count], sides[*at]));
        is_ring = first_break.is_none();
        sides.rotate_left(first_break.unwrap_or_default());
    } else {
        sides.pop();
    }
    let stretch = |sides: &[[Vec2; 2]]| Stretch {
        facing: facing(sides[0]),
        points: std::iter::once(sides[0][0])
            .chain(sides.iter().map(|[_, to]| *to))
            .collect(),
        is_ring,
    };
    sides.chunk_by(|a, b| goes_on(*a, *b)).map(stretch).collect()
}

/// How an edge picture lies on the outline.
#[derive(Clone, Copy)]
struct Band {
    /// In the scene.
    size: Vec2,
    overhang: f32,
}

impl Band {
    /// The picture's top and bottom at a point of the outline, `along` pictures from its left.
    fn rib(self, at: Vec2, outwards: Vec2, along: f32) -> [Point; 2] {
        [0.0, 1.0].map(|down| (at + outwards * self.size.y * (self.overhang - down), vec2(along, down)))
    }

    /// The picture is stretched a little, so that a stretch holds it a whole number of times and its cap fits on.
    fn add_strip(self, stretch: &Stretch, to: &mut Vec<[Point; 3]>) {
        let points = &stretch.points;
        let normals: Vec<Vec2> = points
            .array_windows()
            .map(|[a, b]| -(b - a).perp().normalize_or_zero())
            .collect();
        let length: f32 = points.array_windows().map(|[a, b]| a.distance(*b)).sum();
        let times = length / self.size.x;
        let per_pixel = if times < 0.75 { times } else { times.round() } / length;
        let last = normals.len() - 1;
        let [before_first, after_last] = if stretch.is_ring { [last, 0] } else { [0, last] };
        let mut gone = 0.0;
        let mut ribs = Vec::with_capacity(points.len());
        for (index, point) in points.iter().enumerate() {
            let before = normals[index.checked_sub(1).unwrap_or(before_first)];
            let after = normals[if index > last { after_last } else { index }];
            gone += point.distance(points[index.saturating_sub(1)]);
            ribs.push(self.rib(*point, (before + after) / (1.0 + before.dot(after)), gone * per_pixel));
        }
        for [[a, d], [b, c]] in ribs.array_windows() {
            add_quad(to, [*a, *b, *c, *d]);
        }
    }

    fn add_caps(self, stretch: &Stretch, to: &mut Vec<[Point; 3]>) {
        let ([first, second, ..], [.., last_but_one, last]) = (&stretch.points[..], &stretch.points[..]) else {
            return;
        };
        for (end, inner, side) in [(first, second, 1.0), (last, last_but_one, -1.0)] {
            let onwards = (end - inner).normalize_or_zero();
            let outwards = onwards.perp() * side;
            let [a, d] = self.rib(*end, outwards, 0.0);
            let [b, c] = self.rib(end + onwards * self.size.x, outwards, 1.0);
            add_quad(to, [a, b, c, d]);
        }
    }
}

fn patches(outline: &[Vec2], is_closed: bool, ground: &Ground, assets: &Document) -> Vec<Patch> {
    let size_of = |picture: &Option<AssetPath>| {
        let size = assets.image(picture.as_ref()?)?.frame(0)?.size;
        Some(size.as_vec2().max(Vec2::ONE) * ground.picture_scale.clamp(0.01, 100.0))
    };
    let band_of = |picture: &Option<AssetPath>| {
        Some(Band {
            size: size_of(picture)?,
            overhang: ground.overhang.clamp(0.0, 1.0),
        })
    };
    let mut patches = Vec::new();
    let mut add = |picture: &Option<AssetPath>, repeat: BVec2, is_fill: bool, triangles: Vec<[Point; 3]>| {
        if !triangles.is_empty() {
            patches.push(Patch {
                picture: picture.clone(),
                repeat,
                is_fill,
                triangles,
            });
        }
    };
    let stretches = stretches(
        outline,
        is_closed,
        Vec2::from_angle(ground.steepest.to_radians()).x - 1e-4,
    );
    let edges = [
        (Facing::Down, &ground.underside),
        (Facing::Sideways, &ground.sides),
        (Facing::Up, &ground.top),
    ];

    let mut fill = Vec::new();
    if is_closed {
        let size = size_of(&ground.fill).unwrap_or(Vec2::ONE);
        for piece in outline::trapezoids(outline) {
            add_quad(&mut fill, piece.map(|corner| (corner, corner / size)));
        }
    } else if band_of(&ground.top).is_none() {
        let band = Band {
            size: size_of(&ground.fill).unwrap_or(Vec2::splat(BARE_WIDTH)),
            overhang: 0.0,
        };
        for stretch in &stretches {
            band.add_strip(stretch, &mut fill);
        }
    }
    add(&ground.fill, BVec2::TRUE, true, fill);

    for (facing, picture) in edges {
        // An open path has no fill that could stand in for a picture.
        let picture = if picture.is_none() && !is_closed {
            &ground.top
        } else {
            picture
        };
        let Some(band) = band_of(picture) else { continue };
        let mut strips = Vec::new();
        for stretch in stretches.iter().filter(|stretch| stretch.facing == facing) {
            band.add_strip(stretch, &mut strips);
        }
        add(picture, BVec2::new(true, false), false, strips);
    }
    if let Some(band) = band_of(&ground.cap) {
        let mut caps = Vec::new();
        for stretch in stretches
            .iter()
            .filter(|stretch| stretch.facing == Facing::Up && !stretch.is_ring)
        {
            band.add_caps(stretch, &mut caps);
        }
        add(&ground.cap, BVec2::FALSE, false, caps);
    }
    patches
}

impl Spline {
    /// Whether its fill or one of its edge pictures lies over a point.
    pub fn covers(&self, point: Vec2) -> bool {
        let mut triangles = self.patches.iter().flat_map(|patch| &patch.triangles);
        triangles.any(|triangle| outline::contains(&triangle.map(|(position, _)| position), point))
    }
    pub(crate) fn new(path: &Path, ground: Option<&Ground>, assets: &Document) -> Self {
        let mut outline = path.outline();
        let is_backwards = match outline[..] {
            [first, .., last] if !path.closed => last.x < first.x,
            _ => outline::area(&outline) < 0.0,
        };
        if is_backwards {
            outline.reverse();
        }
        let patches = match ground {
            Some(ground) if outline.len() > 1 => patches(&outline, path.closed, ground, assets),
            _ => Vec::new(),
        };
        let drawn = patches
            .iter()
            .flat_map(|patch| patch.triangles.iter().flatten().map(|(position, _)| *position));
        Self {
            bounds: Bounds::around(drawn.chain(outline.iter().copied())),
            outline,
            patches,
        }
    }
}
