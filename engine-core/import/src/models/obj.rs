//! Wavefront OBJ: its faces, grouped into named parts.

use super::triangles::Triangles;
use super::{Fault, Names, fault};
use backlot_document::{Content, Node, Vertex};
use backlot_document::{Encoding, Error};
use glam::{Vec2, Vec3, vec2};
use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

/// In a file without line feeds, carriage returns end the lines.
pub(super) fn text(bytes: &[u8]) -> Cow<'_, str> {
    let text = encoding_rs::UTF_8.decode(bytes).0;
    if text.contains('\n') {
        text
    } else {
        text.replace('\r', "\n").into()
    }
}

/// An OBJ or MTL file as UTF-8. Exporters sign these in comments of any encoding, which say nothing about the model.
pub(super) fn read_text(file: &Path, encoding: Option<&'static Encoding>) -> backlot_document::Result<String> {
    let bytes = crate::source::read(file)?;
    let (decoded, encoding, is_malformed) = encoding.unwrap_or(encoding_rs::UTF_8).decode(&bytes);
    let lines = text(decoded.as_bytes());
    let is_garbled = |line: &str| {
        line.split('#')
            .next()
            .is_some_and(|said| said.contains(char::REPLACEMENT_CHARACTER))
    };
    match lines.lines().position(|line| is_malformed && is_garbled(line)) {
        Some(index) => Err(Error::encoding(file.display(), encoding).at(format!("line {}", index + 1))),
        None => Ok(decoded.to_string()),
    }
}

/// Each line that says something: its number, its keyword in lower case, and the rest. A closing `\` joins the next.
pub(super) fn statements(text: &str) -> impl Iterator<Item = (usize, Cow<'_, str>, Cow<'_, str>)> {
    let mut lines = (1..).zip(
        text.lines()
            .map(|line| line.trim_matches(|c: char| c.is_whitespace() || c == '\0')),
    );
    std::iter::from_fn(move || {
        let (number, line) = lines.find(|(_, line)| !line.is_empty() && !line.starts_with('#'))?;
        let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let mut rest = Cow::Borrowed(rest.trim());
        while let Some(start) = rest.strip_suffix('\\') {
            rest = format!("{start} {}", lines.next().map_or("", |(_, line)| line)).into();
        }
        let keyword = if keyword.bytes().any(|byte| byte.is_ascii_uppercase()) {
            keyword.to_lowercase().into()
        } else {
            keyword.into()
        };
        Some((number, keyword, rest))
    })
}

fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest.split('#').next().unwrap_or_default().split_whitespace()
}

/// A decimal comma does for a point.
pub(super) fn number(word: &str) -> Option<f32> {
    word.parse()
        .or_else(|_| word.replace(',', ".").parse())
        .ok()
        .filter(|number: &f32| number.is_finite())
}

/// The indices of a position, and of a texture coordinate and a normal if it has them.
type Corner = (usize, Option<usize>, Option<usize>);

struct Face {
    line: usize,
    corners: Vec<Corner>,
    slot: u32,
    /// Faces of one smoothing group share their normals; 0 is flat.
    smoothing: u32,
}

#[derive(Default)]
struct File {
    positions: Vec<(Vec3, [u8; 4])>,
    uvs: Vec<Vec2>,
    normals: Vec<Vec3>,
    slots: Vec<String>,
    /// The names of an object and a group in it, with their faces.
    groups: Vec<([String; 2], Vec<Face>)>,
}

impl File {
    fn corner(&self, word: &str) -> Result<Corner, String> {
        let mut parts = word.split('/');
        let mut index = |count: usize| match parts.next().filter(|part| !part.is_empty()).map(str::parse::<isize>) {
            None | Some(Ok(0)) => Ok(None),
            Some(Ok(back @ ..0)) => count
                .checked_add_signed(back)
                .map(Some)
                .ok_or(format!("{back} counts back past the first vertex")),
            Some(Ok(number)) => Ok(Some(number as usize - 1)),
            Some(Err(_)) => Err(format!("\"{word}\" is not a corner such as 1/2/3")),
        };
        let position = index(self.positions.len())?.ok_or("vertices are counted from 1")?;
        Ok((position, index(self.uvs.len())?, index(self.normals.len())?))
    }

    fn parse(text: &str, warnings: &mut Vec<String>) -> Result<Self, Fault> {
        let (mut file, mut names, mut known) = (Self::default(), <[String; 2]>::default(), HashMap::new());
        let (mut slot, mut smoothing) = (u32::MAX, 0);
        for (line, keyword, rest) in statements(text) {
            let fail = |cause: String| fault(format!("line {line}"), cause);
            // Exporters write `nan` for what they could not work out, which only a position cannot do without.
            let loose = |at: usize| words(&rest).nth(at).and_then(number).unwrap_or(0.0);
            match &*keyword {
                "v" => {
                    let parsed = words(&rest)
                        .map(|word| number(word).ok_or_else(|| fail(format!("\"{word}\" is not a number"))));
                    let numbers = parsed.collect::<Result<Vec<_>, _>>()?;
                    let position = numbers
                        .first_chunk()
                        .ok_or_else(|| fail("a vertex needs three numbers".into()))?;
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
                    file.slots
                        .extend((slot as usize == file.slots.len()).then(|| rest.into_owned()));
                }
                "l" | "p" | "curv" | "surf" => warnings.extend(
                    warnings
                        .is_empty()
                        .then(|| "its lines, points and curves are left out".into()),
                ),
                _ => {}
            }
        }
        Ok(file)
    }

    fn triangles(&self, faces: &[Face]) -> Result<Triangles, Fault> {
        let (mut areas, mut shared) = (Vec::new(), HashMap::<_, Vec3>::new());
        let position = |corner: &Corner| self.positions[corner.0].0;
        for face in faces {
            if let Some((index, ..)) = face.corners.iter().find(|(index, ..)| *index >= self.positions.len()) {
                let cause = format!(
                    "there is no vertex {}; the file has {}",
                    index + 1,
                    self.positions.len()
                );
                return Err(fault(format!("line {}", face.line), cause));
            }
            let spokes = face
                .corners
                .iter()
                .map(|corner| position(corner) - position(&face.corners[0]));
            let area: Vec3 = spokes.clone().zip(spokes.skip(1)).map(|(a, b)| a.cross(b)).sum();
            areas.push(area);
            face.corners
                .iter()
                .filter(|_| face.smoothing > 0)
                .for_each(|corner| *shared.entry((corner.0, face.smoothing)).or_default() += area);
        }
        let (mut triangles, mut cutter, mut order) = (Triangles::default(), earcut::Earcut::new(), Vec::<u32>::new());
        for (face, area) in faces.iter().zip(areas).filter(|(face, _)| face.corners.len() >= 3) {
            let vertex = |corner: u32| {
                let (index, uv, normal) = face.corners[corner as usize];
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
            let (count, way) = (flat.len(), across.cross(up).dot(area).signum());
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
                backwards.for_each(|corners| corners.reverse());
            }
            order
                .as_chunks::<3>()
                .0
                .iter()
                .for_each(|corners| triangles.add(face.slot, corners.map(vertex)));
        }
        Ok(triangles)
    }
}

/// Each group is a node. Those of an object that has several stand under a node for that.
pub(super) fn read(bytes: &[u8], warnings: &mut Vec<String>) -> Result<Content, Fault> {
    let file = File::parse(&text(bytes), warnings)?;
    let (mut nodes, mut parts, mut names, mut objects) =
        (Vec::new(), BTreeMap::new(), Names::default(), HashMap::new());
    file.groups
        .iter()
        .for_each(|([object, _], _)| objects.entry(object).or_insert((0, None)).0 += 1);
    for ([object, group], faces) in &file.groups {
        let Some(geometry) = file.triangles(faces)?.finish(true) else {
            continue;
        };
        let parent = objects
            .get_mut(object)
            .filter(|(groups, _)| *groups > 1 && !object.is_empty())
            .map(|(_, node)| {
                *node.get_or_insert_with(|| {
                    nodes.push(Node {
                        name: names.claim(Some(object), "Object", nodes.len()),
                        ..Node::default()
                    });
                    nodes.len() - 1
                })
            });
        let wanted = if group.is_empty() || (parent.is_none() && !object.is_empty()) {
            object
        } else {
            group
        };
        let name = names.claim(Some(wanted), "Mesh", nodes.len());
        parts.insert(name.clone(), Arc::new(geometry));
        nodes.push(Node {
            part: Some(name.clone()),
            name,
            parent,
            ..Node::default()
        });
    }
    Content::new(nodes, parts, file.slots).map_err(|cause| (None, cause))
}
