//! The systems that every game has. Within a stage of a step, they run in this order.

use crate::entities::Settling;
use crate::saves::{Memory, SavedGames};
use crate::session::declaring::Declaring;
use crate::session::players::{Party, Seats};
use crate::session::scenes::Scenes;
use crate::session::storage::Saves;
use crate::state::{Registration, Registry};
use crate::systems::agents::Agents;
use crate::systems::animators::Animators;
use crate::systems::audio::Audio;
use crate::systems::behaviours::{self, Guns};
use crate::systems::bodies::Bodies;
use crate::systems::cameras::Cameras;
use crate::systems::characters::Characters;
use crate::systems::dialogue::Conversations;
use crate::systems::drawing::Drawing;
use crate::systems::effects::Effects;
use crate::systems::feel::{Control, Cursors, EarlyPresses, Flashes, Signals};
use crate::systems::gates::Gates;
use crate::systems::grid::GridMovers;
use crate::systems::leading::Leading;
use crate::systems::motion::{Carried, Facings, Journeys, Tweens};
use crate::systems::rules::RuleRunner;
use crate::systems::scripts::{Scripts, StoppedScripts};
use crate::systems::sprites::Sprites;
use crate::systems::tags::TagIndex;
use crate::systems::touching::Touching;
use crate::systems::trails::Trails;
use crate::systems::ui::{Menus, Speech};
use crate::systems::watching::Watching;
use std::sync::LazyLock;

pub(super) static SYSTEMS: LazyLock<Registry> = LazyLock::new(|| {
    let mut systems = vec![
        Registration::of::<Party>(),
        Registration::of::<Seats>(),
        Registration::of::<Declaring>(),
        Registration::of::<Saves>(),
        Registration::of::<TagIndex>(),
        Registration::of::<Signals>(),
        Registration::of::<EarlyPresses>(),
        Registration::of::<Bodies>(),
        Registration::of::<Touching>(),
        Registration::of::<Characters>(),
        Registration::of::<GridMovers>(),
        Registration::of::<Animators>(),
        Registration::of::<Agents>(),
        Registration::of::<Leading>(),
        Registration::of::<Cameras>(),
        Registration::of::<Carried>(),
        Registration::of::<Tweens>(),
        Registration::of::<Journeys>(),
    ];
    systems.extend(behaviours::registrations());
    systems.extend([
        Registration::of::<Guns>(),
        Registration::of::<Facings>(),
        Registration::of::<Watching>(),
        Registration::of::<Scripts>(),
        Registration::of::<StoppedScripts>(),
        Registration::of::<RuleRunner>(),
        Registration::of::<Menus>(),
        Registration::of::<Conversations>(),
        Registration::of::<Control>(),
        Registration::of::<Cursors>(),
        Registration::of::<Flashes>(),
        Registration::of::<Sprites>(),
        Registration::of::<Effects>(),
        Registration::of::<Trails>(),
        Registration::of::<Drawing>(),
        Registration::of::<Audio>(),
        Registration::of::<Gates>(),
        Registration::of::<Speech>(),
        Registration::of::<Settling>(),
        Registration::of::<Memory>(),
        Registration::of::<SavedGames>(),
        Registration::of::<Scenes>(),
    ]);
    Registry::new(systems)
});
