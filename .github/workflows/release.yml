# Builds the archives and the npm package of a tag, and puts them in a draft release.
name: release
on:
  push:
    tags: ["v*"]
permissions:
  contents: read
jobs:
  build:
    strategy:
      matrix:
        include:
          - {os: ubuntu-latest, targets: linux/amd64 linux/arm64 windows/amd64}
          - {os: macos-latest, targets: darwin/amd64 darwin/arm64}
    runs-on: ${{ matrix.os }}
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version-file: go.mod
          cache: false
      - if: runner.os == 'Linux'
        uses: mamba-org/setup-micromamba@v2
      - run: make dist VERSION="$GITHUB_REF_NAME" TARGETS="$TARGETS"
        shell: bash -el {0}
        env:
          TARGETS: ${{ matrix.targets }}
      - name: Run the main job from this machine's archive
        run: |
          tar -C "$RUNNER_TEMP" --strip-components 1 -xzf dist/*-"$(go env GOOS)-$(go env GOARCH)".tar.gz
          sh scripts/demo.sh "$RUNNER_TEMP/evidence"
      - uses: actions/upload-artifact@v4
        with:
          name: ${{ matrix.os }}
          path: dist/*.tar.gz
  release:
    needs: build
    runs-on: ubuntu-latest
    timeout-minutes: 15
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/download-artifact@v4
        with:
          path: dist
          merge-multiple: true
      - run: sh scripts/pack.sh "$GITHUB_REF_NAME"
      - run: gh release create "$GITHUB_REF_NAME" --draft --verify-tag --notes "" dist/*
        env:
          GH_TOKEN: ${{ github.token }}
