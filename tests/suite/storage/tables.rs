//! Tables, as people and spreadsheets save them.

use backlot_document::{AssetKind, Blob, Table};

fn read(text: &str) -> Result<Table, (usize, String)> {
    Blob::new(AssetKind::Table, text.as_bytes())
        .table()
        .cloned()
        .map_err(|error| (error.line, error.to_string()))
}

/// The number in column `b` of row `x`, if that is one.
fn number(text: &str) -> Option<String> {
    let table = read(text).unwrap_or_else(|fault| panic!("{text}: {fault:?}"));
    table.number(table.cell("x", "b").unwrap())
}

#[test]
fn titles_gaps_and_other_separators_leave_a_table_the_same() {
    let clean = "name,price,line\nsword,25,Sharp!\nshield,15,Sturdy.\n";
    let titles = [
        "",
        "Shop\n",
        "Shop,,\n,,\n",
        "Shop prices,,March\n",
        "Shop\nMarch,2024\n\n",
        "\n\n",
        ",Shop,\n",
    ];
    let bodies = [
        clean.to_owned(),
        clean.replace('\n', "\n\n"),
        clean.replace('\n', ",,\n,,\n"),
        clean.replace(',', " , "),
        clean.lines().map(|line| format!(",{line}\n")).collect(),
        clean
            .lines()
            .map(|line| format!("\"{}\"\n", line.replace(',', "\",\"")))
            .collect(),
    ];
    for title in titles {
        for body in &bodies {
            for (separator, line_end) in [(",", "\n"), (";", "\r\n"), ("\t", "\r")] {
                let text = format!("{title}{body}").replace(',', separator).replace('\n', line_end);
                let table = read(&text).unwrap_or_else(|fault| panic!("{text:?}: {fault:?}"));
                assert_eq!(table.columns, ["name", "price", "line"], "{text:?}");
                assert_eq!(
                    table.rows,
                    [["sword", "25", "Sharp!"], ["shield", "15", "Sturdy."]],
                    "{text:?}"
                );
            }
        }
    }
}

#[test]
fn a_header_is_not_taken_for_a_title() {
    for (text, columns) in [
        (",hp\nslime,2\nbat,3", &["", "hp"][..]),
        ("name,value\ntitle,Hello\nlives,3\nspeed,4", &["name", "value"]),
        ("name,,hp\nslime,note,2\nbat,,3", &["name", "", "hp"]),
        ("line\n\"Hello, you\"\nBye; now", &["line"]),
        ("name;hp\nslime;1,5\nbat;2,5", &["name", "hp"]),
        ("sep=|\nname|a,b\nslime|1", &["name", "a,b"]),
    ] {
        assert_eq!(
            read(text).unwrap_or_else(|fault| panic!("{text}: {fault:?}")).columns,
            columns,
            "{text}"
        );
    }
}

#[test]
fn a_title_as_wide_as_the_table_is_skipped_or_named() {
    let body = "name,price\nsword,25\nshield,15\n";
    assert_eq!(read(&format!("Shop,Shop\n{body}")).unwrap().columns, ["name", "price"]);
    assert_eq!(read(body).unwrap().doubt, None);
    let doubt = read(&format!("Shop,March\n{body}")).unwrap().doubt.unwrap();
    assert!(doubt.line == 1 && doubt.to_string().contains("line 2 has words above numbers"));
}

#[test]
fn quotes_hold_separators_line_ends_and_quotes() {
    let table = read("name,line\nx,\"Hé, \"\"you\"\"\nthere\" \ny,a 5\" nail\nz,\"\"").unwrap();
    assert_eq!(
        table.rows,
        [["x", "Hé, \"you\"\nthere"], ["y", "a 5\" nail"], ["z", ""]]
    );
}

#[test]
fn a_name_in_its_own_letter_case_comes_first() {
    let table = read("key,v,V\na,1,2\nA,3,4\nbee,5,6").unwrap();
    assert_eq!(
        [table.cell("A", "V"), table.cell("a", "v"), table.cell("BEE", "v")],
        ["4", "1", "5"].map(Some)
    );
}

#[test]
fn a_mark_is_read_as_its_column_shows() {
    for (text, wanted) in [
        ("a,b,c\nx,1.125,\"1,2\"\ny,3,4", Some("1.125")),
        ("a,c,b\nx,1.125,\"1,2\"\ny,3,4", None),
        ("a,b\nx,\"1,2\"\ny,\"1,2,3\"", None),
        ("a,b\nx,\"2,5\"", Some("2.5")),
        ("a,b,c\nx,\"1,200\",2.5", Some("1200")),
        ("a;b;c\nx;1.125;1,2\ny;2.5;3", Some("1.125")),
        ("a;b\nx;1.125\ny;2,5", Some("1125")),
        ("a;b;c\nx;1,125;2,5", Some("1.125")),
        ("a;b;c\nx;1.125;1.000,5", Some("1125")),
    ] {
        assert_eq!(number(text).as_deref(), wanted, "{text}");
    }
}

#[test]
fn a_code_stays_text() {
    for cell in ["007", "-01", "00.5", "12345678901234567890", "inf", "NaN"] {
        assert_eq!(number(&format!("a,b\nx,{cell}")), None, "{cell}");
    }
    for cell in ["0", "0.5", "-0.25", "700", "1e3"] {
        assert_eq!(number(&format!("a,b\nx,{cell}")).as_deref(), Some(cell));
    }
}

#[test]
fn what_is_in_doubt_is_named_with_its_line() {
    for (text, line, cause) in [
        ("name,line\n\nx,\"Hello\ny,Bye\n", 3, "close the quote"),
        ("name,line\nx,\"Hello\ny,\"Bye\"\nz,End\n", 2, "close the quote"),
        ("name,a,b\nx,\"one\ntwo\",\"Hi\" he said\n", 3, "close the quote"),
        (
            "Lines,,March\nname,who,line\nx,Wren,Hello\n",
            1,
            "this row or line 2 may be the header",
        ),
        (
            "Shop,March\n\nname,price\nx,2\ny,3",
            1,
            "this row or line 3 may be the header",
        ),
        ("line\nHello, you\nBye, you\n", 1, "may be the header"),
        (
            "name,line\n\nx,Hello, you\ny,Bye\n",
            3,
            "it has 3 cells, and the header has 2",
        ),
        ("name,hp,hp\nx,1,2", 1, "two columns named \"hp\""),
        ("a;b;c\nx;1.125;1,2", 2, "1.125 can be read in two ways"),
        ("a,b,c\nx,\"1,200\",\"1,2\"", 2, "1,200 can be read in two ways"),
        ("a,b\nx,1.125\ny,\"1,2\"", 2, "1.125 can be read in two ways"),
        (
            "a;b;c\nx;1.125;2,5\ny;2.5;1.125",
            3,
            "1.125 means one thing in this column",
        ),
    ] {
        let fault = read(text).err().unwrap_or_else(|| panic!("{text} was read"));
        assert!(fault.0 == line && fault.1.contains(cause), "{text}: {fault:?}");
    }
}
