import fc from 'fast-check';
import type { JsonObject } from '../protocol/types.ts';
import { overlay } from '../support/json/values.ts';
import type { Corpus } from './corpus/load.ts';
import { eventTemplate, toolTemplate } from './payload/templates.ts';
import { formsOf, plainInput } from './plain.ts';
import { inputFor, kindsFor } from './subjects.ts';
import type { Input, Subject } from './types.ts';
import { SUBAGENT, variationsOf } from './variations.ts';

export const PERMISSION_MODES = ['plan', 'acceptEdits', 'bypassPermissions', 'auto', 'dontAsk'];

/** Harmless inputs that the client can really send. They shrink towards the plain one. */
export function inputArbitrary(
  event: string,
  tool: string | undefined,
  corpus: Corpus,
  matcher?: string,
): fc.Arbitrary<Input> {
  const { during } = eventTemplate(event);
  const plain = plainInput(event, tool, matcher);
  const optional = (tool ? (toolTemplate(tool).optional ?? []) : []).map((tool_input) => ({ tool_input }));
  const modes = PERMISSION_MODES.map((permission_mode) => ({ permission_mode }));
  const layers = [formsOf(event, matcher), optional, during === 'turn' ? modes : [], tool ? [SUBAGENT] : []];
  const setting = fc.record(
    {
      scene: fc.constantFrom({ dirty: true }, { branch: 'feature/parser' }, { dirty: true, branch: 'fix-7' }),
      transcript: fc.constant('long' as const),
    },
    { requiredKeys: [], noNullPrototype: true },
  );
  return fc
    .tuple(actionArbitrary(plain, corpus), setting, ...layers.map(sometimes))
    .map(([action, { scene, transcript }, ...chosen]) => ({
      ...action,
      fields: [plain.fields, ...chosen, action === plain ? {} : action.fields].reduce(overlay),
      ...(scene && { scene }),
      ...(transcript && during !== 'start' && { transcript }),
    }));
}

function actionArbitrary(plain: Input, corpus: Corpus): fc.Arbitrary<Input> {
  const {
    event,
    fields: { tool_name: tool },
  } = plain;
  const ofKind = (kind: Subject['kind']): Subject[] => corpus.ordinary.filter((subject) => subject.kind === kind);
  const pools = kindsFor(event, tool)
    // A FileChanged matcher has already chosen the file.
    .filter((kind) => kind !== 'path' || plain.fields.file_path === undefined)
    .map(ofKind)
    .filter((pool) => pool.length > 0);
  const actions = pools.map((pool) => fc.constantFrom(...pool).map((one) => inputFor(event, tool, one) ?? plain));
  return fc
    .oneof({ withCrossShrink: true }, fc.constant(plain), ...actions.map((arbitrary) => ({ arbitrary, weight: 5 })))
    .chain((action) => fc.oneof(fc.constant(action), fc.constantFrom(action, ...variationsOf(action))));
}

function sometimes(choices: JsonObject[]): fc.Arbitrary<JsonObject> {
  return fc.oneof(
    { withCrossShrink: true },
    { arbitrary: fc.constant({}), weight: 2 },
    fc.constantFrom({}, ...choices),
  );
}
