//! Projects with very many assets, and scrolling through them.

use super::spatial::courtyard;
use super::{path, sample};
use backlot_document::{Asset, Document, Image, ImageSettings, Patch};
use egui::Event;
use std::io::Cursor;

fn png(side: u32, number: usize) -> Vec<u8> {
    let [red, green, ..] = number.to_le_bytes();
    let pixels = image::RgbaImage::from_fn(side, side, |x, y| [red, green, (x * y) as u8, 255].into());
    let mut bytes = Cursor::new(Vec::new());
    pixels.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// The sample and so many more assets, a hundred to a folder. One in a hundred is a model named `rock-N`, and the others
/// are images named `thing-N`, no two alike.
pub fn large_library(count: usize, side: u32) -> Document {
    let mut document = sample();
    let rock = courtyard().model(&path("models/rock.glb")).unwrap().clone();
    let rock = rock.with_settings(Default::default());
    for number in 0..count {
        let folder = format!("packs/pack-{:03}", number / 100);
        let (name, asset) = if number % 100 == 99 {
            (format!("rock-{number:05}.glb"), Asset::Model(rock.clone()))
        } else {
            let image = Image::new(png(side, number), ImageSettings::default());
            (format!("thing-{number:05}.png"), Asset::Image(image))
        };
        document.apply(&mut Patch::put_asset(&path(&format!("{folder}/{name}")), asset));
    }
    document
}

/// Writes a project's files without a save's syncing, which takes long for thousands.
pub fn write_files(document: &Document, root: &std::path::Path) {
    for (name, bytes) in document.to_files() {
        let file = root.join(name);
        std::fs::create_dir_all(file.parent().unwrap()).unwrap();
        std::fs::write(file, bytes).unwrap();
    }
}

pub fn wheel_down(points: f32) -> Event {
    Event::MouseWheel {
        unit: egui::MouseWheelUnit::Point,
        delta: egui::vec2(0.0, -points),
        phase: egui::TouchPhase::Move,
        source: egui::MouseWheelSource::Wheel,
        modifiers: egui::Modifiers::NONE,
    }
}
