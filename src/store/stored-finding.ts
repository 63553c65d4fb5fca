import * as v from 'valibot';
import { beforeField, payloadFields, sceneFields, transcriptField } from '../inputs/input-schema.ts';
import type { Input } from '../inputs/types.ts';
import { findingId } from '../result/id.ts';
import { SEVERITIES } from '../result/severity.ts';
import type { Finding, Report } from '../result/types.ts';
import { parseDocument, readDocument } from '../support/json/document.ts';
import { validate } from '../support/json/validate.ts';

/** In version 1 an id had no decision in it. */
const VERSION = 2;

const storedInput = v.object({
  event: v.string(),
  fields: payloadFields,
  scene: v.optional(v.object(sceneFields)),
  transcript: transcriptField,
  before: beforeField,
});

const storedFile = v.object({
  version: v.picklist([1, VERSION]),
  findings: v.array(
    v.looseObject({
      id: v.pipe(v.string(), v.nonEmpty('An id must not be empty.')),
      rule: v.string(),
      file: v.string(),
      hook: v.nullable(v.string()),
      wiredIn: v.optional(v.string()),
      message: v.string(),
      foundBy: v.string(),
      anyDecision: v.optional(v.boolean()),
      cause: v.optional(v.string()),
      severity: v.optional(v.picklist(SEVERITIES)),
      fix: v.optional(v.string()),
      input: v.optional(storedInput),
      refused: v.optional(storedInput),
    }),
  ),
});

interface BareFinding extends Pick<Finding, 'id' | 'rule' | 'file' | 'hook' | 'message'> {
  /** The file that wires its hook. */
  wiredIn?: string;
  /** The command that made it. */
  foundBy: string;
  /** It comes from version 1, and stands for its cause in every decision of the hook. */
  anyDecision?: boolean;
}

/** A finding as the baseline and the saved findings hold it: without a line number, which would soon be wrong. */
export interface StoredFinding extends BareFinding, Partial<Pick<Finding, 'cause' | 'severity' | 'fix'>> {
  input?: Input;
  refused?: Input;
}

export function storedFindings(report: Report): StoredFinding[] {
  const wiringFiles = new Map(report.hooks.map(({ id, wiring }) => [id, wiring?.file]));
  return report.findings.map((found) => {
    const { event, scene, transcript, before, input, refused, cause, severity, fix } = found;
    const bare = withoutInputs({ ...found, wiredIn: wiringFiles.get(found.hook ?? ''), foundBy: report.command });
    if (!event || !input) return bare;
    const whole = (fields: Input['fields']): Input => ({ event, fields, scene, transcript, before });
    const finding = { ...bare, cause, severity, fix, input: whole(input), refused: refused && whole(refused) };
    return canBeRead(finding) ? finding : bare;
  });
}

export function withoutInputs({
  id,
  rule,
  file,
  hook,
  wiredIn,
  message,
  foundBy,
  anyDecision,
}: BareFinding): BareFinding {
  return { id, rule, file, hook, wiredIn, message, foundBy, anyDecision };
}

/** Each refused input comes before the one that slipped by. */
export function inputsOf(findings: StoredFinding[]): Input[] {
  return findings.flatMap(({ refused, input }) => [refused, input].filter((given) => given !== undefined));
}

/** The findings in a stored file, or undefined if it does not exist. `file` is its name in messages. */
export function readStored(path: string, file: string): StoredFinding[] | undefined {
  const document = readDocument(path, file);
  if (!document) return undefined;
  const { version, findings } = validate(document, storedFile, VERSION);
  return findings.map((finding) => (version === 1 ? { ...finding, anyDecision: true } : finding) as StoredFinding);
}

/** A test of whether one of the entries stands for a finding. */
export function standsFor(entries: StoredFinding[]): (finding: Identified) => boolean {
  const ids = new Set(entries.map(({ id }) => id));
  const broad = new Set(entries.flatMap(({ id, anyDecision }) => (anyDecision ? id : [])));
  return (finding) => ids.has(finding.id) || broad.has(idOfCause(finding));
}

/** A test of whether an entry stands for one of the findings. */
export function occursIn(findings: Identified[]): (entry: StoredFinding) => boolean {
  const [ids, broad] = [new Set(findings.map(({ id }) => id)), new Set(findings.map(idOfCause))];
  return ({ id, anyDecision }) => (anyDecision ? broad : ids).has(id);
}

type Identified = Pick<StoredFinding, 'id' | 'rule' | 'hook' | 'file' | 'cause'>;

function idOfCause({ cause, ...finding }: Identified): string {
  return cause === undefined ? finding.id : findingId({ ...finding, cause });
}

export function formatStored(findings: StoredFinding[]): string {
  return `${JSON.stringify({ version: VERSION, findings }, null, 2)}\n`;
}

export function storedBytes(finding: StoredFinding): number {
  return Buffer.byteLength(formatStored([finding]));
}

/** One input that the reader refuses, for its depth or its paths, would spoil the whole file. */
function canBeRead(finding: StoredFinding): boolean {
  try {
    return v.is(storedFile, parseDocument(formatStored([finding]), finding.id).value);
  } catch {
    return false;
  }
}
