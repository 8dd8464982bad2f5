//! The screen UI in a game: buttons, clicks, speech and the typewriter.

use super::Game;
use super::rules::Event;
use crate::physics::Surface;
use crate::variable::filled;
use crate::{Input, Placed, Pointer, Variable};
use backlot_document::components::{Button, Rules, ScreenText, Trigger, Widget};
use backlot_document::{Aabb, Entity, Id, Ray};
use glam::{Vec2, Vec3, vec2};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

/// The input actions that press a button, and turn a page.
const PRESS: [&str; 2] = ["use", "jump"];

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct Menus {
    /// The button that is pointed at or chosen, and the one that is held down.
    chosen: Option<Id>,
    down: Option<Id>,
    /// Whether a pressing action was held in the last step, and whether the UI took that press from the game.
    pressing: bool,
    taken: bool,
    /// For each typewriter, the hash of its text, the letters that show and how many there are.
    typed: BTreeMap<Id, (u64, f32, usize)>,
    /// The pages that are being said, the present one first.
    pages: Vec<String>,
    /// The ticks that each stays, or 0 to wait for a press, and those that this one has.
    stay: u64,
    stayed: u64,
}

impl Menus {
    /// Only what is known of the keys.
    pub(super) fn held(&self) -> Self {
        Self { pressing: self.pressing, taken: self.taken, ..Self::default() }
    }
}

impl Game {
    fn shows(&self, entity: &Entity) -> bool {
        self.world
            .scene()
            .lineage(entity.id)
            .all(|above| !above.hidden && above.get::<Widget>().is_none_or(|own| self.allows(&own.shown_when)))
    }

    pub(super) fn has_menu(&self) -> bool {
        self.world.all::<Widget>().any(|(entity, own)| own.pauses && self.shows(entity))
    }

    /// Whether the world stands still, for a menu or as the scene is left.
    pub(super) fn is_still(&self) -> bool {
        self.has_menu() || self.carried.passage.as_ref().is_some_and(|passage| passage.deed.is_some())
    }

    /// `None` unless it is pointed at or chosen.
    pub(crate) fn button_is_down(&self, id: Id) -> Option<bool> {
        (self.menus.chosen == Some(id)).then_some(self.menus.down == Some(id))
    }

    /// How many letters of a text show.
    pub(crate) fn revealed(&self, id: Id) -> usize {
        let is_typed = self.component::<ScreenText>(id).is_some_and(|own| own.typewriter > 0.0);
        self.menus.typed.get(&id).map_or(if is_typed { 0 } else { usize::MAX }, |(_, shown, _)| *shown as usize)
    }

    pub(super) fn say(&mut self, text: &str, seconds: f32) {
        let text = filled(text, self.world.assets(), &self.variables);
        self.menus.pages = text.split('|').map(|page| page.trim().to_owned()).filter(|page| !page.is_empty()).collect();
        self.menus.stay = if seconds > 0.0 { self.ticks_in(seconds).max(1) } else { 0 };
        self.show_page();
    }

    fn show_page(&mut self) {
        self.menus.stayed = 0;
        self.variables.insert("said".into(), Variable::Text(self.menus.pages.first().cloned().unwrap_or_default()));
    }

    /// Is the last of a step, so that a new text never shows whole for a moment.
    pub(super) fn type_on(&mut self) {
        let typed = |(entity, _): (&Entity, _)| {
            let own = entity.get::<ScreenText>().filter(|own| own.typewriter > 0.0 && self.shows(entity))?;
            let text = filled(&own.text, self.world.assets(), &self.variables);
            let (hash, count) = (xxhash_rust::xxh3::xxh3_64(text.as_bytes()), text.chars().count());
            let shown =
                self.menus.typed.get(&entity.id).filter(|(old, ..)| *old == hash).map_or(0.0, |(_, shown, _)| *shown);
            Some((entity.id, (hash, (shown + own.typewriter * self.world.tick()).min(count as f32), count)))
        };
        self.menus.typed = self.world.all::<Widget>().filter_map(typed).collect();
    }

    /// Returns the input that is left for the game.
    pub(super) fn work_menus(&mut self, input: &Input) -> Input {
        let pressing = PRESS.iter().any(|action| input.holds(action));
        let pressed = !std::mem::replace(&mut self.menus.pressing, pressing) && pressing;
        let [down, was_down] = [input, &self.last_input].map(|input| input.pointer.is_some_and(|own| own.down));
        let clicked = down && !was_down;
        let waits = !self.menus.pages.is_empty() && self.menus.stay == 0;
        self.turn_page(waits && (pressed || clicked));
        let on_button = !waits && self.work_buttons(input, pressed, clicked);
        self.menus.taken = pressing && (self.menus.taken || (pressed && (waits || on_button)));
        if let Some(id) = input.pointer.filter(|_| clicked && !waits && !on_button).and_then(|own| self.under(own)) {
            self.tell_lineage(id, Event::by(Trigger::Clicked, None));
        }
        let mut left = input.clone();
        PRESS.iter().filter(|_| self.menus.taken).for_each(|action| left.release(action));
        left
    }

    fn turn_page(&mut self, pressed: bool) {
        let menus = &mut self.menus;
        let typing = menus.typed.values().any(|(_, shown, count)| (*shown as usize) < *count);
        menus.stayed += u64::from(!typing && !menus.pages.is_empty());
        if pressed && typing {
            menus.typed.values_mut().for_each(|(_, shown, count)| *shown = *count as f32);
        } else if !menus.pages.is_empty() && (pressed || (menus.stay > 0 && menus.stayed > menus.stay)) {
            menus.pages.remove(0);
            self.show_page();
        }
    }

    /// Returns whether a button is held down.
    fn work_buttons(&mut self, input: &Input, pressed: bool, clicked: bool) -> bool {
        if self.world.all::<Button>().next().is_none() {
            return false;
        }
        let size = input.pointer.map_or(self.world.assets().settings().window(), |own| own.screen);
        let layout = self.world.layout(size, |_, own| self.allows(&own.shown_when));
        let buttons = Vec::from_iter(
            layout.boxes.iter().filter_map(|own| Some((own, self.component::<Button>(own.id)?.by_keys))),
        );
        let pointed = input.pointer.and_then(|own| {
            buttons.iter().rfind(|(placed, _)| layout.in_pixels(placed.bounds).contains(own.at.as_vec2()))
        });
        let (pointed, keyed) =
            (pointed.map(|(own, _)| own.id), || buttons.iter().filter(|(_, by_keys)| *by_keys).map(|(own, _)| *own));
        let moved = input.pointer.map(|own| own.at) != self.last_input.pointer.map(|own| own.at) || clicked;
        let last = keyed().find(|own| Some(own.id) == self.menus.chosen);
        let stick =
            |input: &Input| vec2(input.axis("move_x"), -input.axis("move_y")).round().clamp(Vec2::NEG_ONE, Vec2::ONE);
        let way = Some(stick(input)).filter(|way| *way != stick(&self.last_input)).unwrap_or_default();
        let next = last.and_then(|last| {
            let cost = |own: &Placed| (own.bounds.centre() - last.bounds.centre(), own.id);
            let ahead = keyed().map(cost).filter(|(to, _)| to.dot(way) > 0.5);
            ahead.min_by_key(|(to, _)| (to.dot(way) + 3.0 * to.perp_dot(way).abs()) as u32).map(|(_, id)| id)
        });
        let kept = last.map(|own| own.id).or(pointed).or(keyed().next().map(|own| own.id));
        let chosen = pointed.filter(|_| moved).or(next).or(kept);
        let (by_keys, held) = (
            keyed().any(|own| Some(own.id) == chosen),
            self.menus.pressing || input.pointer.is_some_and(|own| own.down),
        );
        self.menus.chosen = chosen;
        if (clicked && pointed.is_some()) || (pressed && by_keys) {
            self.menus.down = chosen;
        } else if let Some(id) = self.menus.down.take_if(|_| !held) {
            let slid_off = self.last_input.pointer.is_some_and(|own| own.down) && pointed != Some(id);
            if let Some(own) = self.component::<Button>(id).filter(|_| chosen == Some(id) && !slid_off).cloned() {
                self.sound_of(id, &own.sound);
                self.logic.waiting.push(Event::new(Trigger::Clicked, Some(id), ""));
            }
        }
        self.menus.down.is_some()
    }

    /// In 2D it starts at the point of the scene that shows there.
    fn ray_through(&self, pointer: Pointer) -> Option<Ray> {
        let (mut world, camera) = (self.world.clone(), self.cameras.active);
        camera.into_iter().for_each(|id| world.set_stance(id, self.stance(id)));
        world.live = true;
        if world.scene().is_spatial() {
            return Some(world.viewpoint_of(camera?, pointer.screen.as_vec2())?.ray(pointer.at.as_vec2()));
        }
        let view =
            camera.and_then(|id| world.flat_view(id, pointer.screen)).unwrap_or_else(|| world.overview(pointer.screen));
        Some(Ray {
            origin: view.matrix().inverse().transform_point2(pointer.at.as_vec2()).extend(0.0),
            direction: Vec3::ZERO,
        })
    }

    /// The point of the scene under the pointer; in 3D, with the collider that it is on.
    pub(super) fn pointed_at(&mut self, pointer: Pointer) -> Option<(Vec3, Option<Id>)> {
        const REACH: f32 = 200.0;
        let Ray { origin, direction } = self.ray_through(pointer)?;
        if !self.world.scene().is_spatial() {
            return Some((origin, None));
        }
        self.physics.prepare(&self.world, Aabb::spanning(origin, origin + direction * REACH));
        let wanted = |surface: &Surface, _: &dyn Fn() -> Option<crate::Hit>| {
            !surface.character || self.heading_for(surface.owner).is_some()
        };
        self.physics.ray(origin, direction, REACH, &wanted).map(|(hit, _)| (hit.point, Some(hit.entity)))
    }

    /// In 2D, the frontmost sprite, shape or collider that listens, or that is under what does.
    fn under(&mut self, pointer: Pointer) -> Option<Id> {
        let listens = |own: &Entity| {
            self.roster.scripted.has(own.id)
                || own.get::<Rules>().is_some_and(|own| own.rules.iter().any(|rule| rule.when == Trigger::Clicked))
        };
        let scene = self.world.scene();
        let listening = Vec::from_iter(scene.descendants(None).filter(|own| listens(own)).map(|own| own.id));
        let (point, hit) = self.pointed_at(Some(pointer).filter(|_| !listening.is_empty())?)?;
        let (scene, world) = (self.world.scene(), &self.world);
        let covers = |own: &&std::sync::Arc<Entity>| {
            let placed = world.stance(own.id).carry(self.stance(own.id).inverse().carry(point)).truncate();
            let outline = || {
                backlot_document::Bounds::around(
                    world.collider_lines(own.id).iter().flat_map(|(ends, _)| ends.map(|end| end.truncate())),
                )
            };
            !scene.is_hidden(own.id)
                && world.bounds_of(own.id).or_else(outline).is_some_and(|bounds| bounds.contains(placed))
        };
        hit.or_else(|| listening.iter().flat_map(|id| scene.branch(*id)).filter(covers).last().map(|own| own.id))
    }
}
