import * as v from 'valibot';
import type { Finding, Report } from '../engine/types.ts';
import type { Input } from '../generate/types.ts';
import { readDocument } from './json-document.ts';
import { relativePath, sceneFields } from './scene-schema.ts';
import { FILE_VERSION, table, validate } from './validate.ts';

const fields = v.pipe(
  table(v.string(), v.unknown()),
  v.looseObject({ tool_name: v.nullish(v.string()), tool_input: v.nullish(table(v.string(), v.unknown())) }),
);

const input = v.object({
  event: v.string(),
  fields,
  scene: v.optional(
    v.object({
      ...sceneFields,
      spacedPath: v.optional(v.boolean()),
      links: v.optional(table(relativePath, v.string())),
      without: v.optional(v.array(v.string())),
    }),
  ),
  transcript: v.optional(v.union([v.picklist(['short', 'long', 'missing']), v.object({ text: v.string() })])),
});

const storedFile = v.object({
  version: v.literal(FILE_VERSION),
  findings: v.array(
    v.looseObject({
      id: v.pipe(v.string(), v.nonEmpty('An id must not be empty.')),
      rule: v.string(),
      file: v.string(),
      hook: v.nullable(v.string()),
      wiredIn: v.optional(v.string()),
      message: v.string(),
      foundBy: v.string(),
      input: v.optional(input),
      refused: v.optional(input),
    }),
  ),
});

/** A finding as the baseline and the saved findings hold it: without a line number, which would soon be wrong. */
export interface StoredFinding extends Pick<Finding, 'id' | 'rule' | 'file' | 'hook' | 'message'> {
  /** The file that wires its hook. */
  wiredIn?: string;
  /** The command that made it. */
  foundBy: string;
  input?: Input;
  refused?: Input;
}

export function storedFindings(report: Report): StoredFinding[] {
  const wiringFiles = new Map(report.hooks.map(({ id, wiring }) => [id, wiring?.file]));
  return report.findings.map(({ id, rule, file, hook, message, event, scene, transcript, ...finding }) => {
    const whole = (given?: Input['fields'] | null): Input | undefined => {
      const candidate = { event, fields: given, scene, transcript };
      // An input that would be refused when the file is read must not get into it.
      return v.is(input, candidate) ? (candidate as Input) : undefined;
    };
    const inputs = { input: whole(finding.input), refused: whole(finding.refused) };
    return { id, rule, file, hook, wiredIn: wiringFiles.get(hook ?? ''), message, foundBy: report.command, ...inputs };
  });
}

/** The findings in a stored file, or undefined if it does not exist. `file` is its name in messages. */
export function readStored(path: string, file: string): StoredFinding[] | undefined {
  const document = readDocument(path, file);
  return document && (validate(document, storedFile).findings as StoredFinding[]);
}

export function formatStored(findings: StoredFinding[]): string {
  return `${JSON.stringify({ version: FILE_VERSION, findings }, null, 2)}\n`;
}

export function sizeOf(finding: StoredFinding): number {
  return Buffer.byteLength(formatStored([finding]));
}
