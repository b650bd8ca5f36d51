# Looks for drift three times a day, and keeps one issue open for each check that fails.
# Put the repository of evidence and a commit of it in place of OWNER/evidence@COMMIT.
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
      - uses: OWNER/evidence@COMMIT
        with:
          args: ${{ matrix.check }} --format github --track-issue ${{ github.repository }}
          token: ${{ github.token }}
        # Add here, under env, each secret that a contract's model check needs.
