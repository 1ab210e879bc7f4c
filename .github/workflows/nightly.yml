name: Nightly

on:
  schedule:
    - cron: "17 2 * * *"
  workflow_dispatch:

permissions:
  contents: read

# Each night adds to the history of the night before.
concurrency: nightly

jobs:
  check:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: actions/setup-go@v6
        with:
          go-version-file: go.mod
      # A cache cannot be changed, so each night saves its own and the next
      # restores the latest. It is saved on a failure too: that is when results move.
      - uses: actions/cache/restore@v4
        with:
          path: out/_history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
          restore-keys: history-
      - run: go run -buildvcs=true . check papers studies --junit out/check.xml --history out/_history
      - if: ${{ !cancelled() }}
        uses: actions/cache/save@v4
        with:
          path: out/_history
          key: history-${{ github.run_id }}-${{ github.run_attempt }}
      - if: ${{ !cancelled() }}
        uses: actions/upload-artifact@v4
        with:
          name: nightly
          path: |
            out/check.xml
            out/_check
            out/_history
