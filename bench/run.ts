// npm run bench -- [--time SECONDS] [--collection PATH]... [--release PATH] [PART...]
import { availableParallelism } from 'node:os';
import { parseArgs } from 'node:util';
import { committing } from './committing.ts';
import { defaultRun } from './default-run.ts';
import { fuzzing } from './fuzzing.ts';
import { history } from './history.ts';
import type { Row } from './measure.ts';
import { growing, starting } from './scaling.ts';

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    time: { type: 'string', default: '20' },
    collection: { type: 'string', multiple: true, default: [] },
    release: { type: 'string' },
  },
});

const parts: Record<string, () => Iterable<Row | string> | AsyncIterable<Row>> = {
  fuzzing: () => fuzzing(values.time),
  committing: () =>
    values.collection[0]
      ? committing(values.collection[0])
      : ['Self-tests and --changed: left out. Name a checkout of marked hooks with --collection.'],
  history,
  default: () =>
    values.release
      ? defaultRun(values.release, values.collection)
      : ['The default run: left out. Name a built checkout of the last release with --release.'],
  starting,
  growing,
};

console.log(`Node ${process.version}, ${availableParallelism()} cores\n`);
console.log('| what | compared with | ours | theirs | ratio | goal | met |\n|---|---|---|---|---|---|---|');
const remarks: string[] = [];
for (const name of positionals.length > 0 ? positionals : Object.keys(parts)) {
  for await (const row of parts[name]?.() ?? [`There is no part ${name}.`]) {
    if (typeof row === 'string') remarks.push(row);
    else
      console.log(
        `| ${[row.what, row.against, row.ours, row.theirs, `${row.ratio.toFixed(1)}x`, row.goal, row.met ? 'yes' : 'no'].join(' | ')} |`,
      );
  }
}
for (const remark of remarks) console.log(`\n${remark}`);
