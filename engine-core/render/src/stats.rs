//! Counts of what a frame has drawn.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    pub triangles: u64,
    /// Those for shadows included.
    pub draw_calls: u64,
    pub shadow_triangles: u64,
    /// The objects of a 3D scene that were drawn, and those that were not.
    pub objects: u64,
    pub out_of_view: u64,
    pub too_small: u64,
    /// Behind walls, or in cells of a map that cannot be seen.
    pub hidden: u64,
}

impl std::ops::AddAssign for Stats {
    fn add_assign(&mut self, more: Self) {
        self.triangles += more.triangles;
        self.draw_calls += more.draw_calls;
        self.shadow_triangles += more.shadow_triangles;
        self.objects += more.objects;
        self.out_of_view += more.out_of_view;
        self.too_small += more.too_small;
        self.hidden += more.hidden;
    }
}
