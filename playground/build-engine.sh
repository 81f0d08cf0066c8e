#!/usr/bin/env bash
# Builds minipl for the browser, as engine/minipl.wasm. Arguments go to cargo.
set -euo pipefail
cd "$(dirname "$0")/.."

target=wasm32-unknown-unknown
if [ ! -d "$(rustc --print target-libdir --target $target)" ] && ! rustup target add $target; then
  toolchain=$PWD/target/wasm-toolchain
  [ -x "$toolchain/bin/cargo" ] ||
    micromamba create --yes --prefix "$toolchain" --channel conda-forge rust "rust-std-$target"
  PATH=$toolchain/bin:$PATH
fi

cargo rustc --locked --lib --crate-type cdylib --target $target --profile web \
  --no-default-features --features web,digests,regex "$@"
mkdir -p playground/engine
cp "${CARGO_TARGET_DIR:-target}/$target/web/minipl.wasm" playground/engine/
