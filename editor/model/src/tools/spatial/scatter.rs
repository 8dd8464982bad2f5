//! The scatter brush: strews copies over the surfaces under it, each turned and scaled by chance.

use super::stroke::{Stroke, asset_of, piece_in_hand, pieces_near};
use crate::editor::command::{Commands, Scope, register_commands};
use crate::editor::tool::{Effect, Gesture, ToolBehaviour};
use crate::editor::{Editor, menus};
use crate::edits::assets::previews;
use crate::state::tools::options::ScatterOptions;
use crate::state::tools::overlay::{Cursor, Ink, Overlay};
use crate::state::tools::toolbox::{Pointer, Tool, ToolKind};
use crate::tools::handles;
use crate::tools::sketch::{Sketch, ring};
use crate::viewport::space;
use crate::viewport::surfaces::{self, Spot};
use backlot_document::components::Transform3d;
use backlot_document::{AssetPath, Id, IdSource, Ray, noise};
use glam::{IVec2, Quat, Vec2, Vec3};
use std::f32::consts::TAU;

/// The most places that one dab tries.
const MOST_TRIES: f32 = 400.0;
pub const SCATTER: Tool = Tool::new("ScatterTool", ToolKind::Builds);

/// Copies do not land on one another.
fn is_ground(editor: &Editor, piece: &AssetPath, id: Id) -> bool {
    editor
        .scene()
        .and_then(|scene| scene.get(editor.whole(id)))
        .is_some_and(|entity| asset_of(entity) != Some(piece))
}

fn draw(editor: &Editor, piece: &AssetPath, erases: bool, overlay: &mut Overlay) {
    if let Some(spot) = editor
        .pointer()
        .map(|pointer| surfaces::spot_at(editor, pointer.at, |id| is_ground(editor, piece, id)))
    {
        let rim = ring(spot.point, spot.normal, editor.placing().scatter.radius);
        Sketch::new(editor, overlay).outline(&rim, if erases { Ink::Erase } else { Ink::Selection });
    }
}

fn begin(editor: &Editor, pointer: Pointer, ids: IdSource) -> Option<Box<dyn Gesture>> {
    let stroke = Stroke::new(editor, pointer.shift, ids)?;
    Some(Box::new(Strew {
        stroke,
        last: None,
        seed: editor.revision(),
        rolls: 0,
    }))
}

fn hover(editor: &Editor, overlay: &mut Overlay) {
    if let Some(piece) = piece_in_hand(editor, overlay) {
        draw(
            editor,
            piece,
            editor.pointer().is_some_and(|pointer| pointer.shift),
            overlay,
        );
        overlay.say(&["Drag: scatter", "Shift+drag: erase"]);
    }
}

struct Strew {
    stroke: Stroke,
    /// Where the last dab was.
    last: Option<Vec3>,
    seed: u64,
    rolls: i32,
}

impl Strew {
    fn roll(&mut self) -> f32 {
        self.rolls += 1;
        noise(self.seed, IVec2::new(self.rolls, 0))
    }

    /// A place on the ground within the brush, by chance.
    fn place(&mut self, editor: &Editor, spot: Spot) -> Option<Transform3d> {
        let options = &editor.placing().scatter;
        let (across, along) = spot.normal.any_orthonormal_pair();
        let offset = Vec2::from_angle(self.roll() * TAU) * self.roll().sqrt() * options.radius;
        let over = spot.point + across * offset.x + along * offset.y;
        let ray = Ray {
            origin: over + spot.normal * options.radius.min(1.0),
            direction: -spot.normal,
        };
        let touch = space::cast(editor, ray, |id| is_ground(editor, &self.stroke.piece, id))
            .filter(|touch| touch.distance <= 2.0 * options.radius);
        let (point, normal) = touch
            .map(|touch| (touch.point, touch.normal))
            .or(spot.entity.is_none().then_some((over, Vec3::Y)))?;
        // Nothing stands upright on a wall, behind one, or so near to one that it reaches into it.
        let size = previews::extent_of(editor, &self.stroke.piece, 0).size();
        let is_clear = |from: Vec3, by: Vec3| {
            let ray = Ray {
                origin: from + Vec3::Y * size.y / 2.0,
                direction: by.normalize_or(Vec3::Y),
            };
            let wall = space::cast(editor, ray, |id| is_ground(editor, &self.stroke.piece, id))
                .filter(|touch| touch.normal.y < 0.5);
            wall.is_none_or(|wall| wall.distance > by.length())
        };
        let mut sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z]
            .into_iter()
            .map(|way| way * size.x.max(size.z) / 2.0);
        let stands = normal.y > 0.5 && is_clear(spot.point, point - spot.point) && sides.all(|by| is_clear(point, by));
        if !stands && !options.follow_slope {
            return None;
        }
        let lean = if options.follow_slope {
            Quat::from_rotation_arc(Vec3::Y, normal)
        } else {
            Quat::IDENTITY
        };
        let turn = Quat::from_rotation_y((self.roll() * 360.0).round().to_radians() * f32::from(options.random_turn));
        let scale = ((options.scale[0] + (options.scale[1] - options.scale[0]) * self.roll()) * 100.0)
            .round()
            .max(1.0)
            / 100.0;
        Some(
            Transform3d {
                scale: Vec3::splat(scale),
                ..Transform3d::at(point)
            }
            .turned(lean * turn),
        )
    }
}

impl Gesture for Strew {
    fn update(&mut self, editor: &Editor, pointer: Pointer) -> Vec<Effect> {
        let ScatterOptions { radius, spacing, .. } = editor.placing().scatter;
        let spot = surfaces::spot_at(editor, pointer.at, |id| is_ground(editor, &self.stroke.piece, id));
        if self.last.is_some_and(|last| last.distance(spot.point) < radius / 3.0) {
            return Vec::new();
        }
        self.last = Some(spot.point);
        let mut copies = pieces_near(editor, spot.point, radius + spacing);
        copies.retain(|(entity, _)| asset_of(entity) == Some(&self.stroke.piece));
        if self.stroke.erases {
            let under = copies.into_iter().filter(|(_, at)| at.distance(spot.point) <= radius);
            return self.stroke.effects(
                editor,
                Vec::new(),
                &under.map(|(entity, _)| entity.clone()).collect::<Vec<_>>(),
            );
        }
        let mut taken: Vec<Vec3> = copies.into_iter().map(|(_, at)| at).collect();
        let mut places = Vec::new();
        for _ in 0..(3.0 * (radius / spacing.max(0.01)).powi(2)).clamp(2.0, MOST_TRIES) as u32 {
            let place = self
                .place(editor, spot)
                .filter(|place| taken.iter().all(|other| other.distance(place.position) >= spacing));
            taken.extend(place.map(|place| place.position));
            places.extend(place);
        }
        self.stroke.effects(editor, places, &[])
    }

    fn label(&self, _: &Editor) -> String {
        self.stroke.label()
    }

    fn overlay(&self, editor: &Editor, overlay: &mut Overlay) {
        draw(editor, &self.stroke.piece, self.stroke.erases, overlay);
        overlay.cursor = Cursor::Crosshair;
        overlay.say(&["Esc: cancel"]);
    }
}

fn behaviour() -> ToolBehaviour {
    handles::behind_handles(begin, hover).usable_while(Editor::is_spatial)
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add_tool(SCATTER, "Scatter brush", behaviour())
        .menu(menus::BUILDING_TOOLS, 30)
        .keys(&["Shift+P"])
        .scope(Scope::Spatial);
}
