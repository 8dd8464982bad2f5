//! Walks the whole registry: through files, through fields, and into the reference page.

use crate::linking::studio::{RED, Studio, sheet};
use crate::support::*;
use backlot_document::{Document, FieldKind, Form};
use backlot_model::Preset;
use backlot_model::edits::components::fields;
use backlot_model::edits::create::presets;
use backlot_model::edits::entities::tree;
use backlot_model::tools::tiles::painting;
use std::fmt::Write;

#[test]
fn every_component_has_a_form_for_all_its_fields_and_survives_a_file() {
    let mut editor = editor();
    for descriptor in sample().registry().descriptors() {
        if !descriptor.suits(editor.scene().unwrap().kind) {
            editor.perform(if editor.is_spatial() { "NewScene" } else { "NewScene3d" });
        }
        let mut keys = Vec::from_iter(descriptor.default.to_value().as_object().unwrap().keys().cloned());
        // These are made by tools.
        let made = [
            "Deform.points",
            "Deform.triangles",
            "Deform.binds",
            "Deform.weights",
            "Path.handles",
            "Path.corners",
            "Navigation.baked",
        ];
        keys.retain(|key| !made.contains(&&*format!("{}.{key}", descriptor.name)));
        assert_eq!(
            keys,
            Vec::from_iter(descriptor.form.fields.iter().map(|field| field.name.clone()))
        );
        assert!(!descriptor.form.doc.is_empty() && descriptor.form.fields.iter().all(|field| !field.doc.is_empty()));
        presets::add(
            &mut editor,
            if descriptor.name == "Environment" {
                Preset::Environment
            } else {
                Preset::Empty
            },
        );
        editor.submit(fields::add_component(&editor, &descriptor.name));
        assert!(editor.sole_selected().unwrap().component(&descriptor.name).is_some());
    }
    // A spawner alone cannot guess what the designer wants of it.
    let problems = backlot_document::check(editor.document());
    assert!(
        problems.len() == 1 && problems[0].place.ends_with("Spawner › Prefab"),
        "{problems:?}"
    );
    assert_eq!(
        Document::from_files(&editor.document().to_files()).unwrap(),
        *editor.document()
    );
}

fn table(page: &mut String, title: &str, form: &Form) {
    write!(
        page,
        "\n## {title}\n\n{}\n\n| Field | Kind | Default | Meaning |\n| --- | --- | --- | --- |\n",
        form.doc
    )
    .unwrap();
    for field in &form.fields {
        let kind = match &field.kind {
            FieldKind::Number { whole: true, .. } => "whole number".into(),
            FieldKind::Number { .. } => "number".into(),
            FieldKind::Vector { size: 2, .. } => "two numbers".into(),
            FieldKind::Vector { .. } => "three numbers".into(),
            FieldKind::Choice(words) => words
                .iter()
                .map(|word| format!("`{word}`"))
                .collect::<Vec<_>>()
                .join(", "),
            FieldKind::Asset(kind) => kind.noun().into(),
            FieldKind::Stretch => "range".into(),
            FieldKind::Declared => "text".into(),
            FieldKind::Expressions(_) => "[expressions](expressions.md#in-files)".into(),
            FieldKind::List(item) if let FieldKind::Record(form) = &**item => {
                format!("list of {}s", form.title.to_lowercase())
            }
            FieldKind::List(item) if **item == FieldKind::Nested => format!("list of {}s", form.title.to_lowercase()),
            FieldKind::List(item) if **item == FieldKind::Entity => "list of entities".into(),
            FieldKind::List(item) if let FieldKind::Asset(kind) = **item => format!("list of {}s", kind.noun()),
            FieldKind::List(item) if matches!(**item, FieldKind::Number { .. }) => "list of numbers".into(),
            FieldKind::List(item) => format!("list of {item:?}s").to_lowercase(),
            other => format!("{other:?}").to_lowercase(),
        };
        let default = if matches!(field.kind.item(), FieldKind::Record(_)) && field.default[0].is_object() {
            "one".into()
        } else {
            format!("`{}`", field.default)
        };
        writeln!(
            page,
            "| `{}` | {kind} | {default}{} | {} |",
            field.name, field.unit, field.doc
        )
        .unwrap();
    }
    for field in &form.fields {
        if let FieldKind::Record(form) = field.kind.item()
            && !page.contains(&format!("\n## {}\n", form.title))
        {
            table(page, &form.title, form);
        }
    }
}

fn is_current(file: &str, page: &str) {
    let file = repository().join(file);
    if blessing() {
        backlot_document::write_atomically(&file, page.as_bytes()).unwrap();
    }
    assert!(
        std::fs::read_to_string(&file).unwrap().replace('\r', "") == page,
        "run BLESS=1 scripts/test to rewrite {file:?}"
    );
}

#[test]
fn the_component_reference_is_current() {
    let mut page =
        "# Components\n\nGenerated from the registry by `BLESS=1 scripts/test`. Names are as in the files.\n"
            .to_owned();
    for descriptor in sample().registry().descriptors() {
        table(&mut page, &descriptor.name, &descriptor.form);
    }
    table(&mut page, "Materials", &Form::of::<backlot_document::Material>());
    table(&mut page, "Clips", &Form::of::<backlot_document::Animation>());
    table(&mut page, "States", &Form::of::<backlot_document::State>());
    table(&mut page, "Transitions", &Form::of::<backlot_document::Transition>());
    table(&mut page, "Models", &Form::of::<backlot_document::ModelSettings>());
    table(&mut page, "Tiles", &Form::of::<backlot_document::Tile>());
    table(&mut page, "Tile rules", &Form::of::<backlot_document::TileRule>());
    table(
        &mut page,
        "Scene properties",
        &Form::of::<backlot_document::SceneProperties>(),
    );
    table(&mut page, "Project settings", &Form::of::<backlot_document::Settings>());
    is_current("docs/components.md", &page);
}

#[test]
fn the_script_reference_is_current() {
    let mut page = "# Script reference\n\nGenerated from the engine by `BLESS=1 scripts/test`. [Scripts](scripts.md) says how they work.\n".to_owned();
    for section in backlot_sim::script_reference().chunk_by(|a, b| a.section == b.section) {
        write!(
            page,
            "\n## {}\n\n| Write | Meaning |\n| --- | --- |\n",
            section[0].section
        )
        .unwrap();
        for entry in section.iter() {
            writeln!(page, "| `{}` | {} |", entry.usage, entry.doc).unwrap();
        }
    }
    is_current("docs/script-reference.md", &page);
}

#[test]
fn the_list_of_keys_is_current() {
    let mut page = "# Keys\n\nGenerated from the list of actions by `BLESS=1 scripts/test`. Edit › Keyboard shortcuts rebinds them. Ctrl is Cmd on\nmacOS. While a tile layer is selected, the tile tools' keys win, and in a 3D scene those of its tools do.\n\n| Menu | Action | Keys |\n| --- | --- | --- |\n".to_owned();
    for command in backlot::commands().all() {
        if !command.default_keys.is_empty() {
            writeln!(
                page,
                "| {} | {} | {} |",
                command.section.menu.replace('/', " › "),
                command.label,
                command.default_keys.join(", ")
            )
            .unwrap();
        }
    }
    is_current("docs/keys.md", &page);
}

#[test]
fn the_schemas_are_current_take_every_sample_and_refuse_mistakes() {
    let mut compiler = boon::Compiler::new();
    let mut compiled = boon::Schemas::new();
    let index = std::collections::HashMap::<_, _>::from_iter(backlot_document::schemas().map(|(name, schema)| {
        is_current(&format!("docs/schemas/{name}.schema.json"), &format!("{schema:#}\n"));
        compiler.add_resource(&format!("urn:{name}"), schema).unwrap();
        (name, compiler.compile(&format!("urn:{name}"), &mut compiled).unwrap())
    }));
    let mut large = blank_layer();
    large.set_tool(painting::RECTANGLE);
    large.drag(cell(0, 0), cell(300, 300));
    let conflicted = crate::storage::merging::merged(
        &editor(),
        |editor| editor.submit(tree::rename(editor, &[editor.id("Goal")], "A")),
        |editor| editor.submit(tree::rename(editor, &[editor.id("Goal")], "B")),
    );
    let samples = repository()
        .join("projects")
        .read_dir()
        .unwrap()
        .map(|entry| files_in(&entry.unwrap().path()));
    let mut studio = Studio::new();
    studio.import("art/hero.ase", sheet(&[RED], &[]));
    let mut seen = std::collections::HashSet::new();
    for (name, bytes) in samples
        .chain([large.document().to_files(), conflicted.to_files()])
        .chain([
            crate::importing::fonts::with_font().to_files(),
            studio.document.to_files(),
            crate::logic::rule_groups::guarded(backlot_document::SceneKind::Flat)
                .document
                .to_files(),
        ])
        .flatten()
    {
        let kind = match name.strip_suffix(".json").map(|rest| rest.rsplit('.').next().unwrap()) {
            Some("backlot") => "project",
            Some("png") => "image",
            Some("glb" | "gltf" | "obj") => "model",
            Some(kind) if kind.starts_with("tiles/") => "region",
            Some(kind) if !name.starts_with("replays/") => kind,
            _ => continue,
        };
        let file = serde_json::from_slice(&bytes).unwrap();
        compiled
            .validate(&file, index[kind])
            .unwrap_or_else(|error| panic!("{name}: {error:#}"));
        seen.insert(index[kind]);
    }
    assert_eq!(seen.len(), index.len());

    let scene = String::from_utf8(sample().to_files()["scenes/meadow.scene.json"].to_vec()).unwrap();
    for (from, to) in [
        ("\"sensor\": true", "\"sensor\": 3"),
        ("\"sensor\"", "\"senser\""),
        ("\"2d\"", "\"4d\""),
        ("\"id\"", "\"di\""),
    ] {
        assert!(
            compiled
                .validate(
                    &serde_json::from_str(&scene.replacen(from, to, 1)).unwrap(),
                    index["scene"]
                )
                .is_err(),
            "{to}"
        );
    }
}
