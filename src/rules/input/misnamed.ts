import type { Phantom } from '../../inputs/phantoms.ts';
import type { Diagnostic } from '../types.ts';

/** The words for data that the hook looks for under a wrong name. */
export function misnamed({ name, kind, real }: Phantom): Diagnostic {
  return {
    cause: name,
    message: `${kind === 'variable' ? `The client sets no variable ${name}` : `The payload has no field ${name}`}, so the hook never sees that data.`,
    fix: `Read ${real ? `.${real} from ` : ''}the JSON on stdin${kind === 'variable' ? `, as in: jq -r .${real}` : ''}.`,
    names: name.split('.').at(-1),
  };
}
