import type { Hook, Project } from '../discover/types.ts';
import { controlInput, targetOf } from '../exec/target.ts';
import { fireIn } from '../fire/fire-in.ts';
import type { ClientOpinion } from '../fire/types.ts';
import type { Input } from '../inputs/types.ts';
import type { Finding } from '../result/types.ts';
import type { Sandbox } from '../sandbox/types.ts';
import { withClient } from './open.ts';
import { secondOpinion } from './second-opinion.ts';
import { isInWholeWiring } from './wiring.ts';

export interface ConfirmOptions {
  project: Project;
  sandbox: Sandbox;
  /** The path of a Claude Code binary. */
  client: string;
  signal?: AbortSignal;
}

interface Experiment {
  input: Input;
  /** Without it, the client loads the project's files itself. */
  hook?: string;
}

/** The rules whose claim is about what the client does with one answer. */
const ON_ANSWERS = /^(answer\/|guard\/|input\/(crash|phantom)|portable\/shell)/;

/** Plays each finding with the real client. One that the client contradicts becomes a note, and says so. */
export function confirmFindings(
  findings: Finding[],
  { project, sandbox, client, signal }: ConfirmOptions,
): Promise<Finding[]> {
  return withClient(client, project, { backend: sandbox.backend, signal }, (real) => {
    const opinionOn = async ({ input, hook }: Experiment): Promise<ClientOpinion & { effect: string }> => {
      const modelled = await fireIn(sandbox, project, input, { hook });
      const { effect, client } = await secondOpinion(real, project, input, modelled, { hook });
      return { version: real.version, result: 'not-tried', ...client, effect };
    };
    return Promise.all(
      findings.map(async (finding) => {
        const opinions = await Promise.all(experimentsFor(finding, project).map(opinionOn));
        const dissent = opinions.find(({ result }) => result === 'disagrees');
        if (dissent) {
          const message = `${finding.message} But Claude Code ${real.version} disagrees: its effect is ${dissent.effect}, and ${dissent.why}.`;
          return { ...finding, client: 'disagrees', severity: 'note', message };
        }
        const isConfirmed = opinions.length > 0 && opinions.every(({ result }) => result === 'agrees');
        return isConfirmed ? { ...finding, client: 'confirmed' } : finding;
      }),
    );
  });
}

function experimentsFor(finding: Finding, project: Project): Experiment[] {
  const { rule, hook, event, input, refused, scene, transcript } = finding;
  if (rule === 'wiring/invalid') return onDroppedHandler(finding, project);
  if (!ON_ANSWERS.test(rule) || finding.before || !hook || !event || !input) return [];
  return [input, refused].flatMap((fields) => (fields ? { hook, input: { event, fields, scene, transcript } } : []));
}

/** An event that a handler would get, were it not dropped. */
function onDroppedHandler({ file, line }: Finding, project: Project): Experiment[] {
  const distance = ({ wiring }: Hook): number => Math.abs((wiring?.place.line ?? 0) - line);
  const [hook] = project.hooks
    .filter(({ wiring }) => wiring?.inactive && wiring.in.file === file && !wiring.handler.if)
    .filter(({ wiring }) => wiring && isInWholeWiring(wiring.in, project))
    .sort((a, b) => distance(a) - distance(b));
  const target = hook && targetOf(hook, '', [], {});
  return target ? [{ input: controlInput(target, hook) }] : [];
}
