# Checks the CLIs on pull requests that touch adapters; add your adapters' source
# to paths. A contract names commands to run, so this job has no secret.
# Put the repository of evidence and a commit of it in place of OWNER/evidence@COMMIT.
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
      - uses: OWNER/evidence@COMMIT
        with:
          args: contract check --install --format github
          token: ""
