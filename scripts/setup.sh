# shellcheck shell=bash
# Sourced by the other scripts: goes to the repository's root, and installs what is missing.

cd "$(dirname "${BASH_SOURCE[0]}")/.." || exit
target_dir=${CARGO_TARGET_DIR:-$PWD/target}
export target_dir

# Installs those of the named Debian packages that are missing, and says which.
install_packages() {
  [[ $(uname) == Linux ]] || return 0
  if ! command -v apt-get >/dev/null; then
    echo "There is no apt here. If a step fails, install your system's equivalents of: $*" >&2
    return 0
  fi
  local package
  local -a missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *"ok installed"* ]] || missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing system packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Lets cargo build for another target: through rustup, or where that cannot, with a second Rust from conda-forge.
use_target() {
  local rust=$target_dir/tools/rust-$1
  if [[ -d $(rustc --print sysroot)/lib/rustlib/$1 ]] || { [[ ! -d $rust ]] && rustup target add "$1"; }; then
    return 0
  fi
  if [[ ! -d $rust ]] && ! micromamba create --yes --quiet --prefix "$rust" --channel conda-forge rust=1.96.0 "rust-std-$1=1.96.0"; then
    echo "Rust's standard library for $1 is missing. Install it with: rustup target add $1" >&2
    return 1
  fi
  PATH=$rust/bin:$PATH
}

# A linker; sound; gamepads; Vulkan and OpenGL, with software drivers for machines without a GPU; and what an X11 window needs.
install_packages build-essential pkg-config libasound2-dev libudev-dev libvulkan1 mesa-vulkan-drivers libegl1 libgl1-mesa-dri \
  libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1

PATH=$PATH:$HOME/.cargo/bin
if ! command -v cargo >/dev/null; then
  echo "Backlot needs Rust 1.95 or later. Install it from https://rustup.rs and run this again." >&2
  exit 1
fi
