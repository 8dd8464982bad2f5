//! The player before a game is appended to it. Having this test also makes `cargo test` build the program, which the
//! workspace's suite runs.

use std::process::{Command, Stdio};
use std::time::Duration;
use wait_timeout::ChildExt;

#[test]
fn a_player_without_a_game_says_so() {
    let mut player = Command::new(env!("CARGO_BIN_EXE_backlot-player"))
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    if player.wait_timeout(Duration::from_secs(600)).unwrap().is_none() {
        player.kill().unwrap();
    }
    let output = player.wait_with_output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no game inside this player"));
}
