name: evidence
description: Check adapters against upstream's pinned files. Later steps have evidence on their PATH too.
inputs:
  args:
    description: The arguments of evidence, split at blanks and with no quoting. Leave it empty to only install it.
    default: verify --upstream --format github
  directory:
    description: The folder that holds research/.
    default: .
  token:
    description: A token for GitHub, which throttles requests that have none.
    default: ${{ github.token }}
runs:
  using: composite
  steps:
    - id: go
      shell: bash
      run: command -v go || echo "missing=true" >> "$GITHUB_OUTPUT"
    - if: steps.go.outputs.missing
      uses: actions/setup-go@v5
      with:
        go-version: stable
        cache: false
    - shell: bash
      env:
        INPUT_ARGS: ${{ inputs.args }}
        INPUT_DIRECTORY: ${{ inputs.directory }}
        INPUT_TOKEN: ${{ inputs.token }}
        ACTION_REF: ${{ github.action_ref }}
      run: bash "$GITHUB_ACTION_PATH/scripts/action.sh"
