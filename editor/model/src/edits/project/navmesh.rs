//! The navmesh in the editor: baking it, and knowing when it is out of date.

use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus};
use crate::edits::placement;
use crate::navigation::source::Source;
use crate::state::navigation::Baked;
use crate::state::view::ViewState;
use backlot_document::components::{Agent, Navigation};
use backlot_document::{AssetPath, Document, Entity, Error, IdSource, Problem};
use backlot_sim::{Navmesh, navigation_of};
use backlot_world::World;
use std::sync::Arc;

/// The scenes whose agents have no navmesh, or one that no longer fits.
pub fn navigation_problems(document: &Document) -> Vec<Problem> {
    let problem = |(path, scene): (&AssetPath, &Arc<backlot_document::Scene>)| {
        let first = scene
            .entities()
            .find(|entity| entity.has::<Navigation>() || (entity.has::<Agent>() && scene.properties.root.is_none()))?;
        let world = World::new(document, path)?;
        let (entity, message) =
            match navigation_of(&world).map(|(entity, navigation)| (entity, navigation, Navmesh::of(navigation))) {
                None => (&**first, "the scene has no navmesh for its agents"),
                Some((entity, _, None)) => (entity, "it has not been baked"),
                Some((entity, navigation, Some((_, source))))
                    if Source::of(&world, navigation).map(|now| now.hash()) != Ok(source) =>
                {
                    (entity, "the level or the settings have changed since it was baked")
                }
                Some(_) => return None,
            };
        let mut problem = Problem::at(path, None, format!("{message}; choose Bake navigation"));
        problem.place = entity.name.clone();
        problem.entity = Some(entity.id);
        problem.breaks = false;
        Some(problem)
    };
    document.scenes().filter_map(problem).collect()
}

/// Bakes all of those. Returns the project, and the name of each scene that was baked.
pub fn bake_navigation(document: &Document) -> backlot_document::Result<(Document, Vec<String>)> {
    let mut editor = Editor::new(
        document.clone(),
        ViewState::default(),
        IdSource::random(),
        Commands::default(),
    );
    let mut names = Vec::new();
    for path in navigation_problems(document)
        .into_iter()
        .filter_map(|problem| problem.asset)
    {
        editor.open_scene(&path);
        let Some(work) = bake_job(&mut editor) else { continue };
        let baked = work();
        baked.outcome.as_ref().map_err(|why| Error::new(&path, why))?;
        take_baked(&mut editor, baked);
        names.extend(editor.scene().map(|scene| scene.properties.name.clone()));
    }
    Ok((editor.document().clone(), names))
}

pub fn current_navmesh(editor: &Editor) -> Option<Arc<Navmesh>> {
    let (entity, navigation) = navigation_of(editor.world()?)?;
    let mut read = editor.navigation().read.borrow_mut();
    let component = entity.component("Navigation")?;
    read.take_if(|(known, _)| known != component);
    read.get_or_insert_with(|| {
        (
            component.clone(),
            Navmesh::of(navigation).map(|(mesh, _)| Arc::new(mesh)),
        )
    })
    .1
    .clone()
}

/// A Navigation for a scene that has none. In a map it takes the steps that the player does.
pub(crate) fn missing_navigation(editor: &Editor) -> Option<Entity> {
    let id = editor.fresh_id();
    let scene = editor.world().filter(|world| navigation_of(world).is_none())?.scene();
    let walker = scene
        .entities()
        .find_map(|entity| entity.get::<backlot_document::components::Walker>());
    let step = walker.map_or(0.0, |walker| walker.step).max(Navigation::default().step);
    Some(placement::under_default_parent(
        editor,
        Entity::new(id, editor.free_entity_name("Navigation")).with(Navigation {
            step,
            ..Navigation::default()
        }),
    ))
}

/// The work of it, which may be done on another thread. `take_baked` takes what it returns.
pub fn bake_job(editor: &mut Editor) -> Option<impl FnOnce() -> Baked + Send + use<>> {
    if let Some(entity) = missing_navigation(editor) {
        editor.apply("Add Navigation", editor.put([entity]));
    }
    let world = editor.world()?;
    let (entity, navigation) = navigation_of(world).map(|(entity, navigation)| (entity.id, navigation.clone()))?;
    let mut world = world.clone();
    Some(move || {
        world.unpose();
        world.run_rules(usize::MAX, glam::Vec2::ZERO);
        let outcome =
            Source::of(&world, &navigation).and_then(|source| Ok(source.bake(&world)?.to_text(source.hash())));
        Baked {
            scene: world.path().clone(),
            entity,
            outcome,
        }
    })
}

pub fn take_baked(editor: &mut Editor, baked: Baked) {
    editor.navigation_mut().baked = Some(baked);
    land_baked(editor);
}

/// Puts a bake that has been waiting into the scene, if it can now.
pub fn land_baked(editor: &mut Editor) {
    if editor.is_busy() || editor.is_playing() {
        return;
    }
    let Some(Baked { scene, entity, outcome }) = editor.navigation_mut().baked.take() else {
        return;
    };
    match outcome {
        _ if Some(&scene) != editor.scene_path() => editor.tell("Nothing was baked, since another scene was opened"),
        Ok(baked) => {
            let patches = editor.changed([&entity], |holder| {
                if let Some(old) = holder.get::<Navigation>().cloned() {
                    holder.set(Navigation {
                        baked: baked.clone(),
                        ..old
                    });
                }
            });
            editor.apply("Bake navigation", patches);
            if let Some(summary) = navmesh_summary(editor) {
                editor.tell(format!("Baked {summary}"));
            }
        }
        Err(why) => editor.tell(format!("Nothing was baked: {why}")),
    }
}

pub fn navmesh_summary(editor: &Editor) -> Option<String> {
    let mesh = current_navmesh(editor)?;
    let jumps: usize = mesh.polygons().iter().map(|polygon| polygon.jumps.len()).sum();
    Some(format!("{} polygons and {jumps} jump links", mesh.polygons().len()))
}

fn bake_now(editor: &mut Editor) {
    if let Some(work) = bake_job(editor) {
        take_baked(editor, work());
    }
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("BakeNavigation", "Bake navigation")
        .menu(menus::NAVIGATION, 10)
        .keywords("navmesh navigation pathfinding agents")
        .unless_playing()
        .when(Editor::has_scene)
        .run(bake_now);
}
