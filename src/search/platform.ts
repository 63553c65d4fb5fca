import type { Comparison } from '../exec/trace/types.ts';
import type { RunResult } from '../exec/types.ts';
import type { Input } from '../inputs/types.ts';
import { STUB_FOLDER } from '../sandbox/scene.ts';
import type { Scene } from '../sandbox/types.ts';
import type { Campaign } from './campaign.ts';
import { type Goal, supply } from './goals.ts';
import { inScene } from './slots.ts';

/** How each language is told that the machine is a Mac. Its desktop programs have stand-ins on any machine. */
const MACOS: Record<string, Scene> = {
  shell: { env: { OSTYPE: 'darwin24' }, programs: { uname: { exit: 0, output: 'Darwin\n' } } },
  python: {
    env: { PYTHONPATH: STUB_FOLDER },
    files: {
      [`${STUB_FOLDER}/usercustomize.py`]:
        'import platform, subprocess, sys\nplatform.system = lambda: "Darwin"\nsys.platform = "darwin"\n',
    },
  },
  node: {
    env: { NODE_OPTIONS: `--require "${STUB_FOLDER}/macos.cjs"` },
    files: { [`${STUB_FOLDER}/macos.cjs`]: "Object.defineProperty(process, 'platform', { value: 'darwin' });\n" },
  },
};

/** Only for a hook that has never acted here, since the tools of this machine stay those of Linux. */
export function platformGoals({ input, trace }: RunResult, { decisions, model }: Campaign): Goal[] {
  const test = trace?.comparisons.find(asksForMacos);
  if (!test) return [];
  const { language } = model.files.find(({ path }) => path === test.path) ?? {};
  const scene = MACOS[language ?? 'shell'] ?? MACOS.node;
  const inputs = (): Input[] => (scene && decisions.size === 0 ? [inScene(input, scene)] : []);
  return [supply('macOS', inputs, 'blind')];
}

function asksForMacos({ written, subject = 'linux', result }: Comparison): boolean {
  return !result && /^\W*darwin\W*$/i.test(written) && /^linux/i.test(subject);
}
