name: Newest client

on:
  schedule:
    - cron: "17 5 * * *"
  workflow_dispatch:

permissions:
  contents: read

jobs:
  conformance:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - name: Allow the sandbox its user namespaces
        run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      - run: npm ci
      - run: npm run test:client
        env:
          CLIENT_VERSION: latest
          CLIENT_CASES: 1000
