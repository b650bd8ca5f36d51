# Looks for drift three times a day, and keeps one issue open for each check that fails.
# Set the repository variables EVIDENCE_REPOSITORY (a clone address of evidence)
# and EVIDENCE_REVISION (the commit to install).
name: watch upstream
on:
  schedule:
    - cron: "17 */8 * * *"
  workflow_dispatch:
permissions: {}
concurrency: watch-upstream
jobs:
  watch:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    permissions:
      contents: read
      issues: write
    strategy:
      fail-fast: false
      matrix:
        check: [contract check --install, outdated --check]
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
      - run: evidence ${{ matrix.check }} --format github --track-issue "$GITHUB_REPOSITORY"
        env:
          GITHUB_TOKEN: ${{ github.token }}
          # Add here each secret that a contract's model check needs.
