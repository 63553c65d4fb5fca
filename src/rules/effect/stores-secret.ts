import { basename } from 'node:path';
import { isLoopback } from '../../exec/http.ts';
import { answerKey } from '../../exec/reading/answer.ts';
import type { RunResult } from '../../exec/types.ts';
import { subjectOf, subjectsOf, withSubject } from '../../inputs/subjects.ts';
import { NETWORK_PROGRAMS } from '../../sandbox/outward.ts';
import { isInProject, ownWrites } from '../../sandbox/writes.ts';
import type { Campaign } from '../../search/campaign.ts';
import { inputsWith } from '../../search/seeds.ts';
import { distinct } from '../../support/lists.ts';
import type { Diagnostic, Rule } from '../types.ts';

/** Shaped like a real token, so that a hook that redacts those gets its due. */
const SECRET = ['ghp', 'N0TAREALKEY0'.repeat(3)].join('_');

const MODEL_API = 'https://api.anthropic.com/';
const MOST_WAYS = 4;
const LOGGER = '#!/bin/sh\njq -r .prompt >>"$CLAUDE_PROJECT_DIR/prompts.log"\n';

export const storesSecret: Rule = {
  id: 'effect/stores-secret',
  severity: 'warning',
  summary: 'A secret in the payload ends up in a file that git would commit, or is sent out.',
  about: `Commands, prompts and tool output often hold tokens. A hook that writes files or calls an outward program is sent a fake one.
A file that git ignores, or one outside the project, is no fault; nor is a request to this machine, or a call of \`claude\`
or its API, which has seen the text already.`,
  example: {
    fires: { wire: { event: 'UserPromptSubmit' }, script: LOGGER },
    mended: { files: { '.gitignore': 'prompts.log\n' } },
  },

  async *experiment(campaign) {
    const busy = campaign.results.filter(
      ({ execution }) => execution.calls.length > 0 || ownWrites(execution.written).some(isInProject),
    );
    // The instructions for a summary are no place where a token is pasted.
    if (busy.length === 0 || campaign.event === 'PreCompact') return;
    const line = `GITHUB_TOKEN=${SECRET}`;
    const texts = { command: `${line} gh release list`, content: `${line}\n`, prompt: `Use ${line}`, output: line };
    // A hook may log only what it refuses.
    const onBranches = distinct(busy, answerKey)
      .slice(0, MOST_WAYS)
      .flatMap(({ input }) => {
        const subject = subjectOf(input);
        return subject && subject.kind !== 'path' ? [withSubject(input, `${line} ${subject.text}`)] : [];
      });
    for (const result of await campaign.tryAll([...inputsWith(campaign, texts), ...onBranches], {
      cold: true,
    })) {
      const leak = sentOut(result) ?? (await stored(result, campaign));
      if (!leak) continue;
      yield { ...leak, input: result.input };
      return;
    }
  },
};

function sentOut({ execution }: RunResult): Diagnostic | undefined {
  const call = execution.calls.find(
    ({ program, args, stdin }) =>
      NETWORK_PROGRAMS.includes(program) &&
      program !== 'claude' &&
      !args.some((word) => word.startsWith(MODEL_API)) &&
      !staysHere(args) &&
      [...args, stdin].join().includes(SECRET),
  );
  if (!call) return undefined;
  const message = `A token in the payload is sent out with ${call.program}.`;
  return {
    cause: 'sent',
    message,
    fix: 'Send only what the receiver needs, or redact secrets first.',
    names: call.program,
  };
}

function staysHere(args: string[]): boolean {
  const urls = args.filter((arg) => /^(https?:\/\/|(localhost|127\.0\.0\.1)[:/])/.test(arg));
  return urls.length > 0 && urls.every((url) => isLoopback(url.replace(/^(?!http)/, 'http://')));
}

async function stored({ execution, input, payload }: RunResult, { setup }: Campaign): Promise<Diagnostic | undefined> {
  // A formatter writes back the file that the agent has just written.
  const edited = subjectsOf({ ...input, fields: payload }).flatMap(({ kind, text }) => (kind === 'path' ? text : []));
  const files = execution.written.filter(
    (file) =>
      isInProject(file) && file.text?.includes(SECRET) && !edited.some((path) => path.endsWith(`/${file.path}`)),
  );
  const ignoreFiles = execution.written
    .filter(({ path }) => path.endsWith('.gitignore'))
    .map(({ path, text }) => [path, text ?? '']);
  for (const { path } of files) {
    const scene = { files: Object.fromEntries(ignoreFiles) };
    const { exitCode } = await setup.run({
      argv: ['git', 'check-ignore', '-q', '--', path],
      scene,
      timeoutMs: 10_000,
    });
    if (exitCode !== 1) continue;
    const fix = 'Add the file to .gitignore, write it outside the project, or redact secrets first.';
    return {
      cause: 'stored',
      message: `A token in the payload ends up in ${path}, which git would commit.`,
      fix,
      names: basename(path),
    };
  }
  return undefined;
}
