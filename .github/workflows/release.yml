# Builds the wheels, the plain binaries and the editor's extension. For a tag such as v0.1.0 it
# gathers them in a draft release. It uploads to no registry.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

jobs:
  command:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-24.04, target: x86_64-unknown-linux-gnu }
          - { os: ubuntu-24.04-arm, target: aarch64-unknown-linux-gnu }
          - { os: macos-15-intel, target: x86_64-apple-darwin }
          - { os: macos-15, target: aarch64-apple-darwin }
          - { os: windows-2025, target: x86_64-pc-windows-msvc }
    runs-on: ${{ matrix.os }}
    defaults:
      run:
        shell: bash
    env:
      TARGET: ${{ matrix.target }}
      CARGO_TARGET_X86_64_PC_WINDOWS_MSVC_RUSTFLAGS: -C target-feature=+crt-static
    steps:
      - run: git config --global core.autocrlf false
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          target: ${{ matrix.target }}
          manylinux: "2_28"
          args: --release --strip --out wheels
      - name: Try the wheel, in a notebook too
        run: |
          python -m pip install wheels/*.whl nbconvert
          python -m recre examples/first.rec
          python -m nbconvert --execute --to notebook --stdout examples/notebook.ipynb > /dev/null
      # From the wheel, so that on Linux it too runs with an older C library than the runner's.
      - name: Take out the plain binary
        run: |
          python -m zipfile -e wheels/*.whl unpacked
          mkdir "recre-$TARGET" dist
          cp unpacked/*.data/scripts/recre* LICENSE README.md "recre-$TARGET"
          chmod +x "recre-$TARGET"/recre*
          if [ "$RUNNER_OS" = Windows ]; then
            python -m zipfile -c "dist/recre-$TARGET.zip" "recre-$TARGET"
          else
            tar -czf "dist/recre-$TARGET.tar.gz" "recre-$TARGET"
          fi
          cp wheels/*.whl dist
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.target }}
          path: dist

  portable:
    runs-on: ubuntu-24.04
    steps:
      - uses: actions/checkout@v4
      - uses: PyO3/maturin-action@v1
        with:
          rust-toolchain: "1.95"
          command: sdist
          args: --out dist
      - uses: actions/setup-node@v4
        with:
          node-version: 22
      - run: npm ci && npm run package && cp rec.vsix "$GITHUB_WORKSPACE/dist"
        working-directory: src/packages/vscode
      - uses: actions/upload-artifact@v4
        with:
          name: portable
          path: dist

  draft:
    if: github.ref_type == 'tag'
    needs: [command, portable]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: gh release create "$GITHUB_REF_NAME" dist/* --draft --verify-tag --repo "$GITHUB_REPOSITORY"
        env:
          GH_TOKEN: ${{ github.token }}
