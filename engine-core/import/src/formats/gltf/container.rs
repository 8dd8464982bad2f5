//! The two forms of a glTF file, and the buffers that it holds or names.

use super::compression::{MESHOPT, meshopt};
use super::error::GltfError;
use crate::models::fault::Fault;
use crate::source;
use backlot_document::parse_json;
use base64::Engine;
use serde_json::{Value, json};
use std::path::Path;

pub(super) struct Container {
    pub json: Value,
    /// The binary chunk of a GLB.
    binary: Option<Vec<u8>>,
}

/// The bytes of a `data:` URI; `None` if it is another kind.
pub(super) fn embedded(uri: &str) -> Option<Result<Vec<u8>, GltfError>> {
    let (_, data) = uri.strip_prefix("data:")?.split_once(',')?;
    let decoded = base64::prelude::BASE64_STANDARD_NO_PAD.decode(data.trim().trim_end_matches('='));
    Some(decoded.map_err(|_| GltfError::DamagedData))
}

/// The path that a URI means. Some exporters leave theirs unescaped, which is tried if `from` has no such neighbour.
pub(super) fn reference(from: &Path, uri: &str) -> String {
    let decoded = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
    if source::resolve(from, uri).is_file() {
        uri.to_owned()
    } else {
        decoded.into_owned()
    }
}

/// Whether a buffer is only for programs that cannot unpack meshopt.
fn is_fallback(buffer: &Value) -> bool {
    meshopt(buffer).is_some_and(|extension| extension["fallback"] == true)
}

impl Container {
    pub(super) fn open(bytes: &[u8]) -> Result<Self, Fault> {
        let word = |at: usize| {
            bytes
                .get(at..)
                .and_then(|rest| rest.first_chunk())
                .map(|word| u32::from_le_bytes(*word) as usize)
        };
        let chunk = |at: usize| bytes.get(at + 8..)?.get(..word(at)?);
        let cut_off = || Fault::new(GltfError::CutOff);
        let (text, binary) = match bytes.starts_with(b"glTF") {
            true if word(4).is_some_and(|version| version != 2) => {
                return Err(Fault::new(GltfError::Version("1".into())));
            }
            true if word(8).is_none_or(|length| length > bytes.len()) => return Err(cut_off()),
            true => chunk(12)
                .map(|text| (text, chunk(20 + text.len())))
                .ok_or_else(cut_off)?,
            false => (bytes, None),
        };
        let end = text
            .iter()
            .rposition(|byte| *byte != 0 || !bytes.starts_with(b"glTF"))
            .map_or(0, |last| last + 1);
        let json: Value = parse_json("", &text[..end]).map_err(Fault::of_json)?;
        match json["asset"]["version"].as_str() {
            Some(version) if version.starts_with('2') => Ok(Self {
                json,
                binary: binary.map(<[u8]>::to_vec),
            }),
            Some(version) => Err(Fault::new(GltfError::Version(version.into()))),
            None => Err(Fault::new(GltfError::NoVersion)),
        }
    }

    /// `outside` reads those that are files of their own.
    pub(super) fn buffers(
        &mut self,
        outside: impl Fn(&str) -> Result<Vec<u8>, GltfError>,
    ) -> Result<Vec<Vec<u8>>, Fault> {
        let read = |(index, buffer): (usize, &Value)| {
            let bytes = match buffer["uri"].as_str() {
                _ if is_fallback(buffer) => Ok(Vec::new()),
                Some(uri) => embedded(uri).unwrap_or_else(|| outside(uri)),
                None => Ok(self.binary.take().unwrap_or_default()),
            };
            bytes.map_err(|cause| Fault::at(format!("buffers[{index}]"), cause))
        };
        self.json["buffers"]
            .as_array()
            .into_iter()
            .flatten()
            .enumerate()
            .map(read)
            .collect()
    }
}

/// Where in its buffer a view begins and ends.
fn ends_of(view: &Value) -> (u64, u64) {
    let [offset, length] = ["byteOffset", "byteLength"].map(|key| view[key].as_u64().unwrap_or(0));
    (offset, offset.saturating_add(length))
}

/// The file as it is, or if its buffers are files of their own, a GLB that holds them.
pub(super) fn self_contained(file: &Path, bytes: Vec<u8>) -> backlot_document::Result<Vec<u8>> {
    let mut container = Container::open(&bytes).map_err(|fault| fault.in_file(file))?;
    let mut uris = container.json["buffers"]
        .as_array()
        .into_iter()
        .flatten()
        .filter(|buffer| !is_fallback(buffer))
        .filter_map(|buffer| buffer["uri"].as_str());
    if uris.all(|uri| uri.starts_with("data:")) {
        return Ok(bytes);
    }
    let outside =
        |uri: &str| source::read(&source::resolve(file, &reference(file, uri))).map_err(GltfError::UnreadBuffer);
    let mut binary = Vec::new();
    let mut spans = Vec::new();
    for buffer in container.buffers(outside).map_err(|fault| fault.in_file(file))? {
        spans.push((binary.len() as u64, buffer.len() as u64));
        binary.extend(buffer);
        binary.resize(binary.len().next_multiple_of(4), 0);
    }
    let mut json = container.json;
    let views = json
        .get_mut("bufferViews")
        .and_then(Value::as_array_mut)
        .into_iter()
        .flatten();
    let mut fallback = None::<u64>;
    for (index, view) in views.enumerate() {
        let packed = MESHOPT.into_iter().find(|name| view["extensions"].get(name).is_some());
        let span = match packed {
            Some(name) => {
                let (_, end) = ends_of(view);
                fallback = fallback.max(Some(end));
                view["buffer"] = 1.into();
                &mut view["extensions"][name]
            }
            None => view,
        };
        let (offset, end) = ends_of(span);
        let buffer = span["buffer"].as_u64().and_then(|buffer| spans.get(buffer as usize));
        let Some((start, _)) = buffer.filter(|(_, size)| end <= *size) else {
            return Err(Fault::at(format!("bufferViews[{index}]"), GltfError::BufferCutOff).in_file(file));
        };
        span["buffer"] = 0.into();
        span["byteOffset"] = (start + offset).into();
    }
    let mut buffers = vec![json!({ "byteLength": binary.len() })];
    buffers.extend(
        fallback.map(|length| json!({ "byteLength": length, "extensions": { MESHOPT[0]: { "fallback": true } } })),
    );
    json["buffers"] = buffers.into();
    let mut text = json.to_string().into_bytes();
    text.resize(text.len().next_multiple_of(4), b' ');
    let word = |number: usize| (number as u32).to_le_bytes();
    let header = [
        *b"glTF",
        word(2),
        word(28 + text.len() + binary.len()),
        word(text.len()),
        *b"JSON",
    ];
    Ok([header.as_flattened(), &text, &word(binary.len()), b"BIN\0", &binary].concat())
}
