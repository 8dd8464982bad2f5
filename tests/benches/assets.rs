//! Measures the Assets panel in a project with very many assets. docs/performance.md has the method and the figures.
//!
//! The argument is the number of assets.

#![allow(dead_code, reason = "it shares the tests' helpers, and needs only some")]

mod measure;
#[path = "../suite/support/mod.rs"]
mod support;

use backlot_document::{IdSource, Move};
use backlot_model::Catalog;
use egui::{Event, Key, Modifiers};
use measure::{frames, median, peak_memory, seconds};
use support::driver::Driver;
use support::library::{large_library, wheel_down, write_files};
use support::path;

fn report(work: &str, times: Vec<f64>) {
    let slowest = times.iter().copied().fold(0.0, f64::max);
    println!("{work}: {:.1} ms a frame, and {slowest:.1} ms at most", median(times));
}

fn scroll(app: &mut Driver, work: &str) {
    let over_assets = app.rect("Search assets").right_center() + egui::vec2(-40.0, 200.0);
    app.0.hover_at(over_assets);
    app.settle();
    report(work, frames(app, (0..300).map(|_| wheel_down(120.0))));
    app.settle();
}

/// Types a search letter by letter, and takes it away again.
fn search(app: &mut Driver) {
    app.click("Search assets");
    let text = "thing 0123";
    let letters = text.chars().map(|letter| Event::Text(letter.into()));
    let backspace = Event::Key {
        key: Key::Backspace,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    };
    let round: Vec<Event> = letters.chain(vec![backspace; text.len()]).collect();
    let typing = round.iter().cycle().take(5 * round.len()).cloned();
    report("Type in the search field", frames(app, typing));
    app.settle();
}

fn main() {
    let count = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(20_000);
    let folder = tempfile::tempdir().unwrap();
    let document = large_library(count, 64);
    write_files(&document, folder.path());

    let mut app = Driver::start(Some(folder.path()));
    app.click("Expand Assets");
    scroll(&mut app, &format!("Scroll a grid of {count} assets"));
    search(&mut app);
    app.fill("Search assets", "thing");
    app.click("thing-00000 (image)");
    app.click("Show as a list");
    scroll(&mut app, "Scroll the list, with an image selected");
    let costs = app.0.state().thumbnail_costs();
    println!(
        "Thumbnails by then: {} made and {} kept; {} MB at most in the whole process",
        costs.made,
        costs.kept,
        peak_memory()
    );

    let millis = |work: &dyn Fn()| 1e3 * median((0..5).map(|_| seconds(work)).collect());
    println!(
        "List the assets anew, after one is added: {:.0} ms",
        millis(&|| drop(Catalog::new(&document)))
    );
    println!("Find the unused assets: {:.0} ms", millis(&|| drop(document.unused())));
    let all = [Move {
        from: path("packs"),
        to: path("art/packs"),
    }];
    println!(
        "Move a folder with all of them: {:.0} ms",
        millis(&|| drop(document.moved(&all, &mut IdSource::seeded(1)).unwrap()))
    );
}
