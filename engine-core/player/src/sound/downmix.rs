//! Mixes any number of channels to left and right.

use kira::Frame;
use std::f32::consts::FRAC_1_SQRT_2;
use symphonia::core::audio::{Channels, GenericAudioBufferRef, Position};

/// As in ITU-R BS.775: the centre and the surround channels count 3 dB less, and the subwoofer's is left out.
fn share_of(speaker: Position) -> Frame {
    let left = Position::REAR_LEFT
        | Position::SIDE_LEFT
        | Position::FRONT_LEFT_CENTER
        | Position::TOP_FRONT_LEFT
        | Position::TOP_REAR_LEFT;
    let right = Position::REAR_RIGHT
        | Position::SIDE_RIGHT
        | Position::FRONT_RIGHT_CENTER
        | Position::TOP_FRONT_RIGHT
        | Position::TOP_REAR_RIGHT;
    match speaker {
        Position::FRONT_LEFT => Frame::new(1.0, 0.0),
        Position::FRONT_RIGHT => Frame::new(0.0, 1.0),
        Position::LFE1 | Position::LFE2 => Frame::ZERO,
        _ if left.contains(speaker) => Frame::new(FRAC_1_SQRT_2, 0.0),
        _ if right.contains(speaker) => Frame::new(0.0, FRAC_1_SQRT_2),
        _ => Frame::from_mono(FRAC_1_SQRT_2),
    }
}

/// How much of each channel goes to each side. All at their loudest still do not clip.
fn shares(channels: &Channels) -> Vec<Frame> {
    let shares = match channels {
        _ if channels.count() == 2 => vec![Frame::new(1.0, 0.0), Frame::new(0.0, 1.0)],
        Channels::Positioned(speakers) if channels.count() > 2 => speakers.iter().map(share_of).collect(),
        _ => vec![Frame::from_mono(1.0); channels.count()],
    };
    let all = shares.iter().fold(Frame::ZERO, |all, share| all + *share);
    let loudest = all.left.max(all.right).max(1.0);
    shares.into_iter().map(|share| share / loudest).collect()
}

pub(super) fn to_stereo(decoded: &GenericAudioBufferRef) -> Vec<Frame> {
    let mut channels: Vec<Vec<f32>> = Vec::new();
    decoded.copy_to_vecs_planar(&mut channels);
    let mut frames = vec![Frame::ZERO; decoded.frames()];
    for (channel, share) in channels.iter().zip(shares(decoded.spec().channels())) {
        for (frame, sample) in frames.iter_mut().zip(channel) {
            // One sample that is no number would silence all that it is mixed with.
            if sample.is_finite() {
                *frame += share * *sample;
            }
        }
    }
    frames
}
