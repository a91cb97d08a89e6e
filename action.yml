name: cuvet
description: Find CUDA memory misuse in source, with no GPU and no CUDA toolkit.
inputs:
  archive:
    description: >-
      The path or https URL of a cuvet tarball. Without it, the action uses the cuvet on PATH, or else
      builds its own source once and caches the result.
  paths:
    description: Files and folders to check, one on each line.
  build-dir:
    description: The folder of compile_commands.json.
  diff:
    description: Report only what is new since this commit, which is fetched if need be.
  sarif:
    description: Also write SARIF to this file, for code scanning.
  options:
    description: More options for cuvet check, split at white space.
runs:
  using: composite
  steps:
    - id: source
      if: inputs.archive == ''
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" identify >> "$GITHUB_OUTPUT"'
    - id: cache
      if: steps.source.outputs.key != ''
      uses: actions/cache/restore@v4
      with:
        path: ${{ runner.temp }}/cuvet
        key: ${{ steps.source.outputs.key }}
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" install'
    # Before the check: actions/cache itself saves at the job's end, and only if nothing has failed.
    - if: steps.source.outputs.key != '' && steps.cache.outputs.cache-hit != 'true'
      uses: actions/cache/save@v4
      with:
        path: ${{ runner.temp }}/cuvet
        key: ${{ steps.source.outputs.key }}
    - shell: bash
      run: '"$GITHUB_ACTION_PATH/packaging/action.sh" check'
      env:
        INPUT_ARCHIVE: ${{ inputs.archive }}
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_BUILD_DIR: ${{ inputs.build-dir }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_SARIF: ${{ inputs.sarif }}
        INPUT_OPTIONS: ${{ inputs.options }}
branding:
  icon: check-circle
  color: green
