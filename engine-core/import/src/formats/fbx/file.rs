//! An FBX file as ufbx has read it, with a name for each node.

use crate::models::budget::Budget;
use crate::models::fault::Fault;
use crate::names::{NamedNode, name_or, names_by_path};
use backlot_document::limits;
use glam::{Affine3A, DQuat, DVec3, Quat, Vec3};
use std::collections::HashSet;
use ufbx::{CoordinateAxes, ErrorType, LoadOpts};

#[derive(Debug, thiserror::Error)]
pub(super) enum FbxError {
    #[error("this is not an FBX file")]
    NotFbx,
    #[error("the file is cut off")]
    CutOff,
    #[error("it unpacks to more than the limit; it is damaged, or must be split into smaller files")]
    TooLarge,
    #[error("its nodes lie deeper than the limit of {} parents", limits::DEPTH)]
    TooDeep,
    /// In the library's words.
    #[error("the file is damaged ({0})")]
    Damaged(String),
    #[error("its place is not a number")]
    BadTransform,
    #[error("a vertex is not a number")]
    BadVertex,
    #[error("a key is not a number")]
    BadKey,
    #[error("its skin has more than 65,535 bones")]
    TooManyBones,
}

impl From<ufbx::Error> for Fault {
    fn from(error: ufbx::Error) -> Self {
        Self::new(match error.type_ {
            ErrorType::UnrecognizedFileFormat | ErrorType::EmptyFile => FbxError::NotFbx,
            ErrorType::TruncatedFile => FbxError::CutOff,
            ErrorType::MemoryLimit | ErrorType::AllocationLimit | ErrorType::OutOfMemory => FbxError::TooLarge,
            ErrorType::NodeDepthLimit => FbxError::TooDeep,
            _ => FbxError::Damaged(error.description.to_lowercase()),
        })
    }
}

pub(super) struct File {
    pub scene: ufbx::SceneRoot,
    pub budget: Budget,
    /// One for each of the scene's nodes.
    names: Vec<String>,
    /// The nodes that a skin is bound to.
    joints: HashSet<u32>,
    memory_limit: usize,
}

impl File {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        // Real files unpack to a few dozen times their size.
        let memory_limit = bytes.len().saturating_mul(256).clamp(64 << 20, limits::BYTES as usize);
        let outline = ufbx::load_memory(
            bytes,
            LoadOpts {
                ignore_all_content: true,
                ..options(memory_limit)
            },
        )?;
        // Blender writes metres under nodes that scale them by 100, and other programs write centimetres. Each is undone where it
        // was done, so that bones have a scale of 1, and so has what is attached to them.
        let space_conversion = match outline.metadata.exporter {
            ufbx::Exporter::BlenderBinary => ufbx::SpaceConversion::AdjustTransforms,
            _ => ufbx::SpaceConversion::ModifyGeometry,
        };
        drop(outline);
        let scene = ufbx::load_memory(
            bytes,
            LoadOpts {
                space_conversion,
                ..options(memory_limit)
            },
        )?;
        let bound = scene
            .skin_clusters
            .iter()
            .filter_map(|cluster| cluster.bone_node.as_ref());
        let mut file = Self {
            joints: bound.map(|node| node.element.typed_id).collect(),
            scene,
            budget: Budget::default(),
            names: Vec::new(),
            memory_limit,
        };
        let named = file.scene.nodes.iter().map(|node| NamedNode {
            name: name_or(
                Some(&*node.element.name),
                if node.is_root { "Scene root" } else { "Node" },
            ),
            parent: parent(node).map(index),
            is_bone: file.is_bone(node),
        });
        file.names = names_by_path(&Vec::from_iter(named));
        Ok(file)
    }

    pub(super) fn name(&self, node: &ufbx::Node) -> &str {
        &self.names[index(node)]
    }

    pub(super) fn is_bone(&self, node: &ufbx::Node) -> bool {
        node.bone.is_some() || self.joints.contains(&node.element.typed_id)
    }

    pub(super) fn allocator(&self) -> ufbx::AllocatorOpts {
        allocator(self.memory_limit)
    }
}

fn allocator(memory_limit: usize) -> ufbx::AllocatorOpts {
    ufbx::AllocatorOpts {
        memory_limit,
        ..Default::default()
    }
}

/// The library opens no other file unless it is told to.
fn options(memory_limit: usize) -> LoadOpts<'static> {
    LoadOpts {
        temp_allocator: allocator(memory_limit),
        result_allocator: allocator(memory_limit),
        node_depth_limit: limits::DEPTH as u32,
        file_format: ufbx::FileFormat::Fbx,
        target_axes: CoordinateAxes::right_handed_y_up(),
        target_unit_meters: 1.0,
        // Both then point along negative z.
        target_camera_axes: CoordinateAxes::right_handed_y_up(),
        target_light_axes: CoordinateAxes::right_handed_y_up(),
        handedness_conversion_axis: ufbx::MirrorAxis::X,
        inherit_mode_handling: ufbx::InheritModeHandling::Compensate,
        scale_helper_name: "Scale".into(),
        generate_missing_normals: true,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..Default::default()
    }
}

/// Its place among the scene's nodes, where parents come first.
pub(super) fn index(node: &ufbx::Node) -> usize {
    node.element.typed_id as usize
}

/// The root that every file has does not count.
pub(super) fn parent(node: &ufbx::Node) -> Option<&ufbx::Node> {
    node.parent.as_deref().filter(|parent| !parent.is_root)
}

pub(super) fn vector(vector: ufbx::Vec3) -> Vec3 {
    DVec3::new(vector.x, vector.y, vector.z).as_vec3()
}

pub(super) fn quaternion(turn: ufbx::Quat) -> Quat {
    DQuat::from_xyzw(turn.x, turn.y, turn.z, turn.w).as_quat()
}

pub(super) fn affine(m: &ufbx::Matrix) -> Affine3A {
    let columns = [
        m.m00, m.m10, m.m20, m.m01, m.m11, m.m21, m.m02, m.m12, m.m22, m.m03, m.m13, m.m23,
    ];
    Affine3A::from_cols_array(&columns.map(|number| number as f32))
}
