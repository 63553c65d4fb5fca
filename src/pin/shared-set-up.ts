import { basename, dirname, join, relative } from 'node:path';
import type { Script } from '../discover/types.ts';
import { ENV_FILE } from '../exec/run.ts';
import { projectRelative } from '../inputs/paths.ts';
import { usesGit } from '../mutate/runner.ts';
import { factsOf } from '../protocol/events.ts';
import type { Campaign } from '../search/campaign.ts';
import type { SourceFile } from '../source/model.ts';
import { distinct } from '../support/lists.ts';
import { statOf } from '../support/system/stat.ts';
import { contains } from '../support/text/spans.ts';
import { START_COPY } from './blocks/scene-script.ts';
import { rootOf } from './harness.ts';
import { allToStub } from './programs.ts';
import { isTestsOwn } from './set-up.ts';
import { isPlainWord, word } from './words.ts';

const MOST_NAMES = 12;
const NOT_COPIED = /^[/-]|(^|\/)(\.git|node_modules|\.venv|\.\.?)(\/|$)/;
const OWN_PATH = /__file__|__dirname|import\.meta\.(url|dirname)|BASH_SOURCE|dirname\W+\$\{?0/g;

/** The commands that every scene of a hook starts with. They stand in the test's own text, so their words are plain. */
export function sharedSetUp(campaign: Campaign, script: Script): string[] {
  const { results, model, event } = campaign;
  const written = results.flatMap(({ execution }) => execution.written.map(({ path }) => path));
  const leftInTmp = written.filter((path) => path.startsWith('/') && isTestsOwn(path) && isPlainWord(path));
  const hasEnvFile = factsOf(event).envFile && model.code.includes('CLAUDE_ENV_FILE');
  return [
    ...withNames('rm -f', leftInTmp),
    ...projectSetUp(campaign, script),
    ...(usesGit(campaign) ? ['repo'] : []),
    ...allToStub(campaign).map((name) => `stub ${name} 0`),
    ...(hasEnvFile ? [`mkdir -p ${word(dirname(ENV_FILE))}`, `export CLAUDE_ENV_FILE=${word(ENV_FILE)}`] : []),
  ];
}

/** Gives the new project the files and folders of the real one that the hook uses. */
function projectSetUp(campaign: Campaign, script: Script): string[] {
  const root = rootOf(campaign, script);
  const statsOf = (name: string): ReturnType<typeof statOf> =>
    isPlainWord(name) && !NOT_COPIED.test(name) ? statOf(join(root, name)) : undefined;
  const findsItself = campaign.model.files.some(usesOwnPath);
  const code = findsItself ? campaign.model.files.flatMap(({ path }) => (path ? relative(root, path) : [])) : [];
  const used = pathsUsed(campaign, root).filter((name) => join(root, name) !== script.path);

  // Libraries find each other, also where no trace shows it.
  const withSiblings = (name: string): string => /^(.*\/)?hooks(?=\/)/.exec(name)?.[0] ?? name;
  const copied = [...code, ...used].filter((name) => statsOf(name)?.isFile()).map(withSiblings);
  const folders = [...used, ...pathsNamed(campaign)].filter((name) => statsOf(name)?.isDirectory());
  const isMade = (folder: string): boolean => [...copied, ...folders].some((name) => name.startsWith(`${folder}/`));
  const hasPackages = findsItself && /script$/.test(script.language) && statOf(join(root, 'node_modules'));
  return [
    ...withNames('copy', copied),
    ...withNames(
      'mkdir -p',
      folders.filter((folder) => !isMade(folder) && !copied.includes(folder)),
    ),
    ...(hasPackages ? ['ln -s "$origin/node_modules" ~'] : []),
    ...(findsItself ? [START_COPY] : []),
  ];
}

/** What the traces show it to read or start, but for the file that an input names. */
function pathsUsed({ results }: Campaign, root: string): string[] {
  const paths = results.flatMap(({ trace, payload }) => {
    const read = (trace?.reads ?? []).flatMap(({ kind, name }) => (kind === 'file' || kind === 'folder' ? name : []));
    const started = (trace?.programs ?? []).flatMap(({ argv }) => argv.filter((one) => one.includes('/')));
    const given = JSON.stringify(payload.tool_input ?? {});
    return [...read, ...started].filter((path) => !given.includes(basename(path)));
  });
  return distinct(paths, String)
    .map((path) => projectRelative(path.replace(`${root}/`, '')).replace(/^\.\/|\/$/g, ''))
    .sort();
}

/** No trace shows the folder that a hook changes to, or gives a program to work in. */
function pathsNamed({ model }: Campaign): string[] {
  const lines = model.code.split('\n').filter((line) => /\bcd\b|chdir|cwd|PROJECT_DIR|ROOT/.test(line));
  return lines.flatMap((line) =>
    Array.from(line.matchAll(/(?:\/|cd +"?)([\w.-]+(?:\/[\w.-]+)*)/g), ([, path = '']) => path),
  );
}

/** A test finds its own script too, and does not count. */
function usesOwnPath({ source, test }: SourceFile): boolean {
  const uses = [...source.matchAll(OWN_PATH)].map(({ index }) => ({ start: index, end: index }));
  return uses.some((use) => !test.some((span) => contains(span, use)));
}

function withNames(command: string, names: string[]): string[] {
  return names.length > 0 ? [[command, ...distinct(names).slice(0, MOST_NAMES)].join(' ')] : [];
}
