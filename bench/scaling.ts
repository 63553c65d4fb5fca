import { packageFile } from '../src/package-files.ts';
import { greeter, tableGuard } from './guards.ts';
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
  yield tenfold(40, 'hooks', (count) => {
    const files = Object.fromEntries(
      Array.from({ length: count }, (_, index) => [`hooks/${index}.sh`, greeter(index)]),
    );
    const commands = Object.keys(files).map((file) => `"$CLAUDE_PROJECT_DIR"/${file}`);
    return { ...files, ...wiring('SessionStart', commands) };
  });
  yield tenfold(20, 'rules in one guard', (count) => ({
    'guard.py': tableGuard(count),
    ...wiring('PreToolUse', ['/usr/bin/python3 "$CLAUDE_PROJECT_DIR"/guard.py'], 'Bash'),
  }));
}

function tenfold(count: number, what: string, filesFor: (count: number) => Record<string, string>): Row {
  const [few, many] = [checkProject(filesFor(count)), checkProject(filesFor(count * 10))];
  const ratio = many.ms / few.ms;
  return {
    what: `the default run on ${count * 10} ${what}`,
    against: `${count} ${what}`,
    ours: `${seconds(many.ms)}, ${many.megabytes} MB`,
    theirs: seconds(few.ms),
    ratio,
    goal: 'at most 11x as long, under 300 MB',
    met: ratio <= 11 && many.megabytes < 300,
  };
}

function checkProject(files: Record<string, string>): { ms: number; megabytes: number } {
  const { ms, stderr } = timed(process.execPath, ['--import', PRINT_PEAK, BIN], makeProject('growing', files));
  return { ms, megabytes: Math.round(Number(stderr) / 1024) };
}
