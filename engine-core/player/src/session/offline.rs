//! What stands for the network in a browser, which has no UDP.

use super::local::LocalGame;
use backlot_sim::Request;

#[derive(Default)]
pub(super) struct Network {}

impl Network {
    pub(super) fn is_online(&self) -> bool {
        false
    }

    pub(super) fn is_guest(&self) -> bool {
        false
    }

    pub(super) fn curtain(&self) -> Option<String> {
        None
    }

    pub(super) fn advance(&mut self, local: &mut LocalGame, _: f32) -> bool {
        let requests = local.runner.take_requests();
        if requests.iter().any(|request| !matches!(request, Request::Leave { .. })) {
            local.show_status("A game in a browser cannot host or join".into());
        }
        false
    }
}
