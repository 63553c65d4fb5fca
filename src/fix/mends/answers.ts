import { factsOf } from '../../protocol/events.ts';
import { applyEdits, contains, type Edit, textOf } from '../../support/text/spans.ts';
import type { Member, ObjectLiteral } from '../code/types.ts';
import { insertion, nested, removal, replacement, separatorAt } from '../layout.ts';
import type { Mend, Problem } from '../types.ts';
import { nearest, type Site, sitesOf } from './site.ts';

const WRAPPER = 'hookSpecificOutput';
const REASON = 'permissionDecisionReason';
/** The word for a refusal that each key takes. */
const REFUSALS: Record<string, string> = { decision: 'block', permissionDecision: 'deny', behavior: 'deny' };

type ObjectMender = (object: ObjectLiteral, site: Site, event: string) => Mend[];

/** JSON whose keys or words the client drops. */
export function* properAnswer(problem: Problem): Iterable<Mend> {
  const event = problem.hook?.wiring?.event;
  if (!event) return;
  const menders: ObjectMender[] = [inWrapper, withEventName, withRightWord, withReasonKey];
  for (const site of sitesOf(problem)) {
    for (const mender of menders) {
      const faulty = site.code.objects.filter((object) => mender(object, site, event).length > 0);
      yield* nearest(site, faulty).flatMap((object) => mender(object, site, event));
    }
  }
}

function inWrapper(object: ObjectLiteral, site: Site, event: string): Mend[] {
  const { source } = site.file;
  const { output = {} } = factsOf(event);
  const belongs = ({ name }: Member): boolean => name !== 'decision' && name in output;
  if (!object.members.some(belongs) || isInWrapper(object, site) || memberOf(object, WRAPPER)) return [];
  const reason = strayReason(object);
  const moved = object.members.filter(
    (member) => belongs(member) || member === reason || member.name === 'hookEventName',
  );
  const span = { start: moved[0]?.start ?? 0, end: moved.at(-1)?.end ?? 0 };
  if (object.members.some((member) => contains(span, member) && !moved.includes(member))) return [];

  const edits = [...eventName(object, source, event, moved[0]), ...(reason ? [renamed(object, reason, source)] : [])];
  const text = applyEdits(
    textOf(source, span),
    edits.map((edit) => ({ ...edit, start: edit.start - span.start, end: edit.end - span.start })),
  );
  const wrapped = nested(source, span, `${object.key(WRAPPER)}: {`, '}', text);
  return site.mend(`Move ${moved.find(belongs)?.name} into ${WRAPPER}`, [wrapped], 'refuses');
}

function withEventName(object: ObjectLiteral, site: Site, event: string): Mend[] {
  const edits = isInWrapper(object, site) ? eventName(object, site.file.source, event, object.members[0]) : [];
  return site.mend(`Name the event ${event} in ${WRAPPER}`, edits, 'refuses');
}

/** "approve" would switch the permission prompt off, so a word that only lets the call go on is dropped. */
function withRightWord(object: ObjectLiteral, site: Site, event: string): Mend[] {
  return object.members.flatMap((member) => {
    const { name, text = '' } = member;
    const word = REFUSALS[name];
    if (word && text !== word && /^(deny|denied|block|blocked|reject)$/i.test(text))
      return site.mend(`Refuse with "${word}"`, [replacement(member.value, object.text(word))], 'refuses');
    const meansNothing = name === 'decision' && /^(allow|continue|proceed|ok|pass)$/i.test(text);
    return meansNothing && event !== 'PermissionRequest'
      ? site.mend('Leave "decision" out', [removal(object.members, member)])
      : [];
  });
}

function withReasonKey(object: ObjectLiteral, site: Site): Mend[] {
  const reason = isInWrapper(object, site) && strayReason(object);
  return reason ? site.mend(`Give the reason as ${REASON}`, [renamed(object, reason, site.file.source)]) : [];
}

function eventName(object: ObjectLiteral, source: string, event: string, first?: Member): Edit[] {
  const named = memberOf(object, 'hookEventName');
  if (named)
    return named.text === undefined || named.text === event ? [] : [replacement(named.value, object.text(event))];
  const member = `${object.key('hookEventName')}: ${object.text(event)}`;
  return first ? [insertion(first.start, member + separatorAt(source, first))] : [];
}

function strayReason(object: ObjectLiteral): Member | undefined {
  const lacksOne = memberOf(object, 'permissionDecision') && !memberOf(object, REASON) && !memberOf(object, 'decision');
  return lacksOne ? (memberOf(object, 'reason') ?? memberOf(object, 'message')) : undefined;
}

/** In JavaScript a key may stand for its value too. */
function renamed(object: ObjectLiteral, { key, value }: Member, source: string): Edit {
  return replacement(key, object.key(REASON) + (key.start === value.start ? `: ${textOf(source, value)}` : ''));
}

/** An object that is built apart is taken to be the wrapper's, if the wrapper's value is a name. */
function isInWrapper(object: ObjectLiteral, { code, file }: Site): boolean {
  return code.objects.some((outer) => {
    const value = memberOf(outer, WRAPPER)?.value;
    if (!value) return false;
    const definitions = file.outline?.definitions.filter(({ name }) => name === textOf(file.source, value)) ?? [];
    return value.start === object.start || definitions.some(({ end }) => end === object.end);
  });
}

function memberOf({ members }: ObjectLiteral, wanted: string): Member | undefined {
  return members.find(({ name }) => name === wanted);
}
