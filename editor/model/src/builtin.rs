//! The commands and tools that every editor has. A module that declares some has one line here.

use crate::editor::command::Commands;
use crate::edits::animation::{clips, keying, keys, machines, mirroring, playback, skeleton};
use crate::edits::assets::scenes;
use crate::edits::components::{fields, fitting, meshing};
use crate::edits::create::{flat, players, presets};
use crate::edits::entities::{arrange, overrides, prefabs, settling, tree};
use crate::edits::project::navmesh;
use crate::edits::standard;
use crate::edits::tiles::{layers, marked, stamps};
use crate::play::playtest;
use crate::tools::skeleton::{rigging, weights};
use crate::tools::spatial::{blocks, kit, scatter};
use crate::tools::tiles::painting;
use crate::tools::{pathfinding, selecting};
use crate::viewport::{display, framing, onion_skin, screen, space};

pub fn builtin_commands() -> Commands {
    let mut commands = Commands::default();
    for register in [
        arrange::register,
        blocks::register,
        clips::register,
        display::register,
        fields::register,
        fitting::register,
        framing::register,
        keying::register,
        keys::register,
        kit::register,
        layers::register,
        machines::register,
        marked::register,
        meshing::register,
        mirroring::register,
        navmesh::register,
        onion_skin::register,
        overrides::register,
        painting::register,
        pathfinding::register,
        playback::register,
        players::register,
        playtest::register,
        prefabs::register,
        presets::register,
        rigging::register,
        scatter::register,
        scenes::register,
        screen::register,
        selecting::register,
        settling::register,
        skeleton::register,
        space::register,
        stamps::register,
        standard::register,
        tree::register,
        flat::register,
        weights::register,
    ] {
        register(&mut commands);
    }
    commands
}
