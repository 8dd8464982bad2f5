//! Lets equal components share their memory, as those of copies do until a scene is read from its file.

use crate::components::Traits;
use crate::{Component, Entity};

/// A crowd has few kinds of entities, so the last few components are all that is worth comparing.
const REMEMBERED: usize = 16;

/// The last to have been met comes first.
#[derive(Default)]
pub struct ComponentPool(Vec<Component>);

impl ComponentPool {
    /// Replaces each of an entity's components by an equal one that an earlier entity has, if there is one. The
    /// [common](Traits::COMMON) ones are left, since they seldom are equal and a game changes them in place.
    pub fn share(&mut self, entity: &mut Entity) {
        for component in entity.components_mut() {
            if component.traits().contains(Traits::COMMON) {
                continue;
            }
            if let Some(index) = self.0.iter().position(|known| known == component) {
                *component = self.0.remove(index);
            }
            self.0.truncate(REMEMBERED - 1);
            self.0.insert(0, component.clone());
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Id;
    use crate::components::Tags;

    #[test]
    fn equal_components_come_to_be_one_and_others_stay() {
        let tagged = |tag: &str| Entity::new(Id::of(tag), "Thing").with(Tags { tags: vec![tag.into()] });
        let mut entities = ["bat", "rat", "bat"].map(tagged);
        let mut pool = ComponentPool::default();
        for entity in &mut entities {
            pool.share(entity);
        }
        let [bat, rat, other_bat] = entities.each_ref().map(|entity| entity.get::<Tags>().unwrap());
        assert!(std::ptr::eq(bat, other_bat));
        assert!(bat.has("bat") && rat.has("rat"));
    }
}
