import { hash } from 'node:crypto';
import type { Finding, Report } from '../../result/types.ts';
import { inert } from '../../support/text/inert.ts';
import { findingText } from '../evidence.ts';
import { pathFromTop } from '../path-from-top.ts';
import { render as renderText } from './text.ts';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** The text report, during which the runner obeys no workflow command, then an annotation for each finding. */
export function render(report: Report): string {
  const text = renderText(report).trimEnd();
  // No text can hold its own digest, so no hook can end the pause.
  const token = hash('sha256', text);
  const failure = report.sandboxFailure ? [`::error title=No sandbox::${escapeData(report.sandboxFailure)}`] : [];
  const annotations = report.findings.map((finding) => annotation(finding, pathFromTop(finding.file, report)));
  return [`::stop-commands::${token}`, text, `::${token}::`, ...failure, ...annotations, ''].join('\n');
}

function annotation(finding: Finding, file: string): string {
  const { severity, line, column, rule } = finding;
  const properties = `file=${escapeProperty(file)},line=${line},col=${column},title=${escapeProperty(rule)}`;
  return `::${COMMANDS[severity]} ${properties}::${escapeData(findingText(finding))}`;
}

function escapeData(text: string): string {
  return inert(text).replace(/[%\n]/g, encodeURIComponent);
}

function escapeProperty(text: string): string {
  return escapeData(text).replace(/[:,]/g, encodeURIComponent);
}
