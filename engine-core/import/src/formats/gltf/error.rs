//! What can be wrong with a glTF file.

#[derive(Debug, thiserror::Error)]
pub(super) enum GltfError {
    #[error("the file is cut off")]
    CutOff,
    #[error("this is glTF {0}; export the model as glTF 2")]
    Version(String),
    #[error("this is not a glTF file: it names no version")]
    NoVersion,
    #[error("its embedded data is damaged")]
    DamagedData,
    #[error("{0} is a file of its own; bring the model in with File › Import")]
    ExternalBuffer(String),
    #[error(transparent)]
    UnreadBuffer(backlot_document::Error),
    #[error("its buffer is cut off")]
    BufferCutOff,
    #[error("Backlot cannot read {}; export the model without it", .0.join(", "))]
    Extensions(Vec<String>),
    #[error("{}", .0.to_string().to_lowercase())]
    Invalid(gltf::json::validation::Error),
    #[error("the file is damaged: something in it refers to what is not there")]
    DanglingReference,
    #[error("it has two parents, or is its own")]
    NotATree,
    #[error("its place is not a number")]
    BadTransform,
    #[error("it reaches past the end of its data")]
    AccessorCutOff,
    #[error("vertex {vertex} names joint {joint}, and its skin has {joints}")]
    UnknownJoint { vertex: usize, joint: f32, joints: usize },
    #[error("vertex {0} is missing, or is not a number")]
    BadVertex(usize),
    #[error("its times and values do not match, or are not numbers")]
    BadKeys,
    #[error("its Draco data cannot be unpacked: {0}")]
    Draco(draco_core::DracoError),
    #[error("its meshopt data is damaged")]
    Meshopt,
}
