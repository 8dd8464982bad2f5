//! How each kind of event, condition and action is worded, and where it is listed.

use backlot_document::{FieldKind, Form};

/// A kind's name in files, its wording, and more words that a search finds it by.
///
/// A wording has the names of fields in braces. A part in brackets is left out while its fields have their defaults. An event
/// follows "When", unless it begins with a capital.
type Entry = (&'static str, &'static str, &'static str);
type Category = (&'static str, &'static [Entry]);

#[rustfmt::skip]
const EVENTS: &[Category] = &[
    ("Time", &[
        ("start", "At the start", "begin spawned created ready"),
        ("timer", "Every {seconds}", "tick frame interval always update"),
    ]),
    ("Touch", &[
        ("touched", "touched by {by}", "collision collide overlap enter contact"),
        ("while_touching", "While touched by {by}", "collision stay overlap"),
        ("untouched", "no longer touched by {by}", "collision exit leave"),
        ("touched_tile", "{with_tile} is touched [by {by}]", "tile cell collision grass"),
        ("shot", "shot [at {with_tile}]", "hit bullet projectile"),
    ]),
    ("Input", &[
        ("pressed", "{action} is pressed", "key button gamepad"),
        ("released", "{action} is released", "key button gamepad"),
        ("clicked", "clicked [at {with_tile}]", "mouse tap button"),
        ("pointer_entered", "the pointer comes over it", "mouse hover enter"),
        ("pointer_left", "the pointer leaves it", "mouse hover exit"),
        ("dragged", "it is dragged", "mouse pick up"),
        ("dropped", "it is dropped", "mouse drag release"),
        ("received", "something is dropped on it", "mouse drag slot"),
    ]),
    ("Combat", &[
        ("swung", "it attacks", "melee sword"),
        ("hit", "its attack hits", "melee sword"),
        ("struck", "an attack strikes it [at {with_tile}]", "melee sword"),
        ("hurt", "hurt", "damage"),
        ("died", "it dies", "death killed"),
    ]),
    ("Variables and messages", &[
        ("variable_changed", "{variable} changes", "value"),
        ("message", "the message {message} comes", "signal broadcast"),
    ]),
    ("Animation and camera", &[
        ("clip_event", "a clip reaches {event}", "animation cue"),
        ("clip_ended", "a clip ends", "animation finished"),
        ("tween_ended", "the tween [{tween}] ends", "animation finished"),
        ("text_ended", "a text ends", "dialogue say finished"),
        ("conversation_ended", "a conversation ends", "dialogue talk ink finished"),
        ("entered_screen", "it comes onto the screen", "visible view"),
        ("left_screen", "it leaves the screen", "outside view"),
        ("camera_changed", "the camera changes", "view"),
    ]),
    ("Movement and agents", &[
        ("arrived", "it arrives", "move towards reached"),
        ("stepped", "it has stepped into a cell [with {with_tile}]", "grid mover arrived"),
        ("state_entered", "its mind enters {state}", "ai"),
        ("blocked", "its way is blocked [by {with_tile}]", "ai stuck"),
    ]),
    ("Players", &[
        ("player_joined", "a player joins", "multiplayer"),
        ("player_left", "a player leaves", "multiplayer"),
    ]),
];

#[rustfmt::skip]
const CONDITIONS: &[Category] = &[
    ("Values", &[
        ("value", "{parameter} {test} {value}", "variable flag key held input on off"),
        ("compare", "{left} {is} {right}", "equal greater less two values"),
        ("expression", "{expression}", "formula code true"),
        ("chance", "by a chance of {percent} %", "random probability luck"),
    ]),
    ("Entities", &[
        ("distance", "{who} is within {within} of {target}", "near close far range"),
        ("overlap", "{who} overlaps {target}", "collision touching inside"),
        ("sight", "{who} can see {target}", "line of sight raycast visible"),
        ("has_tag", "{who} has the tag {tag}", "group family"),
    ]),
    ("And, or, not", &[
        ("all", "all of", "and group"),
        ("any", "any of", "or group"),
        ("none", "none of", "not invert neither group"),
    ]),
];

#[rustfmt::skip]
const ACTIONS: &[Category] = &[
    ("Variables and messages", &[
        ("set_variable", "set {variable} [of {who}] to {amount}", "assign"),
        ("add_to_variable", "add {amount} to {variable} [of {who}]", "score subtract increase count"),
        ("remove_from_list", "take {value} out of {variable} [of {who}]", "inventory item remove list"),
        ("toggle", "toggle {variable} [of {who}]", "flip switch flag"),
        ("keep_highest", "raise {variable} [of {who}] to {of}", "high score maximum"),
        ("send_message", "send {message} [with {value}]", "signal broadcast"),
        ("send_message_to", "send {message} [with {value}] to {who}", "signal tell"),
    ]),
    ("Flow", &[
        ("wait", "wait {seconds}", "delay pause sleep sequence cutscene"),
        ("wait_until", "wait until", "delay condition sequence"),
        ("if", "if", "else branch condition"),
        ("repeat", "repeat {times} times", "loop"),
        ("while", "while", "loop repeat until"),
        ("for_each", "for each with the {among} {with_component}", "loop all every group family"),
        ("end_rule", "end this rule", "stop break return"),
    ]),
    ("Entities", &[
        ("spawn", "spawn {prefab} [from {who}] [at the {at}] [moved by {by}] [facing {direction} {way}]", "create instantiate shoot"),
        ("destroy", "destroy {who}", "delete remove kill"),
        ("show", "show {who}", "visible"),
        ("hide", "hide {who}", "invisible"),
        ("set_field", "set {field} [on {who}]", "property component colour"),
        ("add_tag", "tag {who} as {tag}", "group"),
        ("remove_tag", "take the tag {tag} off {who}", "group"),
        
        ("enter_state", "put the mind of {who} into {state}", "ai agent"),
    ]),
    ("Combat", &[
        ("hurt", "hurt {who} by {amount}", "damage heal health"),
        ("attack", "let {who} attack", "melee sword swing"),
        ("knock_back", "knock {who} back from {target} {place}", "knockback recoil"),
        ("drop_loot", "drop the loot of {who}", "random reward"),
    ]),
    ("Movement", &[
        ("move_towards", "move {who} towards {target} {place} at {speed}", "chase follow walk seek"),
        ("stop_moving", "stop moving {who}", "halt"),
        ("aim_at", "aim {who} at {target} {place}", "turn face rotate look"),
        ("move", "move {who} by {by}", "shift position"),
        ("teleport", "teleport {who} to {to}", "position warp"),
        ("push", "push {who} by {by}", "impulse force jump spring"),
    ]),
    ("Tiles and the grid", &[
        ("set_tile", "set the tile [at {cell}] [of {tile_layer}] to {tile}", "cell paint erase dig cut"),
        ("fill_tiles", "fill {cells} cells [at {cell}] [of {tile_layer}] with {tile}", "paint erase area"),
        ("step_on_grid", "step {who} towards {grid_way}", "grid mover"),
        ("walk_to_cell", "walk {who} to [{walk_to}] the cell {cell}", "grid mover pathfinding"),
    ]),
    ("Looks", &[
        ("tween", "tween {field} [on {who}] in {seconds}", "animate ease interpolate fade"),
        ("stop_tween", "stop the tween [{tween}] [of {who}]", "animate cancel"),
        ("flash", "flash {who} for {lasts}", "blink hit tint"),
        ("set_cursor", "make the cursor {cursor} {cursor_image}", "mouse pointer hide"),
        ("play_clip", "play the clip {clip} [on {who}]", "animation"),
        ("burst", "burst {amount} particles [from {who}]", "emit explosion"),
        ("effect", "take the effect {effect} to {level} in {seconds}", "fade shake blur grey screen"),
        ("switch_camera", "look through {who}", "view"),
        ]),
    ("Dialogue", &[
        ("say", "say {text} for {seconds}", "text speak"),
        ("talk", "talk {dialogue} [from {knot}]", "conversation ink npc speak"),
        ("choose", "choose the answer [{choice}]", "conversation choice"),
        ("end_conversation", "end the conversation", "stop talk"),
    ]),
    ("Sound", &[
        ("play_sound", "play the sound [{sound}] [of {who}]", "audio"),
        ("stop_sound", "stop the sounds of {who}", "audio"),
        ("play_music", "change the music [to {sound}]", "audio song"),
        ("set_volume", "set the volume of {bus} to {level}", "audio mute"),
    ]),
    ("Game", &[
        ("change_scene", "begin the scene [{scene}] [at {arrive_at}]", "level room restart go to"),
        ("new_game", "begin a new game", "restart"),
        ("slow_time", "run time at {time_scale} for {lasts}", "freeze hit stop slow motion"),
        ("open_settings", "open the settings screen", "options volume keys menu"),
        ("quit", "quit the game", "exit close"),
        ("save", "save in slot {slot}", "checkpoint"),
        ("load", "load slot {slot}", "continue"),
    ]),
    ("Players", &[
        ("take_control", "take control [from {players}] [but for {except}]", "cutscene lock input"),
        ("give_control", "give control back [to {players}]", "cutscene unlock input"),
        ("rumble", "rumble the gamepad for {lasts}", "vibrate"),
        ("set_players", "let {amount} play here", "multiplayer split screen"),
        ("host", "host a game", "network multiplayer server"),
        ("join", "join {address}", "network multiplayer connect"),
        ("leave", "leave the game", "network multiplayer disconnect"),
    ]),
];

fn categories(form: &Form) -> &'static [Category] {
    match form.title.as_str() {
        "Rule" => EVENTS,
        "Condition" => CONDITIONS,
        _ => ACTIONS,
    }
}

pub(super) fn wording_of(form: &Form, kind: &str) -> Option<&'static str> {
    let mut entries = categories(form).iter().flat_map(|(_, entries)| *entries);
    entries.find(|(name, ..)| *name == kind).map(|(_, wording, _)| *wording)
}

/// The name of the field that a word of a wording stands for.
pub(super) fn field_in(word: &str) -> Option<&str> {
    word.strip_prefix('{')?.strip_suffix('}')
}

/// A kind of event, condition or action, as it is listed to choose from.
pub struct Offer {
    /// Its name in files.
    pub kind: String,
    pub label: String,
    pub category: &'static str,
    /// How it reads, with dots for its values.
    pub example: String,
    keywords: &'static str,
}

impl Offer {
    fn new(category: &'static str, kind: &str, wording: &str, keywords: &'static str) -> Self {
        let always = wording.split(['[', ']']).step_by(2).flat_map(str::split_whitespace);
        let mut words: Vec<&str> = always.map(|word| field_in(word).map_or(word, |_| "…")).collect();
        words.dedup();
        Self {
            kind: kind.into(),
            label: Form::label(kind),
            category,
            example: words.join(" "),
            keywords,
        }
    }

    /// How well it answers a search, the lower the better, or `None` if it does not.
    pub fn rank(&self, search: &str) -> Option<usize> {
        let search = search.trim().to_lowercase();
        let label = self.label.to_lowercase();
        let all = format!("{label} {} {} {}", self.example, self.keywords, self.category).to_lowercase();
        match label.find(&search) {
            Some(_) if label == search => Some(0),
            Some(0) => Some(1),
            Some(_) => Some(2),
            None => search.split_whitespace().all(|word| all.contains(word)).then_some(3),
        }
    }
}

/// Every kind that a form has, by category. Those without a wording come last.
pub fn offers(form: &Form) -> Vec<Offer> {
    let Some(FieldKind::Choice(kinds)) = form.fields.first().map(|field| &field.kind) else {
        return Vec::new();
    };
    let mut offers = Vec::new();
    for (category, entries) in categories(form) {
        for (kind, wording, keywords) in *entries {
            if kinds.iter().any(|known| known == kind) {
                offers.push(Offer::new(category, kind, wording, keywords));
            }
        }
    }
    for kind in kinds.iter().filter(|kind| wording_of(form, kind).is_none()) {
        offers.push(Offer::new("More", kind, "", ""));
    }
    offers
}
