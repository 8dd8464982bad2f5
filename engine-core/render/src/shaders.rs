//! A designer's WGSL. It is joined to the renderer's own, whose names are given a prefix so that the two cannot clash.

use backlot_document::{AssetPath, Blob, Color, Component, Document, Field, FieldKind, MOST_PARAMETERS};
use glam::Vec4;
use std::collections::{HashMap, HashSet};
use std::sync::Arc;
use wgpu::naga;

pub(crate) const PREFIX: &str = "backlot_";
const PIXEL: &str = "struct Pixel { color: vec4f, uv: vec2f, position: vec3f, normal: vec3f, time: f32 }\n";

const VERTEX: &str = "struct Vertex { position: vec3f, local: vec3f, normal: vec3f, uv: vec2f, time: f32 }\n";
const PLAIN_SHADE: &str = "fn shade(pixel: Pixel) -> vec4f { return pixel.color; }\n";
const PICTURE_SIZE: &str = "fn picture_size() -> vec2f { return backlot_picture_size(); }\n";

/// The renderer's source for a kind of scene, and what joins a shader to that.
#[derive(Clone, Copy)]
pub(crate) struct Host {
    pub sources: &'static [&'static str],
    joint: &'static str,
}

pub(crate) const FLAT: Host = Host {
    sources: &[include_str!("quads/quad.wgsl"), include_str!("quads/triangle.wgsl")],
    joint: include_str!("quads/shaded.wgsl"),
};
pub(crate) const SPATIAL: Host = Host {
    sources: &[
        include_str!("spatial/wgsl/common.wgsl"),
        include_str!("spatial/wgsl/objects.wgsl"),
    ],
    joint: include_str!("spatial/wgsl/shaded.wgsl"),
};

/// The words that only the renderer's own source may use.
const RESERVED: [&str; 6] = ["@group", "override ", "@vertex", "@fragment", "@compute", "enable "];

#[derive(Debug, thiserror::Error)]
enum Fault {
    #[error("it needs a function: fn shade(pixel: Pixel) -> vec4f, or fn vertex(point: Vertex) -> vec3f")]
    NoShadeFunction,
    #[error("{} has no place here; declare a parameter as var<private>", .0.trim())]
    Reserved(&'static str),
    /// In the compiler's words.
    #[error("{0}")]
    Invalid(String),
    /// The compiler has stumbled only in what follows the designer's text.
    #[error("{0}; is a bracket left open, or is shade not fn shade(pixel: Pixel) -> vec4f?")]
    Unfinished(String),
    #[error("{0}; it must be fn vertex(point: Vertex) -> vec3f, and cannot use dpdx, dpdy, fwidth or discard")]
    InVertex(String),
}

/// A shader's first fault.
#[derive(Debug, thiserror::Error)]
#[error("{fault}")]
pub struct ShaderError {
    pub line: usize,
    fault: Fault,
}

/// The first line that has a word outside its comment.
fn line_of(word: &str, text: &str) -> Option<usize> {
    let has_word = |line: &str| line.split("//").next().is_some_and(|code| code.contains(word));
    text.lines().position(has_word).map(|index| index + 1)
}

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
    let mut all = String::new();
    let mut last = ' ';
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
    /// Whether it has a vertex function.
    pub moves: bool,
    fields: Vec<Field>,
}

/// A shader may use these names for things of its own.
fn vertex_line(text: &str) -> Option<usize> {
    let takes_ours = line_of("Vertex", text).is_some() && line_of("struct Vertex", text).is_none();
    if takes_ours { line_of("fn vertex", text) } else { None }
}

impl Shader {
    /// The designer's text comes first, so that its lines keep their numbers.
    fn joined(&self, host: Host, calls_vertex: bool) -> String {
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
        let moved = if calls_vertex {
            "vertex(Vertex(position, local, normal, uv, time))"
        } else {
            "position"
        };
        let displace = format!(
            "fn {PREFIX}displace(position: vec3f, local: vec3f, normal: vec3f, uv: vec2f, time: f32) -> vec3f {{ return {moved}; }}\n"
        );
        let text = self.source.text();
        let has = |word: &str| line_of(word, text).is_some();
        let only_if = |is_wanted: bool, source: &'static str| if is_wanted { source } else { "" };
        [
            text,
            "\n",
            PIXEL,
            only_if(self.moves, VERTEX),
            only_if(!has("fn shade"), PLAIN_SHADE),
            only_if(has("picture_size()") && !has("fn picture_size"), PICTURE_SIZE),
            &displace,
            &take,
            host.joint,
            &prefixed(&host.sources.concat()),
        ]
        .concat()
    }

    fn new(source: &Blob) -> Result<Self, ShaderError> {
        let vertex_line = vertex_line(source.text());
        let Some(shade_line) = line_of("fn shade", source.text()).or(vertex_line) else {
            return Err(ShaderError {
                line: 1,
                fault: Fault::NoShadeFunction,
            });
        };
        for word in RESERVED {
            if let Some(line) = line_of(word, source.text()) {
                return Err(ShaderError {
                    line,
                    fault: Fault::Reserved(word),
                });
            }
        }
        let shader = Self {
            source: source.clone(),
            moves: vertex_line.is_some(),
            fields: source.fields(),
        };
        for host in [FLAT, SPATIAL] {
            shader.validate(host, false, shade_line)?;
        }
        // What fails only once the vertex function is called is the fault of that.
        if let Some(line) = vertex_line {
            for host in [FLAT, SPATIAL] {
                shader.validate(host, true, line).map_err(|error| match error.fault {
                    Fault::Invalid(cause) | Fault::Unfinished(cause) => ShaderError {
                        line,
                        fault: Fault::InVertex(cause),
                    },
                    _ => error,
                })?;
            }
        }
        Ok(shader)
    }

    /// A fault outside the designer's text is laid at `shade_line`.
    fn validate(&self, host: Host, calls_vertex: bool, shade_line: usize) -> Result<(), ShaderError> {
        let written = self.source.text();
        let text = self.joined(host, calls_vertex);
        let at = |location: Option<naga::SourceLocation>, fault| {
            let line = location.map(|location| location.line_number as usize);
            let line = line
                .filter(|line| *line <= written.lines().count())
                .unwrap_or(shade_line);
            ShaderError { line, fault }
        };
        let module = naga::front::wgsl::parse_str(&text).map_err(|error| {
            let location = error.location(&text);
            let message = error.message().to_string();
            if location.is_some_and(|location| location.offset as usize > written.len()) {
                at(location, Fault::Unfinished(message))
            } else {
                at(location, Fault::Invalid(message))
            }
        })?;
        let mut validator =
            naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
        let Err(error) = validator.validate(&module) else {
            return Ok(());
        };
        let mut cause: &dyn std::error::Error = error.as_inner();
        while let Some(deeper) = cause.source() {
            cause = deeper;
        }
        let location = error.spans().last().map(|(span, _)| span.location(&text));
        Err(at(location, Fault::Invalid(cause.to_string())))
    }

    pub(crate) fn module(&self, device: &wgpu::Device, host: Host) -> wgpu::ShaderModule {
        device.create_shader_module(wgpu::ShaderModuleDescriptor {
            label: None,
            source: wgpu::ShaderSource::Wgsl(self.joined(host, self.moves).into()),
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

pub fn check_shader(source: &Blob) -> Result<(), ShaderError> {
    Shader::new(source)?;
    Ok(())
}

#[derive(Default)]
struct ShaderFile {
    /// The key of the text that was last tried.
    tried: u64,
    /// The last that compiled, which goes on drawing while a designer types.
    working: Option<Arc<Shader>>,
}

/// By the paths of their files.
#[derive(Default)]
pub(crate) struct ShaderCache(HashMap<String, ShaderFile>);

impl ShaderCache {
    pub(crate) fn of(&mut self, component: &Component, assets: &Document) -> Option<Arc<Shader>> {
        let source = assets.blob(&AssetPath::try_from(component.name().to_owned()).ok()?)?;
        let file = self.0.entry(component.name().into()).or_default();
        if file.tried != source.key() {
            file.tried = source.key();
            if let Ok(shader) = Shader::new(source) {
                file.working = Some(Arc::new(shader));
            }
        }
        file.working.clone()
    }

    /// Whether a text is still in use.
    pub(crate) fn holds(&self, key: u64) -> bool {
        self.0
            .values()
            .any(|file| file.working.as_ref().is_some_and(|shader| shader.source.key() == key))
    }
}
