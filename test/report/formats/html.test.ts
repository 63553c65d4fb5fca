import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Browser, chromium } from 'playwright-core';
import { afterAll, expect, test } from 'vitest';
import { render } from '../../../src/report/formats/html.ts';
import { needProgram } from '../../helpers/programs.ts';
import { scratchFolder, writeFiles } from '../../helpers/project.ts';
import { aFinding, aHook, aReport, bash, HOSTILE, reportFullOf } from '../../helpers/report.ts';

const FLAGS = ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'];

let browser: Browser;
afterAll(() => browser?.close());

/** Opens the report's page. `events` gets each request and each complaint of the browser. */
async function open(context, report, options = {}) {
  const executablePath = needProgram(context, 'chromium', 'chromium-browser', 'google-chrome');
  browser ??= await chromium.launch({ executablePath, args: [...FLAGS, '--no-first-run', '--disable-sync'] });
  const folder = scratchFolder();
  writeFiles(folder, { 'report.html': render(report) });
  const page = await browser.newPage(options);
  const events = [];
  page.on('request', (request) => events.push(request.url().split('/').at(-1)));
  page.on('console', (message) => events.push(message.text()));
  await page.goto(pathToFileURL(join(folder, 'report.html')).href);
  return { page, events };
}

const textsOf = (page, selector) => page.locator(selector).allInnerTexts();

test('the page shows hooks, a grid and the two inputs side by side, and loads nothing', async (context) => {
  const kind = (name, slipped) => ({ name, evasive: false, tried: 3, slipped });
  const figures = { latencyMs: { median: 12.2, worst: 80 }, effects: { wrote: ['log.txt'], called: ['curl'] } };
  const hooks = [
    aHook({ ...figures, kinds: [kind('quotes', 0), kind('env', 2)] }),
    aHook({ id: 'other', script: 'other.py', kinds: [kind('quotes', 0)] }),
    aHook({ id: 'idle', script: null, wiring: null, selftest: 'absent', status: 'not-run', why: 'it needs uv' }),
  ];
  const { page, events } = await open(context, aReport({ hooks, findings: [aFinding()] }));

  const [first, , third] = await textsOf(page, '#hooks tbody tr');
  expect(first).toMatch(
    /guard\.sh.*PreToolUse Bash in \.claude\/settings\.json:5.*passed.*20 run.*12\sms.*log\.txt.*curl/s,
  );
  expect(third).toMatch(/not wired.*not run.*it needs uv/s);
  const grid = (await textsOf(page, '#grid tr')).map((row) => row.trim().split(/\s+/).join(' '));
  expect(grid).toEqual(['Rewrite guard.sh other.py', 'env 2/3 –', 'quotes held held']);

  expect(await textsOf(page, 'figure pre, mark')).toEqual(['git push', 'env git push', 'env ']);
  const [refused, passed] = await Promise.all((await page.locator('figure').all()).map((side) => side.boundingBox()));
  expect(passed.y).toBe(refused.y);
  expect(passed.x).toBeGreaterThan(refused.x + refused.width);

  await page.getByRole('link', { name: 'guard/bypass' }).click();
  expect(await page.locator('article:target').count()).toBe(1);
  expect(events).toEqual(['report.html']);
});

test('the source has an input beside each decision, and marks what nothing reached', async (context) => {
  const sites = [
    { file: 'guard.sh', line: 2, kind: 'refuses', input: 'git push' },
    { file: 'guard.sh', line: 3, kind: 'refuses' },
  ];
  const counts = { lines: { reached: 1, total: 2 }, decisions: { reached: 1, total: 2 } };
  const coverage = { ...counts, files: [{ file: 'guard.sh', reached: [2], missed: [3] }], sites };
  const selftestCoverage = { ...coverage, sites: sites.map(({ input: _, ...site }) => site) };
  const sources = { 'guard.sh': '#!/bin/sh\r\n[ "$c" = push ] && exit 2\r\ncat <b && exit 2\r\n' };
  const { page } = await open(context, aReport({ hooks: [aHook({ coverage, selftestCoverage })], sources }));

  await page.getByText('1 of 2 decisions reached').last().click();
  expect(await textsOf(page, '#source tr.reached td')).toEqual([
    '[ "$c" = push ] && exit 2',
    'refuses: git push (not in the self-test)',
  ]);
  expect(await textsOf(page, '#source tr.missed td')).toEqual(['cat <b && exit 2', 'not reached']);
});

test('hostile text stays text, even without the content policy', async (context) => {
  const elementsOf = (page) =>
    page.locator('*:not(mark, p code, dd > code)').evaluateAll((all) => all.map(({ tagName }) => tagName));
  const plain = await open(context, reportFullOf('plain'));
  const { page, events } = await open(context, reportFullOf(HOSTILE), { bypassCSP: true });
  expect(await elementsOf(page)).toEqual(await elementsOf(plain.page));
  expect(await page.title()).toBe('hook-selftests report');
  expect(events).toEqual(['report.html']);
  const [shown] = await textsOf(page, '.refused pre');
  expect(shown).toBe(`${HOSTILE.split('\u001b')[0]}\\u001b[2J\\u0007\\u0000\\u000d\\u202e\\ud800\\uffff`);
});

test('a huge input keeps both its ends, and does not widen a narrow window', async (context) => {
  const findings = [aFinding({ input: bash(`start${'x'.repeat(2_000_000)}end`), message: 'y'.repeat(500) })];
  const { page } = await open(context, aReport({ findings }), { viewport: { width: 400, height: 800 } });
  expect(await textsOf(page, 'figure.passed pre')).toEqual([
    expect.stringMatching(/^startx+… \(\d+ more characters\) …x+end$/),
  ]);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(400);
});
