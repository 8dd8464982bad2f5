//! Why a game could not be played.

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum PlayError {
    #[error(transparent)]
    Input(#[from] backlot_document::Error),
    #[error(transparent)]
    Gpu(#[from] backlot_render::GpuError),
    /// With the window system's own words.
    #[error("no window could be opened; without a display, use --headless --ticks N\n({0})")]
    Window(String),
    #[cfg(not(target_family = "wasm"))]
    #[error(transparent)]
    Network(#[from] crate::net::NetError),
}
