//! The player before a game is appended to it.

#[test]
fn a_player_without_a_game_says_so() {
    let output = std::process::Command::new(env!("CARGO_BIN_EXE_backlot-player"))
        .output()
        .unwrap();
    assert_eq!(output.status.code(), Some(1));
    assert!(String::from_utf8_lossy(&output.stderr).contains("no game inside this player"));
}
