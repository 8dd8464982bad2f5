//! Kills a process in which the real editor edits and saves.
//!
//! The editor reports what it has done, and each kill follows a report or a step of a save, never a clock.

use crate::support::driver::Driver;
use backlot_document::{Abandoned, Document, IdSource, Store, check};
use backlot_model::Template;
use egui::{Key, Modifiers};
use fastrand::Rng;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, RecvTimeoutError, channel};
use std::time::{Duration, Instant};
use wait_timeout::ChildExt;

const TEST: &str = "storage::killing::two_hundred_kills_leave_a_whole_project_and_all_that_was_journalled";
/// The variables that make this test the victim, and tell it its folder and its seed.
const FOLDER: &str = "BACKLOT_VICTIM";
const SEED: &str = "BACKLOT_VICTIM_SEED";
/// Only a test that hangs waits so long.
const TIMEOUT: Duration = Duration::from_secs(300);

const STAGING: &str = ".backlot-saving";
/// What is there once a save has begun, once it has staged a file, and once it is committed.
const STEPS_OF_A_SAVE: [&str; 3] = [STAGING, ".backlot-saving/0", ".backlot-saving/journal.json"];

/// How many edits led to a project, which must be just as they left it. Of every three, two double the last scene's two entities,
/// and the third makes a new scene.
fn edits_in(document: &Document) -> usize {
    let mut scenes: Vec<_> = document.scenes().collect();
    scenes.sort_by_key(|(path, _)| (path.as_str().len(), *path));
    let counts: Vec<usize> = scenes.iter().map(|(_, scene)| scene.entities().len()).collect();
    let (last, full) = counts.split_last().unwrap();
    assert!(
        full.iter().all(|count| *count == 8) && [2, 4, 8].contains(last),
        "{counts:?}"
    );
    assert_eq!(check(document), []);
    full.len() * 3 + last / 4
}

/// Every edit makes it larger.
fn entities_in(document: &Document) -> usize {
    document.scenes().map(|(_, scene)| scene.entities().len()).sum()
}

/// It does not sleep, since a save may be over within a millisecond.
fn watch_until(what: &str, mut has_happened: impl FnMut() -> bool) {
    let began = Instant::now();
    while !has_happened() {
        assert!(began.elapsed() < TIMEOUT, "waited in vain for {what}");
        std::thread::yield_now();
    }
}

fn press_with_command(app: &mut Driver, keys: &[Key]) {
    for &key in keys {
        for pressed in [true, false] {
            let event = egui::Event::Key {
                key,
                physical_key: None,
                pressed,
                repeat: false,
                modifiers: Modifiers::COMMAND,
            };
            app.0.input_mut().events.push(event);
        }
    }
    app.0.step();
}

/// What a crash would leave now. It is read from a copy of the journal, since the editor has the lock of that.
fn restorable(data: &Path, saved: Option<&Document>) -> Option<Document> {
    let copy = tempfile::tempdir().unwrap();
    let chain = copy.path().join("recovery/copy");
    std::fs::create_dir_all(&chain).unwrap();
    for folder in data.join("recovery").read_dir().into_iter().flatten().flatten() {
        for file in folder.path().read_dir().into_iter().flatten().flatten() {
            // A record may have gone since the folder was listed.
            std::fs::copy(file.path(), chain.join(file.file_name())).ok();
        }
    }
    match Abandoned::find(copy.path()).first() {
        Some(abandoned) => Some(abandoned.restore(saved).0),
        None => saved.cloned(),
    }
}

/// The editor gets no frame meanwhile, so this also shows that it holds no edit back for later.
fn wait_for_the_journal(app: &mut Driver, root: Option<&Path>, data: &Path) {
    app.settle();
    let saved = root.map(|root| Store::open(root).unwrap().1);
    let entities = entities_in(app.editor().document());
    watch_until("the journal", || {
        restorable(data, saved.as_ref()).is_some_and(|document| entities_in(&document) == entities)
    });
}

/// Reports each edit, and now and then that all so far are safe. It ends when nobody listens.
fn edit_for_ever(folder: &Path, mut rng: Rng) -> ! {
    let root = Some(folder.join("game")).filter(|root| root.exists());
    let data = folder.join("data");
    let mut app = Driver::keeping(root.as_deref(), &data);
    if root.is_none() {
        app.click("Empty project");
    }
    app.0.set_size(egui::vec2(700.0, 400.0));
    let mut edits = 0;
    loop {
        let keys: &[Key] = if edits % 3 == 2 { &[Key::N] } else { &[Key::A, Key::D] };
        press_with_command(&mut app, keys);
        edits += 1;
        assert_eq!(app.editor().steps().0, edits);
        println!("\nedited {edits}");
        if root.is_some() && rng.u8(..3) == 0 {
            press_with_command(&mut app, &[Key::S]);
        }
        // Otherwise the next edit meets the save and the journal at work.
        if edits % 4 == 0 || rng.u8(..4) == 0 {
            wait_for_the_journal(&mut app, root.as_deref(), &data);
            println!("\nsafe {edits}");
        }
    }
}

/// The process that edits, and what it has reported.
struct Victim {
    process: Child,
    lines: Receiver<String>,
    edits: usize,
    /// So many of them are on the disk, saved or in the journal.
    safe_edits: usize,
}

impl Victim {
    fn start(folder: &Path, seed: u64) -> Self {
        let mut process = Command::new(std::env::current_exe().unwrap())
            .args(["--exact", TEST, "--nocapture"])
            .env(FOLDER, folder)
            .env(SEED, seed.to_string())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let output = BufReader::new(process.stdout.take().unwrap());
        let (sender, lines) = channel();
        std::thread::spawn(move || {
            for line in output.lines().map_while(Result::ok) {
                sender.send(line).ok();
            }
        });
        Self {
            process,
            lines,
            edits: 0,
            safe_edits: 0,
        }
    }

    /// Takes in its next line. Returns false once it has ended and all are read.
    fn listen(&mut self) -> bool {
        let line = match self.lines.recv_timeout(TIMEOUT) {
            Ok(line) => line,
            Err(RecvTimeoutError::Disconnected) => return false,
            Err(RecvTimeoutError::Timeout) => panic!("the editor hangs"),
        };
        match line.split_once(' ') {
            Some(("edited", count)) => self.edits = count.parse().unwrap(),
            Some(("safe", count)) => self.safe_edits = count.parse().unwrap(),
            _ => {}
        }
        true
    }

    fn is_running(&mut self) -> bool {
        self.process.try_wait().unwrap().is_none()
    }

    fn kill(&mut self) {
        assert!(self.is_running(), "the editor ended by itself");
        self.process.kill().unwrap();
        self.process
            .wait_timeout(TIMEOUT)
            .unwrap()
            .expect("the editor outlived its kill");
        while self.listen() {}
    }
}

impl Drop for Victim {
    fn drop(&mut self) {
        self.process.kill().ok();
    }
}

struct Outcome {
    cut_a_save_short: bool,
    /// The journal had more than the files.
    left_work_to_restore: bool,
}

fn kill_once(seed: u64) -> Outcome {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    let has_a_folder = !seed.is_multiple_of(10);
    if has_a_folder {
        Template::Empty.create(&root, &mut IdSource::seeded(seed)).unwrap();
    }
    let mut rng = Rng::with_seed(seed);
    let mut victim = Victim::start(folder.path(), rng.u64(..));
    let edits = rng.usize(1..16);
    while victim.edits < edits {
        assert!(victim.listen(), "the editor ended by itself");
    }
    // Half of the kills aim at a save, which is a small part of the time.
    if has_a_folder && rng.bool() {
        let step = root.join(rng.choice(STEPS_OF_A_SAVE).unwrap());
        watch_until("a save", || step.exists() || !victim.is_running());
    } else if rng.bool() {
        // The others fall into the next frame, or after it.
        assert!(victim.listen(), "the editor ended by itself");
    }
    victim.kill();

    let cut_a_save_short = root.join(STAGING).exists();
    let saved = has_a_folder.then(|| Store::open(&root).unwrap().1);
    let on_disk = saved.as_ref().map_or(0, edits_in);
    let mut kept = on_disk;
    if let Some(abandoned) = Abandoned::find(&folder.path().join("data")).first() {
        let (restored, notes) = abandoned.restore(saved.as_ref());
        assert!(notes.is_empty() && restored.conflicts().count() == 0, "seed {seed}");
        kept = edits_in(&restored);
    }
    assert!(
        kept >= on_disk && kept >= victim.safe_edits,
        "seed {seed}: {kept} edits were kept, though {on_disk} were saved and {} were safe",
        victim.safe_edits
    );
    Outcome {
        cut_a_save_short,
        left_work_to_restore: kept > on_disk,
    }
}

#[test]
fn two_hundred_kills_leave_a_whole_project_and_all_that_was_journalled() {
    if let Some(folder) = std::env::var_os(FOLDER) {
        let seed = std::env::var(SEED).unwrap().parse().unwrap();
        edit_for_ever(Path::new(&folder), Rng::with_seed(seed));
    }
    // Threads of its own, since waiting in rayon's would hold up the other tests.
    let count = std::thread::available_parallelism().map_or(1, usize::from);
    let outcomes: Vec<Outcome> = std::thread::scope(|scope| {
        let share = |first: u64| scope.spawn(move || (first..200).step_by(count).map(kill_once).collect::<Vec<_>>());
        let threads: Vec<_> = (0..count as u64).map(share).collect();
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    });
    let in_a_save = outcomes.iter().filter(|outcome| outcome.cut_a_save_short).count();
    let restored = outcomes.iter().filter(|outcome| outcome.left_work_to_restore).count();
    println!("{in_a_save} kills cut a save short, and {restored} left work to restore");
    assert!(in_a_save >= 10, "only {in_a_save} kills fell inside a save");
    assert!(restored > 20, "only {restored} kills left work to restore");
}
