import { discover } from '../../src/discover/discover.ts';
import { mendsFor } from '../../src/fix/mends/index.ts';
import { RULES } from '../../src/rules/index.ts';
import { placesIn } from '../../src/support/text/place.ts';
import { applyEdits } from '../../src/support/text/spans.ts';
import { makeProject } from '../helpers/project.ts';

export function projectOf(example) {
  return discover({ cwd: makeProject(example, { withGit: false }) });
}

/** The text of the file after the best mend, or undefined where there is none. */
export function afterMend(problem) {
  const [mend] = mendsFor(problem);
  return mend && applyEdits(mend.change.source, mend.change.edits);
}

/** For the first finding of a rule that only reads files. */
export function afterStaticMend(example, id) {
  const project = projectOf(example);
  const rule = RULES.find((one) => one.id === id);
  const [{ hook, place, cause, severity = rule.severity }] = rule.inspect(project, project.hooks);
  return afterMend({ project, hook, finding: { rule: id, cause, severity, ...place } });
}

/** For a finding that only a run would give. It points at the text `at`. */
export function afterScriptMend(script, { event = 'PreToolUse', at = '', ...finding }) {
  // Only its name tells the language of a script that starts with a byte order mark.
  const inPython = { wire: { event, handler: { command: 'python3 hook.py' } }, files: { 'hook.py': script } };
  const project = projectOf(script.startsWith('\uFEFF') ? inPython : { wire: { event }, script });
  const [hook] = project.hooks;
  const place = placesIn(hook.script)(script.indexOf(at));
  return afterMend({ project, hook, finding: { severity: 'error', message: '', ...place, ...finding } });
}

/** For such a finding about a command string. Returns the new string. */
export function afterCommandMend(command, { event = 'PreToolUse', files, ...finding }) {
  const project = projectOf({ wire: { event, handler: { command } }, script: '#!/bin/sh\n', files });
  const [hook] = project.hooks;
  const text = afterMend({
    project,
    hook,
    finding: { severity: 'error', message: '', ...hook.wiring.place, ...finding },
  });
  return text && JSON.parse(text).hooks[event][0].hooks[0].command;
}
