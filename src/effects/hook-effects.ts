import { basename } from 'node:path';
import { pick } from 'es-toolkit';
import type { Hook } from '../discover/types.ts';
import { campaignFor } from '../engine/campaigns.ts';
import { examine } from '../engine/examine.ts';
import type { Session } from '../engine/session.ts';
import { Triage } from '../engine/triage.ts';
import type { RunResult } from '../exec/types.ts';
import { subjectOf } from '../inputs/subjects.ts';
import { PROJECT } from '../sandbox/types.ts';
import { type Campaign, unlessExhausted } from '../search/campaign.ts';
import { distinct, groupBy } from '../support/lists.ts';
import { quote } from '../support/shell/quote.ts';
import { furnished, observationOf, observed } from './observe.ts';
import { plain } from './plain.ts';
import { sendsIn } from './sends.ts';
import type { HookEffects, Sending, Start } from './types.ts';
import { writesIn } from './writes.ts';

const MOST_WATCHED = 16;
const COMMANDS_A_PROGRAM = 3;

/** Searches for the ways through a hook, and then goes each of them again under the observer. */
export async function effectsOf(session: Session, hook: Hook): Promise<HookEffects> {
  const { wiring } = hook;
  const known = { id: hook.id, event: wiring?.event ?? null, plugin: wiring?.in.plugin };
  const tested = async (): Promise<undefined> => undefined;
  const campaign = await campaignFor(session, hook, { tested });
  const watcher = await campaignFor({ ...session, sandbox: observed(session.sandbox) }, hook, { tested });
  if (typeof campaign === 'string' || typeof watcher === 'string')
    return {
      ...known,
      runs: 0,
      why: `${campaign}`,
      writes: [],
      sends: postsOf(hook),
      reads: [],
      starts: [],
      variables: [],
    };

  const { why, coverage } = await examine(campaign, { rules: [], triage: new Triage([]), tested, report() {} });
  const { results } = campaign;
  const inputs = waysThrough(results).map(({ input }) => furnished(input, session.project));
  const watched = (await watcher.tryAll(inputs, { cold: true }).catch(unlessExhausted)) ?? [];
  return {
    ...known,
    event: campaign.event,
    runs: campaign.tally.runs,
    why,
    coverage: coverage && pick(coverage, ['lines', 'decisions']),
    writes: writesIn([...watched, ...results], session.project, wiring?.projectDir ?? session.project.root),
    sends: sendsIn(watched, results),
    reads: readsOf(campaign, watched),
    starts: startsOf(campaign, watched),
    variables: variablesOf(campaign),
  };
}

/** The client itself posts to an `http` hook. */
function postsOf({ wiring }: Hook): Sending[] {
  const url = wiring?.handler.type === 'http' && !wiring.inactive ? wiring.handler.url : undefined;
  if (!url) return [];
  return [{ host: URL.canParse(url) ? new URL(url).host : null, request: `POST ${url}`, body: '(the whole event)' }];
}

/** One run for each set of things done. Those that reach out come first, since only the observer sees their bodies. */
function waysThrough(results: RunResult[]): RunResult[] {
  const outward = ({ trace, execution }: RunResult): string[] => [
    ...(trace?.hosts ?? []),
    ...execution.calls.flatMap(({ program, args }) => [program, ...args.filter((arg) => arg.includes('://'))]),
  ];
  const ways = distinct(results, (result) => {
    const { input, trace, decision } = result;
    const { files = {}, env = {} } = input.scene ?? {};
    const supplied = Object.keys({ ...files, ...env });
    // Without a trace nothing tells which inputs the hook takes for alike.
    const kind = trace?.lines.some(({ path }) => path) ? '' : [input.fields.tool_name, subjectOf(input)?.kind];
    return JSON.stringify([outward(result), supplied, decision?.kind, kind]);
  });
  return ways.toSorted((a, b) => outward(b).length - outward(a).length).slice(0, MOST_WATCHED);
}

function readsOf({ results, model, hook, project }: Campaign, watched: RunResult[]): string[] {
  const root = hook.wiring?.projectDir ?? project.root;
  const own = new Set(model.files.flatMap(({ path, language }) => (language === 'data' ? [] : path)));
  const traced = results.flatMap(({ trace, payload }) =>
    (trace?.reads ?? []).flatMap(({ kind, name }) => {
      if (kind === 'variable' || kind === 'field' || own.has(name.replace(PROJECT, () => root))) return [];
      if (name === payload.transcript_path || name === payload.agent_transcript_path)
        return "the conversation's transcript";
      const isNamed = JSON.stringify(payload.tool_input ?? {}).includes(basename(name));
      return isNamed && !model.code.includes(basename(name)) ? 'the file that the tool call names' : name;
    }),
  );
  const decoys = watched.flatMap((result) => observationOf(result).reads);
  const names = distinct([...decoys, ...traced].map(plain)).sort();
  return [...names.filter((name) => name.startsWith('~')), ...names.filter((name) => !name.startsWith('~'))];
}

function startsOf({ results }: Campaign, watched: RunResult[]): Start[] {
  const started = [...results, ...watched].flatMap(({ trace, execution }) => [
    ...execution.calls.map(({ program, args }) => [program, ...args]),
    ...(trace?.programs ?? []).flatMap(({ argv, asked }) => (asked ? [] : [argv])),
  ]);
  const programOf = ([program = '']: string[]): string => plain(program);
  const starts = groupBy(started, programOf).map((calls) => ({
    program: programOf(calls[0] ?? []),
    // Calls that begin alike mostly differ in the input alone.
    commands: distinct(calls, ([, first]) => first)
      .slice(0, COMMANDS_A_PROGRAM)
      .map((argv) => argv.map((word) => quote(plain(word))).join(' ')),
  }));
  return starts.sort((a, b) => a.program.localeCompare(b.program, 'en'));
}

/** Libraries ask for many of their own, and a shell's own variables are in lower case. */
function variablesOf({ results, model }: Campaign): string[] {
  const reads = results.flatMap(({ trace }) => trace?.reads ?? []);
  const names = distinct(reads.filter(({ kind }) => kind === 'variable').map(({ name }) => name));
  return names.filter((name) => /^[A-Z]/.test(name) && model.code.includes(name)).sort();
}
