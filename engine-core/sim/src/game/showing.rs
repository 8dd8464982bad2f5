//! What is seen of a game: a world with everything where it is between two steps, and the frame of that.

use super::progress::Game;
use crate::physics::{Line, Outline};
use crate::session::players::{owner, viewers};
use crate::session::scenes::Scenes;
use crate::state::Sim;
use crate::systems::behaviours::{Guns, Shot, aims_by_camera};
use crate::systems::cameras::{Cameras, camera_of, is_split, looked_out_of};
use crate::systems::characters::{Characters, solid_of};
use crate::systems::effects::{self, Effects};
use crate::systems::feel;
use crate::systems::ui::Viewer;
use crate::systems::ui::{self, LiveUi, Pane};
use backlot_document::Entity;
use backlot_document::components::{Anchor, CursorShape, Fire, ScreenEffect, ScreenText, Traits, Widget};
use backlot_document::{Aabb, Bounds, Color, Id, IdSource, Image, PixelRect};
use backlot_world::screen::{self, UiState};
use backlot_world::{Frame, Inset, Layout, Particle, Piece, View, World, frame};
use glam::{UVec2, Vec2, Vec4};

/// How long a shot shows, in seconds.
const FLASH: f32 = 0.15;

impl Game {
    /// The world as it is now, for [`Game::frame`].
    pub fn picture(&self) -> World {
        self.sim.picture()
    }

    /// Brings a picture of this game, from any time, to `blend` of the way from the last step to this one. If it is to be
    /// seen `through` the game's camera, a character that this looks out of is hidden. Returns the entities that changed.
    pub fn show(&self, picture: &mut World, blend: f32, through: bool) -> Vec<Id> {
        self.sim.show(picture, self.sim.state.pace.blend(blend), through)
    }

    pub fn particles<'a>(&self, picture: &'a World, blend: f32) -> Vec<Particle<'a>> {
        effects::particles(&self.sim, picture, self.sim.state.pace.blend(blend))
    }

    /// What the game's window shows of a picture that [`Game::show`] has brought to `blend`.
    pub fn frame<'a>(&self, picture: &'a World, size: UVec2, blend: f32) -> Frame<'a> {
        self.frame_for(picture, size, blend, Viewer::default())
    }

    pub(crate) fn frame_for<'a>(&self, picture: &'a World, size: UVec2, blend: f32, viewer: Viewer) -> Frame<'a> {
        let sim = &self.sim;
        let live = LiveUi::new(sim, Some(viewer));
        let blend = sim.state.pace.blend(blend);
        let first = viewers(sim).iter().next();
        let mut window = if is_split(sim) {
            Frame::new(
                picture.assets(),
                Color::BLACK,
                View {
                    centre: Vec2::ZERO,
                    zoom: 1.0,
                    size,
                },
            )
        } else {
            view_of(sim, first, picture, size, blend)
        };
        window.seconds = seconds(sim);
        let panes: Vec<_> = ui::panes(sim, size)
            .into_iter()
            .map(|pane| add_pane(live, &mut window, picture, pane, blend))
            .collect();
        let (layout, live) = ui::window_layout(live, picture, size, viewers(sim));
        frame::add_screen_ui(picture, &mut window, &layout, &live);
        // They show the other insets, which must be drawn before them.
        window.insets.extend(panes);
        let crosshair = if is_split(sim) { None } else { crosshair(sim, first) };
        for text in speech(sim).into_iter().chain(crosshair) {
            add_text(&mut window, picture, &layout, &text, live);
        }
        if let Some(effect) = sim.get::<Scenes>().effect() {
            window.take_effect(&effect);
        }
        window.screen.extend(cursor_piece(sim, picture, &layout, size));
        window
    }

    /// What the system's own cursor is to be over the game. It is hidden while the frame has an image in its place, and a menu
    /// brings a hidden one back.
    pub fn cursor(&self) -> CursorShape {
        let sim = &self.sim;
        match feel::cursor_of(sim).map(|cursor| cursor.shape) {
            Some(CursorShape::Image) if cursor_picture(sim, &sim.world).is_some() => CursorShape::Hidden,
            Some(CursorShape::Hidden) if ui::has_menu(sim) => CursorShape::Arrow,
            Some(CursorShape::Image) | None => CursorShape::Arrow,
            Some(shape) => shape,
        }
    }

    /// What its boxes go by, for a view of them in which some show whatever they wait for.
    pub fn ui_state<'a>(&'a self, is_wanted: &'a dyn Fn(&Entity) -> bool) -> impl UiState + 'a {
        LiveUi {
            is_wanted: Some(is_wanted),
            ..LiveUi::new(&self.sim, Some(Viewer::default()))
        }
    }

    /// Where the field is that is typed in, in a picture of some size.
    pub fn typed_field(&self, size: UVec2) -> Option<Bounds> {
        let field = ui::fields_typed_in(&self.sim).next()?;
        let layout = screen::layout(&self.sim.world, size, &self.ui_state(&|_| false));
        let placed = layout.boxes.iter().find(|placed| placed.id == field)?;
        Some(layout.in_pixels(placed.bounds))
    }

    /// The touch controls that can be used now, with what is in them.
    pub(crate) fn touch_layout(&self, picture: &World, size: UVec2) -> Layout {
        let mut layout = screen::layout(picture, size, &self.ui_state(&|_| false));
        let has_menu = ui::has_menu(&self.sim);
        let is_in_control = |id| {
            picture
                .scene()
                .lineage(id)
                .any(|entity| entity.has_trait(Traits::TOUCH_CONTROL))
        };
        layout.boxes.retain(|placed| !has_menu && is_in_control(placed.id));
        layout
    }

    pub(crate) fn add_touch_controls<'a>(&self, to: &mut Frame<'a>, picture: &'a World, size: UVec2, viewer: Viewer) {
        frame::add_boxes(
            picture,
            to,
            &self.touch_layout(picture, size),
            &LiveUi::new(&self.sim, Some(viewer)),
        );
    }

    /// The colliders and contacts in an area, and the rays that have just been fired.
    pub fn collision_lines(&self, area: Aabb) -> Vec<Line> {
        let sim = &self.sim;
        let metre = sim.world.metre();
        let mut lines = sim.physics.lines(area);
        for id in sim.get::<Characters>().ids() {
            let near = solid_of(sim, id)
                .into_iter()
                .flat_map(|solid| sim.physics.near(&solid, 0.02 * metre));
            let touching = near.filter(|(_, surface)| surface.owner != id && !surface.is_sensor());
            lines
                .extend(touching.map(|(hit, _)| ([hit.point, hit.point + hit.normal * 0.3 * metre], Outline::Contact)));
        }
        lines.extend(flashes(sim).map(|shot| ([shot.from, shot.to], Outline::Shot)));
        lines
    }
}

fn seconds(sim: &Sim) -> f32 {
    sim.state.clock as f32 * sim.world.tick()
}

/// The scene as a player sees it, without screen UI.
fn view_of<'a>(sim: &Sim, player: Option<u8>, picture: &'a World, size: UVec2, blend: f32) -> Frame<'a> {
    let camera = camera_of(sim, player);
    let fading = sim.get::<Cameras>().fading(camera, (1.0 - blend) * sim.world.tick());
    let mut view = frame::frame_through(picture, camera, fading, size);
    view.seconds = seconds(sim);
    view.particles = effects::particles(sim, picture, blend);
    frame::apply_effects(picture, &mut view);
    view.take_effect(sim.get::<Effects>().now());
    view
}

/// Gives a pane its place in the window, and returns what is to be drawn there.
fn add_pane<'a>(
    live: LiveUi,
    window: &mut Frame<'a>,
    picture: &'a World,
    pane: Pane,
    blend: f32,
) -> (Inset<'a>, Frame<'a>) {
    let sim = live.sim;
    let player = Some(pane.player);
    let mut view = view_of(sim, player, picture, pane.size, blend);
    // The others must see its character, so that cannot be hidden.
    if let Some(spatial) = &mut view.spatial
        && looked_out_of(&sim.world, camera_of(sim, player)).is_some()
    {
        spatial.viewpoint.see_past_body();
    }
    let (layout, live) = pane.layout(live, picture);
    frame::add_boxes(picture, &mut view, &layout, &live);
    if let Some(text) = crosshair(sim, player) {
        add_text(&mut view, picture, &layout, &text, live);
    }
    if let Some(effect) = sim.get::<Scenes>().effect() {
        view.take_effect(&ScreenEffect { fade: 0.0, ..effect });
    }

    let id = IdSource::seeded(pane.player.into()).fresh();
    window.insets.append(&mut view.insets);
    window.screen.push(Piece::View {
        id,
        area: pane.area(),
        tint: Vec4::ONE,
    });
    window.screen.extend(pane.edges().map(|area| Piece::Image {
        picture: None,
        area,
        tint: Vec4::W,
    }));
    (Inset::Box(id), view)
}

fn add_text<'a>(to: &mut Frame<'a>, picture: &'a World, layout: &Layout, settings: &ScreenText, live: LiveUi) {
    let area = layout.in_pixels(layout.screen.grown(-6.0));
    let scale = layout.scale * picture.assets().settings().ui_height / 180.0;
    let control_of = |action: &str| live.control(picture, action);
    let words = settings.text.clone();
    let mut text = screen::text_of(
        picture.assets(),
        settings,
        words,
        live.sim.language(),
        scale,
        &control_of,
    );
    text.area = area;
    to.screen.push(Piece::Text(text));
}

/// With its hotspot.
fn cursor_picture<'a>(sim: &Sim, picture: &'a World) -> Option<(&'a Image, PixelRect, Vec2)> {
    let cursor = feel::cursor_of(sim).filter(|cursor| cursor.shape == CursorShape::Image)?;
    let image = picture.assets().image(cursor.image.as_ref()?)?;
    Some((image, image.frame(0)?, cursor.hotspot))
}

fn cursor_piece<'a>(sim: &Sim, picture: &'a World, layout: &Layout, window: UVec2) -> Option<Piece<'a>> {
    let (image, rect, hotspot) = cursor_picture(sim, picture)?;
    let pointer = sim.input(sim.setup.viewer).pointer?;
    let size = rect.size.as_vec2() * layout.scale;
    let corner = (pointer.at.as_vec2() * window.as_vec2() / pointer.screen.as_vec2() - hotspot * size).round();
    Some(Piece::Image {
        picture: Some((image, rect)),
        area: Bounds::spanning(corner, corner + size),
        tint: Vec4::ONE,
    })
}

fn flashes(sim: &Sim) -> impl Iterator<Item = &Shot> {
    sim.get::<Guns>().shots().filter(|shot| shot.seconds_ago(sim) < FLASH)
}

fn crosshair(sim: &Sim, player: Option<u8>) -> Option<ScreenText> {
    let is_theirs = |id: Id| owner(sim, id).is_none_or(|owner| Some(owner) == player);
    if !sim
        .world
        .with::<Fire>()
        .any(|id| is_theirs(id) && aims_by_camera(sim, id))
        || ui::has_menu(sim)
    {
        return None;
    }
    let has_fired = flashes(sim).any(|shot| is_theirs(shot.by));
    let (text, color) = if has_fired {
        ("x", Color([0xff, 0xd0, 0x50, 0xff]))
    } else {
        ("+", Color::WHITE)
    };
    Some(ScreenText {
        text: text.into(),
        align: Anchor::Middle,
        color,
        ..ScreenText::default()
    })
}

/// What a rule says, in a scene that has no text of its own for that.
fn speech(sim: &Sim) -> Option<ScreenText> {
    let said = sim.state.variables.get("said").filter(|said| said.amount() != 0.0)?;
    let mut texts = sim
        .world
        .all::<Widget>()
        .filter_map(|(entity, _)| entity.get::<ScreenText>());
    if texts.any(|text| text.text.contains("{said}")) {
        return None;
    }
    Some(ScreenText {
        text: said.to_string(),
        align: Anchor::Bottom,
        style: backlot_document::components::TextStyle::Body,
        ..ScreenText::default()
    })
}
