//! Finds a graphics device, and says what to install when there is none.

const ADVICE: &str = if cfg!(target_os = "linux") {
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
}

#[derive(Clone)]
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

impl Gpu {
    /// A device for drawing without a window. `None` lets `WGPU_BACKEND`, or else wgpu, choose the graphics API.
    pub fn headless(backends: Option<wgpu::Backends>) -> Result<Self, GpuError> {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
        descriptor.backends = backends.unwrap_or(descriptor.backends);
        pollster::block_on(Self::request(&wgpu::Instance::new(descriptor), None))
    }

    pub async fn request(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, GpuError> {
        let options = wgpu::RequestAdapterOptions { compatible_surface: surface, ..Default::default() };
        let adapter =
            instance.request_adapter(&options).await.map_err(|error| GpuError::NoDriver(error.to_string()))?;
        // Staying within WebGL2's limits keeps one renderer good for every target.
        let required_limits = wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits());
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) =
            adapter.request_device(&descriptor).await.map_err(|error| GpuError::NoDriver(error.to_string()))?;
        Ok(Self { adapter, device, queue })
    }
}
