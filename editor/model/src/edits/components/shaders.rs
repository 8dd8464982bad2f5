//! The shaders that a designer can start from.

use super::{code, furnishing};
use crate::editor::Editor;
use crate::edits::assets::{art_scale, library};
use crate::edits::placement;
use backlot_document::components::{Block, BlockShape, ScreenEffect, Traits};
use backlot_document::{Asset, AssetKind, AssetPath, Blob, Entity};

const VERTEX: &str = "// Variables up here show in the Inspector.
/// How far it sways, in the scene's units.
var<private> strength: f32 = STRENGTH;
var<private> speed: f32 = 2.0;

// Returns where a point goes in the scene.
fn vertex(point: Vertex) -> vec3f {
BODY
}
";
const GRASS: &str = "    // point.local.y is 0 at the foot, which stays, and 1 at the top.
    let wind = sin(point.time * speed + point.position.x * 0.1 / max(strength, 0.01));
    return point.position + vec3f(wind * strength * point.local.y * point.local.y, 0.0, 0.0);";
const FLAG: &str = "    // point.uv.x is 0 at the pole, which stays, and 1 at the free end.
    let wave = sin(point.uv.x * 8.0 - point.time * speed * 2.0);
    return point.position + point.normal * wave * strength * point.uv.x;";
const LAYER: &str = "// On a tile layer or a group, it draws all that is in it as one picture.
/// How far the ripples reach, in pixels of the screen.
var<private> strength: f32 = 4.0;
var<private> speed: f32 = 3.0;

fn shade(pixel: Pixel) -> vec4f {
    let wave = sin(pixel.position.y * 0.3 + pixel.time * speed);
    let shift = vec2f(wave * strength, 0.0) / picture_size();
    return picture(saturate(pixel.uv + shift));
}
";
const SCREEN: &str = "// On a camera or a screen effect, picture(uv) is the whole scene. This one is an old CRT screen.
/// How much the screen bulges.
var<private> curve: f32 = 0.08;
/// How many scanlines there are.
var<private> lines: f32 = 180.0;
/// How dark they are.
var<private> darkness: f32 = 0.25;

fn shade(pixel: Pixel) -> vec4f {
    let from_middle = pixel.uv * 2.0 - 1.0;
    let bent = from_middle * (1.0 + curve * from_middle.yx * from_middle.yx);
    let uv = bent / 2.0 + 0.5;
    let scanline = 1.0 - darkness * (0.5 + 0.5 * cos(uv.y * lines * 6.2832));
    let vignette = 1.0 - 0.2 * dot(bent, bent);
    let color = picture(uv);
    return vec4f(color.rgb * color.a * scanline * vignette, 1.0);
}
";
/// The strips that a plane is cut into for a vertex shader.
const DIVISIONS: u32 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ShaderStarter {
    /// Waving grass, or on a plane a flag.
    Vertex,
    /// Ripples.
    Layer,
    /// A CRT screen.
    Screen,
}

fn is_plane(entity: &Entity) -> bool {
    entity
        .get::<Block>()
        .is_some_and(|block| block.shape == BlockShape::Plane)
}

/// It is put on the selection. A screen shader goes on a new screen effect, unless one or a camera is selected.
pub fn new_shader(editor: &mut Editor, starter: ShaderStarter) -> AssetPath {
    match starter {
        ShaderStarter::Vertex => new_vertex_shader(editor),
        ShaderStarter::Layer => code::new_text(editor, AssetKind::Shader, LAYER.into()),
        ShaderStarter::Screen => {
            let suits = |entity: &Entity| entity.has_trait(Traits::CAMERA) || entity.has::<ScreenEffect>();
            if editor.sole_selected().is_some_and(|entity| suits(entity)) {
                code::new_text(editor, AssetKind::Shader, SCREEN.into())
            } else {
                new_screen_effect(editor)
            }
        }
    }
}

fn new_vertex_shader(editor: &mut Editor) -> AssetPath {
    let body = if editor.selected().any(|entity| is_plane(entity)) {
        FLAG
    } else {
        GRASS
    };
    let strength = format!("{:?}", art_scale::metre(editor) / 4.0);
    let divided = editor.changed(editor.selection(), |entity| {
        if is_plane(entity)
            && let Some(block) = entity.get::<Block>().filter(|block| block.divisions <= 1)
        {
            entity.set(Block {
                divisions: DIVISIONS,
                ..block.clone()
            });
        }
    });
    editor.preview(divided);
    let text = VERTEX.replace("STRENGTH", &strength).replace("BODY", body);
    code::new_text(editor, AssetKind::Shader, text)
}

fn new_screen_effect(editor: &mut Editor) -> AssetPath {
    let shader = Asset::Blob(Blob::new(AssetKind::Shader, SCREEN.as_bytes()));
    let (path, patch) = library::new_asset(editor, "Screen", &shader);
    editor.preview(vec![patch]);
    let id = editor.fresh_id();
    let mut entity = Entity::new(id, editor.free_entity_name("Screen shader")).with(ScreenEffect::default());
    furnishing::furnish(editor, &mut entity, path.as_str());
    let patches = editor.put([placement::under_default_parent(editor, entity)]);
    editor.apply(format!("New shader {}", path.stem()), patches);
    editor.select([id]);
    path
}
