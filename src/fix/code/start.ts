import type { Phantom } from '../../inputs/phantoms.ts';
import type { SourceFile } from '../../source/model.ts';
import { contains, type Span } from '../../support/text/spans.ts';

export function isOwnCode({ test }: SourceFile, span: Span): boolean {
  return !test.some((part) => contains(part, span));
}

/** The first of the statements that comes after the preamble, and after a self-test, which gets no input. */
export function firstAtWork(file: SourceFile, statements: Span[]): Span | undefined {
  const holdsTest = (statement: Span): boolean => file.test.some((part) => contains(statement, part));
  const start = Math.max(file.outline?.firstStatement ?? 0, statements.findLast(holdsTest)?.end ?? 0);
  return statements.find((statement) => statement.start >= start);
}

/** A variable holds an object or a flag as JSON, and a text as it is. */
export function holdsJson({ real }: Phantom): boolean {
  return ['', 'tool_input', 'tool_response', 'stop_hook_active'].includes(real);
}
