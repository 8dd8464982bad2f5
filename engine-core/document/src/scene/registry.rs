//! The table of components. Naming a struct here gives it its file form, Inspector rows, checks and reference entry.

use crate::components::*;
use crate::{Component, ComponentType, CustomComponent, Form, SceneKind, ValueError};
use schemars::{Schema, SchemaGenerator};
use serde_json::Value;

use std::sync::LazyLock;

#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Descriptor {
    pub name: String,
    pub label: String,
    /// The kind of scene that it works in, if not both.
    pub kind: Option<SceneKind>,
    pub form: Form,
    pub default: Component,
    pub(crate) needs: Vec<String>,
    /// Whether the designer defined it.
    pub custom: bool,
}

impl Descriptor {
    /// `kind` is the kind of scene that it works in, if not both.
    pub fn of<T: ComponentType>(kind: Option<SceneKind>) -> Self {
        let form = Form::of::<T>();
        Self {
            name: T::NAME.to_owned(),
            label: form.title.clone(),
            kind,
            form,
            default: Component::new(T::default()),
            needs: T::NEEDS.iter().map(|name| (*name).to_owned()).collect(),
            custom: false,
        }
    }

    pub fn traits(&self) -> Traits {
        self.default.traits()
    }

    pub fn suits(&self, kind: SceneKind) -> bool {
        self.kind.is_none_or(|suited| suited == kind)
    }

    /// The components without which it does nothing in a scene of this kind. The editor adds them along with it.
    pub fn needs(&self, kind: SceneKind) -> impl Iterator<Item = &str> {
        let spatial = move |name: &String| name == Collider::NAME && kind == SceneKind::Spatial;
        self.needs
            .iter()
            .map(move |name| if spatial(name) { Collider3d::NAME } else { name })
    }

    /// All the fields of a value of this component. A designer's component stores only those that were set.
    pub fn complete(&self, mut value: Value) -> Value {
        if self.custom
            && let Some(fields) = value.as_object_mut()
        {
            for field in &self.form.fields {
                fields.entry(&field.name).or_insert_with(|| field.default.clone());
            }
        }
        value
    }
}

#[derive(Clone, Debug)]
pub struct Registry(Vec<Descriptor>);

/// A registry is made from the settings and the assets, so it adds nothing to a comparison of documents.
impl PartialEq for Registry {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// Components that another crate declares, with `inventory::submit!`. They are built in wherever that crate is linked.
pub struct Extension {
    /// The component that they follow in the Inspector.
    pub after: &'static str,
    pub descriptors: fn() -> Vec<Descriptor>,
}

inventory::collect!(Extension);

static BUILT_IN: LazyLock<Registry> = LazyLock::new(|| {
    let mut descriptors = core_descriptors();
    for extension in inventory::iter::<Extension> {
        let before = descriptors
            .iter()
            .position(|descriptor| descriptor.name == extension.after);
        let place = before.map_or(descriptors.len(), |index| index + 1);
        descriptors.splice(place..place, (extension.descriptors)());
    }
    Registry(descriptors)
});

macro_rules! register {
    ($($kind:expr => { $($name:ident $(needs $needed:ident)? $(is [$($trait:ident),*])?,)* })*) => {
        $($(impl ComponentType for $name {
            const NAME: &'static str = stringify!($name);
            const TRAITS: Traits = crate::traits![$($($trait),*)?];
            const NEEDS: &'static [&'static str] = &[$($needed::NAME)?];
        })*)*

        fn core_descriptors() -> Vec<Descriptor> {
            vec![$($(Descriptor::of::<$name>($kind),)*)*]
        }
    };
}

register! {
    Some(SceneKind::Flat) => {
        Transform is [TRANSFORM, COMMON, PHYSICAL, MAP_LOOK],
    }
    Some(SceneKind::Spatial) => {
        Transform3d is [TRANSFORM, COMMON, PHYSICAL],
    }
    None => {
        PlayerSlot,
        Agent needs Collider is [LEADS_BODY, PHYSICAL, WANDERS, ACTS, HOLDS_UP, FIGURE],
        Mind needs Agent,
    }
    Some(SceneKind::Flat) => {
        Platformer needs Collider is [CHARACTER, READ_AFRESH, ACTS, HOLDS_UP],
        TopDown needs Collider is [CHARACTER, READ_AFRESH, ACTS, HOLDS_UP],
        GridMover is [LEADS_BODY, PHYSICAL, WANDERS, ACTS, WANTS_COLLIDER],
        GridControls needs GridMover is [CHARACTER, READ_AFRESH, ACTS],
        Sprite is [COMMON, READ_AFRESH, SEEN_ONLY, MAP_LOOK],
        Flipbook needs Sprite is [READ_AFRESH],
        TileLayer is [PHYSICAL, MAP_LOOK],
        AutoTiles needs TileLayer is [PHYSICAL, MAP_LOOK],
        DepthSort is [MAP_LOOK],
        Shape is [COMMON, MAP_LOOK],
        Tint is [COMMON, READ_AFRESH, SEEN_ONLY, MAP_LOOK],
        Parallax is [READ_AFRESH, MAP_LOOK],
        Ground needs Path is [READ_AFRESH, SEEN_ONLY],
        Light2d is [READ_AFRESH, SEEN_ONLY],
        AmbientLight is [READ_AFRESH, SEEN_ONLY],
        Unlit is [ READ_AFRESH, SEEN_ONLY],
        Camera is [CAMERA, NEEDS_PLACE],
        Collider is [COLLIDER, COMMON, PHYSICAL, SHAPES_BODY, HOLDS_UP],
        Poses needs Sprite,
        Deform needs Sprite,
    }
    Some(SceneKind::Spatial) => {
        Walker is [CHARACTER, PHYSICAL, ACTS, HOLDS_UP, FIGURE],
        Mesh is [GEOMETRY, COMMON, PHYSICAL],
        Morph needs Mesh is [READ_AFRESH, SEEN_ONLY],
        Block is [GEOMETRY, COMMON, PHYSICAL],
        Billboard is [COMMON, READ_AFRESH],
        Light is [MARKER, READ_AFRESH, SEEN_ONLY],
        Camera3d is [CAMERA, MARKER, NEEDS_PLACE],
        Environment is [MARKER, READ_AFRESH],
        Collider3d is [COLLIDER, COMMON, PHYSICAL, SHAPES_BODY, HOLDS_UP],
    }
    None => {
        DrawnShape is [DRAWN, READ_AFRESH, SEEN_ONLY],
        Line is [DRAWN, READ_AFRESH, SEEN_ONLY],
        WorldText is [DRAWN, READ_AFRESH, SEEN_ONLY],
        Trail is [READ_AFRESH, NEEDS_PLACE],
        Blend is [READ_AFRESH, SEEN_ONLY],
    }
    None => {
        Variables is [READ_AFRESH],
        Rules is [ACTS, NEEDS_PLACE],
        Tags is [READ_AFRESH, NEEDS_PLACE],
        Animator is [PHYSICAL, WANDERS, ACTS],
        Bone is [RIGGING],
        Reach needs Bone is [RIGGING],
        Ragdoll needs Animator,
        BoneSlider,
        TrackName is [RIGGING],
        HitBox,
        Path is [PHYSICAL],
        FollowPath is [LEADS_BODY, PHYSICAL, ACTS],
        Body is [PHYSICAL, SHAPES_BODY, HOLDS_UP, ACTS, NEEDS_PLACE],
        Mover is [LEADS_BODY, PHYSICAL, WANDERS, ACTS],
        Joint is [PHYSICAL, SHAPES_BODY],
        Fire is [READ_AFRESH, NEEDS_PLACE],
        Loot is [READ_AFRESH, NEEDS_PLACE],
        StayAsLeft,
        Traveller is [READ_AFRESH],
        Navigation,
        Sound is [READ_AFRESH, NEEDS_PLACE],
        Particles is [READ_AFRESH, NEEDS_PLACE],
        ScreenEffect is [ON_SCREEN, READ_AFRESH, SEEN_ONLY],
        Monitor is [READ_AFRESH],
        Widget is [ON_SCREEN, READ_AFRESH, ACTS],
        ScreenImage needs Widget is [READ_AFRESH, SEEN_ONLY],
        ScreenText needs Widget is [READ_AFRESH],
        Bar needs Widget is [READ_AFRESH],
        Button needs Widget is [READ_AFRESH],
        Container needs Widget is [READ_AFRESH],
        List needs Container is [READ_AFRESH],
        Slider needs Button is [READ_AFRESH],
        Toggle needs Button is [READ_AFRESH],
        Dropdown needs Button is [READ_AFRESH],
        Tab needs Button is [READ_AFRESH],
        CameraView needs Widget is [READ_AFRESH],
        TouchStick needs Widget is [TOUCH_CONTROL, READ_AFRESH],
        TouchButton needs Widget is [TOUCH_CONTROL, READ_AFRESH],
    }
}

impl Traits {
    /// Those of the built-in component with a name.
    pub fn of(component: &str) -> Self {
        BUILT_IN.get(component).map(Descriptor::traits).unwrap_or_default()
    }
}

impl Registry {
    /// Of an entity's components. Those of a project's own may hold anything.
    pub(crate) fn schema(generator: &mut SchemaGenerator) -> Schema {
        let mut known = serde_json::Map::new();
        for descriptor in &BUILT_IN.0 {
            known.insert(descriptor.name.clone(), descriptor.default.schema(generator).into());
        }
        schemars::json_schema!({ "type": "object", "properties": known })
    }

    pub(crate) fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// The built-in components, then those of a project whose names are still free, and then its scripts and shaders.
    pub(crate) fn with(custom: &[CustomComponent], code: impl IntoIterator<Item = Descriptor>) -> Self {
        let mut registry = BUILT_IN.clone();
        for component in custom {
            if registry.get(&component.name).is_none() {
                registry.0.push(component.descriptor());
            }
        }
        registry.0.extend(code);
        registry
    }

    /// In the order that the Inspector shows them.
    pub fn descriptors(&self) -> &[Descriptor] {
        &self.0
    }

    pub fn get(&self, name: &str) -> Option<&Descriptor> {
        self.0.iter().find(|descriptor| descriptor.name == name)
    }

    pub fn field(&self, component: &str, field: &str) -> Option<&crate::Field> {
        self.get(component)?.form.field(field)
    }

    /// The field that the value of an assignment is for.
    pub fn assigned(&self, assignment: &Value) -> Option<&crate::Field> {
        self.field(assignment["component"].as_str()?, assignment["field"].as_str()?)
    }

    /// By its name in files or its label in the Inspector, as scripts name one.
    pub(crate) fn named(&self, name: &str) -> Option<&Descriptor> {
        self.get(name)
            .or_else(|| self.0.iter().find(|descriptor| descriptor.label == name))
    }

    /// A component that is not in the table is kept as it is, so that saving does not lose it.
    pub fn decode(&self, name: &str, value: Value) -> Result<Component, ValueError> {
        match self.get(name) {
            Some(descriptor) => descriptor.default.with_value(value),
            None => Ok(Component::untyped(name, value)),
        }
    }
}
