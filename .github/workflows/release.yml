# Builds the editor for Linux, Windows and macOS, each with the players for all three and for the web.
name: Release
on:
  push:
    tags: ["v*"]
  workflow_dispatch:

defaults:
  run:
    shell: bash

jobs:
  build:
    strategy:
      matrix:
        include:
          - { system: linux, runner: ubuntu-22.04 }
          - { system: windows, runner: windows-latest, ending: .exe }
          - { system: macos, runner: macos-latest }
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v4
      - run: rustup update stable && scripts/build && scripts/build --small-player
      - run: |
          mkdir -p "built/editors/$SYSTEM" "built/players/$SYSTEM"
          cp "target/release/backlot$ENDING" "built/editors/$SYSTEM"
          cp target/release/backlot-player{,-menus,-lean}"$ENDING" "built/players/$SYSTEM"
        env:
          SYSTEM: ${{ matrix.system }}
          ENDING: ${{ matrix.ending }}
      - if: matrix.system == 'linux'
        run: scripts/build --web && cp -r target/release/players/web* built/players
      - uses: actions/upload-artifact@v4
        with: { name: "built-${{ matrix.system }}", path: built }

  package:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with: { pattern: built-*, path: built, merge-multiple: true }
      - run: |
          # An artifact does not keep which files can be run.
          chmod +x built/editors/*/* built/players/*/backlot-player*
          for system in linux windows macos; do
            mkdir "backlot-$system"
            cp -r "built/editors/$system"/* built/players README.md LICENSE docs "backlot-$system"
            zip -qr "backlot-$system.zip" "backlot-$system"
          done
      - uses: actions/upload-artifact@v4
        with: { name: backlot, path: "backlot-*.zip" }
      - if: github.ref_type == 'tag'
        run: gh release create "$GITHUB_REF_NAME" --draft --title "Backlot $GITHUB_REF_NAME" backlot-*.zip
        env:
          GH_TOKEN: ${{ github.token }}
