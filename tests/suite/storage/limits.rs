//! What a file may ask for, where it may lead, and how much undo may keep.

use crate::support::*;
use backlot_document::{Asset, Document, Image, Patch, Store, check, limits, pack};
use backlot_model::tools::tiles::painting;
use serde_json::json;
use std::io::{Cursor, Write};

fn scene_error(entities: &str) -> String {
    let mut files = Document::new("").to_files();
    files.insert(
        "a.scene.json".into(),
        format!("{{\"kind\":\"2d\",\"entities\":[{entities}]}}")
            .as_bytes()
            .into(),
    );
    Document::from_files(&files).unwrap_err().to_string()
}

#[test]
fn a_scene_over_a_limit_is_refused_with_that_limit() {
    let joined = |count: usize, item: &dyn Fn(usize) -> String| (1..=count).map(item).collect::<Vec<_>>().join(",");
    let chain = joined(limits::DEPTH, &|at| {
        format!(r#"{{"id":"{:016x}","parent":"{:016x}"}}"#, at, at - 1)
    });
    assert!(scene_error(&format!(r#"{{"id":"0000000000000000"}},{chain}"#)).contains("limit of 500 parents"));
    let crowd = r#"{"id":"0000000000000001"},"#.repeat(limits::ENTITIES + 1);
    assert!(scene_error(crowd.trim_end_matches(',')).contains("limit of 2000000 entities"));
    let chunks = joined(262_145, &|at| format!(r#""{},{}":[]"#, at % 1000, at / 1000));
    assert!(
        scene_error(&format!(
            r#"{{"id":"0000000000000001","tiles":{{"chunks":{{{chunks}}}}}}}"#
        ))
        .contains("limit of 268435456 cells")
    );
    let mut files = Document::new("").to_files();
    files.insert("a.material.json".into(), "[".repeat(100_000).as_bytes().into());
    assert!(
        Document::from_files(&files)
            .unwrap_err()
            .to_string()
            .contains("a.material.json, line 1")
    );
}

#[test]
fn a_huge_file_image_or_pack_is_refused_before_it_is_read() {
    let folder = tempfile::tempdir().unwrap();
    Store::create(folder.path(), &sample()).unwrap();
    std::fs::File::create(folder.path().join("huge.wav"))
        .unwrap()
        .set_len(limits::BYTES + 1)
        .unwrap();
    let mut header = vec![0, 0, 2, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0xff, 0xff, 0xff, 0xff, 32, 8];
    header.resize(100, 0);
    std::fs::write(folder.path().join("wide.tga"), header).unwrap();
    let problems: Vec<_> = check(&Store::open(folder.path()).unwrap().1)
        .iter()
        .map(|problem| problem.to_string())
        .collect();
    assert!(
        problems.len() == 2 && problems[0].contains("huge.wav") && problems[0].contains("1 GiB"),
        "{problems:?}"
    );
    assert!(
        problems[1].contains("wide.tga") && problems[1].contains("limit"),
        "{problems:?}"
    );

    // After a flush the stream is at a whole byte, so that the same block can be given again and again.
    let mut encoder = flate2::write::DeflateEncoder::new(Vec::new(), flate2::Compression::default());
    encoder
        .write_all(&vec![0; 1 << 22])
        .and_then(|()| encoder.flush())
        .unwrap();
    let refusal = |length| {
        pack::read(
            "bomb",
            Cursor::new(sealed(&[("a.png".into(), length, 0, encoder.get_ref().repeat(260))], 1)),
        )
        .unwrap_err()
        .to_string()
    };
    assert!(refusal(260 << 22).contains("limit of 1 GiB") && refusal(100).contains("damaged"));
}

#[test]
fn no_path_in_a_project_leads_a_write_out_of_it() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path().join("game");
    let outside = folder.path().join("outside");
    Store::create(&root, &sample()).unwrap();
    backlot_document::write_atomically(&outside.join("kept"), b"kept").unwrap();
    let staging = root.join(".backlot-saving");
    let before = files_in(&outside);
    for name in [
        "../outside/kept",
        outside.join("kept").to_str().unwrap(),
        "a/../../outside/kept",
        "..\\outside\\kept",
        ".git/config",
    ] {
        for journal in [
            json!({ "write": [name], "delete": [] }),
            json!({ "write": [], "delete": [name] }),
        ] {
            backlot_document::write_atomically(&staging.join("0"), b"planted").unwrap();
            std::fs::write(staging.join("journal.json"), journal.to_string()).unwrap();
            assert!(Store::open(&root).is_err() && files_in(&outside) == before, "{journal}");
        }
    }
    std::fs::remove_dir_all(staging).unwrap();
    #[cfg(unix)]
    {
        std::os::unix::fs::symlink(&outside, root.join("link")).unwrap();
        let (mut store, mut document) = Store::open(&root).unwrap();
        document.apply(&mut Patch::put_asset(
            &path("link/a.png"),
            Asset::Image(Image::new(&b"a"[..], Default::default())),
        ));
        let error = store.save(&document).unwrap_err();
        assert_eq!(*error.cause(), backlot_document::Cause::LinkInPath);
        assert!(error.to_string().contains("link") && files_in(&outside) == before);
    }
}

#[test]
fn names_that_windows_forbids_or_that_differ_only_in_case_are_problems() {
    for (name, cause) in [
        ("images/aux.png", "device"),
        ("images/what?.png", "allows no '?'"),
        ("odd./a.png", "dot or space"),
        ("images/Coin.png", "letter case"),
        ("Images/a.png", "letter case"),
    ] {
        let mut document = sample();
        document.apply(&mut Patch::put_asset(
            &path(name),
            sample().asset(&path("images/coin.png")).unwrap().clone(),
        ));
        assert!(
            check(&document).iter().any(|problem| problem.message.contains(cause)),
            "{name}"
        );
    }
}

#[test]
fn undo_lets_go_of_its_oldest_steps_to_stay_within_its_budget() {
    let mut editor = blank_layer();
    editor.set_undo_budget(1_000_000);
    editor.set_tool(painting::RECTANGLE);
    // Each step makes 16 chunks of 4 kB, so no more than 15 of them fit.
    let states: Vec<_> = (0..40)
        .map(|step| {
            editor.drag(cell(0, step * 128), cell(127, step * 128 + 127));
            editor.document().clone()
        })
        .collect();
    let mut undone = 0;
    while editor.can("Undo") {
        editor.perform("Undo");
        undone += 1;
    }
    assert!(
        (8..=15).contains(&undone) && *editor.document() == states[39 - undone],
        "{undone}"
    );
    editor.go_to_step(editor.steps().1);
    assert!(*editor.document() == states[39]);
}
