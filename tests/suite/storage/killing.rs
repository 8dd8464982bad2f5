//! Kills a process in which the real editor edits and saves.

use crate::support::driver::Driver;
use backlot_document::{Abandoned, Document, IdSource, Store, check};
use backlot_model::Template;
use egui::{Key, Modifiers};
use fastrand::Rng;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

const TEST: &str = "storage::killing::two_hundred_kills_leave_a_whole_project_and_all_but_the_last_second";
const FOLDER: &str = "BACKLOT_VICTIM";

/// How many edits led to a project, which must be just as they left it. Of every three, two double the last scene's two entities,
/// and the third makes a new scene.
fn edits_in(document: &Document) -> usize {
    let mut scenes = Vec::from_iter(document.scenes());
    scenes.sort_by_key(|(path, _)| (path.as_str().len(), *path));
    let counts = Vec::from_iter(scenes.iter().map(|(_, scene)| scene.entities().len()));
    let (last, full) = counts.split_last().unwrap();
    assert!(
        full.iter().all(|count| *count == 8) && [2, 4, 8].contains(last),
        "{counts:?}"
    );
    assert_eq!(check(document), []);
    full.len() * 3 + last / 4
}

/// Says what it has done, with the count of edits and the milliseconds so far. It ends when nobody listens.
fn edit_for_ever(folder: &Path) -> ! {
    let root = Some(folder.join("game")).filter(|root| root.exists());
    let (mut app, mut rng) = (
        Driver::keeping(root.as_deref(), &folder.join("data")),
        Rng::with_seed(1),
    );
    root.is_none().then(|| app.click("Empty project"));
    app.0.set_size(egui::vec2(700.0, 400.0));
    let (began, mut edits) = (Instant::now(), 0);
    loop {
        let keys: &[Key] = if edits % 3 == 2 { &[Key::N] } else { &[Key::A, Key::D] };
        let press = |app: &mut Driver, keys: &[Key]| {
            for (key, pressed) in keys.iter().flat_map(|key| [(*key, true), (*key, false)]) {
                let event = egui::Event::Key {
                    key,
                    physical_key: None,
                    pressed,
                    repeat: false,
                    modifiers: Modifiers::COMMAND,
                };
                app.0.input_mut().events.push(event);
            }
            app.0.step();
        };
        press(&mut app, keys);
        edits += 1;
        assert_eq!(app.editor().steps().0, edits);
        println!("\nedited {edits} {}", began.elapsed().as_millis());
        if root.is_some() && rng.u8(..3) == 0 {
            press(&mut app, &[Key::S]);
            println!("saving {edits} {}", began.elapsed().as_millis());
        }
        std::thread::sleep(Duration::from_millis(rng.u64(..120)));
    }
}

/// Returns whether the kill cut a save short, whether the journal had more than the files, and the age of the oldest edit that was lost.
fn kill_once(seed: u64) -> (bool, bool, u64) {
    let (folder, mut rng, is_titled) = (
        tempfile::tempdir().unwrap(),
        Rng::with_seed(seed),
        !seed.is_multiple_of(10),
    );
    let root = folder.path().join("game");
    is_titled.then(|| Template::Empty.create(&root, &mut IdSource::seeded(seed)).unwrap());
    let mut command = Command::new(std::env::current_exe().unwrap());
    command
        .args(["--exact", TEST, "--nocapture"])
        .env(FOLDER, folder.path())
        .stdout(Stdio::piped());
    let mut victim = command.spawn().unwrap();
    let mut reports = BufReader::new(victim.stdout.take().unwrap())
        .lines()
        .map_while(Result::ok)
        .filter_map(|line| {
            let [what, edits, ms] = Vec::from_iter(line.split(' '))[..] else {
                return None;
            };
            Some((what == "saving", edits.parse::<usize>().ok()?, ms.parse::<u64>().ok()?))
        });
    // Half of the kills aim at a save, which is a small part of the time.
    let (moment, aims, mut heard) = (rng.u64(..1600), is_titled && rng.bool(), Vec::new());
    while heard
        .last()
        .is_none_or(|(is_saving, _, ms)| *ms < moment || (aims && !is_saving))
    {
        heard.push(reports.next().expect("the editor ended by itself"));
    }
    let pause = if aims { rng.u64(..8000) } else { rng.u64(..100_000) };
    std::thread::sleep(Duration::from_micros(pause));
    victim.kill().unwrap();
    victim.wait().unwrap();
    let killed = heard.last().unwrap().2 + pause / 1000;
    heard.extend(reports);

    let was_saving = root.join(".backlot-saving").exists();
    let saved = is_titled.then(|| Store::open(&root).unwrap().1);
    let restored = Abandoned::find(&folder.path().join("data"))
        .first()
        .map(|abandoned| abandoned.restore(saved.as_ref()));
    assert!(
        restored
            .iter()
            .all(|(document, notes)| notes.is_empty() && document.conflicts().count() == 0),
        "seed {seed}"
    );
    let on_disk = saved.as_ref().map_or(0, edits_in);
    let kept = restored.map_or(on_disk, |(document, _)| edits_in(&document));
    let lost = heard
        .iter()
        .find(|(_, edits, _)| *edits > kept)
        .map_or(0, |(.., ms)| killed.saturating_sub(*ms));
    assert!(
        kept >= on_disk && lost <= 1000,
        "seed {seed}: {kept} edits were kept, and one of {lost} ms before was lost"
    );
    (was_saving, kept > on_disk, lost)
}

#[test]
fn two_hundred_kills_leave_a_whole_project_and_all_but_the_last_second() {
    if let Some(folder) = std::env::var_os(FOLDER) {
        edit_for_ever(Path::new(&folder));
    }
    let outcomes = backlot_document::in_parallel(&Vec::from_iter(0..200), |seed| kill_once(*seed));
    let (in_a_save, restored) = (
        outcomes.iter().filter(|outcome| outcome.0).count(),
        outcomes.iter().filter(|outcome| outcome.1).count(),
    );
    let oldest = outcomes.iter().map(|outcome| outcome.2).max().unwrap();
    println!(
        "{in_a_save} kills cut a save short, {restored} left work to restore, and the oldest edit lost was {oldest} ms old"
    );
    assert!(restored > 20);
}
