# Pushing the tag vX.Y.Z publishes an archive and its checksum for each platform. Started by hand, it only builds them.
# conformance.yml, docs/install.md and the binstall metadata in Cargo.toml rely on the archives' names.
name: Release

on:
  push:
    tags: ["v*"]
  workflow_dispatch:

permissions:
  contents: read

defaults:
  run:
    shell: bash

jobs:
  archive:
    strategy:
      fail-fast: false
      matrix:
        include:
          - {target: x86_64-unknown-linux-musl, runner: ubuntu-24.04}
          - {target: aarch64-unknown-linux-musl, runner: ubuntu-24.04-arm}
          - {target: x86_64-apple-darwin, runner: macos-15-intel}
          - {target: aarch64-apple-darwin, runner: macos-15}
    runs-on: ${{ matrix.runner }}
    env:
      ARCHIVE: tfconform-${{ matrix.target }}
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - name: Install Rust
        run: |
          rustup toolchain install stable --profile minimal --no-self-update
          rustup default stable
      - name: Install the C compiler for musl
        if: runner.os == 'Linux'
        run: |
          sudo apt-get update
          sudo apt-get install --yes musl-tools
          echo "TARGET_CC=musl-gcc" >> "$GITHUB_ENV"

      # With dry-run it builds, packs and writes the checksum, but uploads nothing, so it needs no right to write.
      - uses: taiki-e/upload-rust-binary-action@14950759bde99e9dbc62b33fff358f17d1542832
        with:
          bin: tfconform
          target: ${{ matrix.target }}
          archive: $bin-$target
          build-tool: cargo
          locked: true
          profile: dist
          include: LICENSE,README.md
          checksum: sha256
          dry-run: true
          dry-run-intended: true

      - name: Try the archive
        working-directory: ${{ runner.temp }}
        run: |
          tar -xzf "$GITHUB_WORKSPACE/$ARCHIVE.tar.gz"
          version=$(./tfconform --version)
          if [[ $GITHUB_REF_TYPE == tag && $version != "tfconform ${GITHUB_REF_NAME#v}" ]]; then
            echo "::error::the tag is $GITHUB_REF_NAME, but Cargo.toml makes $version"
            exit 1
          fi
          ./tfconform lint
      - name: Run scenarios from it
        if: matrix.target == 'x86_64-unknown-linux-musl'
        working-directory: ${{ runner.temp }}
        run: ./tfconform run --strict --tag smoke

      - uses: actions/upload-artifact@v7
        with:
          name: ${{ env.ARCHIVE }}
          path: |
            ${{ env.ARCHIVE }}.tar.gz
            ${{ env.ARCHIVE }}.sha256

  publish:
    needs: archive
    if: github.event_name == 'push'
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v8
        with:
          merge-multiple: true
      - name: Publish the release
        env:
          GH_TOKEN: ${{ github.token }}
        run: gh release create "$GITHUB_REF_NAME" --repo "$GITHUB_REPOSITORY" --verify-tag --generate-notes tfconform-*
