# Copy this to .github/workflows/localdost.yml. A dot finds its result by that path, by the job's
# name and by the artifact's name, so keep all three.
#
# Set two repository variables: LOCALDOST_GIT, the address of a git repo with localdost's source,
# and LOCALDOST_REV, the commit of it to build.
name: localdost

on: pull_request

permissions:
  contents: read

concurrency:
  group: localdost-${{ github.event.pull_request.number }}
  cancel-in-progress: true

jobs:
  review:
    name: localdost review
    # A fork's result is never adopted.
    if: github.event.pull_request.head.repo.full_name == github.repository
    runs-on: ubuntu-24.04
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
        with:
          ref: ${{ github.event.pull_request.head.sha }}
          fetch-depth: 0
          persist-credentials: false

      - name: Restore localdost
        id: built
        uses: actions/cache@v4
        with:
          path: ~/.localdost-cli
          key: localdost-${{ runner.os }}-${{ runner.arch }}-${{ vars.LOCALDOST_REV }}

      - name: Build localdost
        if: steps.built.outputs.cache-hit != 'true'
        working-directory: ${{ runner.temp }}
        env:
          LOCALDOST_GIT: ${{ vars.LOCALDOST_GIT }}
          LOCALDOST_REV: ${{ vars.LOCALDOST_REV }}
        run: |
          cargo install localdost-desktop --locked --no-default-features --root ~/.localdost-cli \
            --git "${LOCALDOST_GIT:?Set this repository variable}" \
            --rev "${LOCALDOST_REV:?Set this repository variable}"

      # The sandbox keeps the PR's code away from the result file.
      - name: Set up the sandbox
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq bubblewrap
          sudo sysctl -w kernel.apparmor_restrict_unprivileged_userns=0
          echo "$HOME/.localdost-cli/bin" >>"$GITHUB_PATH"

      # Add the steps that install your languages here, such as actions/setup-node.

      - name: Review
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          status=0
          localdost review --base "$BASE" --head "$HEAD" --model none --format json \
            >"$RUNNER_TEMP/localdost.json" || status=$?
          # 1 is a failed check and 3 an incomplete review. Both are results, which the dot reports.
          case $status in 0 | 1 | 3) ;; *) exit "$status" ;; esac

      - uses: actions/upload-artifact@v4
        with:
          name: localdost-review
          path: ${{ runner.temp }}/localdost.json
          if-no-files-found: error
          overwrite: true
          retention-days: 14
