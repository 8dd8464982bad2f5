//! The layout of the menus. Commands name the section that they go in.

pub const NEW: Section = Section::new("File", 1010);
pub const SAVING: Section = Section::new("File", 1020);
pub const VERSIONS: Section = Section::new("File", 1030);
pub const EXCHANGE: Section = Section::new("File", 1040);
pub const SOURCES: Section = Section::new("File/Source of the asset", 1045);
pub const CLOSING: Section = Section::new("File", 1050);
pub const HISTORY: Section = Section::new("Edit", 2010);
pub const CLIPBOARD: Section = Section::new("Edit", 2020);
pub const SELECTION: Section = Section::new("Edit", 2030);
pub const GROUPING: Section = Section::new("Edit", 2040);
pub const PLACING: Section = Section::new("Edit", 2050);
pub const COLLIDER: Section = Section::new("Edit/Collider", 2060);
pub const PREFAB: Section = Section::new("Edit/Prefab", 2070);
pub const ORDER: Section = Section::new("Edit/Order", 2080);
pub const ALIGN: Section = Section::new("Edit/Align", 2090);
pub const NUDGE: Section = Section::new("Edit/Nudge", 2100);
pub const ASSETS: Section = Section::new("Edit/Assets", 2105);
pub const PREFERENCES: Section = Section::new("Edit", 2110);
pub const BLOCKS: Section = Section::new("Add", 3010);
pub const LIGHTING: Section = Section::new("Add", 3020);
pub const BASICS: Section = Section::new("Add", 3030);
pub const GAMEPLAY: Section = Section::new("Add", 3040);
pub const BEHAVIOURS: Section = Section::new("Add/Behaviour", 3050);
pub const GRID: Section = Section::new("Add/On the grid", 3053);
pub const MEMORY: Section = Section::new("Add/Memory", 3056);
pub const AGENTS: Section = Section::new("Add/Agent", 3060);
pub const SCREEN_UI: Section = Section::new("Add/Screen UI", 3070);
pub const LAYOUT: Section = Section::new("Add/Screen layout and controls", 3071);
pub const READY_MENUS: Section = Section::new("Add/Menu", 3072);
pub const DRAWING: Section = Section::new("Add/Text, shapes and lines", 3075);
pub const EFFECTS: Section = Section::new("Add/Sound and effects", 3080);
pub const FLAT_LIGHTING: Section = Section::new("Add/Light", 3085);
pub const PHYSICS: Section = Section::new("Add/Physics", 3090);
pub const JOINTS: Section = Section::new("Add/Joint on the selection", 3100);
pub const SHAPES: Section = Section::new("Add/Marker for the editor", 3110);
pub const TILE_SETS: Section = Section::new("Add", 3120);
pub const OBJECT_TOOLS: Section = Section::new("Tools", 4010);
pub const NAVIGATION: Section = Section::new("Tools", 4020);
pub const BUILDING_TOOLS: Section = Section::new("Tools", 4030);
pub const BUILDING_OPTIONS: Section = Section::new("Tools", 4040);
pub const TILE_TOOLS: Section = Section::new("Tools", 4050);
pub const BRUSH_OPTIONS: Section = Section::new("Tools", 4060);
/// For commands that name no section.
pub const MORE_TOOLS: Section = Section::new("Tools", 4070);
pub const KEYING: Section = Section::new("Animate", 5010);
pub const PLAYBACK: Section = Section::new("Animate", 5020);
pub const CURVES: Section = Section::new("Animate/Curve of the keys", 5030);
pub const CLIPS: Section = Section::new("Animate", 5040);
pub const RIGGING: Section = Section::new("Animate", 5050);
pub const FRAMING: Section = Section::new("View", 6010);
pub const SIDES: Section = Section::new("View/Look from", 6020);
pub const PROJECTION: Section = Section::new("View", 6030);
pub const SHADING: Section = Section::new("View", 6040);
pub const RENDERING: Section = Section::new("View", 6050);
pub const AIDS: Section = Section::new("View", 6060);
pub const WINDOW: Section = Section::new("View", 6070);
pub const PLAYING: Section = Section::new("Project", 7010);
pub const RUNS: Section = Section::new("Project", 7020);
pub const CODE: Section = Section::new("Project/Code", 7025);
pub const SETTINGS: Section = Section::new("Project", 7030);
pub const TRANSLATORS: Section = Section::new("Project/Files for translators", 7035);
pub const HELP: Section = Section::new("Help", 8010);

/// The commands between two separators, or those of a submenu.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Section {
    /// Lower ranks come first, across all menus.
    rank: u16,
    /// `Edit/Align` is a submenu.
    pub menu: &'static str,
}

impl Section {
    pub const fn new(menu: &'static str, rank: u16) -> Self {
        Self { rank, menu }
    }
}
