import { SELFTEST_VARIABLE } from '../discover/scripts/marker.ts';
import { groupBy } from '../support/lists.ts';
import type { Span } from '../support/text/spans.ts';
import { contains, textOf } from '../support/text/spans.ts';
import type { Branch, Name, Outline } from './outline.ts';

const ASKS_IF_UNSET = /-z\s|\bnot\s|!(?!=)|!==?\s*["']?(1|true)|\bis None|[^!=]===?\s*(undefined|""|'')/;

/** The parts of a script that belong to its self-test: the branch on the variable, and what only that branch uses. */
export function testBlock(source: string, outline: Outline): Span[] {
  const gates = gatesOf(source, outline);
  const spans = gates.flatMap((gate) => [gate.condition, testSide(source, gate)]);
  const usesOf = new Map(groupBy(outline.mentions, ({ name }) => name).map((uses) => [uses[0]?.name, uses]));
  const inTest = (span: Span): boolean => spans.some((test) => contains(test, span));
  const servesTestOnly = (definition: Name): boolean => {
    const uses = (usesOf.get(definition.name) ?? []).filter((use) => !contains(definition, use));
    return !inTest(definition) && uses.length > 0 && uses.every(inTest);
  };
  for (let more = outline.definitions.filter(servesTestOnly); more.length > 0; ) {
    spans.push(...more);
    more = outline.definitions.filter(servesTestOnly);
  }
  return spans;
}

function gatesOf(source: string, { branches, definitions, mentions }: Outline): Branch[] {
  const readsVariable = (span: Span): boolean => textOf(source, span).includes(SELFTEST_VARIABLE);
  const asksDirectly = branches.filter(({ condition }) => readsVariable(condition));
  const flags = definitions.filter(
    (definition) => readsVariable(definition) && !asksDirectly.some(({ condition }) => contains(definition, condition)),
  );
  const flagUses = mentions.filter((use) => flags.some(({ name }) => name === use.name));
  const gates = branches.filter(
    ({ condition }) => readsVariable(condition) || flagUses.some((use) => contains(condition, use)),
  );
  // Inside the test, the variable is mentioned again to clear it. Those are no gates.
  return gates.filter(
    (gate, index) => !gates.slice(0, index).some((outer) => contains(testSide(source, outer), gate.condition)),
  );
}

function testSide(source: string, { condition, taken, otherwise }: Branch): Span {
  return ASKS_IF_UNSET.test(textOf(source, condition).replaceAll('!!', '')) ? (otherwise ?? condition) : taken;
}
