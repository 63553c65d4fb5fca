import type { Project } from '../discover/types.ts';
import type { Finding } from '../result/types.ts';
import { type Settings, settingsFor } from './settings.ts';

const IGNORE_COMMENT = /(?:#|\/\/|\/\*|--)[ \t]*hook-selftests:[ \t]*ignore((?:[ \t,]+[a-z]+\/[a-z-]+)+)/g;

/** The findings that the user wants to see, at the levels that they chose. */
export function applySettings(findings: Finding[], settings: Settings, project: Project): Finding[] {
  const hooks = new Map(project.hooks.map((hook) => [hook.id, hook]));
  const wiringSources = new Map(project.wiringFiles.map(({ file, source }) => [file, source]));
  return findings.flatMap((finding) => {
    const hook = hooks.get(finding.hook ?? '');
    const level = (hook ? settingsFor(settings, hook) : settings).rules[finding.rule] ?? finding.severity;
    const sources = [hook?.script?.source, wiringSources.get(hook?.wiring?.in.file ?? finding.file)];
    const isSilenced = sources.some((source = '') => rulesIgnoredIn(source).includes(finding.rule));
    if (level === 'off' || isSilenced || settings.ignores(finding.file)) return [];
    return [{ ...finding, severity: level }];
  });
}

function rulesIgnoredIn(source: string): string[] {
  return [...source.matchAll(IGNORE_COMMENT)].flatMap(([, rules = '']) => rules.split(/[ \t,]+/));
}
