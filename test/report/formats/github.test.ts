import { expect, test } from 'vitest';
import { render } from '../../../src/report/formats/github.ts';
import { jobSummary } from '../../../src/report/formats/github-summary.ts';
import { aFinding, aReport, HOSTILE, reportFullOf } from '../../helpers/report.ts';

/** The lines that the runner would act on: it takes `::` at the start of a line and `##[` anywhere, unless paused. */
function commandsIn(log) {
  let resume = '';
  return log.split(/\r\n|[\r\n]/).filter((line) => {
    if (resume) {
      if (line === resume) resume = '';
      return false;
    }
    if (line.startsWith('::stop-commands::')) resume = `::${line.split('::')[2]}::`;
    return !resume && /^\s*::|##\[/.test(line);
  });
}

test('each finding is one annotation, after the readable report', () => {
  const log = render(aReport({ findings: [aFinding({ severity: 'note', file: 'a,b:c%.sh' })] }));
  expect(log).toMatch(/^::stop-commands::\w+\n[\s\S]*It slips by\./);
  expect(commandsIn(log)).toEqual([
    '::notice file=a%2Cb%3Ac%25.sh,line=3,col=1,title=guard/bypass::It slips by.%0Arefused: git push%0Apassed: env git push' +
      '%0Afix: Parse the command.%0Aagain: hook-selftests fire PreToolUse',
  ]);
});

test("a hook's text issues no command", () => {
  const commands = commandsIn(render(reportFullOf(HOSTILE)));
  expect(commands).toEqual([expect.stringMatching(/^::error file=[^:,]+,line=3,col=1,title=guard\/bypass::/)]);
  expect(commands[0]).toContain('%250A');
});

test('in the summary, hostile text is fenced or escaped', () => {
  const outside = jobSummary(reportFullOf(HOSTILE)).replace(/^(`{4,})\n[\s\S]*?^\1$/gm, '');
  expect(outside).toContain('\\<script\\>');
  expect(outside.replace(/\\./g, '')).not.toMatch(/[<[\]]|```/);
});

test('the summary stays within the size that GitHub takes', () => {
  const findings = Array.from({ length: 400 }, () => aFinding({ output: 'é'.repeat(3000) }));
  const summary = jobSummary(aReport({ findings }));
  expect(Buffer.byteLength(summary)).toBeLessThan(1024 * 1024);
  expect(summary).toMatch(/```\n\nThe rest is too long for a summary/);
});
