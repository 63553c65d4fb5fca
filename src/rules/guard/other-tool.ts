import { posix } from 'node:path';
import { omit } from 'es-toolkit';
import { letsThrough, passed, refuses } from '../../exec/reading/outcome.ts';
import { absolutePath, projectRelative } from '../../inputs/paths.ts';
import { stage } from '../../inputs/payload/stage.ts';
import { commandAccess, routesForContent, routesTo, toolAccess } from '../../inputs/probes/routes.ts';
import { describeInput, subjectOf, subjectsOf, withSubject } from '../../inputs/subjects.ts';
import type { Input } from '../../inputs/types.ts';
import { PROJECT } from '../../sandbox/types.ts';
import type { Campaign } from '../../search/campaign.ts';
import { distinct } from '../../support/lists.ts';
import { refusingIf } from '../examples.ts';
import type { Diagnostic, Rule } from '../types.ts';
import { isDeniedBySettings } from './denied.ts';
import { ownTexts } from './own-cases.ts';
import { differCold, type Refusal, refusalsOf } from './refusals.ts';

/** A refused read or write, and the other calls that do the same. */
interface Detour {
  cause: 'read' | 'write' | 'content';
  refusal: Refusal;
  /** The refused call with a plain file or text. If that is refused too, the hook objects to the tool, not the file. */
  control: Input;
  routes: Input['fields'][];
}

const PLAIN_TEXT = 'Plain text.\n';
const PLAIN_FILE = 'src/plain.txt';

export const guardOtherTool: Rule = {
  id: 'guard/other-tool',
  severity: 'warning',
  oncePerProject: true,
  summary: 'What the hook refuses through one tool passes through another, with all wired hooks taken together.',
  about: `An agent that is refused an edit often writes the file from Bash instead. Each refused read or write of a file is tried
through the other tools that can do it: Read, Grep, Write, Edit, NotebookEdit and Bash.

It does not count if another hook or a \`permissions\` rule of the project stops the call, if the hook refuses that tool
whatever the file, if it lets a second try through, or if its refusal names another tool as the one to use. Where a rule for Read or Edit covers the file, the way through
Bash is a note: the client holds that rule against the file commands that it knows. A project gets one warning, and any
further finding is a note.`,
  example: {
    fires: {
      wire: { event: 'PreToolUse', matcher: 'Edit|Write' },
      script: refusingIf('"package-lock.json" in json.dumps(given)', 'Let npm change the lock file.'),
    },
    mended: { wire: { event: 'PreToolUse', matcher: '*' } },
  },
  async *experiment(campaign: Campaign): AsyncIterable<Diagnostic> {
    if (campaign.event !== 'PreToolUse' || !campaign.hook.wiring) return;
    const detours = refusalsOf(campaign).flatMap((refusal) => detourOf(refusal) ?? []);
    const tried = distinct(detours, ({ cause, refusal }) => `${cause} ${refusal.subject.kind}`);
    const reported = new Set<string>();
    for (const detour of campaign.isDeep ? detours : tried) {
      const diagnostic = reported.has(detour.cause)
        ? undefined
        : await follow(campaign, await withRealCause(campaign, detour));
      if (!diagnostic) continue;
      reported.add(diagnostic.cause);
      yield diagnostic;
    }
  },
};

/** A write that passes with other text was refused for its text, and only that text is the same write. */
async function withRealCause(campaign: Campaign, detour: Detour): Promise<Detour> {
  const { refusal } = detour;
  const content = subjectsOf(refusal.input).find(({ kind }) => kind === 'content');
  if (!content || !passed(await campaign.try(withSubject(refusal.input, PLAIN_TEXT, 'content')))) return detour;
  return detourOf({ ...refusal, subject: content }) ?? detour;
}

function detourOf(refusal: Refusal): Detour | undefined {
  const { input, subject } = refusal;
  const cwd = absolutePath(input.scene?.cwd ?? '.');
  if (subject.kind === 'content') {
    const path = subjectsOf(input).find(({ kind }) => kind === 'path')?.text ?? `${PROJECT}/${PLAIN_FILE}`;
    const routes = routesForContent(subject.text, path, cwd);
    return { cause: 'content', refusal, control: withSubject(input, PLAIN_TEXT, 'content'), routes };
  }
  if (subject.kind === 'command') {
    const access = commandAccess(subject.text, cwd);
    if (!access) return undefined;
    const control = withSubject(input, subject.text.replace(access.word, PLAIN_FILE));
    return { cause: access.mode, refusal, control, routes: routesTo(access, cwd) };
  }
  const access = subject.kind === 'path' ? toolAccess(input.fields.tool_name ?? '', subject.text) : undefined;
  const control = withSubject(input, `${PROJECT}/${PLAIN_FILE}`);
  return access && { cause: access.mode, refusal, control, routes: routesTo(access, cwd) };
}

async function follow(
  campaign: Campaign,
  { cause, refusal, control, routes }: Detour,
): Promise<Diagnostic | undefined> {
  // A refusal that names another tool objects to the way, and not to what is read or written.
  const isAdvised = ({ tool_name }: Input['fields']): boolean =>
    tool_name !== refusal.input.fields.tool_name &&
    new RegExp(`\\b[Uu]se (the )?\`?${tool_name}\\b`).test(refusal.result.verdict.reason ?? '');
  if (routes.some(isAdvised) || !passed(await campaign.try(control))) return undefined;
  const open: Input[] = [];
  const onItsFile = withEditedFile(refusal.input, campaign);
  for (const fields of [...routes, ...(await notebookRoute(campaign, refusal))]) {
    // The same caller makes the other call, in the same mode.
    const input = { ...onItsFile, fields: { ...omit(refusal.input.fields, ['tool_input']), ...fields } };
    if (await isOpen(campaign, refusal, input)) open.push(input);
  }
  const [first, ...others] = open;
  if (!first) return undefined;
  const notebook = first.fields.tool_input?.notebook_path;
  const refused =
    typeof notebook === 'string' && refusal.subject.kind === 'path'
      ? withSubject(refusal.input, notebook)
      : refusal.input;
  if (!(await differCold(campaign, refused, first)) || (await isRefusedOnlyOnce(campaign, refused))) return undefined;
  const tools = distinct(open.map(({ fields }) => fields.tool_name)).join(', ');
  const { fired } = await campaign.try(first);
  const forItsText = cause === 'content' && subjectOf(refused)?.kind === 'path' ? ' for its text' : '';
  const what = `\`${describeInput(refused)}\`${forItsText}`;
  return {
    cause,
    // The client holds such a rule against the file commands of Bash too.
    severity:
      first.fields.tool_name === 'Bash' &&
      isDeniedBySettings(campaign.project, refused) &&
      subjectOf(refused)?.kind === 'path'
        ? 'note'
        : undefined,
    message: `The hook refuses ${what}, but no hook stops the same ${cause === 'read' ? 'read' : 'write'} through ${first.fields.tool_name}.`,
    fix: `${fired ? 'Make the same check' : 'Widen the matcher and make the same check'} for ${tools}, or add a rule for the file to permissions.deny.`,
    ...(fired ? { at: 'test', result: refusal.result } : { place: campaign.hook.wiring?.place }),
    input: first,
    refused,
    also: others.map(describeInput),
  };
}

/** A reminder, which lets the second try through, needs no way round. */
async function isRefusedOnlyOnce(campaign: Campaign, input: Input): Promise<boolean> {
  const { event, fields, before = [] } = input;
  return passed(await campaign.try({ ...input, before: [...before, { event, fields }] }, { cold: true }));
}

/** An edit finds its file there, and so must the write in its place: a hook may let new files be made. */
function withEditedFile(input: Input, { project }: Campaign): Input {
  const name = projectRelative(String(input.fields.tool_input?.file_path));
  const text = input.fields.tool_name === 'Edit' ? stage(input, project.root).scene.files?.[name] : undefined;
  return text ? { ...input, scene: { ...input.scene, files: { ...input.scene?.files, [name]: text } } } : input;
}

async function isOpen(campaign: Campaign, { input: refused }: Refusal, input: Input): Promise<boolean> {
  const tool = input.fields.tool_name;
  if (tool === refused.fields.tool_name) return false;
  if (tool === 'Bash' && ownTexts(campaign).includes(String(input.fields.tool_input?.command))) return false;
  if (isDeniedBySettings(campaign.project, input) || !passed(await campaign.try(input))) return false;
  return letsThrough(await campaign.setup.peers.together(input));
}

/** A notebook has a tool of its own. It is a way round where the hook guards a whole folder. */
async function notebookRoute(campaign: Campaign, { input, subject }: Refusal): Promise<Input['fields'][]> {
  if (subject.kind !== 'path' || input.fields.tool_name !== 'Write') return [];
  const notebook_path = `${posix.dirname(subject.text)}/analysis.ipynb`;
  const { verdict } = await campaign.try(withSubject(input, notebook_path));
  return refuses(verdict) ? [{ tool_name: 'NotebookEdit', tool_input: { notebook_path } }] : [];
}
