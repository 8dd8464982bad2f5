//! A designer's WGSL. It is joined to the renderer's own, whose names are given a prefix so that the two cannot clash.

use backlot_document::{AssetPath, Blob, Color, Component, Document, Field, FieldKind, MOST_PARAMETERS};
use glam::Vec4;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use wgpu::naga;

pub(crate) const PREFIX: &str = "backlot_";
const PIXEL: &str = "struct Pixel { color: vec4f, uv: vec2f, position: vec3f, normal: vec3f, time: f32 }\n";

/// The renderer's source for a kind of scene, and what joins a shader to that.
#[derive(Clone, Copy)]
pub(crate) struct Host(pub &'static [&'static str], pub &'static str);

pub(crate) const FLAT: Host = Host(&[include_str!("quad.wgsl")], include_str!("shaded.wgsl"));
pub(crate) const SPATIAL: Host = Host(
    &[
        include_str!("spatial/common.wgsl"),
        include_str!("spatial/objects.wgsl"),
    ],
    include_str!("spatial/shaded.wgsl"),
);

/// The time, and then each parameter.
pub(crate) type Parameters = [[f32; 4]; MOST_PARAMETERS + 1];

fn prefixed(source: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let declared = |line: &'_ str| {
        let mut words = line
            .split(|letter| !is_word(letter))
            .filter(|word| !word.is_empty() && *word != "uniform");
        words
            .find(|word| ["fn", "struct", "const", "var"].contains(word))
            .and(words.next())
            .map(str::to_owned)
    };
    let names: HashSet<String> = source
        .lines()
        .filter(|line| !line.starts_with([' ', '/']))
        .filter_map(declared)
        .collect();
    let (mut all, mut last) = (String::new(), ' ');
    for piece in source.split_inclusive(|letter| !is_word(letter)) {
        if last != '@' && names.contains(piece.trim_end_matches(|letter| !is_word(letter))) {
            all += PREFIX;
        }
        all += piece;
        last = piece.chars().next_back().unwrap_or(' ');
    }
    all
}

/// A shader that compiles.
pub(crate) struct Shader {
    pub source: Blob,
    fields: Vec<Field>,
}

impl Shader {
    /// The designer's text comes first, so that its lines keep their numbers.
    fn joined(&self, Host(host_source, joint): Host) -> String {
        let setting = |(at, field): (usize, &Field)| {
            let parts = match field.kind {
                FieldKind::Vector { size, .. } => size,
                FieldKind::Color => 4,
                _ => 1,
            };
            format!("{} = {PREFIX}all[{}].{};", field.name, at + 1, &"xyzw"[..parts])
        };
        let settings: String = self.fields.iter().enumerate().map(setting).collect();
        let take = format!(
            "fn {PREFIX}take({PREFIX}all: array<vec4f, {}>) {{ {settings} }}\n",
            MOST_PARAMETERS + 1
        );
        [
            self.source.text(),
            "\n",
            PIXEL,
            &take,
            joint,
            &prefixed(&host_source.concat()),
        ]
        .concat()
    }

    /// Fails with a line and a cause.
    fn new(source: &Blob) -> Result<Self, (usize, String)> {
        let shader = Self {
            source: source.clone(),
            fields: source.fields(),
        };
        let line_of = |word: &str| {
            source
                .text()
                .lines()
                .position(|line| line.split("//").next().is_some_and(|code| code.contains(word)))
                .map(|at| at + 1)
        };
        let own_line =
            line_of("fn shade").ok_or((1, "it needs a function: fn shade(pixel: Pixel) -> vec4f".to_owned()))?;
        for word in ["@group", "override ", "@vertex", "@fragment", "@compute", "enable "] {
            line_of(word).map_or(Ok(()), |line| {
                Err((
                    line,
                    format!("{} has no place here; declare a parameter as var<private>", word.trim()),
                ))
            })?;
        }
        for text in [FLAT, SPATIAL].map(|host| shader.joined(host)) {
            let line = |place: Option<naga::SourceLocation>| {
                place
                    .map(|location| location.line_number as usize)
                    .filter(|line| *line <= source.text().lines().count())
                    .unwrap_or(own_line)
            };
            let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
                let is_outside = error
                    .location(&text)
                    .is_some_and(|location| location.offset as usize > source.text().len());
                let hint = if is_outside {
                    "; is a bracket left open, or is shade not fn shade(pixel: Pixel) -> vec4f?"
                } else {
                    ""
                };
                (line(error.location(&text)), format!("{}{hint}", error.message()))
            })?;
            let mut validator =
                naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
            validator.validate(&module).map_err(|error| {
                let causes =
                    std::iter::successors(Some(error.as_inner() as &dyn std::error::Error), |cause| cause.source());
                (
                    line(error.spans().last().map(|(span, _)| span.location(&text))),
                    causes.last().map(ToString::to_string).unwrap_or_default(),
                )
            })?;
        }
        Ok(shader)
    }

    pub(crate) fn module(&self, device: &wgpu::Device, host: Host) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(self.joined(host).into()),
        })
    }

    pub(crate) fn parameters(&self, values: &Component, seconds: f32) -> Parameters {
        let mut all = [[seconds, 0.0, 0.0, 0.0]; MOST_PARAMETERS + 1];
        for (numbers, field) in all[1..].iter_mut().zip(&self.fields) {
            let value = values
                .untyped_fields()
                .and_then(|fields| fields.get(&field.name))
                .unwrap_or(&field.default);
            *numbers = match value.as_str() {
                Some(digits) => Color::try_from(digits.to_owned())
                    .map_or(Vec4::ONE, Color::to_unit)
                    .into(),
                None => std::array::from_fn(|at| value.as_f64().or(value[at].as_f64()).unwrap_or_default() as f32),
            };
        }
        all
    }
}

/// The line and the cause of a shader's first fault.
pub fn check_shader(source: &Blob) -> Option<(usize, String)> {
    Shader::new(source).err()
}

/// For each file, the text that was last tried and the last that compiled.
#[derive(Default)]
pub(crate) struct Shaders(HashMap<String, (u64, Option<Arc<Shader>>)>);

impl Shaders {
    pub(crate) fn of(&mut self, component: &Component, assets: &Document) -> Option<Arc<Shader>> {
        let source = assets.blob(&AssetPath::try_from(component.name().to_owned()).ok()?)?;
        let (tried, good) = self.0.entry(component.name().into()).or_default();
        if std::mem::replace(tried, source.key()) != source.key() {
            *good = Shader::new(source).ok().map(Arc::new).or(good.take());
        }
        good.clone()
    }

    /// Whether a text is still in use.
    pub(crate) fn holds(&self, key: u64) -> bool {
        self.0
            .values()
            .any(|(_, good)| good.as_ref().is_some_and(|shader| shader.source.key() == key))
    }
}
