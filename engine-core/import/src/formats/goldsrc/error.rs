//! What can be wrong with a GoldSrc model.

#[derive(Debug, thiserror::Error)]
pub(super) enum GoldSrcError {
    #[error("this is not a GoldSrc model, which begins with IDST")]
    NotAModel,
    #[error("this model is of version {0}; only GoldSrc's, 10, can be read")]
    Version(i32),
    #[error("this file holds only some of a model's sequences; import the one without the number")]
    OnlySequences,
    #[error("this file has no bones; if it holds a model's textures, import the one without the T")]
    NoBones,
    #[error("there are more than {0}")]
    TooManyBones(usize),
    #[error("it comes before its parent")]
    BeforeParent,
    #[error("they have more than {0} corners")]
    TooManyCorners(usize),
    #[error("a triangle has a corner or a bone that is not there")]
    BadTriangle,
    #[error("it has no pixels, or the model more than 64 million")]
    BadTextureSize,
    #[error("the model has more than 5 million places of bones, or 100,000 events")]
    TooMuchAnimation,
    #[error("its frames are damaged")]
    DamagedFrames,
}
