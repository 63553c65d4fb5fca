name: Test

on: [push, pull_request]

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        node: [20, 24]
        # Ubuntu's runners have no user namespaces until they are allowed, and Landlock is used instead.
        namespaces: [true, false]
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: ${{ matrix.node }}
      - name: Allow the sandbox its user namespaces
        if: matrix.namespaces
        run: sudo sysctl -e -w kernel.apparmor_restrict_unprivileged_userns=0
      # The runner has Chromium and Go already.
      - name: Install the programs that the tests drive
        run: |
          sudo apt-get update
          sudo apt-get install -y pre-commit
          npm install --global --ignore-scripts lefthook@2
          pipx install uv
          go install github.com/rhysd/actionlint/cmd/actionlint@v1.7.12
          echo "$(go env GOPATH)/bin" >>"$GITHUB_PATH"
      - run: npm ci
      - run: npm run lint
      - run: npm run typecheck
      - run: npm test
      - run: npm run test:client
        if: matrix.namespaces

  macos:
    runs-on: macos-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-node@v6
        with:
          node-version: 22
      - run: brew install uv
      - run: npm ci
      - run: npm start
      - run: npm test

  action:
    runs-on: ubuntu-latest
    timeout-minutes: 15
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: ./
        with:
          paths: examples
