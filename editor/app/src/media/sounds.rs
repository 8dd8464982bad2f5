//! What the editor makes heard, which is the game or one sound from Assets, and the waveforms of sounds.

use crate::theme::colors;
use backlot_document::Blob;
use backlot_model::Editor;
use backlot_player::Mixer;
use backlot_sim::Heard;
use egui::{Context, Rect, Ui, vec2};
use std::collections::HashMap;
use std::sync::{Arc, OnceLock};

const STRETCHES: usize = 512;

type Wave = Arc<OnceLock<Result<Vec<f32>, Arc<WaveError>>>>;

#[derive(Debug, thiserror::Error)]
pub enum WaveError {
    #[error(transparent)]
    Undecodable(backlot_player::SoundError),
    #[error("the sound is damaged")]
    DecoderPanicked,
}

pub(super) fn peaks_of(sound: &Blob) -> Result<Vec<f32>, WaveError> {
    match std::panic::catch_unwind(|| backlot_player::waveform_peaks(sound, STRETCHES)) {
        Ok(peaks) => peaks.map_err(WaveError::Undecodable),
        Err(_) => Err(WaveError::DecoderPanicked),
    }
}

#[derive(Default)]
pub struct Sounds {
    /// The sound device is opened for the first sound.
    mixer: Option<Mixer>,
    /// With when it began, by egui's clock.
    preview: Option<(Heard, f64)>,
    previews: u64,
    waves: HashMap<u64, Wave>,
}

impl Sounds {
    /// Is called at the end of each frame, with what the game makes heard. Returns whether it has just found that there
    /// is no sound device.
    pub fn play(&mut self, ctx: &Context, editor: Option<&Editor>, mut sounds: Vec<Heard>) -> bool {
        let now = ctx.input(|input| input.time);
        self.preview.take_if(|(previewed, began)| {
            editor.is_none_or(Editor::is_running)
                || now - *began > f64::from(previewed.file.seconds().unwrap_or(0.0)) + 0.1
        });
        if let Some((previewed, _)) = &self.preview {
            sounds.push(previewed.clone());
            ctx.request_repaint_after_secs(0.03);
        }
        let is_first = self.mixer.is_none() && !sounds.is_empty();
        if is_first {
            self.mixer = Some(Mixer::default());
        }
        let Some(mixer) = &mut self.mixer else { return false };
        mixer.follow(&sounds);
        is_first && !mixer.has_device()
    }

    pub fn is_playing(&self, sound: &Blob) -> bool {
        self.preview
            .as_ref()
            .is_some_and(|(previewed, _)| previewed.file == *sound)
    }

    /// Plays a sound, or stops it.
    pub fn toggle(&mut self, ctx: &Context, sound: &Blob) {
        self.previews += 1;
        // A game counts its sounds from the other end.
        self.preview = (!self.is_playing(sound)).then(|| {
            (
                Heard::once(u64::MAX - self.previews, sound.clone()),
                ctx.input(|input| input.time),
            )
        });
    }

    pub fn is_behind(&self) -> bool {
        self.waves.values().any(|wave| wave.get().is_none())
    }

    /// Returns why it cannot be decoded. A long one takes a while, so that is done on another thread.
    pub fn paint(&mut self, ui: &Ui, sound: &Blob, rect: Rect) -> Option<Arc<WaveError>> {
        let wave = self.waves.entry(sound.key()).or_insert_with(|| {
            let wave = Wave::default();
            let sound = sound.clone();
            let ctx = ui.ctx().clone();
            let filled = wave.clone();
            std::thread::spawn(move || {
                filled.get_or_init(|| peaks_of(&sound).map_err(Arc::new));
                ctx.request_repaint();
            });
            wave
        });
        let wave = wave.clone();
        match wave.get()? {
            Ok(peaks) => self.paint_peaks(ui, sound, peaks, rect),
            Err(why) => return Some(why.clone()),
        }
        None
    }

    /// What has been played of it stands out.
    pub fn paint_peaks(&self, ui: &Ui, sound: &Blob, peaks: &[f32], rect: Rect) {
        let began = self
            .preview
            .as_ref()
            .filter(|(previewed, _)| previewed.file == *sound)
            .map(|(_, began)| *began);
        let played = began.map_or(0.0, |began| {
            (ui.input(|input| input.time) - began) as f32 / sound.seconds().unwrap_or(1.0)
        });
        let bars = ((rect.width() / 3.0) as usize).clamp(1, STRETCHES);
        let loudest = peaks.iter().copied().fold(0.1, f32::max);
        for bar in 0..bars {
            let peak = peaks[bar * STRETCHES / bars..(bar + 1) * STRETCHES / bars]
                .iter()
                .copied()
                .fold(0.0, f32::max)
                / loudest;
            let share = (bar as f32 + 0.5) / bars as f32;
            let bar_rect = Rect::from_center_size(
                rect.left_center() + vec2(share * rect.width(), 0.0),
                vec2(2.0, (peak * rect.height()).max(1.0)),
            );
            ui.painter().rect_filled(
                bar_rect,
                0,
                if share < played {
                    colors(ui).accent
                } else {
                    colors(ui).prefab
                },
            );
        }
    }
}
