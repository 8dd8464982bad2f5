//! Aseprite's blend modes. Their formulas are those of PDF and CSS, with three more.

use glam::Vec3;

/// Red, green, blue and straight alpha.
pub(super) type Pixel = [u8; 4];
pub(super) const CLEAR: Pixel = [0; 4];

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum BlendMode {
    Normal,
    Multiply,
    Screen,
    Overlay,
    Darken,
    Lighten,
    ColorDodge,
    ColorBurn,
    HardLight,
    SoftLight,
    Difference,
    Exclusion,
    Hue,
    Saturation,
    Color,
    Luminosity,
    Addition,
    Subtract,
    Divide,
}

impl BlendMode {
    pub(super) fn from_number(number: u16) -> Option<Self> {
        const ALL: [BlendMode; 19] = [
            BlendMode::Normal,
            BlendMode::Multiply,
            BlendMode::Screen,
            BlendMode::Overlay,
            BlendMode::Darken,
            BlendMode::Lighten,
            BlendMode::ColorDodge,
            BlendMode::ColorBurn,
            BlendMode::HardLight,
            BlendMode::SoftLight,
            BlendMode::Difference,
            BlendMode::Exclusion,
            BlendMode::Hue,
            BlendMode::Saturation,
            BlendMode::Color,
            BlendMode::Luminosity,
            BlendMode::Addition,
            BlendMode::Subtract,
            BlendMode::Divide,
        ];
        ALL.get(usize::from(number)).copied()
    }

    pub(super) fn blend(self, below: Pixel, above: Pixel, opacity: u8) -> Pixel {
        let alpha = scale(above[3], opacity);
        if alpha == 0 {
            return below;
        }
        let plain = over(below, [above[0], above[1], above[2], alpha]);
        if self == Self::Normal || below[3] == 0 {
            return plain;
        }
        let mixed = self.mix(color(below), color(above));
        let [red, green, blue] = (mixed * 255.0).round().to_array().map(|value| value as u8);
        let blended = over(below, [red, green, blue, alpha]);
        // The mode counts as far as there is something below. Aseprite weighs that in these two steps, where PDF has one.
        let first = between(plain, blended, below[3]);
        between(first, blended, scale(below[3], alpha))
    }

    /// The colour that two opaque ones give.
    fn mix(self, below: Vec3, above: Vec3) -> Vec3 {
        let each = |mix: fn(f32, f32) -> f32| Vec3::from_array([0, 1, 2].map(|at| mix(below[at], above[at])));
        match self {
            Self::Normal => above,
            Self::Multiply => below * above,
            Self::Screen => below + above - below * above,
            Self::Overlay => each(|below, above| hard_light(above, below)),
            Self::Darken => below.min(above),
            Self::Lighten => below.max(above),
            Self::ColorDodge => each(|below, above| divide(below, 1.0 - above)),
            Self::ColorBurn => each(|below, above| 1.0 - divide(1.0 - below, above)),
            Self::HardLight => each(hard_light),
            Self::SoftLight => each(soft_light),
            Self::Difference => (below - above).abs(),
            Self::Exclusion => below + above - 2.0 * below * above,
            Self::Hue => with_luminosity(with_saturation(above, saturation(below)), luminosity(below)),
            Self::Saturation => with_luminosity(with_saturation(below, saturation(above)), luminosity(below)),
            Self::Color => with_luminosity(above, luminosity(below)),
            Self::Luminosity => with_luminosity(below, luminosity(above)),
            Self::Addition => (below + above).min(Vec3::ONE),
            Self::Subtract => (below - above).max(Vec3::ZERO),
            Self::Divide => each(divide),
        }
    }
}

/// The product of two shares of 255.
pub(super) fn scale(value: u8, share: u8) -> u8 {
    ((u32::from(value) * u32::from(share) + 127) / 255) as u8
}

fn color(pixel: Pixel) -> Vec3 {
    Vec3::new(pixel[0].into(), pixel[1].into(), pixel[2].into()) / 255.0
}

/// Normal blending, in whole numbers so that it rounds as Aseprite's does.
fn over(below: Pixel, above: Pixel) -> Pixel {
    if below[3] == 0 || above[3] == u8::MAX {
        return above;
    }
    let alpha = below[3] + scale(u8::MAX - below[3], above[3]);
    let channel = |at: usize| {
        let change = i32::from(above[at]) - i32::from(below[at]);
        (i32::from(below[at]) + change * i32::from(above[3]) / i32::from(alpha)) as u8
    };
    [channel(0), channel(1), channel(2), alpha]
}

fn between(from: Pixel, to: Pixel, share: u8) -> Pixel {
    [0, 1, 2, 3].map(|at| {
        let change = f32::from(to[at]) - f32::from(from[at]);
        (f32::from(from[at]) + change * f32::from(share) / 255.0).round() as u8
    })
}

fn divide(value: f32, by: f32) -> f32 {
    if value == 0.0 { 0.0 } else { (value / by).min(1.0) }
}

fn hard_light(below: f32, above: f32) -> f32 {
    if above <= 0.5 {
        2.0 * below * above
    } else {
        1.0 - 2.0 * (1.0 - below) * (1.0 - above)
    }
}

fn soft_light(below: f32, above: f32) -> f32 {
    let strength = 2.0 * above - 1.0;
    if strength <= 0.0 {
        return below + strength * below * (1.0 - below);
    }
    let lightest = if below <= 0.25 {
        ((16.0 * below - 12.0) * below + 4.0) * below
    } else {
        below.sqrt()
    };
    below + strength * (lightest - below)
}

fn luminosity(color: Vec3) -> f32 {
    color.dot(Vec3::new(0.3, 0.59, 0.11))
}

fn saturation(color: Vec3) -> f32 {
    color.max_element() - color.min_element()
}

fn with_saturation(color: Vec3, wanted: f32) -> Vec3 {
    if saturation(color) == 0.0 {
        return Vec3::ZERO;
    }
    (color - color.min_element()) * wanted / saturation(color)
}

/// A colour that would leave the range moves towards its grey.
fn with_luminosity(color: Vec3, wanted: f32) -> Vec3 {
    let from_grey = color - luminosity(color);
    let mut share: f32 = 1.0;
    if from_grey.min_element() < -wanted {
        share = share.min(-wanted / from_grey.min_element());
    }
    if from_grey.max_element() > (1.0 - wanted).max(0.0) {
        share = share.min((1.0 - wanted) / from_grey.max_element());
    }
    from_grey * share + wanted
}
