import type { Hook } from '../../discover/types.ts';
import type { Obstacle } from '../../engine/types.ts';
import { failsUnderSh } from '../portable/shell.ts';
import type { Observation, Rule } from '../types.ts';
import { faultBehind } from './cannot-start.ts';
import { startFault } from './start-faults.ts';

export const notRun: Rule = {
  id: 'wiring/not-run',
  severity: 'warning',
  summary: 'The hook could not be tried here, so nothing is known about it.',
  about: `Each hook first gets a harmless input. If that shows that it needs a program which this machine lacks, the
network, or a script outside the project, it is neither passed nor failed: it may work well where it is used.`,
  example: {
    fires: { wire: { event: 'Notification', handler: { command: 'house-chime --soft' } } },
    mended: { wire: { event: 'Notification', handler: { command: 'cat >/dev/null' } } },
  },
  judgeObstacle(obstacle: Obstacle, hook: Hook): Observation | undefined {
    const { wiring } = hook;
    if (faultBehind(obstacle, hook) || (wiring && (startFault(wiring) || failsUnderSh(wiring)))) return undefined;
    const [why, fix] = explain(obstacle, hook) ?? [];
    if (!why || !fix) return undefined;
    return {
      cause: `${obstacle.kind} ${obstacle.name ?? ''}`,
      message: `This hook was not checked: ${why}.`,
      fix,
      place: obstacle.kind === 'outside' || obstacle.kind === 'missing-script' ? wiring?.place : undefined,
      clues: obstacle.name ? [obstacle.name] : [],
      output: obstacle.trial?.execution.stderr,
    };
  },
};

function explain({ kind, name, trial }: Obstacle, { wiring }: Hook): [why: string, fix: string] | undefined {
  const outside = wiring?.outsideScript ?? name ?? 'its script';
  switch (kind) {
    case 'missing-program':
      return [
        `it needs ${name ?? 'a program'}, which this machine lacks`,
        'Install that, or check the hook where it is used.',
      ];
    case 'network':
      return [
        'it needs the network, and the sandbox has none',
        'If it only fetches its dependencies, run it once by hand so that they are cached.',
      ];
    case 'missing-script':
      return [`${name ?? wiring?.missingScript} is not there yet`, 'Build or install it first.'];
    case 'outside':
      return outside.startsWith('~/.claude/')
        ? [`${outside} lies outside the project`, 'Add --user, or move the script into the project.']
        : [`${outside} is not part of the project`, 'Move the script into the project, or check it where it lies.'];
    case 'mishap':
      return [
        `the sandbox had to end it on a harmless input (${trial?.execution.mishap ?? name})`,
        'Find what makes it run away.',
      ];
    default:
      return undefined;
  }
}
