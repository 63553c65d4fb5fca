import { packageFile } from '../src/package-files.ts';
import { greeter } from './guards.ts';
import { BIN, makeProject, median, type Row, scratch, seconds, timed, wiring } from './measure.ts';

const PRINT_PEAK = `data:text/javascript,process.on('exit', () => console.error(process.resourceUsage().maxRSS))`;

/** Here the ratio is how many times as long ours takes. */
export function* starting(): Iterable<Row> {
  const theirs = median(21, () => timed(process.execPath, ['-e', ''], scratch).ms);
  for (const args of [['--version'], ['list']]) {
    const ours = median(21, () => timed(process.execPath, [BIN, ...args], packageFile('examples')).ms);
    const ratio = ours / theirs;
    yield {
      what: `\`${args[0]}\``,
      against: "`node -e ''`",
      ours: seconds(ours),
      theirs: seconds(theirs),
      ratio,
      goal: 'at most 3x as long',
      met: ratio <= 3,
    };
  }
}

export function* growing(): Iterable<Row> {
  const [few, many] = [checkHooks(40), checkHooks(400)];
  const ratio = many.ms / few.ms;
  yield {
    what: 'the default run on 400 hooks',
    against: '40 hooks',
    ours: `${seconds(many.ms)}, ${many.megabytes} MB`,
    theirs: seconds(few.ms),
    ratio,
    goal: 'at most 11x as long, under 300 MB',
    met: ratio <= 11 && many.megabytes < 300,
  };
}

function checkHooks(count: number): { ms: number; megabytes: number } {
  const files = Object.fromEntries(Array.from({ length: count }, (_, index) => [`hooks/${index}.sh`, greeter(index)]));
  const commands = Object.keys(files).map((file) => `"$CLAUDE_PROJECT_DIR"/${file}`);
  const root = makeProject(`hooks-${count}`, { ...files, ...wiring('SessionStart', commands) });
  const { ms, stderr } = timed(process.execPath, ['--import', PRINT_PEAK, BIN], root);
  return { ms, megabytes: Math.round(Number(stderr) / 1024) };
}
