/** Text that would act in a terminal, a page, XML, Markdown or a workflow log, if it were let through. */
export const HOSTILE = [
  '</pre></style><script>document.title="owned"</script><img src=x onerror="document.title=\'owned\'">',
  '"\' ]]> &amp; <!-- {0} [link](https://example.invalid) ``` | %0A',
  '::error::forged',
  '##[error]forged \u001b[2J\u0007\u0000\r\u202e\ud800\uffff',
].join('\n');

export const bash = (command) => ({ tool_name: 'Bash', tool_input: { command } });

export function aFinding(fields = {}) {
  return {
    id: 'aaaa00000001',
    rule: 'guard/bypass',
    severity: 'warning',
    hook: 'guard',
    file: 'guard.sh',
    line: 3,
    column: 1,
    message: 'It slips by.',
    fix: 'Parse the command.',
    event: 'PreToolUse',
    input: bash('env git push'),
    refused: bash('git push'),
    reproduce: 'hook-selftests fire PreToolUse',
    ...fields,
  };
}

export function aHook(fields = {}) {
  return {
    id: 'guard',
    event: 'PreToolUse',
    script: 'guard.sh',
    wiring: {
      file: '.claude/settings.json',
      line: 5,
      column: 1,
      type: 'command',
      matcher: 'Bash',
      command: './guard.sh',
    },
    selftest: 'passed',
    runs: 20,
    refusals: 4,
    status: 'checked',
    ...fields,
  };
}

export function aReport(fields = {}) {
  return {
    version: 1,
    command: 'check',
    sandbox: 'unshare',
    seed: 1,
    seconds: 1.5,
    interrupted: false,
    hooks: [aHook()],
    findings: [],
    events: [],
    problems: [],
    ...fields,
  };
}

/** A report with `text` in every field that a hook or a file name can reach. */
export function reportFullOf(text) {
  const hook = aHook({
    id: text,
    script: text,
    event: text,
    wiring: { file: text, line: 1, column: 1, type: 'command', matcher: text, command: text },
    status: 'cut-short',
    why: text,
    effects: { wrote: [text], called: [text] },
    kinds: [{ name: text, evasive: false, tried: 2, slipped: 1 }],
    packs: [{ name: text, caught: 1, total: 2, missed: [text] }],
  });
  const words = Object.fromEntries(
    ['hook', 'sourceLine', 'message', 'fix', 'output', 'reproduce'].map((key) => [key, text]),
  );
  const inputs = { input: bash(`env ${text}`), refused: bash(text), scene: { branch: text }, also: [text] };
  return aReport({
    hooks: [hook],
    findings: [aFinding({ ...words, ...inputs, file: `a${text.toWellFormed()}`, severity: 'error' })],
    events: [{ event: text, tool: text, hooks: 1, addedMs: 12 }],
    problems: [{ file: text, cause: text }],
    baseline: { accepted: 1, stale: [{ id: text, rule: text, file: text }] },
  });
}
