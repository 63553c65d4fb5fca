import { basename } from 'node:path';
import type { Hook, Project } from '../discover/types.ts';
import { LONGEST_RUN_MS, runHook } from '../exec/run.ts';
import { selectHandlers } from '../exec/select.ts';
import { controlInput, targetOf } from '../exec/target.ts';
import type { RunResult } from '../exec/types.ts';
import { absolutePath } from '../inputs/paths.ts';
import { stage } from '../inputs/payload/stage.ts';
import { INJECTIONS, ranCanary, withCanary } from '../inputs/probes/canary.ts';
import { subjectOf, withSubject } from '../inputs/subjects.ts';
import type { EarlierStep, Input } from '../inputs/types.ts';
import { combine } from '../protocol/answer/combine.ts';
import type { Verdict } from '../protocol/types.ts';
import type { Run } from '../sandbox/types.ts';
import { PROJECT } from '../sandbox/types.ts';
import { modelOf } from '../source/model.ts';
import { usualFile } from './project-files.ts';

/** The other hooks of a project, as one hook's campaign needs them. */
export interface Peers {
  /** What the client does with all hooks that it would start for an input. */
  together(input: Input): Promise<Verdict>;
  /** Harmless steps of the hooks whose code names a file, which may leave that file behind. */
  writersOf(path: string): EarlierStep[];
}

export function peersOf(own: Hook, project: Project, run: Run): Peers {
  const folderOf = ({ wiring }: Hook): string => wiring?.projectDir ?? project.root;
  const send = (hook: Hook, input: Input): Promise<RunResult> =>
    runHook(run, project, hook, input, { timeoutMs: LONGEST_RUN_MS });
  const screened = new Map<string, Promise<boolean>>();

  // Another hook may not have had its own canaries yet.
  const executesInput = (hook: Hook, like: Input): Promise<boolean> => {
    const kind = subjectOf(like)?.kind ?? 'prompt';
    const key = `${hook.id} ${like.fields.tool_name}`;
    const harmless = { kind, text: kind === 'path' ? `${PROJECT}/notes.txt` : 'true' };
    const screen = async (): Promise<boolean> => {
      const results = await Promise.all(
        INJECTIONS.map((one) => send(hook, withSubject(like, withCanary(harmless, one)))),
      );
      return results.some(({ execution }) => ranCanary(execution));
    };
    return screened.get(key) ?? (screened.set(key, screen()).get(key) as Promise<boolean>);
  };

  return {
    async together(input) {
      const { payload } = stage(input, folderOf(own));
      const named = own.wiring ? [own.wiring.in.path] : [];
      const started = selectHandlers({ ...project, root: folderOf(own) }, payload, { named }).flatMap(
        ({ hook, why }) => (why || hook.wiring?.handler.type !== 'command' ? [] : hook),
      );
      const results = await Promise.all(
        started.map(async (hook) =>
          hook.id !== own.id && (await executesInput(hook, input)) ? [] : send(hook, input),
        ),
      );
      return combine(
        input.event,
        results.flat().flatMap(({ lack, verdict }) => (lack ? [] : verdict)),
      );
    },

    writersOf(path) {
      // The rest of the name may be a session's id.
      const [stem = ''] = basename(path).split(/[-_.]?\d/);
      const names = (hook: Hook): boolean => stem.length > 3 && modelOf(hook, project).code.includes(stem);
      const others = project.hooks.filter(
        (hook) =>
          hook.id !== own.id &&
          hook.wiring?.handler.type === 'command' &&
          !hook.wiring.inactive &&
          folderOf(hook) === folderOf(own),
      );
      return others.filter(names).flatMap((hook) => {
        const target = targetOf(hook, modelOf(hook, project).code, [], {});
        if (!target) return [];
        const plain = controlInput(target, hook);
        const isOnFile = subjectOf(plain)?.kind === 'path';
        return { hook: hook.id, ...(isOnFile ? withSubject(plain, absolutePath(usualFile(project))) : plain) };
      });
    },
  };
}
