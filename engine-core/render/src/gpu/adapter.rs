//! Finds a graphics device, and says what to install when there is none.

const ADVICE: &str = if cfg!(target_family = "wasm") {
    "Use a browser with WebGPU or WebGL2, and turn its hardware acceleration on."
} else if cfg!(target_os = "linux") {
    "Install your graphics card's Vulkan or OpenGL driver. On Debian or Ubuntu, with or without a card: \
     sudo apt install libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri"
} else {
    "Install the latest driver for your graphics card, or update the system."
};

#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum GpuError {
    #[error("no usable graphics driver was found. {ADVICE}\n({0})")]
    NoDriver(String),
    #[error("the picture could not be read back from the graphics device: {0}")]
    Readback(String),
    #[error("a picture of {0}×{1} pixels is too large to hold in memory")]
    TooLarge(u32, u32),
    #[error("a picture of a 3D scene can be at most {0} pixels wide and high")]
    TooLargeFor3d(u32),
}

#[derive(Debug, thiserror::Error)]
#[error("{found} adapters, and none that can draw here")]
pub struct NoAdapter {
    found: usize,
}

#[derive(Debug, thiserror::Error)]
#[error("choose one of {}", Backend::ALL.iter().map(|backend| backend.name()).collect::<Vec<_>>().join(", "))]
pub struct UnknownBackend;

/// The graphics API that is wanted.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Backend {
    #[default]
    Auto,
    Vulkan,
    Gl,
    Metal,
    Dx12,
    /// Any, on the processor.
    Software,
}

impl Backend {
    pub const ALL: &[Self] = &[
        Self::Auto,
        Self::Vulkan,
        Self::Gl,
        Self::Metal,
        Self::Dx12,
        Self::Software,
    ];

    /// As the command line spells it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    pub fn title(self) -> &'static str {
        match self {
            Self::Auto => "Automatic",
            Self::Vulkan => "Vulkan",
            Self::Gl => "OpenGL",
            Self::Metal => "Metal",
            Self::Dx12 => "DirectX 12",
            Self::Software => "Software drawing",
        }
    }

    fn is(self, info: &wgpu::AdapterInfo) -> bool {
        match self {
            Self::Auto => true,
            Self::Vulkan => info.backend == wgpu::Backend::Vulkan,
            Self::Gl => info.backend == wgpu::Backend::Gl,
            Self::Metal => info.backend == wgpu::Backend::Metal,
            Self::Dx12 => info.backend == wgpu::Backend::Dx12,
            Self::Software => info.device_type == wgpu::DeviceType::Cpu,
        }
    }

    /// The best adapter of this kind that can draw to the surface, or failing that the best of any kind.
    pub fn best_adapter(
        self,
        adapters: &[wgpu::Adapter],
        surface: Option<&wgpu::Surface<'_>>,
    ) -> Result<wgpu::Adapter, NoAdapter> {
        use wgpu::DeviceType::{Cpu, DiscreteGpu};
        let rank = |adapter: &&wgpu::Adapter| {
            let info = adapter.get_info();
            (
                !self.is(&info),
                info.device_type == Cpu,
                Self::Gl.is(&info),
                info.device_type != DiscreteGpu,
            )
        };
        let usable = adapters
            .iter()
            .filter(|adapter| surface.is_none_or(|surface| adapter.is_surface_supported(surface)));
        usable
            .min_by_key(rank)
            .cloned()
            .ok_or(NoAdapter { found: adapters.len() })
    }

    /// What to tell the user if the adapter is not of this kind.
    pub fn fallback_notice(self, adapter: &wgpu::Adapter) -> Option<String> {
        if self.is(&adapter.get_info()) {
            return None;
        }
        Some(format!(
            "{} is not available here; using {}",
            self.title(),
            Self::describe(adapter)
        ))
    }

    /// Whether the processor does an adapter's drawing, so that every pixel counts.
    pub fn is_slow(adapter: &wgpu::Adapter) -> bool {
        Self::Software.is(&adapter.get_info())
    }

    /// An adapter's API and name, in words.
    pub fn describe(adapter: &wgpu::Adapter) -> String {
        let info = adapter.get_info();
        let api = Self::ALL[1..]
            .iter()
            .find(|backend| **backend != Self::Software && backend.is(&info));
        format!("{} on {}", api.map_or("WebGPU", |api| api.title()), info.name)
    }
}

impl std::str::FromStr for Backend {
    type Err = UnknownBackend;

    fn from_str(name: &str) -> Result<Self, UnknownBackend> {
        let known = Self::ALL
            .iter()
            .find(|backend| backend.name().eq_ignore_ascii_case(name.trim()));
        known.copied().ok_or(UnknownBackend)
    }
}

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device for drawing without a window.
    pub fn headless(backend: Backend) -> Result<Self, GpuError> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
        pollster::block_on(Self::request(&instance, None, backend))
    }

    /// A second device on the GPU that a window uses, for another thread to draw on.
    #[cfg(not(target_family = "wasm"))]
    pub fn beside(adapter: &wgpu::Adapter) -> Result<Self, GpuError> {
        // The devices of one GL adapter would share its context, and that context's state.
        if adapter.get_info().backend == wgpu::Backend::Gl {
            return Self::headless(Backend::Gl);
        }
        pollster::block_on(Self::on(adapter.clone()))
    }

    pub async fn request(
        instance: &wgpu::Instance,
        surface: Option<&wgpu::Surface<'_>>,
        backend: Backend,
    ) -> Result<Self, GpuError> {
        // A browser has one adapter, and for WebGL2 only once there is a canvas.
        let adapters = if cfg!(target_family = "wasm") {
            let options = wgpu::RequestAdapterOptions {
                compatible_surface: surface,
                ..Default::default()
            };
            Vec::from_iter(instance.request_adapter(&options).await)
        } else {
            instance.enumerate_adapters(wgpu::Backends::all()).await
        };
        let adapter = backend
            .best_adapter(&adapters, surface)
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        Self::on(adapter).await
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Self, GpuError> {
        // Staying within WebGL2's limits keeps one renderer good for every target.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_limits,
            ..Default::default()
        };
        let (device, queue) = adapter
            .request_device(&descriptor)
            .await
            .map_err(|error| GpuError::NoDriver(error.to_string()))?;
        Ok(Self { adapter, device, queue })
    }
}
