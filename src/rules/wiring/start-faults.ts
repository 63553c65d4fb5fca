import { basename, dirname, join, resolve } from 'node:path';
import { parse } from 'unbash';
import { OWN_FOLDER } from '../../discover/command/calls.ts';
import type { Script, Started, Wiring } from '../../discover/types.ts';
import { isUnbuilt } from '../../exec/unrunnable.ts';
import { factsOf } from '../../protocol/events.ts';
import { whyNotStarted } from '../../protocol/start.ts';
import { isTooBigToParse } from '../../support/shell/limits.ts';
import { pathArgument } from '../../support/shell/quote.ts';
import { pathsIn } from '../../support/system/read.ts';
import { isFile, isFolder } from '../../support/system/stat.ts';
import { didYouMean } from '../../support/text/did-you-mean.ts';
import type { Diagnostic } from '../types.ts';
import { isPowerShell } from './active.ts';

const CARRIES_ON = 'The client carries on without the hook.';

/** What the files alone show to keep a command handler from starting. */
export function startFault(wiring: Wiring, root?: string): Diagnostic | undefined {
  if (wiring.handler.type !== 'command' || isPowerShell(wiring)) return undefined;
  const ofWiring = commandFault(wiring) ?? missingScript(wiring, root);
  if (ofWiring) return { place: wiring.place, ...ofWiring };
  return wiring.started.map((started) => scriptFault(started, wiring)).find(Boolean);
}

/** The scripts as they would be with a run bit and plain line ends, where nothing else keeps them from starting. */
export function mendedScripts(wiring: Wiring): Record<string, string> | undefined {
  if (!['no-run-bit', 'crlf'].includes(startFault(wiring)?.cause ?? '')) return undefined;
  const started = wiring.started.map((one) => {
    const source = one.script.source.replaceAll('\r\n', '\n');
    return { ...one, script: { ...one.script, source, executable: source.startsWith('#!') } };
  });
  return startFault({ ...wiring, started })
    ? undefined
    : Object.fromEntries(started.map(({ script }) => [script.path, script.source]));
}

export function noRunBit({ file }: Pick<Script, 'file'>): Diagnostic {
  return {
    cause: 'no-run-bit',
    message: `${file} is not executable, so it exits 126. ${CARRIES_ON}`,
    fix: `Run \`chmod +x ${pathArgument(file)}\` and commit the new mode.`,
  };
}

export function crlf({ file }: Pick<Script, 'file'>): Diagnostic {
  return {
    cause: 'crlf',
    message: `${file} has Windows line ends, and the carriage returns are taken for part of its commands.`,
    fix: 'Save it with LF line ends, and keep them so with `eol=lf` in .gitattributes.',
  };
}

function commandFault({ handler, in: file, event }: Wiring): Diagnostic | undefined {
  const { command = '', args } = handler;
  if (command.trim() === '')
    return { cause: 'empty', message: 'The command is empty.', fix: 'Give it one, or remove the handler.' };
  const refusal = whyNotStarted(handler, file.pluginRoot !== undefined);
  if (refusal && file.pluginRoot) {
    const fix = 'Read the option from its CLAUDE_PLUGIN_OPTION_ variable, or pass it in "args".';
    return { cause: 'plugin-option', message: `The hook is not started: ${refusal}.`, fix };
  }
  if (refusal) {
    return {
      cause: 'plugin-root',
      message: `The hook is not started: ${refusal}.`,
      fix: 'Did you mean "${CLAUDE_PROJECT_DIR}"?',
    };
  }
  if (args && /^[\w.-]+ /.test(command)) {
    const fix = 'Put the program in "command" and the other words in "args".';
    return { cause: 'exec-form', message: `With "args", all of "${command}" is taken for the name of a program.`, fix };
  }
  if (args || isTooBigToParse(command)) return undefined;
  const [error] = parse(command).errors ?? [];
  if (!error) return undefined;
  return {
    cause: 'syntax',
    message: `The command is not valid shell (${error.message}). ${exitsTwo('sh', event)}`,
    fix: 'Mend it, or move it into a script.',
  };
}

function missingScript(wiring: Wiring, root?: string): Diagnostic | undefined {
  const { missingScript: file, programs, event } = wiring;
  const [, variable] = /^\$\{?(\w+)/.exec(wiring.handler.args ? '' : (file ?? '')) ?? [];
  if (file === undefined || (!variable && isUnbuilt(file))) return undefined;
  const interpreter = programs.map((program) => basename(program)).find((name) => /^(python[\d.]*|sh|uv)$/.test(name));
  const isSwallowed = /\|\||;/.test(wiring.handler.command ?? '');
  const outcome = interpreter && !isSwallowed ? exitsTwo(interpreter, event) : CARRIES_ON;
  if (wiring.in.pluginRoot && !file.includes('/') && isFile(join(wiring.in.pluginRoot, 'bin', file))) {
    const message = `A plugin's bin folder is not on the PATH of its hooks, so ${file} is not found. ${outcome}`;
    return { cause: 'missing-script', message, fix: `Call it as "\${CLAUDE_PLUGIN_ROOT}/bin/${file}".` };
  }
  if (OWN_FOLDER.test(file)) {
    const message = `A command string is no script: its $0 is the shell, so ${basename(file)} is not found. ${outcome}`;
    return { cause: 'missing-script', message, fix: 'Start the path from "$CLAUDE_PROJECT_DIR".' };
  }
  if (variable && wiring.handler.command?.includes(`'${file}`)) {
    const message = `Nothing fills in ${variable} in single quotes, so the script is not found. ${outcome}`;
    return { cause: 'missing-script', message, fix: 'Use double quotes.' };
  }
  if (variable) {
    const meant = wiring.in.pluginRoot && variable.includes('PLUGIN') ? 'CLAUDE_PLUGIN_ROOT' : 'CLAUDE_PROJECT_DIR';
    const message = `The client does not set ${variable} here, so the script is not found. ${outcome}`;
    return { cause: 'missing-script', message, fix: `Did you mean "$${meant}"?` };
  }
  return {
    cause: 'missing-script',
    message: `${file} does not exist. ${outcome}`,
    fix: (root && likelyScript(resolve(root, file), wiring)) || 'Add the script, or correct the path.',
  };
}

function exitsTwo(program: string, event: string): string {
  const { refusal, refused, holdsAgent, ignores } = factsOf(event);
  if (refusal !== 'block' || holdsAgent || ignores?.includes('exit 2')) return CARRIES_ON;
  return `For that ${program} exits 2, which the client takes as a refusal: ${refused}, every time.`;
}

function likelyScript(path: string, { handler, in: file, projectDir }: Wiring): string {
  if (handler.args && /\/(\$|~\/)/.test(path))
    return 'With "args" there is no shell: of the variables only ${CLAUDE_PROJECT_DIR} and ${CLAUDE_PLUGIN_ROOT}, with braces, are filled in.';
  if (isFolder(path)) return 'That is a folder. Name the script in it.';
  const relative = path.slice(projectDir.length + 1);
  if (file.pluginRoot && isFile(join(file.pluginRoot, relative))) {
    return `A hook starts in the user's project. Did you mean "\${CLAUDE_PLUGIN_ROOT}/${relative}"?`;
  }
  const siblings = pathsIn(dirname(path)).map((sibling) => basename(sibling));
  const usual = join('.claude/hooks', basename(path));
  return (
    didYouMean(basename(path), siblings).trim() || (isFile(join(projectDir, usual)) ? `Did you mean "${usual}"?` : '')
  );
}

function scriptFault({ script, direct }: Started, { handler }: Wiring): Diagnostic | undefined {
  const place = { file: script.file, line: 1, column: 1 };
  if (direct && /\.(cmd|bat)$/i.test(script.file) && !script.executable) {
    const message = `${script.file} is a batch file, which starts only on Windows.`;
    return { place, cause: 'batch file', severity: 'warning', message, fix: 'Write it for Node, Python or sh.' };
  }
  if (direct && !script.executable) return { place, ...noRunBit(script) };
  if (breaksOnCrlf(script, direct)) return { place, ...crlf(script) };
  const needsShebang = direct && script.source !== '' && (handler.args || script.language !== 'shell');
  if (!needsShebang || script.source.startsWith('#!')) return undefined;
  const outcome = handler.args ? 'cannot be started without a shell' : 'is read by sh';
  return {
    place,
    cause: 'no-shebang',
    message: `${script.file} does not start with #!, so it ${outcome}.`,
    fix: /^\s*#!/.test(script.source)
      ? 'Remove the byte order mark or the white space in front of #!.'
      : `Make its first line #!/usr/bin/env ${script.runner.length > 1 ? '-S ' : ''}${script.runner.join(' ')}`,
  };
}

// `env -S` takes a carriage return for white space, and only a shell minds one further down.
function breaksOnCrlf({ source, language }: Script, direct: boolean): boolean {
  if (direct && /^#!(?![^\n]*\benv -S)[^\n]*\r\n/.test(source)) return true;
  return language === 'shell' && /^[^#\n]*(\b(then|fi|do|done|esac|pipefail|exit \d+)|[{}\\])\r\n/m.test(source);
}
