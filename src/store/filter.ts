import { memoize } from 'es-toolkit';
import type { Project } from '../discover/types.ts';
import type { Finding } from '../result/types.ts';
import { rulesIgnoredAt, rulesIgnoredFor } from './ignore-comments.ts';
import { type Settings, settingsFor } from './settings.ts';

/** The findings that the user wants to see, at the levels that they chose. */
export function applySettings(findings: Finding[], settings: Settings, project: Project): Finding[] {
  const hooks = new Map(project.hooks.map((hook) => [hook.id, hook]));
  const ignoredFor = memoize(rulesIgnoredFor);
  return findings.flatMap((finding) => {
    const hook = hooks.get(finding.hook ?? '');
    const level = (hook ? settingsFor(settings, hook) : settings).rules[finding.rule] ?? finding.severity;
    const file = project.wiringFiles.find((each) => each.file === finding.file);
    const ignored = hook ? ignoredFor(hook) : file && rulesIgnoredAt(file, finding.line);
    const isSilenced = ignored?.includes(finding.rule);
    if (level === 'off' || isSilenced || settings.ignores(finding.file)) return [];
    return [{ ...finding, severity: level }];
  });
}
