//! What a designer sees when something goes wrong or a teammate changes the files, through the real interface.

use crate::storage::merging::{change_on_disk, move_goal, paint_ground};
use crate::support::driver::Driver;
use crate::support::repository::git;
use crate::support::*;
use backlot_document::{Abandoned, Backups, Store, check};
use backlot_model::edits::components::fields;
use egui::Key;
use std::path::PathBuf;
use std::time::{Duration, UNIX_EPOCH};

const SCENE: &str = "scenes/meadow.scene.json";

struct Place {
    folder: tempfile::TempDir,
    root: PathBuf,
    data: PathBuf,
}

impl Place {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let root = folder.path().join("Mon jeu");
        let data = folder.path().join("data");
        Store::create(&root, &sample()).unwrap();
        Self { folder, root, data }
    }

    fn open(&self) -> Driver {
        Driver::keeping(Some(&self.root), &self.data)
    }
}

fn holds(app: &Driver, name: &str) -> bool {
    app.editor().scene().unwrap().find(name).is_some()
}

#[test]
fn unsaved_work_is_offered_until_it_is_restored_or_discarded() {
    let place = Place::new();
    let mut app = place.open();
    app.menu("Add", "Add empty entity");
    let edited = app.editor().document().clone();
    drop(app);
    assert!(Store::open(&place.root).unwrap().1 == sample());
    Driver::keeping(None, &place.data).click("Later");

    let mut app = Driver::keeping(None, &place.data);
    app.click("Restore");
    assert!(*app.editor().document() == edited && !app.editor().is_saved());
    drop(app);
    // A teammate's change arrives in between.
    change_on_disk(&place.root, move_goal(5));
    let mut app = place.open();
    app.click("Restore");
    assert!(holds(&app, "Empty") && app.editor().position("Goal").x == 5.0);
    app.ctrl(Key::S);
    drop(app);
    let mut app = place.open();
    assert!(!app.has("Restore") && holds(&app, "Empty"));

    app.menu("Add", "Add camera");
    drop(app);
    place.open().click("Discard");
    assert!(Abandoned::find(&place.data).is_empty());
}

#[test]
fn an_untitled_project_outlives_its_graphics_device() {
    let data = tempfile::tempdir().unwrap();
    let mut app = Driver::keeping(None, data.path());
    app.click("Platformer");
    app.menu("Add", "Add empty entity");
    let edited = app.editor().document().to_files();
    app.1.destroy();
    app.1.poll(eframe::wgpu::PollType::wait_indefinitely()).ok();
    app.0.step();
    assert!(
        app.0.output().viewport_output[&egui::ViewportId::ROOT]
            .commands
            .contains(&egui::ViewportCommand::Close)
    );
    eframe::App::on_exit(app.0.state_mut());

    let mut app = Driver::keeping(None, data.path());
    app.click("Restore");
    assert!(app.editor().document().to_files() == edited);
}

#[test]
fn a_backup_is_compared_and_restored_and_that_is_undone() {
    let place = Place::new();
    let mut app = place.open();
    app.menu("Add", "Add empty entity");
    app.select("Goal");
    app.key(Key::Delete);
    app.ctrl(Key::S);
    let choose = |app: &mut Driver, button: &str| {
        app.menu("File", "Backups…");
        app.click("a moment ago   ·   the oldest");
        app.click(button);
    };
    choose(&mut app, "Compare this scene");
    assert!(app.says("1 added") && app.says("1 removed"));
    choose(&mut app, "Restore this scene");
    assert!(*app.editor().document() == sample() && app.says("The same as in"));
    app.ctrl(Key::Z);
    assert!(holds(&app, "Empty") && !holds(&app, "Goal"));
}

#[test]
fn backups_thin_out_to_the_latest_and_one_an_hour_and_a_day() {
    let place = Place::new();
    let backups = Backups::of(&place.data, &place.root);
    let (mut store, _) = Store::open(&place.root).unwrap();
    let mut editor = editor();
    let minutes = (0..40)
        .map(|day| day * 1440)
        .chain((0..30).map(|minute| 40 * 1440 + minute));
    for (x, minute) in minutes.enumerate() {
        move_goal(x as i32)(&mut editor);
        store.save(editor.document()).unwrap();
        backups
            .take(&store, UNIX_EPOCH + Duration::from_secs(minute * 60))
            .unwrap();
    }
    let goal = |backup| {
        backups
            .read(backup)
            .unwrap()
            .scene(&path(SCENE))
            .unwrap()
            .find("Goal")
            .unwrap()
            .transform()
            .position
            .x as i32
    };
    assert_eq!(
        Vec::from_iter(backups.list().iter().map(goal)),
        Vec::from_iter((11..40).chain(50..70).rev())
    );
}

#[test]
fn a_damaged_scene_leaves_the_rest_open_and_comes_back_from_a_backup() {
    let place = Place::new();
    change_on_disk(&place.root, |editor| editor.perform("NewScene"));
    drop(place.open());
    let whole = std::fs::read(place.root.join(SCENE)).unwrap();
    std::fs::write(place.root.join(SCENE), &whole[..900]).unwrap();
    let mut app = place.open();
    assert!(app.says("cut off") && app.editor().document().scenes().count() == 1);
    app.menu("Add", "Add empty entity");
    app.ctrl(Key::S);
    assert!(*files_in(&place.root)[SCENE] == whole[..900]);

    app.click("Backups…");
    app.click("a moment ago   ·   the oldest");
    app.click("Restore damaged files");
    app.ctrl(Key::S);
    let files = files_in(&place.root);
    assert!(*files[SCENE] == whole && *files[&format!("{SCENE}.damaged")] == whole[..900]);
    app.click("Console");
    assert!(app.says(&format!("kept as {SCENE}.damaged")));
    assert!(holds(&app, "Empty") && check(app.editor().document()).is_empty());
}

#[test]
fn outside_changes_reload_or_merge_and_a_conflict_offers_mine_or_theirs() {
    let place = Place::new();
    let mut app = place.open();
    change_on_disk(&place.root, move_goal(5));
    app.wait_for("the reload", |app| app.editor().position("Goal").x == 5.0);
    assert!(app.editor().is_saved());

    app.select("Goal");
    app.fill("Position X", "40");
    app.menu("Add", "Add empty entity");
    change_on_disk(&place.root, |editor| {
        move_goal(9)(editor);
        paint_ground(&[[3, 2]], 1)(editor);
    });
    // The save comes before the watcher has had its say.
    app.ctrl(Key::S);
    assert!(app.says("1 conflict from a merge") && holds(&app, "Empty") && app.editor().position("Goal").x == 40.0);
    assert_eq!(
        app.editor().entity("Ground").tiles.get(glam::ivec2(3, 2)).tile(),
        tile(1, 0)
    );
    drop(app);

    let mut app = place.open();
    assert!(app.has("Mine: 40, 100"));
    app.click("Theirs: 9, 100");
    assert!(app.editor().position("Goal").x == 9.0 && !app.says("conflict from a merge"));
    app.ctrl(Key::Z);
    app.click("Keep all of mine");
    assert!(app.editor().position("Goal").x == 40.0 && app.editor().document().conflicts().count() == 0);
}

#[test]
fn an_image_and_a_script_reload_during_play_and_a_scene_after_it() {
    let place = Place::new();
    let script = |value: i32| {
        std::fs::write(
            place.root.join("a.rhai"),
            format!("fn on_tick(seconds) {{ set(\"seen\", {value}); }}"),
        )
        .unwrap()
    };
    script(1);
    change_on_disk(&place.root, |editor| {
        editor.select([editor.id("Goal")]);
        editor.submit(fields::add_component(editor, "a.rhai"));
    });
    let mut app = place.open();
    app.key(Key::F6);
    let seen =
        |app: &Driver| crate::support::making::Playing::value(app.editor().playing().unwrap().runner.game(), "seen");
    assert_eq!(seen(&app), 1);
    let magenta = |app: &mut Driver| {
        app.0
            .render()
            .unwrap()
            .pixels()
            .filter(|pixel| pixel.0 == [255, 0, 255, 255])
            .count()
    };
    assert_eq!(magenta(&mut app), 0);
    change_on_disk(&place.root, move_goal(5));
    let size = app
        .editor()
        .document()
        .image(&path("images/tiles.png"))
        .unwrap()
        .size()
        .unwrap();
    image::RgbaImage::from_pixel(size.x, size.y, [255, 0, 255, 255].into())
        .save(place.root.join("images/tiles.png"))
        .unwrap();
    script(2);
    app.wait_for("the script", |app| seen(app) == 2);
    assert!(magenta(&mut app) > 5000 && app.editor().position("Goal").x != 5.0);
    app.key(Key::F8);
    app.wait_for("the scene", |app| app.editor().position("Goal").x == 5.0);
    assert!(app.editor().is_saved());
}

#[test]
fn a_missing_image_is_located_and_a_deleted_one_says_what_uses_it() {
    let place = Place::new();
    let elsewhere = place.folder.path().join("Drapeau é.PNG");
    std::fs::rename(place.root.join("images/crate.png"), &elsewhere).unwrap();
    let mut app = place.open();
    app.click("Problems (3)");
    app.click("Locate…");
    app.answer(&elsewhere);
    assert!(*app.editor().document() == sample());

    app.click("Expand Assets");
    app.click("crate (image)");
    app.key(Key::Delete);
    assert!(app.says("It is used in 3 places"));
    app.click("Delete");
    app.ctrl(Key::S);
    app.ctrl(Key::Z);
    app.ctrl(Key::S);
    assert!(files_in(&place.root) == sample().to_files());
}

#[test]
fn a_second_editor_is_warned_and_takes_in_what_the_first_saves() {
    let place = Place::new();
    let mut first = place.open();
    first.menu("Add", "Add empty entity");
    let mut second = place.open();
    assert!(second.says("open in another editor") && !first.says("open in another editor") && !second.has("Restore"));
    second.click("OK");
    first.ctrl(Key::S);
    second.wait_for("the other's save", |app| holds(app, "Empty"));
}

#[test]
#[cfg(unix)]
fn a_read_only_folder_keeps_the_work_and_offers_save_as() {
    use std::os::unix::fs::PermissionsExt;
    let place = Place::new();
    let allow = |mode| std::fs::set_permissions(place.root.join("scenes"), PermissionsExt::from_mode(mode)).unwrap();
    let mut app = place.open();
    app.menu("Add", "Add empty entity");
    allow(0o555);
    app.ctrl(Key::S);
    allow(0o755);
    assert!(app.says("read-only") && !app.editor().is_saved() && files_in(&place.root) == sample().to_files());
    app.click("Save as…");
    app.answer(&place.folder.path().join("copy"));
    assert!(app.editor().is_saved() && holds(&app, "Empty"));
    assert!(Store::open(&place.folder.path().join("copy")).unwrap().1 == *app.editor().document());
}

#[test]
fn a_scene_is_compared_with_the_last_commit_and_the_menu_turns_the_driver_on() {
    let place = Place::new();
    let mut app = place.open();
    app.menu("File", "Compare with the last commit");
    assert!(app.says("git init"));
    app.click("OK");
    assert!(git(&place.root, "init") && git(&place.root, "add .") && git(&place.root, "commit -m first"));
    assert!(
        !git(&place.root, "ls-files --error-unmatch .backlot")
            && !git(&place.root, "config --local merge.backlot.driver")
    );
    change_on_disk(&place.root, |editor| {
        move_goal(5)(editor);
        paint_ground(&[[3, 2], [4, 2]], 1)(editor);
    });
    app.wait_for("the reload", |app| app.editor().position("Goal").x == 5.0);
    app.menu("File", "Compare with the last commit");
    assert!(app.says("2 added") && app.says("1 changed"));
    app.click("Stop comparing");
    app.menu("File", "Let git merge with Backlot");
    assert!(git(&place.root, "config --local merge.backlot.driver"));
}
