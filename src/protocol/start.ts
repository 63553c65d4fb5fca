import { CLIENT_VERSION, factsOf } from './events.ts';
import type { Handler } from './types.ts';

export interface Session {
  project: string;
  pluginRoot?: string;
  pluginData?: string;
  envFile: string;
  sessionId: string;
}

/** The variables that the exec form fills in. */
const PLACEHOLDER = /\$\{(CLAUDE_PROJECT_DIR|CLAUDE_PLUGIN_ROOT|CLAUDE_PLUGIN_DATA|user_config\.[^}]+)\}/g;
const OPTION = /\$\{user_config\.([^}]+)\}/g;

/** The process that the client starts for a command handler. With `args`, even none, there is no shell. */
export function argvOf({ command = '', args }: Handler, variables: Record<string, string>): string[] {
  if (!args) return ['/bin/sh', '-c', command];
  const fill = (whole: string, name: string): string =>
    variables[name.replace(/^user_config\.(.*)/s, (_, key) => optionVariable(key))] ?? whole;
  return [command, ...args].map((word) => word.replace(PLACEHOLDER, fill));
}

/** The variable in which a plugin's hooks get one of its options. */
export function optionVariable(key: string): string {
  return `CLAUDE_PLUGIN_OPTION_${key.replace(/\W/g, '_').toUpperCase()}`;
}

/** The keys of the options that the exec form fills in. */
export function optionsNamedBy({ command = '', args }: Handler): string[] {
  return args ? Array.from([command, ...args].join(' ').matchAll(OPTION), ([, key = '']) => key) : [];
}

/** What the client adds to a hook's environment. */
export function clientVariables(event: string, session: Session): Record<string, string> {
  return {
    CLAUDE_PROJECT_DIR: session.project,
    CLAUDECODE: '1',
    AI_AGENT: `claude-code_${CLIENT_VERSION.replaceAll('.', '-')}_harness`,
    CLAUDE_CODE_ENTRYPOINT: 'cli',
    CLAUDE_CODE_SESSION_ID: session.sessionId,
    CLAUDE_CODE_CHILD_SESSION: '1',
    COREPACK_ENABLE_AUTO_PIN: '0',
    ...(factsOf(event).envFile ? { CLAUDE_ENV_FILE: session.envFile } : { CLAUDE_EFFORT: 'medium' }),
    ...(session.pluginRoot && { CLAUDE_PLUGIN_ROOT: session.pluginRoot }),
    ...(session.pluginData && { CLAUDE_PLUGIN_DATA: session.pluginData }),
  };
}

/** Why the client refuses to start a command at all. It counts as a failure of the hook. */
export function whyNotStarted({ command = '', args }: Handler, inPlugin: boolean): string | undefined {
  if (inPlugin) {
    const [option] = command.match(OPTION) ?? [];
    return option && !args ? `the client refuses ${option} in a command that a shell reads` : undefined;
  }
  const [variable] = /\$\{CLAUDE_PLUGIN_(ROOT|DATA)\}/.exec([command, ...(args ?? [])].join(' ')) ?? [];
  return variable && `the client refuses ${variable} in a hook that is not a plugin's`;
}

export function timeoutSeconds(event: string, handler: Handler): number {
  const byType = { prompt: 30, agent: 60 }[handler.type as string];
  return handler.timeout ?? byType ?? factsOf(event).timeout ?? 600;
}
