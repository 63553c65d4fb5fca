import { duplicateKey } from '../protocol/wiring/active.ts';
import { late } from '../support/system/late.ts';
import type { Hook } from './types.ts';

type Unnamed = Omit<Hook, 'id'>;

/** Names each hook by its event and script. Hooks that share those are told apart by their wiring, not by their order. */
export function withIds(hooks: Unnamed[]): Hook[] {
  const namesakes = new Map<string, number>();
  const count = (name: string): number => namesakes.set(name, (namesakes.get(name) ?? 0) + 1).get(name) ?? 0;
  for (const hook of hooks) count(plainName(hook));
  return hooks.map((hook) => {
    const name = plainName(hook);
    if (namesakes.get(name) === 1) return { id: name, ...hook };
    const id = `${name}@${fingerprint(hook)}`;
    const copy = count(id);
    return { id: copy === 1 ? id : `${id}-${copy}`, ...hook };
  });
}

function plainName({ script, wiring }: Unnamed): string {
  if (!wiring) return script?.file ?? '';
  return `${wiring.event}:${script?.file ?? wiring.missingScript ?? wiring.in.file}`;
}

function fingerprint({ wiring }: Unnamed): string {
  const facts = wiring ? duplicateKey(wiring.handler, `${wiring.in.file} ${wiring.matcher ?? ''}`) : '';
  return late('node:crypto').hash('sha256', facts).slice(0, 6);
}
