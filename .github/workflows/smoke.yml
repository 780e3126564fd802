# Fuzzes a kernel's pull request for missing barriers. A kernel repository calls this workflow;
# docs/ci.md shows how.
name: ozz smoke job

on:
  workflow_call:
    inputs:
      ozz-repository:
        description: The repository that holds ozz, as OWNER/NAME
        type: string
        required: true
      ozz-ref:
        description: Its branch, tag or commit
        type: string
        default: main
      time:
        description: How long to fuzz
        type: string
        default: 10m
      flags:
        description: More flags for `ozz fuzz`, split at spaces. Paths start in the kernel's tree
        type: string
        default: ""
      code-scanning:
        description: Whether to upload the SARIF. Turn it off in a repository without code scanning
        type: boolean
        default: true

jobs:
  smoke:
    runs-on: ubuntu-24.04
    container: debian:12
    timeout-minutes: 75
    permissions:
      contents: read
      security-events: write
    env:
      XDG_CACHE_HOME: /var/cache
    steps:
      - name: Install what the actions need
        run: apt-get update && apt-get install -y --no-install-recommends ca-certificates git zstd

      # HEAD is then the pull request's merge commit, whose diff to its first parent is the patch.
      - uses: actions/checkout@v4
        with:
          path: linux
          fetch-depth: 2
          persist-credentials: false

      - uses: actions/checkout@v4
        with:
          repository: ${{ inputs.ozz-repository }}
          ref: ${{ inputs.ozz-ref }}
          path: ozz
          persist-credentials: false

      # ozz knows its entries by content, so the newest cache is always the best one.
      - uses: actions/cache/restore@v4
        id: cache
        with:
          path: &cached |
            /var/cache/ozz
            /root/.m2
            ozz-work/corpus
          key: ozz-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: ozz-

      - name: Fuzz near the patch
        shell: bash
        working-directory: linux
        env:
          TIME: ${{ inputs.time }}
          FLAGS: ${{ inputs.flags }}
        run: |
          read -rd '' -a flags <<<"$FLAGS" || true
          ../ozz/ozz fuzz --source . --focus-patch HEAD --time "$TIME" --deadline 60m \
            --fail-on-finding --reports ../ozz-reports --workdir ../ozz-work "${flags[@]}"

      - uses: actions/upload-artifact@v4
        if: ${{ !cancelled() }}
        with:
          name: ozz
          path: |
            ozz-reports
            ozz-work/findings
            ozz-work/unjudged

      - uses: github/codeql-action/upload-sarif@v3
        if: ${{ !cancelled() && inputs.code-scanning && hashFiles('ozz-reports/ozz.sarif') != '' }}
        with:
          sarif_file: ozz-reports/ozz.sarif
          checkout_path: linux

      # Also after a failure, so that the next push to the pull request starts warm.
      - name: Drop what is stale from the cache
        if: ${{ !cancelled() }}
        run: ozz/ozz cache prune --older-than 3d

      - uses: actions/cache/save@v4
        if: ${{ !cancelled() }}
        with:
          path: *cached
          key: ${{ steps.cache.outputs.cache-primary-key }}
