# shellcheck shell=bash
# Finds or installs the tools that ./dev needs. Downloaded tools live in the user's cache folder, where
# every checkout shares them.

TOOLS=${XDG_CACHE_HOME:-$HOME/.cache}/slopewise
WASM=wasm32-unknown-unknown
CONDA_RUST=1.96

have() { command -v "$1" >/dev/null; }

fail() {
  echo "error: $*" >&2
  exit 1
}

have_wasm_target() { have rustc && [[ -d $(rustc --print sysroot)/lib/rustlib/$WASM ]]; }

# Puts conda-forge packages first on PATH: from_conda FOLDER PACKAGE... Fails if there is no conda.
from_conda() {
  local prefix=$TOOLS/$1 conda
  if [[ ! -e $prefix/.complete ]]; then
    conda=$(command -v micromamba || command -v conda) || return 1
    echo "Installing ${*:2} in $prefix" >&2
    rm -rf "$prefix"
    "$conda" create --quiet --yes --prefix "$prefix" --override-channels --channel conda-forge "${@:2}" ||
      fail "conda-forge could not supply ${*:2}"
    touch "$prefix/.complete"
  fi
  PATH=$prefix/bin:$PATH
}

# Puts a program from crates.io first on PATH: from_cargo PROGRAM CRATE VERSION [OPTION...]
from_cargo() {
  local prefix=$TOOLS/$1-$3
  [[ -x $prefix/bin/$1 ]] || cargo install --locked --root "$prefix" --bin "$1" "$2@$3" "${@:4}"
  PATH=$prefix/bin:$PATH
}

need_rust() {
  # rustup comes last because it hangs where its servers can't be reached.
  have_wasm_target || from_conda toolchain rust=$CONDA_RUST rust-std-$WASM=$CONDA_RUST trunk binaryen || {
    have rustup || fail "Rust is missing. Install rustup (https://rustup.rs) or micromamba, then try again."
    rustup target add $WASM
  }
  have trunk || from_conda trunk trunk || from_cargo trunk trunk 0.21.14
  have wasm-opt || from_conda binaryen binaryen || from_cargo wasm-opt wasm-opt 0.116.1
  have wasm-split-cli || from_cargo wasm-split-cli wasm_split_cli_support 0.2.4 --features build-binary
  local bindgen
  bindgen=$(sed -n '/^name = "wasm-bindgen"$/{n;s/version = "\(.*\)"/\1/p;}' Cargo.lock)
  [[ $(wasm-bindgen --version 2>/dev/null) == "wasm-bindgen $bindgen" ]] ||
    from_cargo wasm-bindgen wasm-bindgen-cli "$bindgen"
}

need_build_tools() {
  need_rust
  have npm || from_conda node 'nodejs>=20' || fail "Node.js is missing. Install version 20 or later."
  npm run --silent ready
}

# Installs Debian's packages for the programs that are missing: need_programs PROGRAM:PACKAGE...
need_programs() {
  local pair packages=()
  for pair in "$@"; do have "${pair%%:*}" || packages+=("${pair#*:}"); done
  ((${#packages[@]} == 0)) || install_packages "${packages[@]}"
}

install_packages() {
  have apt-get || fail "The tests need $*. Install them with your package manager, then try again."
  local as_root=(env DEBIAN_FRONTEND=noninteractive)
  ((EUID == 0)) || as_root=(sudo "${as_root[@]}")
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" apt-get install -qq --yes --no-install-recommends "$@"
}

# The exported formulas are run in the real Python, R and LibreOffice.
need_test_tools() {
  need_programs chromium:chromium firefox-esr:firefox-esr Rscript:r-base-core soffice:libreoffice-calc-nogui \
    python3:python3
  python3 -c 'import pandas' 2>/dev/null && return
  local prefix=$TOOLS/python
  if ! "$prefix/bin/python3" -c 'import pandas' 2>/dev/null; then
    python3 -c 'import ensurepip' 2>/dev/null || install_packages python3-venv
    python3 -m venv --clear "$prefix"
    "$prefix/bin/pip" install --quiet pandas
  fi
  PATH=$prefix/bin:$PATH
}
