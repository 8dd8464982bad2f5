//! A model's bones, and the meshes that they carry.

use super::error::GoldSrcError;
use super::file::{Bone, File, listed, place_of};
use super::sequences::{Blend, sequences};
use crate::models::binary::Record;
use crate::models::fault::Fault;
use crate::models::triangles::Triangles;
use crate::names::Names;
use backlot_document::components::Transform3d;
use backlot_document::{Content, Deformation, Geometry, Node, Vertex};
use glam::{Affine3A, Vec2, Vec3, vec2};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Meshes may share their strips, so a small file could ask for any number.
const MOST_CORNERS: usize = 3_000_000;
/// A texture's flag: it is laid on by the normals, to look like a mirror.
pub(super) const CHROME: i32 = 2;

struct Mesher<'a> {
    file: File<'a>,
    /// Each bone's name, and its place in the stored pose.
    joints: Vec<(String, Affine3A)>,
    /// Those of the first skin.
    textures: Vec<Option<Record<'a>>>,
    left: usize,
}

impl Mesher<'_> {
    fn spend(&mut self, count: usize) -> Result<(), Fault> {
        self.left = self
            .left
            .checked_sub(count)
            .ok_or_else(|| Fault::at("the meshes", GoldSrcError::TooManyCorners(MOST_CORNERS)))?;
        Ok(())
    }

    /// A submodel's vertices or normals, each with its bone and in the space of that.
    fn vectors(&mut self, model: Record, at: usize) -> Result<Vec<(usize, Vec3)>, Fault> {
        let bones = self
            .file
            .main
            .part("the bones of vertices", model.index(at + 4), model.index(at))?;
        self.spend(bones.0.len())?;
        let vertices = self
            .file
            .main
            .table("the vertices", model.index(at + 8), model.index(at), 12)?;
        Ok(bones
            .0
            .iter()
            .zip(vertices)
            .map(|(bone, vertex)| (usize::from(*bone), vertex.vector(0)))
            .collect())
    }

    /// `None` for a blank.
    fn geometry(&mut self, model: Record, name: &str) -> Result<Option<Geometry>, Fault> {
        let points = self.vectors(model, 80)?;
        let normals = self.vectors(model, 92)?;
        let mut triangles = Triangles::default();
        let damaged = || Fault::at(format!("the submodel {name}"), GoldSrcError::BadTriangle);
        for mesh in listed(self.file.main, "the meshes", model, 72, 20)? {
            let slot = mesh.index(8);
            let mut at = mesh.index(4);
            let texture = self.textures.get(slot).copied().flatten();
            let size = texture.map_or(Vec2::ONE, |texture| {
                vec2(texture.int(68) as f32, texture.int(72) as f32).max(Vec2::ONE)
            });
            // A strip, or with a negative count a fan.
            loop {
                let count = i16::from_le_bytes(self.file.main.part("the triangles", at, 2)?.array(0));
                self.spend(1 + 3 * usize::from(count.unsigned_abs()))?;
                let corner = |record: &Record| {
                    let [point, normal, s, t] = [0, 2, 4, 6].map(|at| i16::from_le_bytes(record.array(at)));
                    let (bone, point) = *points.get(point as u16 as usize)?;
                    let (_, normal) = *normals.get(normal as u16 as usize)?;
                    let place = self.joints.get(bone)?.1;
                    let normal = place.transform_vector3(normal);
                    let is_chrome = texture.is_some_and(|texture| texture.int(64) & CHROME != 0);
                    let uv = if is_chrome {
                        vec2(normal.y, -normal.z) / 2.0 + 0.5
                    } else {
                        vec2(s.into(), t.into()) / size
                    };
                    Some((Vertex::new(place.transform_point3(point), normal, uv), bone as u32))
                };
                let records = self
                    .file
                    .main
                    .table("the triangles", at + 2, count.unsigned_abs().into(), 8)?;
                let corners: Vec<_> = records.iter().map(corner).collect::<Option<_>>().ok_or_else(damaged)?;
                for last in 2..corners.len() {
                    // Its fronts run clockwise.
                    let order = match (count < 0, last % 2) {
                        (true, _) => [0, last, last - 1],
                        (false, 0) => [last - 2, last, last - 1],
                        (false, _) => [last - 2, last - 1, last],
                    };
                    triangles.add_numbered(
                        slot as u32,
                        order.map(|at| corners[at].0),
                        order.map(|at| corners[at].1),
                    );
                }
                at += 2 + 8 * corners.len();
                if count == 0 {
                    break;
                }
            }
        }
        self.spend(self.joints.len())?;
        let pulls = triangles
            .sources
            .iter()
            .map(|bone| ([*bone as u16, 0, 0, 0], [1.0, 0.0, 0.0, 0.0]))
            .collect();
        Ok(triangles.finish(false).map(|geometry| {
            let plain = geometry
                .vertices()
                .iter()
                .map(|vertex| [vertex.position, vertex.normal])
                .collect();
            let joints = self
                .joints
                .iter()
                .map(|(name, place)| (name.clone(), place.inverse()))
                .collect();
            geometry.deformed_by(Some(Deformation {
                plain,
                pulls,
                joints,
                targets: Vec::new(),
            }))
        }))
    }
}

/// The stored pose is the first frame of the first sequence, since a bone's own numbers leave the figure turned aside.
fn skeleton(file: File, bones: &[Bone]) -> Result<Vec<Node>, Fault> {
    let first = sequences(file)?
        .into_iter()
        .next()
        .filter(|sequence| sequence.int(156) == 0);
    let node = |(at, bone): (usize, &Bone)| {
        let posed = first.and_then(|sequence| {
            Blend {
                data: file.main,
                sequence,
                index: 0,
                frames: 1,
            }
            .places(bones, at)?
            .pop()
        });
        let (position, turn) =
            posed.unwrap_or_else(|| place_of(std::array::from_fn(|at| bone.record.float(64 + at * 4))));
        Node {
            name: bone.name.clone(),
            parent: bone.parent,
            transform: Transform3d::at(position).turned(turn),
            ..Node::default()
        }
    };
    let mut nodes: Vec<_> = bones.iter().enumerate().map(node).collect();
    let boxes = file.table("the hit boxes", 156, 32)?;
    for at in 0..nodes.len() {
        let children = nodes
            .iter()
            .filter(|child| child.parent == Some(at))
            .map(|child| child.transform.position);
        let far = children
            .max_by(|a, b| a.length().total_cmp(&b.length()))
            .filter(|offset| offset.length() > 1e-3);
        let boxed = || {
            boxes
                .iter()
                .find(|hit_box| hit_box.index(0) == at)
                .map(|hit_box| hit_box.vector(8) + hit_box.vector(20))
                .filter(|offset| offset.length() > 0.1)
        };
        nodes[at].bone = Some(
            far.or_else(boxed)
                .unwrap_or(Vec3::X * (nodes[at].transform.position.length() / 2.0).max(1.0)),
        );
    }
    Ok(nodes)
}

/// The nodes are the bones, then one for each body part with its first submodel, then the attachments. Also returns the
/// body parts that begin as a blank.
pub(super) fn read(file: File) -> Result<(Content, Vec<String>), Fault> {
    let mut names = Names::default();
    let mut part_names = Names::default();
    let mut slot_names = Names::default();
    let mut nodes = skeleton(file, &file.bones(&mut names)?)?;
    let mut joints = Vec::<(String, Affine3A)>::new();
    for node in &nodes {
        joints.push((
            node.name.clone(),
            node.parent.map_or(Affine3A::IDENTITY, |at| joints[at].1) * node.transform.matrix(),
        ));
    }
    let textures = file.textures()?;
    let skins = file.skins()?;
    let bones = nodes.len();
    let first = skins
        .first()
        .into_iter()
        .flatten()
        .map(|at| textures.get(*at as usize).copied())
        .collect();
    let mut mesher = Mesher {
        file,
        joints,
        textures: first,
        left: MOST_CORNERS,
    };
    let mut parts = BTreeMap::new();
    let mut blanks = Vec::new();
    for (index, group) in file.table("the body parts", 204, 76)?.into_iter().enumerate() {
        let name = names.claim(Some(&group.text(0, 64)), "Body part", index);
        let mut shown = None;
        for (at, model) in file
            .main
            .table("the submodels", group.index(72), group.index(64), 112)?
            .into_iter()
            .enumerate()
        {
            let part = part_names.claim(Some(&model.text(0, 64)), &name, parts.len());
            if let Some(geometry) = mesher.geometry(model, &part)? {
                if shown.is_none() && at > 0 {
                    blanks.push(name.clone());
                }
                shown.get_or_insert_with(|| part.clone());
                parts.insert(part, Arc::new(geometry));
            }
        }
        if shown.is_some() {
            nodes.push(Node {
                name,
                part: shown,
                ..Node::default()
            });
        }
    }
    for (index, attachment) in file
        .table("the attachments", 212, 88)?
        .into_iter()
        .enumerate()
        .filter(|(_, attachment)| attachment.index(36) < bones)
    {
        let name = names.claim(
            Some(&attachment.text(0, 32)),
            &format!("Attachment {}", index + 1),
            index,
        );
        nodes.push(Node {
            name,
            parent: Some(attachment.index(36)),
            transform: Transform3d::at(attachment.vector(40)),
            ..Node::default()
        });
    }
    let slot = |(at, texture): (usize, &Record)| {
        slot_names.claim(Some(&crate::source::stem(texture.text(0, 64).as_ref())), "Material", at)
    };
    let content =
        Content::new(nodes, parts, textures.iter().enumerate().map(slot).collect()).map_err(Fault::of_content)?;
    Ok((content.with_skins(skins), blanks))
}
