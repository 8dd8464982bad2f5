//! Measures importing maps, baking their navmeshes, and a tick of very many agents. docs/performance.md has the method and the figures.

mod maps;

use backlot_document::components::{Agent, Collider3d, Mind, MindKind, SolidShape, Transform3d};
use backlot_document::{Entity, IdSource, Scene};
use backlot_model::edits::project::navmesh;
use backlot_model::{Editor, builtin_commands};
use backlot_sim::{Game, Input};
use backlot_world::World;
use glam::{Vec3, vec3};
use std::time::Instant;

fn main() {
    for (name, document, imported) in maps::all() {
        let mut editor = Editor::new(document, Default::default(), IdSource::seeded(1), builtin_commands());
        let start = Instant::now();
        editor.perform("BakeNavigation");
        let baked = start.elapsed().as_secs_f64();
        let mesh = navmesh::current_navmesh(&editor).unwrap();
        let world = editor.world().unwrap();
        println!(
            "{name}: read in {imported:.2} s; baked in {baked:.2} s, to {}",
            navmesh::navmesh_summary(&editor).unwrap()
        );

        let mut scene = Scene::clone(world.scene());
        let mut ids = IdSource::seeded(2);
        let mut rng = fastrand::Rng::with_seed(1);
        let home = mesh.locate(maps::starts(world)[0].translation.into()).unwrap();
        let spots = mesh
            .polygons()
            .iter()
            .filter_map(|polygon| mesh.locate(polygon.centre()))
            .filter(|spot| mesh.joins(home, *spot, 1000.0));
        let spots = Vec::from_iter(spots);
        let kinds = [MindKind::Wander, MindKind::Wander, MindKind::Prey, MindKind::Predator];
        let agents = Vec::from_iter((0..200).map(|at| {
            let body = Collider3d {
                shape: SolidShape::Capsule,
                size: vec3(0.7, 1.7, 0.7),
                offset: Vec3::Y * 0.85,
                ..Default::default()
            };
            let entity = Entity::new(ids.fresh(), "Agent")
                .with(Transform3d::at(rng.choice(&spots).unwrap().at))
                .with(body);
            scene.push(
                None,
                entity.with(Agent::default()).with(Mind {
                    kind: kinds[at % 4],
                    bite: 0,
                    ..Mind::default()
                }),
            )
        }));
        let mut game = Game::new(World::of(editor.document(), world.path(), &scene));
        let mut moving = 0.0;
        let mut times = Vec::from_iter((0..1200).map(|_| {
            let start = Instant::now();
            game.step(&Input::default());
            let took = start.elapsed().as_secs_f64() * 1e3;
            moving += agents.iter().filter(|id| game.parameter(**id, "speed") > 0.3).count() as f32 / 1200.0;
            took
        }));
        times.sort_by(f64::total_cmp);
        println!(
            "… 200 agents, {moving:.0} of them on the move: {:.2} ms a tick, and 99 in 100 under {:.2} ms",
            times[600], times[1188]
        );
    }
}
