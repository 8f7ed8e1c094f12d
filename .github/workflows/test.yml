name: test

on:
  pull_request:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

jobs:
  check:
    name: check
    runs-on: ubuntu-24.04
    timeout-minutes: 10
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: npm run check

  integration:
    name: Harness integration tests
    runs-on: ubuntu-24.04
    timeout-minutes: 25
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - name: Install xmllint, and let the full-disk test mount its tmpfs
        run: |
          sudo apt-get update -qq
          sudo apt-get install -y -qq libxml2-utils
          sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm run test:int

  e2e:
    name: E2E tests (${{ matrix.host }})
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        host: [v1, v2]
    env:
      HOST: ${{ matrix.host }}
    steps: &e2e-steps
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-node@v7
        with:
          node-version: 20
      - run: npm run test:e2e -- "$HOST" --out "$RUNNER_TEMP/run"
      - if: ${{ !cancelled() }}
        run: node bin/tuiproof.js control "$HOST" --out "$RUNNER_TEMP/control"
      - if: failure()
        run: |
          for name in run control; do
            if [ -f "$RUNNER_TEMP/$name/summary.json" ]; then
              node bin/tuiproof.js export "$RUNNER_TEMP/$name" --out "$RUNNER_TEMP/evidence/$name"
            fi
          done
      - if: failure()
        uses: actions/upload-artifact@v7
        with:
          name: evidence-${{ runner.os }}-${{ matrix.host }}
          path: ${{ runner.temp }}/evidence
          retention-days: 7

  macos:
    name: E2E tests on macOS (${{ matrix.host }})
    if: github.event_name == 'workflow_dispatch'
    runs-on: macos-15
    timeout-minutes: 20
    strategy:
      fail-fast: false
      matrix:
        host: [v1, v2]
    env:
      HOST: ${{ matrix.host }}
    steps: *e2e-steps
