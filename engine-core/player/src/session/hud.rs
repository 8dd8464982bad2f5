//! What the player shows over a game for a while: a hint, the network's news, and alerts.

use crate::painter::{Align, Painter};
use backlot_document::Bounds;
use glam::{UVec2, Vec2, Vec4, vec2};

/// For so many seconds, a corner says which key opens the settings, or the network has its say.
const HINT_SECONDS: f32 = 4.0;
/// For so many, the player sees that something was not saved or loaded.
const ALERT_SECONDS: f32 = 6.0;

struct Message {
    text: String,
    seconds_left: f32,
}

pub(super) struct Hud {
    hint_seconds_left: f32,
    notice: Option<Message>,
    alert: Option<Message>,
}

/// Where a finger opens the settings screen.
pub(super) fn menu_button(screen: UVec2) -> Bounds {
    let side = screen.min_element() as f32 / 9.0;
    Bounds::centred(vec2(screen.x as f32 / 2.0, side / 2.0), Vec2::splat(side))
}

impl Hud {
    pub(super) fn new() -> Self {
        Self {
            hint_seconds_left: HINT_SECONDS,
            notice: None,
            alert: None,
        }
    }

    pub(super) fn notify(&mut self, text: &str) {
        self.notify_for(text, HINT_SECONDS);
    }

    pub(super) fn notify_for(&mut self, text: &str, seconds: f32) {
        self.notice = Some(Message {
            text: text.into(),
            seconds_left: seconds,
        });
    }

    pub(super) fn alert(&mut self, text: &str) {
        self.alert = Some(Message {
            text: text.into(),
            seconds_left: ALERT_SECONDS,
        });
    }

    /// Ends the hint and the notice. An alert stays.
    pub(super) fn dismiss(&mut self) {
        self.hint_seconds_left = 0.0;
        self.notice = None;
    }

    pub(super) fn advance(&mut self, seconds: f32) {
        self.hint_seconds_left -= seconds;
        for shown in [&mut self.notice, &mut self.alert] {
            if let Some(message) = shown {
                message.seconds_left -= seconds;
                if message.seconds_left <= 0.0 {
                    *shown = None;
                }
            }
        }
    }

    /// Draws the notice, unless the game shows that itself; or else the way to the settings screen.
    pub(super) fn draw(&self, painter: &mut Painter, by_touch: bool, menu_key: Option<&str>) {
        if let Some(notice) = self.notice.as_ref().filter(|notice| !painter.shows(&notice.text)) {
            let mut small = painter.at_half_scale();
            small.write(&notice.text, small.top_band(24.0), Align::Centre, Vec4::ONE);
        } else if by_touch {
            let button = menu_button(painter.screen().max.as_uvec2());
            for down in [-0.15, 0.0, 0.15] {
                let centre = button.centre() + Vec2::Y * down * button.size();
                painter.fill(
                    Bounds::centred(centre, button.size() * vec2(0.5, 0.07)),
                    Vec4::ONE.with_w(0.7),
                );
            }
        } else if let Some(key) = menu_key
            && self.hint_seconds_left > 0.0
        {
            let mut small = painter.at_half_scale();
            let corner = small.screen().max;
            let area = Bounds {
                min: corner - vec2(200.0, 14.0) * small.scale(),
                max: corner - 2.0 * small.scale(),
            };
            let hint = small
                .translated("{key}: settings")
                .replace("{key}", &key.replace("Escape", "Esc"));
            small.write(&hint, area, Align::Right, Vec4::ONE);
        }
    }

    /// Over the top of the picture, and over the settings screen too.
    pub(super) fn draw_alert(&self, painter: &mut Painter) {
        let Some(alert) = &self.alert else { return };
        let band = painter.top_band(26.0);
        painter.fill(band, Vec4::new(0.45, 0.06, 0.06, 1.0));
        painter.write(
            &alert.text,
            band.grown(-2.0 * painter.scale()),
            Align::Centre,
            Vec4::ONE,
        );
    }
}
