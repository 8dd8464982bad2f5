//! A clip: its tracks, its named ranges and its events, and how time passes in it.

use super::track::Track;
use crate::components::{Playback, component};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::sync::Arc;

/// A named part of a clip, in seconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Stretch {
    pub name: String,
    pub from: f32,
    pub to: f32,
}

/// A moment of a clip that the game is told of.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub name: String,
    pub time: f32,
}

component! {
    /// A clip: keys for the fields of an Animator's entity, and of those under it.
    #[schemars(title = "Clip")]
    Animation {
        #[schemars(extend("x-row" = false))]
        name: String = String::new(),
        /// How long it is. A key that is set later makes it longer.
        #[schemars(range(min = 0, max = 100_000), extend("x-unit" = " s", "x-step" = 0.01))]
        length: f32 = 1.0,
        /// What it does at its end.
        playback: Playback = Playback::Loop,
        /// 2 plays it twice as fast.
        #[schemars(range(min = 0, max = 100), extend("x-step" = 0.01))]
        speed: f32 = 1.0,
        /// The frames a second that the playhead and the keys snap to. The game plays it smoothly.
        #[schemars(range(min = 1, max = 1000), extend("x-unit" = " fps", "x-step" = 0.2))]
        rate: u32 = 30,
        /// The speed at which its feet would carry the figure, so that an agent can play it without sliding; 0 if unknown.
        #[schemars(title = "Ground speed", range(min = 0, max = 5000), extend("x-step" = 0.02))]
        pace: f32 = 0.0,
        /// The names of other clips of its Animator, which that one's Blend mixes it with. Three make a square with it, and
        /// any other number a row.
        #[schemars(extend("x-kind" = "clip-names"))]
        blends: Vec<String> = Vec::new(),
        /// The event that it sends each time that it ends.
        end_event: String = String::new(),
        #[schemars(extend("x-row" = false))]
        ranges: Vec<Stretch> = Vec::new(),
        #[schemars(extend("x-row" = false))]
        events: Vec<Cue> = Vec::new(),
        #[schemars(extend("x-row" = false))]
        tracks: Vec<Arc<Track>> = Vec::new(),
    }
}

impl Animation {
    /// The times at which a named range begins and ends; for any other name, those of the whole clip.
    pub fn span(&self, range: &str) -> [f32; 2] {
        let named = self.ranges.iter().find(|stretch| stretch.name == range);
        named.map_or([0.0, self.length.max(0.0)], |stretch| {
            [stretch.from.min(stretch.to), stretch.from.max(stretch.to)]
        })
    }

    /// The seconds after which a span begins again; never, if it plays once.
    fn period(&self, span: [f32; 2]) -> f64 {
        let [from, to] = span;
        let length = f64::from(to - from).max(1e-4);
        match self.playback {
            Playback::Once => f64::INFINITY,
            Playback::Loop => length,
            Playback::BackAndForth => 2.0 * length,
        }
    }

    /// Where a span has got to when so many of its own seconds have been played.
    pub fn time_at(&self, span: [f32; 2], played: f64) -> f32 {
        let [from, to] = span;
        let gone = (played % self.period(span)) as f32;
        let length = to - from;
        from + if self.playback == Playback::BackAndForth {
            length - (gone - length).abs()
        } else {
            gone.min(length)
        }
    }

    /// The events that playing a span passes, from `before` up to but not at `after`. `None` is its end.
    pub fn events_between(&self, span: [f32; 2], before: f64, after: f64) -> impl Iterator<Item = Option<&str>> {
        let [from, to] = span;
        let period = self.period(span);
        let length = f64::from(to - from);
        let returns = self.playback == Playback::BackAndForth;
        let passes = move |first: f64| {
            let next = if period.is_finite() && before > first {
                first + ((before - first) / period).ceil() * period
            } else {
                first
            };
            (before..after).contains(&next)
        };
        let cues = self.events.iter().filter(move |cue| {
            let at = f64::from(cue.time - from);
            (from..=to).contains(&cue.time) && (passes(at) || (returns && passes(2.0 * length - at)))
        });
        let ends = passes(if returns { period } else { length });
        let end_event = (ends && !self.end_event.is_empty()).then_some(&self.end_event);
        cues.map(|cue| &cue.name)
            .chain(end_event)
            .map(|name| Some(name.as_str()))
            .chain(ends.then_some(None))
    }
}
