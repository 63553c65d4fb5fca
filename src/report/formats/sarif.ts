import type { ArtifactLocation, Invocation, Log, ReportingDescriptor, Result } from 'sarif';
import { packageVersion } from '../../package-files.ts';
import type { Finding, Report } from '../../result/types.ts';
import { RULES } from '../../rules/index.ts';
import type { Rule } from '../../rules/types.ts';
import { inert } from '../../support/text/inert.ts';
import { caveatsOf } from '../caveats.ts';
import { findingText } from '../evidence.ts';
import { pathFromTop } from '../path-from-top.ts';
import { rulePage } from '../rule-page.ts';

export function render(report: Report): string {
  const log: Log = {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'hook-selftests', semanticVersion: packageVersion(), rules: RULES.map(descriptorOf) } },
        invocations: [invocationOf(report)],
        columnKind: 'utf16CodeUnits',
        results: report.findings.map((finding) => ({
          ...resultOf(finding, pathFromTop(finding.file, report)),
          ...fixesOf(finding, report),
        })),
      },
    ],
  };
  return `${JSON.stringify(log, null, 2)}\n`;
}

function descriptorOf(rule: Rule): ReportingDescriptor {
  const { id, severity, summary, about } = rule;
  return {
    id,
    shortDescription: { text: summary },
    fullDescription: { text: summary },
    help: { text: about, markdown: rulePage(rule) },
    defaultConfiguration: { level: severity },
    properties: { tags: id.split('/').slice(0, 1) },
  };
}

function invocationOf(report: Report): Invocation {
  const unfinished = report.hooks.filter(({ status }) => status !== 'checked');
  const notes = [...caveatsOf(report), ...unfinished.map(({ id, status, why }) => `${id}: ${why ?? status}`)];
  return {
    executionSuccessful: !report.sandboxFailure && !report.interrupted,
    toolExecutionNotifications: notes.map((note) => ({ level: 'note', message: { text: messageText(note) } })),
  };
}

function resultOf(finding: Finding, file: string): Result {
  const { id, rule, severity, line, column, hook, reproduce } = finding;
  // The escapes of a message would spoil a command with braces in it.
  const again = messageText(reproduce) === reproduce ? reproduce : `hook-selftests replay ${id}`;
  const region = { startLine: line, startColumn: column, endLine: line };
  return {
    ruleId: rule,
    ruleIndex: RULES.findIndex((known) => known.id === rule),
    level: severity,
    message: { text: messageText(findingText({ ...finding, reproduce: again })) },
    locations: [{ physicalLocation: { artifactLocation: artifactOf(file), region } }],
    // This is the one key by which GitHub tells alerts apart.
    partialFingerprints: { primaryLocationLineHash: id },
    properties: { hook, reproduce },
  };
}

/** SARIF has no way to change a file's mode. */
function fixesOf({ mend }: Finding, report: Report): Pick<Result, 'fixes'> {
  if (!mend?.edits.length) return {};
  const replacements = mend.edits.map(({ line, column, endLine, endColumn, text }) => ({
    deletedRegion: { startLine: line, startColumn: column, endLine, endColumn },
    insertedContent: { text },
  }));
  const artifactChanges = [{ artifactLocation: artifactOf(pathFromTop(mend.file, report)), replacements }];
  return { fixes: [{ description: { text: messageText(mend.description) }, artifactChanges }] };
}

function artifactOf(file: string): ArtifactLocation {
  const uri = file.split('/').map(encodeURIComponent).join('/');
  if (uri.startsWith('/')) return { uri: `file://${uri}` };
  return uri.startsWith('~/') ? { uri: uri.slice(2), uriBaseId: 'HOME' } : { uri, uriBaseId: '%SRCROOT%' };
}

/** In a SARIF message, braces make a placeholder and `[text](target)` makes a link. */
function messageText(text: string): string {
  return inert(text).replace(/[{}]/g, '$&$&').replaceAll('](', '\\]\\(');
}
