name: CI

on:
  push:
    branches: [main]
  pull_request:
    types: [opened, synchronize, reopened, labeled, unlabeled]

permissions:
  contents: read

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v4
        with:
          persist-credentials: false
      # For Renode.
      - uses: mamba-org/setup-micromamba@v2
      - run: .ci/run

  generated-pac:
    uses: ./.github/workflows/pacsmith.yml
    with:
      install: cargo install --locked --path .
      # NXP's SVD files are not committed.
      fetch: cargo xtask fetch
      fail-on: ${{ contains(github.event.pull_request.labels.*.name, 'registers reviewed') && 'never' || 'breaking' }}
