//! What is seen of a game: a world with everything where it is between two steps, and the frame of that.

use super::Game;
use super::panes::Pane;
use crate::cameras::Aim;
use crate::physics::{Line, Outline};
use crate::{Frame, Inset, Layout, Piece, Players, Space, View, World};
use backlot_document::components::{Anchor, CameraMode, ScreenEffect, ScreenText, Widget};
use backlot_document::{Aabb, Color, Id, IdSource};
use glam::{UVec2, Vec2, Vec4};
use std::sync::Arc;

/// How long a shot shows, in seconds.
const FLASH: f32 = 0.15;

impl Game {
    /// The world as it is now, for [`Game::frame`].
    pub fn picture(&self) -> World {
        let mut picture = self.world.clone();
        self.show(&mut picture, 1.0, true);
        picture
    }

    /// Brings a picture of this game, from any time, to `blend` of the way from the last step to this one. If it is to be
    /// seen `through` the game's camera, a character that this looks out of is hidden. Returns the entities that changed.
    pub fn show(&self, picture: &mut World, blend: f32, through: bool) -> Vec<Id> {
        let old = std::mem::replace(&mut picture.scene, self.world.scene.clone());
        if picture.path() != self.world.path() {
            let all_bones = picture.all_bones;
            *picture = self.world.clone();
            (picture.all_bones, picture.space) = (all_bones, Arc::new(Space::new(&picture.scene, &picture.assets)));
            self.show(picture, blend, through);
            return old
                .entities()
                .chain(picture.scene.entities())
                .map(|entity| entity.id)
                .collect();
        }
        let steered = self
            .before
            .iter()
            .map(|(id, before)| (*id, before.lerp(self.world.stance(*id), blend)));
        let mut moved = self.physics.stances((1.0 - blend) * self.world.tick());
        // What rides on a body is placed by that.
        let is_own = |id: &Id| {
            self.world
                .scene()
                .lineage(*id)
                .all(|above| self.physics.stance(above.id).is_none())
        };
        moved.extend(steered.filter(|(id, _)| blend < 1.0 && is_own(id)));
        moved.sort_by_cached_key(|(id, _)| self.world.scene().lineage(*id).count());
        moved
            .into_iter()
            .for_each(|(id, stance)| picture.set_stance(id, stance));
        let skins = self.pose_picture(picture, 1.0 - blend);
        let near = self
            .cameras
            .fading(self.camera(), 0.0)
            .is_none_or(|(_, share)| share < 0.3);
        if let Some(id) = self
            .looked_out_of(self.camera())
            .filter(|_| through && near && !self.is_split())
        {
            picture.change(id, |entity| entity.hidden = true);
        }

        self.blinking()
            .for_each(|id| picture.change(id, |entity| entity.hidden = true));

        let changed = picture.scene.differences(&old);
        picture.notables = self.world.notables.clone();
        (picture.generated, picture.bones, picture.live) =
            (self.world.generated.clone(), self.world.bones.clone(), true);
        // A limp skeleton's skin follows its entities again.
        skins
            .iter()
            .filter(|(_, joints)| joints.is_none())
            .for_each(|(id, _)| Arc::make_mut(&mut picture.space).set_joints(*id, None));
        if !Arc::ptr_eq(&picture.assets, &self.world.assets) {
            picture.assets = self.world.assets.clone();
            picture.space = Arc::new(Space::new(&picture.scene, &picture.assets));
        } else if picture.scene.is_spatial() && !changed.is_empty() {
            Arc::make_mut(&mut picture.space).update(&picture.scene, &picture.assets, &changed);
        }
        skins
            .into_iter()
            .filter(|(_, joints)| joints.is_some())
            .for_each(|(id, joints)| Arc::make_mut(&mut picture.space).set_joints(id, joints));
        changed
    }

    /// The character whose eyes a camera is.
    fn looked_out_of(&self, camera: Option<Id>) -> Option<Id> {
        Aim::of(&self.world, self.world.scene().get(camera?)?)
            .filter(|aim| aim.mode == CameraMode::FirstPerson)?
            .target
    }

    /// What the game's window shows of a picture that [`Game::show`] has brought to `blend`.
    pub fn frame<'a>(&self, picture: &'a World, size: UVec2, blend: f32) -> Frame<'a> {
        let (is_split, first) = (self.is_split(), self.viewers().iter().next());
        let mut frame = match is_split {
            true => Frame::new(
                picture.assets(),
                Color::BLACK,
                View {
                    centre: Vec2::ZERO,
                    zoom: 1.0,
                    size,
                },
            ),
            false => self.view_of(first, picture, size, blend),
        };
        frame.seconds = self.ticks as f32 * self.world.tick();
        let panes = Vec::from_iter(
            self.panes(size)
                .map(|pane| self.add_pane(&mut frame, picture, pane, blend)),
        );
        let layout = self.layout_for(
            picture,
            size,
            if is_split { Players::default() } else { self.viewers() },
            true,
        );
        picture.dress(&mut frame, &layout, Some(self));
        // They show the other insets, which must be drawn before them.
        frame.insets.extend(panes);
        self.write(
            &mut frame,
            picture,
            &layout,
            self.speech()
                .into_iter()
                .chain(self.crosshair(first).filter(|_| !is_split)),
        );
        self.carried
            .passage
            .iter()
            .for_each(|passage| frame.take_effect(&passage.effect()));
        frame
    }

    /// The scene as a player sees it, without screen UI.
    fn view_of<'a>(&self, player: Option<u8>, picture: &'a World, size: UVec2, blend: f32) -> Frame<'a> {
        let camera = self.cameras.of(&self.world, player);
        let mut frame = picture.frame_through(
            camera,
            self.cameras.fading(camera, (1.0 - blend) * self.world.tick()),
            size,
        );
        frame.seconds = self.ticks as f32 * self.world.tick();
        frame.particles = self.particles(picture, blend);
        picture.apply_effects(&mut frame);
        frame.take_effect(&self.effects.now());
        frame
    }

    /// Gives a pane its place in the window, and returns what is to be drawn there.
    fn add_pane<'a>(
        &self,
        window: &mut Frame<'a>,
        picture: &'a World,
        pane: Pane,
        blend: f32,
    ) -> (Inset<'a>, Frame<'a>) {
        let (id, player) = (IdSource::seeded(pane.player.into()).fresh(), Some(pane.player));
        let mut pane_frame = self.view_of(player, picture, pane.size, blend);
        // The others must see its character, so that cannot be hidden.
        if let Some(spatial) = pane_frame
            .spatial
            .as_mut()
            .filter(|_| self.looked_out_of(self.cameras.of(&self.world, player)).is_some())
        {
            spatial.viewpoint.see_past_body();
        }
        let layout = self.layout_for(picture, pane.size, Players::default().with(pane.player), false);
        picture.dress_boxes(&mut pane_frame, &layout, Some(self), &Default::default());
        self.write(&mut pane_frame, picture, &layout, self.crosshair(player).into_iter());
        self.carried.passage.iter().for_each(|passage| {
            pane_frame.take_effect(&ScreenEffect {
                fade: 0.0,
                ..passage.effect()
            })
        });
        window.insets.append(&mut pane_frame.insets);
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
        (Inset::Box(id), pane_frame)
    }

    fn write<'a>(
        &self,
        frame: &mut Frame<'a>,
        picture: &'a World,
        layout: &Layout,
        texts: impl Iterator<Item = ScreenText>,
    ) {
        let (area, scale) = (
            layout.in_pixels(layout.screen.grown(-6.0)),
            layout.scale * picture.assets().settings().ui_height / 180.0,
        );
        frame
            .screen
            .extend(texts.map(|text| Piece::Text(picture.text(&text, text.text.clone(), area, scale, 1.0))));
    }

    /// The touch controls that can be used now, with what is in them.
    pub(crate) fn touch_layout(&self, picture: &World, size: UVec2) -> Layout {
        let (mut layout, has_menu) = (
            picture.layout(size, |entity, widget| self.is_shown(entity, widget)),
            self.has_menu(),
        );
        layout.boxes.retain(|placed| {
            !has_menu
                && picture
                    .scene()
                    .lineage(placed.id)
                    .any(|entity| crate::touch::is_for_touch(entity))
        });
        layout
    }

    fn flashes(&self) -> impl Iterator<Item = &super::Shot> {
        self.shots
            .values()
            .filter(|shot| (self.ticks - shot.tick) as f32 * self.world.tick() < FLASH)
    }

    fn crosshair(&self, player: Option<u8>) -> Option<ScreenText> {
        let is_own = |id: Id| self.owner(id).is_none_or(|owner| Some(owner) == player);
        self.roster
            .guns
            .iter()
            .find(|id| is_own(**id) && self.aims_by_camera(**id) && !self.has_menu())?;
        let (text, color) = if self.flashes().any(|shot| is_own(shot.by)) {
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

    /// The colliders and contacts in an area, and the rays that have just been fired.
    pub fn collision_lines(&self, area: Aabb) -> Vec<Line> {
        let mut lines = self.physics.lines(area);
        for solid in self
            .characters
            .iter()
            .filter_map(|(id, character)| Some((id, character.solid(&self.world, *id)?)))
        {
            let near = self.physics.near(&solid.1, 0.02 * self.world.metre()).into_iter();
            let touching = near.filter(|(_, surface)| surface.owner != *solid.0 && !surface.is_sensor());
            lines.extend(touching.map(|(hit, _)| {
                (
                    [hit.point, hit.point + hit.normal * 0.3 * self.world.metre()],
                    Outline::Contact,
                )
            }));
        }
        lines.extend(self.flashes().map(|shot| ([shot.from, shot.to], Outline::Shot)));
        lines
    }

    /// What a rule says, in a scene that has no text of its own for that.
    fn speech(&self) -> Option<ScreenText> {
        let has_place = || {
            self.world
                .all::<Widget>()
                .filter_map(|(entity, _)| entity.get::<ScreenText>())
                .any(|text| text.text.contains("{said}"))
        };
        let text = self
            .variables
            .get("said")
            .filter(|_| self.is_on("said") && !has_place())?
            .to_string();
        Some(ScreenText {
            text,
            align: Anchor::Bottom,
            ..ScreenText::default()
        })
    }
}
