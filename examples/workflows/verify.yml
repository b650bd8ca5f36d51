# Verifies the record on every pull request, and sums up the pins that it moves.
# It needs only the job's own token, so it works on a fork's pull request too.
# Put the repository of evidence and a commit of it in place of OWNER/evidence@COMMIT.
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
      - uses: OWNER/evidence@COMMIT
        with:
          token: ${{ github.token }}
      - name: Sum up the bumps
        if: ${{ !cancelled() }}
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          GITHUB_TOKEN: ${{ github.token }}
        # Exit 2 here is a break for the reviewer to weigh; verify decides whether it was mended.
        run: evidence diff --base "$BASE" >> "$GITHUB_STEP_SUMMARY" || test $? -eq 2
