//! What stands for the network in a browser, which has no UDP.

use super::Session;
use backlot_sim::Request;

impl Session {
    pub(super) fn is_online(&self) -> bool {
        false
    }

    pub(super) fn is_guest(&self) -> bool {
        false
    }

    pub(super) fn curtain(&self) -> Option<String> {
        None
    }

    pub(super) fn advance_online(&mut self, _: f32) -> bool {
        const WHY: &str = "A game in a browser cannot host or join";
        if self
            .runner
            .take_requests()
            .iter()
            .any(|request| !matches!(request, Request::Leave { .. }))
        {
            self.notice = Some((WHY.into(), self.age));
            self.runner.tell_status(WHY.into());
        }
        false
    }
}
