//! The table of components. Naming a struct here gives it its file form, Inspector rows, checks and reference entry.

use crate::components::*;
use crate::{Asset, AssetPath, Component, ComponentType, CustomComponent, Form, SceneKind};
use serde_json::Value;
use std::collections::BTreeMap;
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
    fn of<T: ComponentType>(kind: Option<SceneKind>, needs: &[&str]) -> Self {
        let form = Form::of::<T>();
        Self {
            name: T::NAME.to_owned(),
            label: form.title.clone(),
            kind,
            form,
            default: Component::new(T::default()),
            needs: needs.iter().map(|name| (*name).to_owned()).collect(),
            custom: false,
        }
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
        if let Some(fields) = value.as_object_mut().filter(|_| self.custom) {
            self.form
                .fields
                .iter()
                .for_each(|field| _ = fields.entry(&field.name).or_insert_with(|| field.default.clone()));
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

macro_rules! register {
    ($($kind:expr => { $($name:ident $(needs $needed:ident)?,)* })*) => {
        $($(impl ComponentType for $name {
            const NAME: &'static str = stringify!($name);
        })*)*

        static BUILT_IN: LazyLock<Registry> =
            LazyLock::new(|| Registry(vec![$($(Descriptor::of::<$name>($kind, &[$($needed::NAME)?]),)*)*]));

        impl Registry {
            /// Of an entity's components. Those of a project's own may hold anything.
            pub(crate) fn schema(generator: &mut schemars::SchemaGenerator) -> schemars::Schema {
                let mut known = serde_json::Map::new();
                $($(known.insert($name::NAME.into(), generator.subschema_for::<$name>().into());)*)*
                schemars::json_schema!({ "type": "object", "properties": known })
            }
        }
    };
}

register! {
    Some(SceneKind::Flat) => {
        Transform,
    }
    Some(SceneKind::Spatial) => {
        Transform3d,
    }
    None => {
        PlayerSlot,
        Agent needs Collider,
        Mind needs Agent,
    }
    Some(SceneKind::Flat) => {
        Platformer needs Collider,
        TopDown needs Collider,
        Sprite,
        Flipbook needs Sprite,
        TileLayer,
        AutoTiles needs TileLayer,
        DepthSort,
        Shape,
        Tint,
        Parallax,
        Camera,
        Collider,
        Poses needs Sprite,
        Deform needs Sprite,
    }
    Some(SceneKind::Spatial) => {
        Walker,
        Mesh,
        Morph needs Mesh,
        Block,
        Billboard,
        Light,
        Camera3d,
        Environment,
        Collider3d,
    }
    None => {
        Rules,
        Animator,
        Bone,
        Reach needs Bone,
        Ragdoll needs Animator,
        BoneSlider,
        TrackName,
        HitBox,
        Path,
        FollowPath,
        Body,
        Mover,
        Joint,
        Fire,
        Health,
        Damage,
        Pickup needs Collider,
        Checkpoint needs Collider,
        Switch needs Collider,
        Door,
        Patrol,
        Navigation,
        Spawner,
        Projectile,
        SceneExit needs Collider,
        Sound,
        Particles,
        ScreenEffect,
        Monitor,
        Widget,
        ScreenImage needs Widget,
        ScreenText needs Widget,
        Bar needs Widget,
        Button needs Widget,
        CameraView needs Widget,
        TouchStick needs Widget,
        TouchButton needs Widget,
    }
}

impl Registry {
    pub(crate) fn built_in() -> &'static Self {
        &BUILT_IN
    }

    /// The built-in components, then those of a project whose names are still free, and then its scripts and shaders.
    pub(crate) fn with(custom: &[CustomComponent], assets: &BTreeMap<AssetPath, Asset>) -> Self {
        let mut registry = BUILT_IN.clone();
        for component in custom {
            if registry.get(&component.name).is_none() {
                registry.0.push(component.descriptor());
            }
        }
        registry.0.extend(assets.iter().filter_map(|(path, asset)| match asset {
            Asset::Blob(blob) if blob.kind().is_code() => Some(blob.descriptor(path)),
            _ => None,
        }));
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
    pub fn decode(&self, name: &str, value: Value) -> Result<Component, String> {
        match self.get(name) {
            Some(descriptor) => descriptor.default.with_value(value),
            None => Ok(Component::untyped(name, value)),
        }
    }
}
