# For .gitlab-ci.yml. It expects raygauge's source in third_party/raygauge, and a kernel in src/kernel.c.
raygauge:
  image: gcc:16
  variables: {GIT_DEPTH: 0, GIT_SUBMODULE_STRATEGY: recursive}
  rules:
    - if: $CI_MERGE_REQUEST_IID
    - if: $CI_COMMIT_BRANCH == $CI_DEFAULT_BRANCH
  cache: {key: raygauge-history, paths: [history]}
  before_script:
    - apt-get update && apt-get install -y pipx && PIPX_BIN_DIR=/usr/local/bin pipx install "cmake>=4.4"
  script:
    - third_party/raygauge/scripts/build
    - export PATH="$PWD/third_party/raygauge/build:$PATH"
    - mkdir -p results history
    - raygauge verify --kernel src/kernel.c --json results/verify.json --junit junit.xml
    - |
      if [ -n "$CI_MERGE_REQUEST_DIFF_BASE_SHA" ]; then
        raygauge compare --git "$CI_MERGE_REQUEST_DIFF_BASE_SHA" src/kernel.c --json results/compare.json
      else
        raygauge bench --kernel src/kernel.c --history history
      fi
  after_script:
    - third_party/raygauge/build/raygauge report results history --out site
  artifacts:
    when: always
    paths: [site]
    reports: {junit: junit.xml}
