//! The functions for the game as a whole: variables, input, sound, effects, scenes and saved games.

use super::builder::{Builder, act, act_on, choice, functions};
use crate::input::Input;
use crate::state::Note;
use crate::systems::scripts::error::{Result, RhaiResult, ScriptError};
use crate::systems::scripts::host::{Host, in_game, with_host};
use crate::systems::scripts::values::{EntityRef, float, from_variable, number, to_variable};
use crate::systems::{audio, ui};
use crate::variable::numbered;
use backlot_document::components::{Action, ActionKind, Effect};
use backlot_document::{AssetKind, Color};
use backlot_world::chance;
use rhai::{Dynamic, ImmutableString as Text};

const LONGEST_PRINT: usize = 2000;
const BLACK: &str = "#000000";

pub(super) fn register(api: &mut Builder) {
    functions! { api, "The game":
        "get(name)" "A variable's value; 0 if it has none" => get;
        "set(name, value)" "Sets a variable" => set;
        "add_to(name, amount)" "Adds to a variable, or puts something at the end of its text or list" => add_to;
        "toggle(name)" "Turns a variable on if it is off, and off if it is on" =>
            |name: Text| act(&Action::Toggle { variable: name.into() });
        "keep_highest(name, value)" "Raises a variable to a value, if that is higher" => keep_highest;
        "say(text, seconds)" "As the rule's action: with 0, each page waits for the use action" => say;
        "tr(text)" "A text in the player's language, with its braces filled in. It is listed for translation" =>
            |text: Text| in_game(|host| Ok(host.sim.worded(host.sim.pending.this, host.owner, &text)));
        "talk(dialogue, knot)" "Begins a conversation at a knot, or without one at the top" =>
            talk, |dialogue: Text| talk(dialogue, Text::new());
        "choose(number)" "Takes one of the conversation's choices, counted from 1" =>
            |number: i64| act(&Action::Choose { choice: number.clamp(-1, 1000) as i32 });
        "end_conversation()" "Breaks the conversation off" => || act(&Action::EndConversation {});
        "open_settings()" "Opens the player's settings screen" => || act(&Action::OpenSettings {});
        "held(action)"
            "Whether an input action is held: by the player that the script's entity belongs to, or else by any" =>
            |action: Text| in_game(|host| Ok(input_for(host, &action).holds(&action)));
        "axis(name)" "An input axis, from -1 to 1" =>
            |name: Text| in_game(|host| Ok(f64::from(input_for(host, &name).axis(&name))));
        "pointer()" "The point of the scene under the mouse, or `()`. In 3D it is on a collider" => pointer;
        "time()" "The seconds for which the scene has run" => || with_host(|host| host.sim.seconds());
        "paused()" "Whether the world stands still, as it does behind a pause menu" =>
            || in_game(|host| Ok(host.sim.is_paused));
        "random(from, to)"
            "A number between two, or with two whole numbers one of those from the first to the last" =>
            random_whole, random;
        "play_sound(sound, volume, pitch)" "Plays a sound. The last two may be left out" =>
            |name: Text| play_sound(None, &name, 1.0.into(), 1.0.into()),
            |name: Text, volume: Dynamic| play_sound(None, &name, volume, 1.0.into()),
            |name: Text, volume: Dynamic, pitch: Dynamic| play_sound(None, &name, volume, pitch);
        "entity.play_sound(sound, volume, pitch)"
            "Plays a sound from an entity, with the range of its Sound. The last two may be left out; with no name \
             either, that Sound itself plays" =>
            |entity: EntityRef, name: Text, volume: Dynamic, pitch: Dynamic| play_sound(Some(entity), &name, volume, pitch),
            |entity: EntityRef, name: Text, volume: Dynamic| play_sound(Some(entity), &name, volume, 1.0.into()),
            |entity: EntityRef, name: Text| play_sound(Some(entity), &name, 1.0.into(), 1.0.into()),
            |entity: EntityRef| act_on(entity, &Action::of_kind(ActionKind::PlaySound));
        "entity.stop_sound()" "Stops all that sounds from it" => |entity: EntityRef| act_on(entity, &Action::StopSound {});
        "play_music(sound, seconds, volume)"
            "Cross-fades to other music, or with `\"\"` to none. The volume may be left out" =>
            |name: Text, seconds: Dynamic| play_music(name, seconds, 1.0.into()),
            play_music;
        "set_volume(bus, volume)" "Sets the volume of a bus" =>
            |bus: Text, volume: Dynamic| act(&Action::SetVolume { bus: bus.into(), level: float(&volume)? });
        "effect(name, level, seconds, colour)"
            "Takes `\"fade\"`, `\"grey\"`, `\"blur\"` or `\"shake\"` to a level from 0 to 1. The colour may be left out" =>
            |name: Text, level: Dynamic, seconds: Dynamic| effect(name, level, seconds, BLACK.into()),
            effect;
        "change_scene(scene, arrive_at, effect, seconds, colour)"
            "Goes to a scene, or with `\"\"` begins this one again. All but the first may be left out" =>
            |scene: Text| change_scene(scene, "".into(), "fade".into(), 0.5.into(), BLACK.into()),
            |scene: Text, arrive_at: Text| change_scene(scene, arrive_at, "fade".into(), 0.5.into(), BLACK.into()),
            |scene: Text, arrive_at: Text, effect: Text| change_scene(scene, arrive_at, effect, 0.5.into(), BLACK.into()),
            |scene: Text, arrive_at: Text, effect: Text, seconds: Dynamic|
                change_scene(scene, arrive_at, effect, seconds, BLACK.into()),
            change_scene;
        "new_game(effect, seconds, colour)"
            "Goes to the start scene, with only the lasting values. The colour may be left out, or all three" =>
            || act(&Action::of_kind(ActionKind::NewGame)),
            |effect: Text, seconds: Dynamic| new_game(effect, seconds, BLACK.into()),
            new_game;
        "save(slot)" "Saves the game as the step ends. The message `save_failed` follows if it could not be written" =>
            |slot: Dynamic| act(&Action::Save { slot: slot.to_string() });
        "load(slot)" "Loads one as the step ends, or else sends the message `load_failed`" =>
            |slot: Dynamic| act(&Action::Load { slot: slot.to_string() });
    }
    // With these, the top of a script declares fields for the Inspector.
    for name in AssetKind::DECLARED.map(|(name, _)| name).into_iter().chain(["entity"]) {
        api.engine.register_fn(name, || ());
    }
}

pub(super) fn register_printing(api: &mut Builder) {
    api.document("The game", "print(value)", "Writes to the Console");
    let print = |text: &str| {
        with_host(|host| {
            host.sim
                .notes
                .add(Note::printed(text.chars().take(LONGEST_PRINT).collect()))
        })
    };
    api.engine.on_print(print).on_debug(move |text, _, _| print(text));
}

fn get(name: Text) -> RhaiResult<Dynamic> {
    in_game(|host| {
        Ok(host
            .sim
            .shared_variable(&numbered(&name, || host.sim.pending.player))
            .as_ref()
            .map_or(Dynamic::from_int(0), from_variable))
    })
}

fn set(name: Text, value: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        let name = numbered(&name, || host.sim.pending.player);
        host.sim.state.variables.set(name, to_variable(value)?);
        Ok(())
    })
}

fn add_to(name: Text, amount: Dynamic) -> RhaiResult<()> {
    act(&Action::AddToVariable {
        variable: name.into(),
        amount: to_variable(amount)?,
    })
}

fn keep_highest(name: Text, value: Dynamic) -> RhaiResult<()> {
    let old = to_variable(get(name.clone())?)?;
    if number(&value)? > old.amount() {
        set(name, value)?;
    }
    Ok(())
}

fn talk(dialogue: Text, knot: Text) -> RhaiResult<()> {
    let path = in_game(|host| host.asset(backlot_document::AssetKind::Dialogue, &dialogue))?;
    act(&Action::Talk {
        dialogue: Some(path),
        knot: knot.into(),
        waits: false,
    })
}

fn say(text: Text, seconds: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        ui::say(&mut host.sim, None, &text, float(&seconds)?);
        Ok(())
    })
}

/// The input of the script's player. An action that the game lacks is never held, which is told of.
fn input_for<'a>(host: &'a mut Host, action: &str) -> &'a Input {
    if host
        .sim
        .world
        .assets()
        .settings()
        .actions
        .iter()
        .all(|known| known.name != action)
    {
        let text = format!("a script asks for the input action \"{action}\", which the game does not have");
        host.sim.notes.complain_once(text);
    }
    host.sim.input(host.owner)
}

fn pointer() -> RhaiResult<Dynamic> {
    in_game(|host| {
        let pointer = host.sim.input(host.owner).pointer;
        let pointed = pointer.and_then(|pointer| ui::pointed_at(&mut host.sim, pointer, host.owner));
        Ok(pointed.map_or(Dynamic::UNIT, |(point, _)| Dynamic::from(point)))
    })
}

fn random_whole(from: i64, to: i64) -> RhaiResult<i64> {
    in_game(|host| Ok(chance::whole_between(&mut host.sim.state.random, from, to)))
}

fn random(from: Dynamic, to: Dynamic) -> RhaiResult<f64> {
    in_game(|host| {
        let from = number(&from)?;
        let to = number(&to)?;
        Ok(chance::between(&mut host.sim.state.random, from, to))
    })
}

fn play_sound(source: Option<EntityRef>, name: &str, volume: Dynamic, pitch: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        let file = host.asset(AssetKind::Sound, name)?;
        audio::play_sound(
            &mut host.sim,
            Some(&file),
            source.map(|entity| entity.0),
            float(&volume)?,
            float(&pitch)?,
        );
        Ok(())
    })
}

fn play_music(name: Text, seconds: Dynamic, volume: Dynamic) -> RhaiResult<()> {
    in_game(|host| {
        let file = if name.is_empty() {
            None
        } else {
            Some(host.asset(AssetKind::Sound, &name)?)
        };
        audio::play_music(&mut host.sim, file.as_ref(), float(&volume)?, float(&seconds)?);
        Ok(())
    })
}

fn effect_named(name: &str) -> Result<Effect> {
    choice("effect", name, "fade, grey, blur, shake and none")
}

fn effect(name: Text, level: Dynamic, seconds: Dynamic, color: Text) -> RhaiResult<()> {
    act(&Action::Effect {
        effect: effect_named(&name)?,
        level: float(&level)?,
        seconds: float(&seconds)?,
        color: color_named(&color)?,
    })
}

fn color_named(text: &str) -> Result<Color> {
    Color::try_from(text.to_owned()).map_err(|error| ScriptError::NotAColor(error.to_string()))
}

fn new_game(effect: Text, seconds: Dynamic, color: Text) -> RhaiResult<()> {
    act(&Action::NewGame {
        effect: effect_named(&effect)?,
        color: color_named(&color)?,
        seconds: float(&seconds)?,
    })
}

fn change_scene(scene: Text, arrive_at: Text, effect: Text, seconds: Dynamic, color: Text) -> RhaiResult<()> {
    let scene = if scene.is_empty() {
        None
    } else {
        Some(in_game(|host| host.asset(AssetKind::Scene, &scene))?)
    };
    act(&Action::ChangeScene {
        scene,
        arrive_at: arrive_at.into(),
        effect: effect_named(&effect)?,
        color: color_named(&color)?,
        seconds: float(&seconds)?,
    })
}
