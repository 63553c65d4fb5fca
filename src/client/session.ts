import { mkdtempSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { MOCK, type Play, WATCHING } from './types.ts';

export interface Session {
  args: string[];
  env: Record<string, string>;
  /** The file that gets a line for each watched payload. */
  payloadLog: string;
}

const FLAGS = `-p --input-format stream-json --output-format stream-json --verbose --include-hook-events
  --permission-mode manual --strict-mcp-config`.split(/\s+/);

/** How to start the client for a play, with the mock at `address`. */
export function prepareSession(play: Play, address: string): Session {
  const scratch = mkdtempSync(join(tmpdir(), 'client-'));
  const env = variables(scratch, address, standInShell(scratch, play.shell));
  const payloadLog = join(scratch, 'payloads');
  writeFileSync(payloadLog, '');

  const hooks = { ...play.settings?.hooks };
  const watcher = { type: 'command', command: `cat >> '${payloadLog}'; echo ${WATCHING} >&2` };
  if (play.watch) hooks[play.watch] = [...(hooks[play.watch] ?? []), { hooks: [watcher] }];
  // The variables are repeated here so that the project's own `env` cannot overrule them.
  const settings = JSON.stringify({ ...play.settings, hooks, env });
  const asking = play.unattended ? [] : ['--permission-prompt-tool', 'stdio'];
  const args = [...FLAGS, ...asking, '--settings', settings, ...(play.args ?? [])];
  return { args: args.map((arg) => arg.replaceAll(MOCK, address)), env, payloadLog };
}

function variables(scratch: string, address: string, shell: string): Record<string, string> {
  return {
    CLAUDE_CODE_SHELL: shell,
    CLAUDE_CODE_TMPDIR: scratch,
    XDG_RUNTIME_DIR: scratch,
    ANTHROPIC_API_KEY: 'dummy-key',
    ANTHROPIC_BASE_URL: address,
    CLAUDE_CODE_USE_BEDROCK: '0',
    CLAUDE_CODE_USE_VERTEX: '0',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    ENABLE_TOOL_SEARCH: 'false',
    CLAUDE_CODE_ENABLE_TODO_TOOLS: '1',
    CLAUDE_CODE_ENABLE_TASKS: '1',
  };
}

/** The Bash tool gets a shell that runs nothing, so a command that the hooks let through is still never executed. */
function standInShell(folder: string, { output, exitCode } = { output: '', exitCode: 0 }): string {
  const path = join(folder, 'bash');
  writeFileSync(`${path}.output`, output);
  writeFileSync(path, `#!/bin/sh\ncat "$0.output"\nexit ${exitCode}\n`, { mode: 0o755 });
  return path;
}
