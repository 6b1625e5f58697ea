# Checks a crate that pacsmith generated. Copy this file as it is, and call it from a workflow of
# your own: docs/ci.md in pacsmith shows how.
name: pacsmith

on:
  workflow_call:
    inputs:
      install:
        description: A command that installs pacsmith, in the version that generated the crate.
        type: string
        required: true
      fetch:
        description: A command that puts the SVD in place, if it is not committed.
        type: string
        default: ""
      config:
        description: The path of pacsmith.toml in the repository.
        type: string
        default: pacsmith.toml
      verify:
        description: Whether there is a table of documented values to verify the crate against.
        type: boolean
        default: true
      fail-on:
        description: The mildest class of change that fails a pull request, or `never`.
        type: string
        default: breaking

permissions:
  contents: read

jobs:
  pacsmith:
    runs-on: ubuntu-latest
    defaults:
      run:
        shell: bash
    env:
      INSTALL: ${{ inputs.install }}
      FETCH: ${{ inputs.fetch }}
      CONFIG: ${{ inputs.config }}
      FAIL_ON: ${{ inputs.fail-on }}
    steps:
      - uses: actions/checkout@v4
        with:
          fetch-depth: 0 # Finding the merge base needs the history.
          persist-credentials: false

      - name: Prepare
        id: prepare
        run: |
          eval "$INSTALL"
          eval "$FETCH"

      - name: Check
        run: |
          pacsmith check --config "$CONFIG"

      - name: Verify
        if: ${{ !cancelled() && steps.prepare.outcome == 'success' && inputs.verify }}
        run: |
          pacsmith verify --config "$CONFIG"

      - name: Diff against the merge base
        if: ${{ !cancelled() && steps.prepare.outcome == 'success' && github.base_ref }}
        run: |
          commit=$(git merge-base "origin/$GITHUB_BASE_REF" HEAD)
          base="$RUNNER_TEMP/merge-base"
          git worktree add --force --detach "$base" "$commit"
          if [ ! -f "$base/$CONFIG" ]; then
            echo "The merge base has no $CONFIG, so there is nothing to compare."
            exit 0
          fi
          (cd "$base" && eval "$FETCH")
          pacsmith diff --old-config "$base/$CONFIG" --new-config "$CONFIG" \
            --fail-on "$FAIL_ON" --format markdown | tee -a "$GITHUB_STEP_SUMMARY"
