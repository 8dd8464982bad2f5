//! What plays clips, and the bones and constraints that they move.

use super::{choice, component};
use crate::{AssetPath, Id};
use glam::{Vec2, Vec3, vec2};

component! {
    /// Plays clips on the entity and on all under it.
    Animator {
        /// The clip that plays from the start of the game, unless there is a state machine.
        #[schemars(with = "Option<String>", extend("x-kind" = "animation", "x-when" = { "states": [null] }))]
        clip: Option<AssetPath> = None,
        /// One of that clip's named ranges, or all of it.
        #[schemars(extend("x-kind" = "range", "x-when" = { "states": [null] }))]
        range: String = String::new(),
        /// A state machine that chooses the clips.
        #[schemars(with = "Option<String>", extend("x-kind" = "machine"))]
        states: Option<AssetPath> = None,
        /// Multiplies the speed of every clip.
        #[schemars(range(min = 0, max = 100), extend("x-step" = 0.01))]
        speed: f32 = 1.0,
        /// For a clip that has blends, how far it is mixed towards them, across and down.
        #[schemars(with = "[f32; 2]", inner(range(min = 0, max = 1)), extend("x-step" = 0.01))]
        blend: Vec2 = Vec2::ZERO,
        /// The clips that the Timeline offers for it.
        #[schemars(with = "Vec<Option<String>>", extend("x-kind" = "animations"))]
        clips: Vec<Option<AssetPath>> = Vec::new(),
    }
}

impl Animator {
    /// Lists a clip, and plays it if it has none to play.
    pub fn take_clip(&mut self, path: &AssetPath) {
        self.clip.get_or_insert_with(|| path.clone());
        if !self.clips.iter().flatten().any(|clip| clip == path) {
            self.clips.push(Some(path.clone()));
        }
    }
}

component! {
    /// A part of a skeleton. What is under it in the Outliner is attached to it.
    Bone {
        /// Where it ends, in its own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        tip: Vec3 = Vec3::X,
        /// Keeps inverse kinematics, and a 2D ragdoll, within two angles.
        limited: bool = false,
        /// Degrees from its rest. In 3D, the larger is the width of a cone.
        #[schemars(with = "[f32; 2]", inner(range(min = -180, max = 180)), extend("x-parts" = ["From", "To"], "x-when" = { "limited": [true] }))]
        limits: Vec2 = vec2(-90.0, 90.0),
    }
}

component! {
    /// Turns this bone, and those above it, so that its tip goes to a target. It acts on top of the clips.
    #[schemars(title = "Inverse kinematics")]
    Reach {
        /// A chain bends any number of bones, and two bones bend towards a pole. Look at turns this bone alone.
        kind: ReachKind = ReachKind::TwoBones,
        /// The entity to reach for.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity"))]
        target: Option<Id> = None,
        /// The entity that the knee or elbow points to. With none, it stays on the side that it is on.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-when" = { "kind": ["two_bones"] }))]
        pole: Option<Id> = None,
        /// How many bones bend, with this one.
        #[schemars(range(min = 1, max = 64), extend("x-step" = 0.05, "x-when" = { "kind": ["chain"] }))]
        bones: u32 = 3,
        /// More rounds get nearer.
        #[schemars(range(min = 1, max = 200), extend("x-step" = 0.1, "x-when" = { "kind": ["chain"] }))]
        iterations: u32 = 16,
        /// The way that looks, in the bone's own space. With 0, that is towards its tip.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place", "x-when" = { "kind": ["look_at"] }))]
        facing: Vec3 = Vec3::ZERO,
        /// At 0 it does nothing.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        weight: f32 = 1.0,
    }
}
choice!(ReachKind {
    TwoBones,
    Chain,
    LookAt
});

component! {
    /// Moves or turns the bone that it is under, on top of the clips, as to turn a head. It shows in a pose and in the game.
    BoneSlider {
        /// What it does to the bone.
        motion: BoneMotion = BoneMotion::TurnZ,
        /// The least that the value can be.
        from: f32 = -45.0,
        /// The most.
        to: f32 = 45.0,
        /// Degrees, or a length in the space of the bone's parent.
        #[schemars(extend("x-step" = 0.2))]
        value: f32 = 0.0,
    }
}
choice!(BoneMotion {
    MoveX,
    MoveY,
    MoveZ,
    TurnX,
    TurnY,
    TurnZ
});

component! {
    /// A part of a figure that Fire can hit, in place of that figure's collider. It follows the pose.
    HitBox {
        /// What the variable hit_part is set to.
        #[schemars(title = "Body part")]
        part: String = "body".into(),
        /// In the entity's own space.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        size: Vec3 = Vec3::ONE,
        /// Its middle.
        #[schemars(with = "[f32; 3]", extend("x-kind" = "place"))]
        offset: Vec3 = Vec3::ZERO,
        /// Multiplies the shot's damage.
        #[schemars(range(min = 0, max = 1000), extend("x-step" = 0.02))]
        damage: f32 = 1.0,
    }
}

impl HitBox {
    /// In the entity's own space.
    pub fn extent(&self, spatial: bool) -> crate::Aabb {
        let depth = Vec3::ONE.with_z(spatial.into());
        crate::Aabb::spanning(
            (self.offset - self.size / 2.0) * depth,
            (self.offset + self.size / 2.0) * depth,
        )
    }
}

component! {
    /// Makes the sprite a mesh that bends with bones.
    Deform {
        /// The bones that it is bound to.
        #[schemars(with = "Vec<Option<String>>", extend("x-kind" = "entities"))]
        bones: Vec<Option<Id>> = Vec::new(),
        /// The corners of the mesh, in pixels of the picture.
        #[schemars(extend("x-row" = false))]
        points: Vec<[u16; 2]> = Vec::new(),
        /// The three corners of each triangle.
        #[schemars(extend("x-row" = false))]
        triangles: Vec<[u16; 3]> = Vec::new(),
        /// For each bone, the six numbers of the matrix from the sprite's own space to that bone's, as they were bound.
        #[schemars(extend("x-row" = false))]
        binds: Vec<f32> = Vec::new(),
        /// For each corner, the pull of each bone.
        #[schemars(extend("x-row" = false))]
        weights: Vec<u8> = Vec::new(),
    }
}

component! {
    /// Blends the model's mesh towards its morph targets.
    Morph {
        /// The share of each target.
        #[schemars(extend("x-kind" = "numbers", "x-step" = 0.01))]
        weights: Vec<f32> = Vec::new(),
    }
}

component! {
    /// Makes the Animator's skeleton go limp, and ends the character that it is on.
    Ragdoll {
        /// It goes limp once this is on: a variable, an input action, or "hit" once its Health is used up.
        #[schemars(extend("x-kind" = "parameter"))]
        when: String = "hit".into(),
        /// Of all its bones together.
        #[schemars(range(min = 0.001, max = 100_000), extend("x-unit" = " kg"))]
        mass: f32 = 40.0,
        /// The thickness of its bones, as a share of their mean length.
        #[schemars(range(min = 0.01, max = 4), extend("x-step" = 0.01))]
        thickness: f32 = 0.5,
    }
}

component! {
    /// Goes along a Path at a steady speed, as a kinematic body, and carries what stands on it.
    FollowPath {
        /// The entity with the Path.
        #[schemars(with = "Option<String>", extend("x-kind" = "entity", "x-having" = "Path"))]
        path: Option<Id> = None,
        /// Pixels a second in 2D, and metres a second in 3D.
        #[schemars(range(min = 0, max = 5000), extend("x-unit" = " px/s", "x-step" = 0.1))]
        speed: f32 = 2.0,
        /// What it does at the end.
        playback: Playback = Playback::BackAndForth,
        /// The share of the way at which it begins.
        #[schemars(range(min = 0, max = 1), extend("x-step" = 0.01))]
        start: f32 = 0.0,
        /// Turns to face the way that it goes. Its own rotation is added: a figure from glTF needs 180 about y.
        turn: bool = false,
    }
}

choice!(Playback {
    Once,
    Loop,
    BackAndForth
});
