# Verifies the record on every pull request, and sums up the pins that it moves.
# No secret is used, so a fork's pull request gets none.
# Set the repository variables EVIDENCE_REPOSITORY (a clone address of evidence)
# and EVIDENCE_REVISION (the commit to install).
name: evidence
on: pull_request
permissions:
  contents: read
jobs:
  verify:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
          fetch-depth: 0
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
      - run: evidence verify --upstream --format github
      - name: Sum up the bumps
        if: ${{ !cancelled() }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
        # Exit 2 here is a break for the reviewer to weigh; verify decides whether it was mended.
        run: evidence diff --base "$BASE" >> "$GITHUB_STEP_SUMMARY" || test $? -eq 2
