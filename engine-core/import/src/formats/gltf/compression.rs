//! Unpacks what Draco and meshopt have compressed into buffers of its own, so that the rest reads a plain file.

use super::error::GltfError;
use crate::models::budget::Budget;
use crate::models::fault::Fault;
use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder};
use optimesh::{indexcodec, vertexcodec, vertexfilter};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;

pub(super) const DRACO: &str = "KHR_draco_mesh_compression";
pub(super) const MESHOPT: [&str; 2] = ["EXT_meshopt_compression", "KHR_meshopt_compression"];

const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const TRIANGLES: u32 = 4;

/// What meshopt adds to a buffer or to a view of one.
pub(super) fn meshopt(item: &Value) -> Option<&Value> {
    MESHOPT.iter().find_map(|name| item["extensions"].get(name))
}

pub(super) fn unpack(json: &mut Value, buffers: &mut Vec<Vec<u8>>, budget: &Budget) -> Result<(), Fault> {
    let mut file = Unpacking { json, buffers, budget };
    for view in 0..count(&file.json["bufferViews"]) {
        file.unpack_view(view)
            .map_err(|fault| fault.or_at(format!("bufferViews[{view}]")))?;
    }
    for mesh in 0..count(&file.json["meshes"]) {
        for primitive in 0..count(&file.json["meshes"][mesh]["primitives"]) {
            file.unpack_primitive(mesh, primitive)
                .map_err(|fault| fault.or_at(format!("meshes[{mesh}].primitives[{primitive}]")))?;
        }
    }
    Ok(())
}

fn count(list: &Value) -> usize {
    list.as_array().map_or(0, Vec::len)
}

/// A stretch of a buffer.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Span {
    buffer: usize,
    #[serde(default)]
    byte_offset: usize,
    byte_length: usize,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct MeshoptView {
    byte_stride: usize,
    count: usize,
    mode: String,
    filter: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DracoPrimitive {
    buffer_view: usize,
    /// The id that each has in the stream.
    attributes: BTreeMap<String, u32>,
}

struct Unpacking<'a> {
    json: &'a mut Value,
    buffers: &'a mut Vec<Vec<u8>>,
    budget: &'a Budget,
}

impl Unpacking<'_> {
    fn bytes(&self, span: &Value) -> Result<&[u8], Fault> {
        let span = Span::deserialize(span).map_err(Fault::new)?;
        let buffer = self.buffers.get(span.buffer);
        let bytes = buffer.and_then(|buffer| buffer.get(span.byte_offset..)?.get(..span.byte_length));
        bytes.ok_or_else(|| Fault::new(GltfError::BufferCutOff))
    }

    /// Adds an item to one of the file's lists, and returns its index.
    fn push(&mut self, list: &str, item: Value) -> Result<usize, Fault> {
        let items = self.json.get_mut(list).and_then(Value::as_array_mut);
        let items = items.ok_or_else(|| Fault::new(GltfError::DanglingReference))?;
        items.push(item);
        Ok(items.len() - 1)
    }

    /// Returns a view of all of it.
    fn add_buffer(&mut self, bytes: Vec<u8>) -> Result<Value, Fault> {
        let length = bytes.len();
        self.buffers.push(bytes);
        let buffer = self.push("buffers", json!({ "byteLength": length }))?;
        Ok(json!({ "buffer": buffer, "byteLength": length }))
    }

    fn add_accessor(&mut self, bytes: Vec<u8>, mut accessor: Value) -> Result<usize, Fault> {
        let view = self.add_buffer(bytes)?;
        accessor["bufferView"] = self.push("bufferViews", view)?.into();
        self.push("accessors", accessor)
    }

    fn unpack_view(&mut self, index: usize) -> Result<(), Fault> {
        let old = &self.json["bufferViews"][index];
        let Some(extension) = meshopt(old) else { return Ok(()) };
        let stride = old.get("byteStride").cloned();
        let packed = MeshoptView::deserialize(extension).map_err(Fault::new)?;
        self.budget
            .spend(packed.count.saturating_mul(packed.byte_stride.div_ceil(8)))?;
        let bytes = packed.decode(self.bytes(extension)?);
        let mut view = self.add_buffer(bytes.ok_or_else(|| Fault::new(GltfError::Meshopt))?)?;
        if let Some(stride) = stride {
            view["byteStride"] = stride;
        }
        self.json["bufferViews"][index] = view;
        Ok(())
    }

    fn unpack_primitive(&mut self, mesh_index: usize, index: usize) -> Result<(), Fault> {
        let mut primitive = self.json["meshes"][mesh_index]["primitives"][index].clone();
        let Some(extension) = primitive["extensions"].get(DRACO) else {
            return Ok(());
        };
        let packed = DracoPrimitive::deserialize(extension).map_err(Fault::new)?;
        let left = self.budget.left() as u64;
        let limits = DecodeLimits::default()
            .with_max_points(left / 3)
            .with_max_faces(left / 6)
            .with_max_decoded_bytes(left * 8);
        let mut stream =
            DecoderBuffer::new(self.bytes(&self.json["bufferViews"][packed.buffer_view])?).with_limits(limits);
        let mut mesh = Mesh::new();
        MeshDecoder::new()
            .decode(&mut stream, &mut mesh)
            .map_err(|cause| Fault::new(GltfError::Draco(cause)))?;
        let points = mesh.num_points();
        for (name, id) in &packed.attributes {
            let Some(old) = primitive["attributes"][name].as_u64() else {
                continue;
            };
            let attribute = mesh.attribute_by_unique_id(*id);
            let attribute = attribute.ok_or_else(|| Fault::new(GltfError::DanglingReference))?;
            let is_normalized = self.json["accessors"][old as usize]["normalized"] == true;
            let largest = match attribute.data_type() {
                DataType::Int8 if is_normalized => 127.0,
                DataType::Uint8 if is_normalized => 255.0,
                DataType::Int16 if is_normalized => 32_767.0,
                DataType::Uint16 if is_normalized => 65_535.0,
                _ => 1.0,
            };
            let width = usize::from(attribute.num_components()).clamp(1, 4);
            self.budget.spend(points)?;
            let numbers = attribute.read_f32s(points, width);
            let bytes = numbers
                .iter()
                .flat_map(|number| (number / largest).to_le_bytes())
                .collect();
            let kind = ["SCALAR", "VEC2", "VEC3", "VEC4"][width - 1];
            let accessor = json!({ "componentType": FLOAT, "count": points, "type": kind });
            primitive["attributes"][name] = self.add_accessor(bytes, accessor)?.into();
        }
        let corners = 3 * mesh.num_faces();
        self.budget.spend(corners)?;
        let bytes = mesh
            .faces()
            .iter()
            .flatten()
            .flat_map(|point| point.0.to_le_bytes())
            .collect();
        let accessor = json!({ "componentType": UNSIGNED_INT, "count": corners, "type": "SCALAR" });
        primitive["indices"] = self.add_accessor(bytes, accessor)?.into();
        primitive["mode"] = TRIANGLES.into();
        self.json["meshes"][mesh_index]["primitives"][index] = primitive;
        Ok(())
    }
}

impl MeshoptView {
    /// `None` if the stream is damaged, or its mode, filter and stride do not go together.
    fn decode(&self, stream: &[u8]) -> Option<Vec<u8>> {
        let stride = self.byte_stride;
        // No stream holds more than this for each of its bytes, so a damaged count takes no memory.
        if self.count.checked_mul(stride)? > stream.len().saturating_mul(1024) {
            return None;
        }
        if self.mode == "ATTRIBUTES" {
            if !(4..=256).contains(&stride) || !stride.is_multiple_of(4) {
                return None;
            }
            let mut bytes = vec![0; self.count * stride];
            vertexcodec::decode_vertex_buffer(&mut bytes, self.count, stride, stream).ok()?;
            return self.unfiltered(bytes);
        }
        if stride != 2 && stride != 4 {
            return None;
        }
        let mut indices = vec![0u32; self.count];
        match self.mode.as_str() {
            "TRIANGLES" if self.count.is_multiple_of(3) => {
                indexcodec::decode_index_buffer(&mut indices, stream).ok()?
            }
            "INDICES" => indexcodec::decode_index_sequence(&mut indices, stream).ok()?,
            _ => return None,
        }
        Some(
            indices
                .iter()
                .flat_map(|index| index.to_le_bytes().into_iter().take(stride))
                .collect(),
        )
    }

    fn unfiltered(&self, bytes: Vec<u8>) -> Option<Vec<u8>> {
        use vertexfilter::{
            decode_filter_color8, decode_filter_color16, decode_filter_exp, decode_filter_oct8, decode_filter_oct16,
            decode_filter_quat,
        };
        Some(match (self.filter.as_deref().unwrap_or("NONE"), self.byte_stride) {
            ("NONE", _) => bytes,
            ("OCTAHEDRAL", 4) => filtered(&bytes, i8::from_le_bytes, decode_filter_oct8, i8::to_le_bytes),
            ("OCTAHEDRAL", 8) => filtered(&bytes, i16::from_le_bytes, decode_filter_oct16, i16::to_le_bytes),
            ("QUATERNION", 8) => filtered(&bytes, i16::from_le_bytes, decode_filter_quat, i16::to_le_bytes),
            ("EXPONENTIAL", _) => filtered(&bytes, u32::from_le_bytes, decode_filter_exp, u32::to_le_bytes),
            ("COLOR", 4) => filtered(&bytes, u8::from_le_bytes, decode_filter_color8, u8::to_le_bytes),
            ("COLOR", 8) => filtered(&bytes, u16::from_le_bytes, decode_filter_color16, u16::to_le_bytes),
            _ => return None,
        })
    }
}

/// Runs a filter on bytes as the numbers that they are.
fn filtered<const N: usize, T>(
    bytes: &[u8],
    read: fn([u8; N]) -> T,
    filter: fn(&mut [T]),
    write: fn(T) -> [u8; N],
) -> Vec<u8> {
    let mut numbers: Vec<T> = bytes.as_chunks().0.iter().copied().map(read).collect();
    filter(&mut numbers);
    numbers.into_iter().flat_map(write).collect()
}
