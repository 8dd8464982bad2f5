//! Moving the Timeline's playhead, and playing its clip.

use crate::editor::command::{Commands, register_commands};
use crate::editor::{Editor, menus, posing};
use backlot_document::components::Animator;
use backlot_document::{AssetPath, Playback};

pub fn choose_clip(editor: &mut Editor, path: &AssetPath) {
    let timeline = editor.timeline_mut();
    timeline.take_clip(Some(path.clone()));
    timeline.range.clear();
    posing::fit_timeline(editor);
    posing::pose(editor);
}

/// The nearest frame of the clip, or with snapping off the nearest millisecond.
pub fn snapped_time(editor: &Editor, time: f32) -> f32 {
    let rate = match editor.clip() {
        Some((_, clip)) if editor.view().snap_frames => f64::from(clip.rate.max(1)),
        _ => 1000.0,
    };
    ((f64::from(time) * rate).round() / rate) as f32
}

/// Puts the playhead at a time, and the stage in that pose.
pub fn scrub(editor: &mut Editor, time: f32) {
    editor.timeline_mut().time = if time.is_finite() { time.clamp(0.0, 1e5) } else { 0.0 };
    editor.timeline_mut().played = None;
    posing::pose(editor);
}

fn step_frame(editor: &mut Editor, by: f32) {
    let rate = editor.clip().map_or(1.0, |(_, clip)| clip.rate.max(1) as f32);
    scrub(editor, ((editor.timeline().time * rate).round() + by) / rate);
}

/// Goes to the next key of any track, or the one before.
fn step_key(editor: &mut Editor, onwards: bool) {
    let now = editor.timeline().time;
    let tracks = editor.clip().into_iter().flat_map(|(_, clip)| &clip.tracks);
    let beside = tracks.filter_map(|track| {
        if onwards {
            track.keys.get(track.keys.partition_point(|key| key.time <= now + 1e-3))
        } else {
            track.keys[..track.keys.partition_point(|key| key.time < now - 1e-3)].last()
        }
    });
    let nearest = beside
        .map(|key| key.time)
        .min_by(|a, b| (a - now).abs().total_cmp(&(b - now).abs()));
    scrub(editor, nearest.unwrap_or(now));
}

fn run_clip(editor: &mut Editor) {
    let Some((_, clip)) = editor.clip() else { return };
    let [from, to] = clip.span(&editor.timeline().range);
    let time = editor.timeline().time;
    if editor.timeline().is_running() {
        return scrub(editor, snapped_time(editor, time));
    }
    scrub(editor, if (from..to).contains(&time) { time } else { from });
    let timeline = editor.timeline_mut();
    timeline.played = Some(f64::from(timeline.time - from));
}

/// Lets real time pass for a clip that plays in the Timeline.
pub fn advance_clip(editor: &mut Editor, seconds: f32) {
    let Some(((_, clip), played)) = editor.clip().zip(editor.timeline().played) else {
        return;
    };
    if editor.is_busy() {
        return;
    }
    let posed = editor
        .timeline()
        .animator
        .and_then(|id| editor.scene()?.get(id)?.get::<Animator>());
    let speed = clip.speed
        * posed
            .map(|animator| animator.speed)
            .filter(|speed| *speed > 0.0)
            .unwrap_or(1.0);
    let span @ [from, to] = clip.span(&editor.timeline().range);
    let played = played + f64::from(seconds.min(0.25) * speed);
    let returns = clip.playback == Playback::BackAndForth;
    let round = f64::from(to - from).max(1e-4) * if returns { 2.0 } else { 1.0 };
    if played >= round && !editor.view().loop_clip {
        return scrub(editor, if returns { from } else { to });
    }
    editor.timeline_mut().time = clip.time_at(span, played % round);
    editor.timeline_mut().played = Some(played % round);
    posing::pose(editor);
}

pub(super) fn has_clip(editor: &Editor) -> bool {
    editor.clip().is_some()
}

register_commands!(declare);

fn declare(commands: &mut Commands) {
    commands
        .add("PlayClip", "Play the clip")
        .menu(menus::PLAYBACK, 10)
        .keys(&["Space"])
        .unless_playing()
        .when(has_clip)
        .checked(|editor| editor.timeline().is_running())
        .run(run_clip);
    commands
        .add("PreviousFrame", "Previous frame")
        .menu(menus::PLAYBACK, 20)
        .keys(&["Comma"])
        .unless_playing()
        .when(has_clip)
        .run(|editor| step_frame(editor, -1.0));
    commands
        .add("NextFrame", "Next frame")
        .menu(menus::PLAYBACK, 30)
        .keys(&["Period"])
        .unless_playing()
        .when(has_clip)
        .run(|editor| step_frame(editor, 1.0));
    commands
        .add("PreviousKey", "Previous key")
        .menu(menus::PLAYBACK, 40)
        .keys(&["Ctrl+Left"])
        .unless_playing()
        .when(has_clip)
        .run(|editor| step_key(editor, false));
    commands
        .add("NextKey", "Next key")
        .menu(menus::PLAYBACK, 50)
        .keys(&["Ctrl+Right"])
        .unless_playing()
        .when(has_clip)
        .run(|editor| step_key(editor, true));
    commands
        .add("LoopClip", "Loop in the Timeline")
        .menu(menus::PLAYBACK, 60)
        .unless_playing()
        .checked(|editor| editor.view().loop_clip)
        .run(|editor| editor.view_mut().loop_clip ^= true);
    commands
        .add("SnapFrames", "Snap to frames")
        .menu(menus::PLAYBACK, 70)
        .unless_playing()
        .checked(|editor| editor.view().snap_frames)
        .run(|editor| editor.view_mut().snap_frames ^= true);
}
