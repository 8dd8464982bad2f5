//! Other programs' maps, sprites and models.

use super::*;

fn maps(is_xml: bool) -> Vec<(&'static str, Vec<u8>)> {
    let all = crate::importing::tiled::every_form().into_iter().chain([(
        "map.tmx",
        crate::importing::tiled::map_with(crate::importing::tmx::OBJECTS),
    )]);
    all.filter(|(name, _)| name.to_lowercase().ends_with("tmx") == is_xml)
        .map(|(name, text)| (name, text.into_bytes()))
        .collect()
}

#[test]
fn tmx() {
    let exported = backlot_import::to_tmx(&sample()).unwrap();
    let set = exported
        .files
        .iter()
        .find(|(name, _)| name.ends_with(".tsx"))
        .unwrap()
        .1;
    let set = String::from_utf8_lossy(set).replace("images/tiles.png", "art/tiles.png");
    fuzz_import("tmx", [maps(true), vec![("set.tsx", set.into_bytes())]].concat(), &[]);
}

#[test]
fn tmj() {
    let world = json!({ "type": "world", "maps": [{ "fileName": "other.tmx", "x": 3, "y": 4 }], "patterns": [{ "regexp": "(\\d+)_(\\d+).tmx", "multiplierX": 9, "multiplierY": 9 }] });
    fuzz_import(
        "tmj",
        [maps(false), vec![("a.world", world.to_string().into_bytes())]].concat(),
        &[("other.tmx", crate::importing::tiled::csv_map().as_bytes())],
    );
}

#[test]
fn ldtk() {
    fuzz_import(
        "ldtk",
        vec![(
            "a.ldtk",
            crate::importing::ldtk::project(crate::importing::ldtk::level())
                .to_string()
                .into_bytes(),
        )],
        &[],
    );
}

#[test]
fn aseprite() {
    let files = [
        crate::importing::aseprite::sprite(),
        crate::importing::aseprite_chunks::sample(),
    ];
    fuzz_import("aseprite", files.map(|bytes| ("a.ase", bytes)).into(), &[]);
}

#[test]
fn sheets() {
    let page = crate::importing::sheets::page();
    fuzz_import("sheets", crate::importing::sheets::samples(), &[("page.png", &page)]);
}

#[test]
fn converted_images() {
    fuzz_import("converted_images", crate::importing::images::samples(), &[]);
}

#[test]
fn obj() {
    let [room, materials] =
        [crate::importing::models::ROOM, crate::importing::models::ROOM_MATERIALS].map(str::as_bytes);
    fuzz_import(
        "obj",
        vec![("a.obj", room.into()), ("a.obj+my room.mtl", materials.into())],
        &[("a.obj", room), ("my room.mtl", materials)],
    );
}

#[test]
fn gltf() {
    let (file, buffer) = crate::importing::models::gltf();
    let file = file.to_string().into_bytes();
    let rigged = crate::importing::motions::rigged().to_string().into_bytes();
    let seeds = vec![
        ("a.gltf", file.clone()),
        ("a.gltf+my data.bin", buffer.clone()),
        ("b.gltf", rigged),
        ("a.glb", sample_file("courtyard/models/lantern.glb")),
    ];
    fuzz_import("gltf", seeds, &[("a.gltf", &file), ("my data.bin", &buffer)]);
}

#[test]
fn compressed_gltf() {
    let (file, buffer) = crate::importing::models::gltf::meshopt();
    let [file, draco] = [file, crate::importing::models::gltf::draco()].map(|file| file.to_string().into_bytes());
    let seeds = vec![
        ("a.gltf", file.clone()),
        ("a.gltf+a.bin", buffer.clone()),
        ("b.gltf", draco),
    ];
    fuzz_import("compressed_gltf", seeds, &[("a.gltf", &file), ("a.bin", &buffer)]);
}

#[test]
fn fbx() {
    use crate::importing::models::fbx::{arm, sign_with_its_texture};
    fuzz_import(
        "fbx",
        vec![("a.fbx", arm(true).into()), ("a.fbx", sign_with_its_texture().into())],
        &[],
    );
}

#[test]
fn vox() {
    fuzz_import("vox", vec![("a.vox", crate::importing::models::vox::scene())], &[]);
}

#[test]
fn bvh() {
    fuzz_import("bvh", vec![("a.bvh", crate::importing::motions::KICK.into())], &[]);
}

#[test]
fn bsp() {
    let map = crate::importing::quake::map();
    let script = crate::importing::quake::SCRIPT.as_bytes();
    // Its one light map would take nearly all the damage.
    let mut unlit = crate::support::bytes::Bytes(map[..map.len() - 128 * 128 * 3 - 11].into());
    let seen = unlit.add(crate::support::bytes::bytes().raw(&map[map.len() - 11..]));
    unlit.set(8 + 14 * 8, &[0, 0, 0, 0, seen, 11]);
    let seeds = vec![
        ("a.bsp", unlit.0.clone()),
        ("a.bsp", unlit.0),
        ("a.bsp", map.clone()),
        ("a.bsp+scripts/a.shader", script.into()),
    ];
    fuzz_import("bsp", seeds, &[("a.bsp", &map), ("scripts/a.shader", script)]);
}

#[test]
fn pk3() {
    fuzz_import("pk3", vec![("a.pk3", crate::importing::quake::archive())], &[]);
}

#[test]
fn mdl() {
    let files = crate::importing::goldsrc::files();
    let seeds = [("a.mdl", 0), ("a.mdl", 0), ("a.mdl+aT.mdl", 1), ("a.mdl+a01.mdl", 2)]
        .map(|(name, at)| (name, files[at].clone()));
    fuzz_import(
        "mdl",
        seeds.into(),
        &[("a.mdl", &files[0]), ("aT.mdl", &files[1]), ("a01.mdl", &files[2])],
    );
}
