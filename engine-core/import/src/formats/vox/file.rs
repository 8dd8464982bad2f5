//! A MagicaVoxel file as dot_vox has read it. That passes over damaged chunks and follows nested ones without end, so the
//! chunks are gone through here first.

use crate::models::binary::Record;
use crate::models::fault::{Fault, ModelError};
use dot_vox::{DotVoxData, SceneNode};
use std::collections::HashMap;

/// A chunk's name, and the sizes of its content and of its children.
const HEADER: usize = 12;
const MOST_CHUNKS: usize = 1_000_000;

#[derive(Debug, thiserror::Error)]
pub(super) enum VoxError {
    #[error("this is not a MagicaVoxel file")]
    NotVox,
    #[error("it holds other chunks, which only MAIN may")]
    Nested,
    #[error("one of them is damaged")]
    Damaged,
    #[error("the file has no {0} of this number")]
    Missing(&'static str),
    #[error(
        "it lies under itself, or deeper than the limit of {} parents",
        backlot_document::limits::DEPTH
    )]
    TooDeep,
    #[error("its rotation is not one of a cube's")]
    BadRotation,
}

pub(super) struct File {
    pub data: DotVoxData,
    /// Where among the data's nodes each id is.
    places: HashMap<u32, usize>,
}

impl File {
    pub(super) fn parse(bytes: &[u8]) -> Result<Self, Fault> {
        if !bytes.starts_with(b"VOX ") || Record(bytes).array(8) != *b"MAIN" {
            return Err(Fault::new(VoxError::NotVox));
        }
        let main = Record(bytes);
        let mut rest = main.part("the chunks", main.index(12).saturating_add(8 + HEADER), main.index(16))?;
        let mut node_ids = Vec::new();
        let mut models = 0;
        let mut chunks = 0;
        while !rest.0.is_empty() {
            chunks += 1;
            if chunks > MOST_CHUNKS {
                return Err(Fault::at(
                    "the chunks",
                    ModelError::TooMany {
                        count: chunks,
                        limit: MOST_CHUNKS,
                    },
                ));
            }
            let header = rest.part("the chunks", 0, HEADER)?;
            let content = rest.part("the chunks", HEADER, header.index(4))?;
            let name = header.array::<4>(0);
            if header.index(8) > 0 {
                return Err(Fault::at(format!("chunk {chunks}"), VoxError::Nested));
            }
            if !name.is_ascii() {
                return Err(Fault::at("the chunks", VoxError::Damaged));
            }
            match &name {
                b"XYZI" => models += 1,
                b"nTRN" | b"nGRP" | b"nSHP" => node_ids.push(content.int(0).cast_unsigned()),
                _ => {}
            }
            rest = Record(&rest.0[HEADER + content.0.len()..]);
        }
        let data = dot_vox::load_bytes(bytes).map_err(|_| Fault::new(VoxError::NotVox))?;
        if data.models.len() != models {
            return Err(Fault::at("the models", VoxError::Damaged));
        }
        if data.scenes.len() != node_ids.len() {
            return Err(Fault::at("the nodes", VoxError::Damaged));
        }
        Ok(Self {
            data,
            places: node_ids.into_iter().zip(0..).collect(),
        })
    }

    pub(super) fn node(&self, id: u32) -> Result<&SceneNode, Fault> {
        let node = self.places.get(&id).and_then(|place| self.data.scenes.get(*place));
        node.ok_or_else(|| Fault::at(format!("node {id}"), VoxError::Missing("node")))
    }
}
