//! Wavefront OBJ: its faces, grouped into named parts.

use super::syntax::{number, statements, words};
use crate::models::fault::Fault;
use crate::models::not_empty;
use crate::models::triangles::Triangles;
use crate::names::{NamedNode, Names, has_namesakes, name_or, names_by_path};
use backlot_document::{Content, Node, Vertex};
use glam::{Vec2, Vec3, vec2};
use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

/// What can be wrong with a line.
#[derive(Debug, thiserror::Error)]
enum ObjError {
    #[error("\"{0}\" is not a number")]
    NotANumber(String),
    #[error("a vertex needs three numbers")]
    ShortVertex,
    #[error("\"{0}\" is not a corner such as 1/2/3")]
    NotACorner(String),
    #[error("{0} counts back past the first vertex")]
    BeforeFirstVertex(isize),
    #[error("vertices are counted from 1")]
    VertexZero,
    #[error("there is no vertex {number}; the file has {count}")]
    NoSuchVertex { number: usize, count: usize },
}

/// Indices into the file's lists.
#[derive(Clone, Copy)]
struct Corner {
    position: usize,
    uv: Option<usize>,
    normal: Option<usize>,
}

struct Face {
    line: usize,
    corners: Vec<Corner>,
    slot: u32,
    /// Faces of one smoothing group share their normals; 0 is flat.
    smoothing: u32,
}

#[derive(Default)]
pub(super) struct File {
    positions: Vec<(Vec3, [u8; 4])>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    slots: Vec<String>,
    /// The names of an object and a group in it, with their faces.
    groups: Vec<([String; 2], Vec<Face>)>,
}

impl File {
    fn corner(&self, word: &str) -> Result<Corner, ObjError> {
        let mut parts = word.split('/');
        let mut index = |count: usize| match parts.next().filter(|part| !part.is_empty()).map(str::parse::<isize>) {
            None | Some(Ok(0)) => Ok(None),
            Some(Ok(back @ ..0)) => count
                .checked_add_signed(back)
                .map(Some)
                .ok_or(ObjError::BeforeFirstVertex(back)),
            Some(Ok(number)) => Ok(Some(number as usize - 1)),
            Some(Err(_)) => Err(ObjError::NotACorner(word.into())),
        };
        let position = index(self.positions.len())?.ok_or(ObjError::VertexZero)?;
        Ok(Corner {
            position,
            uv: index(self.uvs.len())?,
            normal: index(self.normals.len())?,
        })
    }

    pub(super) fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let mut file = Self::default();
        let mut names = <[String; 2]>::default();
        let mut known = HashMap::new();
        let mut slot = u32::MAX;
        let mut smoothing = 0;
        for (line, keyword, rest) in statements(text) {
            let fail = |cause: ObjError| Fault::at(format!("line {line}"), cause);
            // Exporters write `nan` for what they could not work out, which only a position cannot do without.
            let loose = |at: usize| words(&rest).nth(at).and_then(number).unwrap_or(0.0);
            match &*keyword {
                "v" => {
                    let parsed =
                        words(&rest).map(|word| number(word).ok_or_else(|| fail(ObjError::NotANumber(word.into()))));
                    let numbers = parsed.collect::<Result<Vec<_>, _>>()?;
                    let position = numbers.first_chunk().ok_or_else(|| fail(ObjError::ShortVertex))?;
                    let color = numbers.get(3..6).map_or(Vec3::ONE, Vec3::from_slice);
                    let color = (color * if color.max_element() > 1.5 { 1.0 } else { 255.0 })
                        .round()
                        .extend(255.0);
                    file.positions
                        .push((Vec3::from(*position), color.to_array().map(|channel| channel as u8)));
                }
                "vt" => file.uvs.push(vec2(loose(0), 1.0 - loose(1))),
                "vn" => file.normals.push(Vec3::from([0, 1, 2].map(loose))),
                "f" => {
                    let corners = words(&rest)
                        .map(|word| file.corner(word))
                        .collect::<Result<Vec<_>, _>>()
                        .map_err(fail)?;
                    let group = known.get(&names).copied().unwrap_or_else(|| {
                        file.groups.push((names.clone(), Vec::new()));
                        *known.entry(names.clone()).or_insert(file.groups.len() - 1)
                    });
                    file.groups[group].1.push(Face {
                        line,
                        corners,
                        slot,
                        smoothing,
                    });
                }
                "o" => names = [rest.into_owned(), String::new()],
                "g" => {
                    names[1] = if rest == "default" {
                        String::new()
                    } else {
                        rest.into_owned()
                    }
                }
                "s" => smoothing = rest.parse().unwrap_or(u32::from(rest.eq_ignore_ascii_case("on"))),
                "usemtl" if rest.is_empty() || rest == "(null)" => slot = u32::MAX,
                "usemtl" => {
                    slot = file
                        .slots
                        .iter()
                        .position(|name| *name == rest)
                        .unwrap_or(file.slots.len()) as u32;
                    if slot as usize == file.slots.len() {
                        file.slots.push(rest.into_owned());
                    }
                }
                "l" | "p" | "curv" | "surf" if warnings.is_empty() => {
                    warnings.push("its lines, points and curves are left out".into());
                }
                _ => {}
            }
        }
        Ok(file)
    }

    fn triangles(&self, faces: &[Face]) -> Result<Triangles, Fault> {
        let mut areas = Vec::new();
        let mut shared = HashMap::<_, Vec3>::new();
        let position = |corner: &Corner| self.positions[corner.position].0;
        for face in faces {
            if let Some(corner) = face
                .corners
                .iter()
                .find(|corner| corner.position >= self.positions.len())
            {
                let cause = ObjError::NoSuchVertex {
                    number: corner.position + 1,
                    count: self.positions.len(),
                };
                return Err(Fault::at(format!("line {}", face.line), cause));
            }
            let spokes = face
                .corners
                .iter()
                .map(|corner| position(corner) - position(&face.corners[0]));
            let area: Vec3 = spokes.clone().zip(spokes.skip(1)).map(|(a, b)| a.cross(b)).sum();
            areas.push(area);
            if face.smoothing > 0 {
                for corner in &face.corners {
                    *shared.entry((corner.position, face.smoothing)).or_default() += area;
                }
            }
        }
        let mut triangles = Triangles::default();
        let mut cutter = earcut::Earcut::new();
        let mut order = Vec::<u32>::new();
        for (face, area) in faces.iter().zip(areas).filter(|(face, _)| face.corners.len() >= 3) {
            let vertex = |corner: u32| {
                let Corner {
                    position: index,
                    uv,
                    normal,
                } = face.corners[corner as usize];
                let given = normal.and_then(|normal| self.normals.get(normal)?.try_normalize());
                let normal = given.or(shared.get(&(index, face.smoothing)).copied()).unwrap_or(area);
                let (position, color) = self.positions[index];
                Vertex {
                    color,
                    ..Vertex::new(
                        position,
                        normal,
                        uv.and_then(|uv| self.uvs.get(uv)).copied().unwrap_or_default(),
                    )
                }
            };
            let (across, up) = area.normalize_or(Vec3::Y).any_orthonormal_pair();
            let flat: Vec<Vec2> = face
                .corners
                .iter()
                .map(|corner| position(corner) - position(&face.corners[0]))
                .map(|at| vec2(at.dot(across), at.dot(up)))
                .collect();
            let turn = |[a, b, c]: [usize; 3]| (flat[b] - flat[a]).perp_dot(flat[c] - flat[a]);
            let count = flat.len();
            let way = across.cross(up).dot(area).signum();
            order.clear();
            if count == 3 || (0..count).all(|at| turn([at, (at + 1) % count, (at + 2) % count]) * way >= 0.0) {
                order.extend((2..count as u32).flat_map(|corner| [0, corner - 1, corner]));
            } else {
                cutter.earcut(flat.iter().map(|at| at.as_dvec2().to_array()), &[], &mut order);
                let backwards = order
                    .as_chunks_mut::<3>()
                    .0
                    .iter_mut()
                    .filter(|corners| turn(corners.map(|at| at as usize)) * way < 0.0);
                for corners in backwards {
                    corners.reverse();
                }
            }
            for corners in order.as_chunks::<3>().0.iter() {
                triangles.add(face.slot, corners.map(vertex));
            }
        }
        Ok(triangles)
    }

    /// Each group that has a face is a node. Those of an object that has several stand under a node for that.
    fn tree(&self) -> Vec<Branch<'_>> {
        let mut counts = HashMap::<&str, usize>::new();
        for ([object, _], _) in &self.groups {
            *counts.entry(object).or_default() += 1;
        }
        let mut tree = Vec::new();
        let mut objects = HashMap::new();
        for ([object, group], faces) in &self.groups {
            if faces.iter().all(|face| face.corners.len() < 3) {
                continue;
            }
            let mut parent = None;
            if counts[object.as_str()] > 1 && !object.is_empty() {
                parent = Some(*objects.entry(object).or_insert_with(|| {
                    tree.push(Branch {
                        name: object,
                        parent: None,
                        faces: &[],
                    });
                    tree.len() - 1
                }));
            }
            let name = if group.is_empty() || (parent.is_none() && !object.is_empty()) {
                object
            } else {
                group
            };
            tree.push(Branch {
                name: name_or(Some(name), "Mesh"),
                parent,
                faces,
            });
        }
        tree
    }

    pub(super) fn repeats_names(&self) -> bool {
        has_namesakes(self.tree().iter().map(|branch| branch.name))
    }

    /// Unless `by_path`, nodes of one name are numbered by their places in the file.
    pub(super) fn content(&self, by_path: bool) -> Result<Content, Fault> {
        let tree = self.tree();
        let names = if by_path {
            let named = tree.iter().map(|branch| NamedNode {
                name: branch.name,
                parent: branch.parent,
                is_bone: false,
            });
            names_by_path(&Vec::from_iter(named))
        } else {
            let mut names = Names::default();
            let numbered = tree
                .iter()
                .enumerate()
                .map(|(at, branch)| names.claim(Some(branch.name), "", at));
            numbered.collect()
        };
        let mut nodes = Vec::new();
        let mut parts = BTreeMap::new();
        for (branch, name) in tree.iter().zip(names) {
            let mut part = None;
            if let Some(geometry) = self.triangles(branch.faces)?.finish(true) {
                parts.insert(name.clone(), Arc::new(geometry));
                part = Some(name.clone());
            }
            nodes.push(Node {
                name,
                parent: branch.parent,
                part,
                ..Node::default()
            });
        }
        Content::new(nodes, parts, self.slots.clone())
            .map_err(Fault::of_content)
            .and_then(not_empty)
    }
}

/// An object or a group, by the name that the file gives it.
struct Branch<'a> {
    name: &'a str,
    parent: Option<usize>,
    faces: &'a [Face],
}
