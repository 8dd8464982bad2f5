//! What the actions of rules do to a game.

pub(super) mod moving;
mod variables;

use super::audio::{self, Audio};
use super::behaviours::health::hurt_exactly;
use super::{agents, animators, behaviours, cameras, dialogue, effects, feel, grid, motion, ui};
use crate::entities::{self, ActionError};
use crate::session::players::{Party, Request};
use crate::session::scenes::{self, Destination, Transition};
use crate::state::{Event, Sim};

use backlot_document::Id;
use backlot_document::components::Action;
use glam::Vec3;

/// Does an action, on a subject if it is of a kind that needs one.
pub(crate) fn perform(sim: &mut Sim, action: &Action, subject: Option<Id>) -> Result<(), ActionError> {
    let player = sim.pending.player;
    match action {
        Action::SetVariable { variable, amount } => variables::set(sim, subject, variable, amount)?,
        Action::AddToVariable { variable, amount } => variables::add(sim, subject, variable, amount)?,
        Action::Toggle { variable } => variables::toggle(sim, subject, variable)?,
        Action::KeepHighest { variable, of } => variables::keep_highest(sim, subject, variable, of)?,
        Action::Say { text, seconds } => ui::say(sim, subject, text, *seconds),
        Action::Talk {
            dialogue: Some(path),
            knot,
            ..
        } => dialogue::begin(sim, path, knot),
        Action::Choose { choice } => dialogue::choose(sim, *choice)?,
        Action::EndConversation {} => dialogue::end(sim),
        Action::OpenSettings {} => feel::open_settings(sim),
        Action::RemoveFromList { variable, value } => variables::remove(sim, subject, variable, &value.value)?,
        Action::SendMessage { message, value } => sim.state.events.push(Event::message(message, &value.value)),
        Action::PlayMusic { sound, level, seconds } => audio::play_music(sim, sound.as_ref(), *level, *seconds),
        Action::SetVolume { bus, level } => sim.get_mut::<Audio>().set_volume(bus, *level),
        Action::Effect {
            effect,
            color,
            level,
            seconds,
        } => effects::begin_effect(sim, *effect, *level, *seconds, *color),
        Action::ChangeScene {
            scene,
            arrive_at,
            effect,
            color,
            seconds,
        } => {
            let destination = Destination::Scene {
                scene: scene.clone(),
                arrive_at: arrive_at.clone(),
            };
            scenes::leave(
                sim,
                destination,
                Transition {
                    effect: *effect,
                    color: *color,
                    seconds: *seconds,
                },
            );
        }
        Action::NewGame { effect, color, seconds } => {
            scenes::leave(
                sim,
                Destination::NewGame,
                Transition {
                    effect: *effect,
                    color: *color,
                    seconds: *seconds,
                },
            );
        }
        Action::SlowTime { time_scale, lasts } => feel::slow_time(sim, *time_scale, *lasts),
        Action::TakeControl { players, except } => feel::take_control(sim, *players, except),
        Action::GiveControl { players } => feel::give_control(sim, *players),
        Action::Rumble {
            strength,
            lasts,
            players,
        } => feel::rumble(sim, *players, *strength, *lasts),
        Action::SetCursor {
            cursor,
            cursor_image,
            hotspot,
        } => feel::set_cursor(sim, *cursor, cursor_image.clone(), *hotspot),
        Action::Quit {} => feel::quit(sim),
        Action::Save { slot } => {
            sim.pending.to_save.insert(slot.clone());
        }
        Action::Load { slot } => sim.pending.to_load = Some(slot.clone()),
        Action::SetPlayers { amount } => sim.get_mut::<Party>().set_local_count(*amount),
        Action::Host { listen_at, code } => {
            let request = Request::Host {
                address: filled_in(sim, listen_at),
                code: filled_in(sim, code),
            };
            sim.get_mut::<Party>().ask(request);
        }
        Action::Join { address, code } => {
            let request = Request::Join {
                address: filled_in(sim, address),
                code: filled_in(sim, code),
            };
            sim.get_mut::<Party>().ask(request);
        }
        Action::Leave {} => sim.get_mut::<Party>().ask(Request::Leave { player }),
        _ => match subject {
            Some(id) if sim.world.scene().get(id).is_some() => perform_on(sim, action, id)?,
            Some(_) => perform_after_the_end(sim, action)?,
            None => {}
        },
    }
    Ok(())
}

/// What needs no place is still done for an entity that is gone, as when it respawns itself.
fn perform_after_the_end(sim: &mut Sim, action: &Action) -> Result<(), ActionError> {
    match action {
        Action::Spawn { .. } => {
            moving::spawn(sim, action, None)?;
        }
        Action::PlaySound { sound, level, pitch } => audio::play_sound(sim, sound.as_ref(), None, *level, *pitch),
        _ => {}
    }
    Ok(())
}

fn filled_in(sim: &Sim, text: &str) -> String {
    sim.fill_in(None, text).trim().to_owned()
}

fn perform_on(sim: &mut Sim, action: &Action, id: Id) -> Result<(), ActionError> {
    let usable = |by: &Vec3| Some(sim.world.flatten(*by)).filter(|by| by.is_finite());
    match action {
        Action::SetField { field } => entities::assign(sim, id, field)?,
        Action::Show {} => sim.world.set_hidden(id, false),
        Action::Hide {} => sim.world.set_hidden(id, true),
        Action::AddTag { tag } => super::tags::set_tag(sim, id, tag, true),
        Action::RemoveTag { tag } => super::tags::set_tag(sim, id, tag, false),
        Action::Tween {
            field,
            how,
            seconds,
            curve,
            easing,
            repeats,
            tween,
        } => {
            let style = motion::TweenStyle {
                curve: *curve,
                easing: *easing,
                repeat: *repeats,
                name: tween.clone(),
            };
            motion::start_tween(sim, id, field, *how, *seconds, style)?;
        }
        Action::StopTween { tween } => motion::stop_tweens(sim, id, tween),
        Action::Flash {
            blink,
            tint,
            lasts,
            flashes,
        } => {
            let color = if *blink { None } else { Some(*tint) };
            feel::flash(sim, id, color, *lasts, flashes.unsigned_abs());
        }
        Action::Spawn { .. }
        | Action::MoveTowards { .. }
        | Action::StopMoving {}
        | Action::AimAt { .. }
        | Action::KnockBack { .. } => moving::perform_on(sim, action, id)?,
        Action::SendMessageTo { message, value } => sim.state.events.push(Event::message(message, &value.value).to(id)),
        Action::Attack {} => behaviours::attack(sim, id)?,
        Action::DropLoot {} => behaviours::drop_loot(sim, id)?,
        Action::Destroy {} => {
            behaviours::drop_as_destroyed(sim, &[id]);
            entities::destroy(sim, id);
        }
        Action::Move { by } => {
            if let Some(by) = usable(by) {
                entities::shift(sim, id, by)?;
            }
        }
        Action::Teleport { to } => {
            if let Some((to, from)) = to.and_then(|to| sim.position(to)).zip(sim.origin(id)) {
                entities::shift(sim, id, to - from)?;
            }
        }
        Action::Push { by } => {
            if let Some(speed) = usable(by) {
                entities::push(sim, id, speed)?;
            }
        }
        Action::Hurt { amount } => hurt_exactly(sim, id, backlot_document::widened(*amount), None),
        Action::Burst { amount } => effects::burst(sim, id, (*amount).max(0) as u32),
        Action::SetTile { .. } | Action::FillTiles { .. } | Action::StepOnGrid { .. } | Action::WalkToCell { .. } => {
            grid::perform(sim, action, id)?;
        }
        Action::PlayClip { clip: Some(clip) } => animators::play_clip(sim, id, clip)?,
        Action::EnterState { state } => agents::enter_state(sim, id, state)?,
        Action::PlaySound { sound, level, pitch } => audio::play_sound(sim, sound.as_ref(), Some(id), *level, *pitch),
        Action::StopSound {} => sim.get_mut::<Audio>().stop_sounds_of(id),
        Action::SwitchCamera {} => cameras::switch_to(sim, id)?,
        _ => {}
    }
    Ok(())
}
