//! Wrong usage of `backlot`. The commands themselves are tested in the workspace's `tests` package.

#[test]
fn wrong_usage_exits_with_2_and_prints_nothing_on_standard_output() {
    for words in [
        &["render", "project"][..],
        &["render", "project", "--out", "a.png", "--size", "0x9"],
        &["play", "project", "--headless"],
        &["new", "project", "--template", "nothing"],
        &["export", "project", "--target", "toaster", "--out", "out", "--json"],
    ] {
        let output = std::process::Command::new(env!("CARGO_BIN_EXE_backlot"))
            .args(words)
            .output()
            .unwrap();
        assert_eq!((output.status.code(), output.stdout.len()), (Some(2), 0), "{words:?}");
    }
}
