# Checks the CLIs on pull requests that touch adapters; add your adapters' source
# to paths. A contract names commands to run, so this job has no secret.
# Set the repository variables EVIDENCE_REPOSITORY (a clone address of evidence)
# and EVIDENCE_REVISION (the commit to install).
name: contracts
on:
  pull_request:
    paths:
      - research/adapters/**
      - research/contracts/**
permissions:
  contents: read
jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      - uses: actions/setup-go@v5
        with:
          go-version: stable
          cache: false
      - name: Install evidence
        env:
          SOURCE: ${{ vars.EVIDENCE_REPOSITORY }}
          REVISION: ${{ vars.EVIDENCE_REVISION }}
        run: |
          git clone --quiet "$SOURCE" "$RUNNER_TEMP/evidence"
          git -C "$RUNNER_TEMP/evidence" checkout --quiet "$REVISION"
          make -C "$RUNNER_TEMP/evidence" install
      - run: evidence contract check --install --format github
