# For .github/workflows/. It expects raygauge's source in third_party/raygauge, and a kernel in src/kernel.c.
name: Ray kernels
on: [push, pull_request]
jobs:
  raygauge:
    runs-on: ubuntu-latest
    container: gcc:16
    steps:
      - name: CMake
        run: apt-get update && apt-get install -y pipx && PIPX_BIN_DIR=/usr/local/bin pipx install "cmake>=4.4"
      - uses: actions/checkout@v4
        with: {fetch-depth: 0, submodules: true}
      - uses: actions/cache@v4
        with:
          path: history
          key: raygauge-history-${{ github.run_id }}
          restore-keys: raygauge-history-
      - name: Build raygauge
        run: |
          third_party/raygauge/scripts/build
          echo "$PWD/third_party/raygauge/build" >> "$GITHUB_PATH"
      - name: Accuracy
        run: mkdir -p results && raygauge verify --kernel src/kernel.c --json results/verify.json
      - name: Speed against the base branch
        if: github.event_name == 'pull_request'
        run: raygauge compare --git "origin/$GITHUB_BASE_REF" src/kernel.c --json results/compare.json
      - name: History
        if: github.event_name == 'push'
        run: raygauge bench --kernel src/kernel.c --history history
      - name: Report
        if: always()
        run: |
          mkdir -p results history
          raygauge report results history --out site
          cat site/summary.md >> "$GITHUB_STEP_SUMMARY"
      - uses: actions/upload-artifact@v4
        if: always()
        with: {name: raygauge-report, path: site}
