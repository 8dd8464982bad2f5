//! Where agents can go, their bodies and their minds. Lengths are metres, in 2D too.

use super::{choice, component};
use crate::{AssetPath, Id};

component! {
    /// The navmesh: where agents can go. It is baked from all that collides and cannot move. In 2D it is seen from above.
    /// The first one in the Outliner is used.
    Navigation {
        /// How far agents keep from walls, and from each other's middles by twice that.
        #[schemars(range(min = 0.1, max = 10), extend("x-unit" = " m", "x-step" = 0.01))]
        radius: f32 = 0.35,
        /// The room that an agent needs to stand. It crouches under two thirds of that, and crawls under less.
        #[schemars(range(min = 0.2, max = 20), extend("x-unit" = " m", "x-step" = 0.01))]
        height: f32 = 1.7,
        /// The least room that it crawls through.
        #[schemars(range(min = 0.2, max = 20), extend("x-unit" = " m", "x-step" = 0.01))]
        lowest: f32 = 0.7,
        /// The highest step that it walks up.
        #[schemars(range(min = 0, max = 10), extend("x-unit" = " m", "x-step" = 0.01))]
        step: f32 = 0.4,
        /// The steepest slope that it walks up.
        #[schemars(range(min = 0, max = 85), extend("x-unit" = "°"))]
        steepest: f32 = 50.0,
        /// The highest ledge that it jumps onto.
        #[schemars(range(min = 0, max = 20), extend("x-unit" = " m", "x-step" = 0.02))]
        jump_up: f32 = 1.2,
        /// The widest gap that it jumps over.
        #[schemars(range(min = 0, max = 20), extend("x-unit" = " m", "x-step" = 0.02))]
        jump_across: f32 = 2.0,
        /// The furthest that it jumps down.
        #[schemars(range(min = 0, max = 50), extend("x-unit" = " m", "x-step" = 0.02))]
        jump_down: f32 = 3.0,
        /// What the last bake made.
        #[schemars(extend("x-row" = false))]
        baked: String = String::new(),
    }
}

component! {
    /// A body that finds its own way over the navmesh, as a kinematic body. A Mind or a script tells it what to do.
    Agent {
        /// Its speed at a walk. It crouches at two thirds of that, and crawls at half.
        #[schemars(title = "Walks at", range(min = 0.05, max = 100), extend("x-unit" = " m/s", "x-step" = 0.02))]
        walk: f32 = 1.8,
        /// Its speed at a run.
        #[schemars(title = "Runs at", range(min = 0.05, max = 100), extend("x-unit" = " m/s", "x-step" = 0.02))]
        run: f32 = 4.2,
        /// How long it can run before it is tired, and only walks. With 0 it never tires.
        #[schemars(range(min = 0, max = 3600), extend("x-unit" = " s", "x-step" = 0.05))]
        stamina: f32 = 10.0,
        /// How long it must stand to be fresh again. At a walk that takes twice as long.
        #[schemars(range(min = 0, max = 3600), extend("x-unit" = " s", "x-step" = 0.05))]
        rest: f32 = 3.0,
        /// Takes ways that are too low to stand in.
        crouches: bool = true,
        /// Takes ways that are too low to crouch in.
        crawls: bool = true,
        /// Takes the navmesh's jump links.
        jumps: bool = true,
        /// How far it sees, unless a wall is in the way.
        #[schemars(range(min = 0, max = 200), extend("x-unit" = " m", "x-step" = 0.1))]
        sight: f32 = 16.0,
        /// The width of what it sees.
        #[schemars(range(min = 0, max = 360), extend("x-unit" = "°"))]
        sight_angle: f32 = 130.0,
        /// It notices what is this near on any side, through walls too.
        #[schemars(range(min = 0, max = 200), extend("x-unit" = " m", "x-step" = 0.05))]
        nearness: f32 = 2.5,
    }
}

component! {
    /// Decides what an agent does. The States panel shows how, and changes that.
    Mind {
        /// A ready mind, and what others take it for. With Own, only its states or a script decide.
        kind: MindKind = MindKind::Wander,
        /// A graph of states to take the place of the ready one.
        #[schemars(with = "Option<String>", extend("x-kind" = "machine"))]
        states: Option<AssetPath> = None,
        /// Whom it notices. As usual, prey heeds predators, a predator prey and players, and any other players.
        heeds: Heeds = Heeds::AsUsual,
        /// The entity with the Path whose points it patrols. With none, it wanders instead.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        route: Option<Id> = None,
        /// How far it goes at a time when it wanders.
        #[schemars(range(min = 0.5, max = 500), extend("x-unit" = " m", "x-step" = 0.1))]
        roams: f32 = 20.0,
        /// What catching someone takes from their Health.
        #[schemars(range(max = 1_000_000), extend("x-step" = 0.1))]
        bite: u32 = 1,
    }
}

choice!(MindKind {
    Wander,
    Patrol,
    Predator,
    Prey,
    Own
});
choice!(Heeds {
    AsUsual,
    Players,
    Prey,
    Predators,
    PlayersAndPrey,
    Everyone,
    Nobody
});
choice!(Task {
    Stand,
    Wander,
    Patrol,
    Chase,
    Search,
    Flee,
    GoHome,
    JumpUp,
    JumpForward
});
choice!(Stride {
    Walk,
    Run,
    Crouch,
    Crawl
});
