import { expect, test } from 'vitest';
import { render } from '../../../src/report/formats/lcov.ts';
import { cli, makeProject } from '../../helpers/project.ts';
import { aHook, aReport } from '../../helpers/report.ts';

test('gives the lines that ran, and each decision as a branch', async () => {
  const script = `#!/bin/bash
if [[ $(cat) == *launch-codes* ]]; then
  echo 'Not those.' >&2; exit 2
fi
if [[ $(uname) == Plan9 ]]; then
  echo 'Not here.' >&2; exit 2
fi
`;
  const { stdout } = await cli(makeProject({ wire: { event: 'UserPromptSubmit' }, script }), ['--format', 'lcov']);
  expect(stdout.split('\n')).toEqual([
    'SF:.claude/hooks/hook',
    ...['BRDA:2,0,0,1', 'BRDA:6,0,1,0', 'BRF:2', 'BRH:1'],
    ...['DA:2,1', 'DA:3,1', 'DA:5,1', 'DA:6,0', 'LF:4', 'LH:3'],
    'end_of_record',
  ]);
});

test('a file that two hooks share is one record, with its path from the top of the repository', () => {
  const file = 'lib\nDA:9,9.sh';
  const hook = (reached, missed) => aHook({ coverage: { files: [{ file, reached, missed }], sites: [] } });
  const hooks = [hook([1], [2, 3]), hook([2], [1, 3]), aHook()];
  expect(render(aReport({ hooks, folder: 'app' }))).toBe(
    'SF:app/lib DA:9,9.sh\nBRF:0\nBRH:0\nDA:1,1\nDA:2,1\nDA:3,0\nLF:3\nLH:2\nend_of_record\n',
  );
});
