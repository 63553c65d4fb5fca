import type { DecisionSite, Report } from '../../../result/types.ts';
import { distinct } from '../../../support/lists.ts';
import { plural } from '../../../support/text/plural.ts';
import { withoutEnd } from '../../../support/text/shorten.ts';
import type { Content } from '../../markup.ts';
import { markup } from '../../markup.ts';

const LONGEST_LINE = 300;

/** Each file that ran, with the lines that did not marked, and an input beside each decision. */
export function sourceSection({ hooks, sources = {} }: Report): Content {
  const reports = hooks.flatMap(({ coverage }) => coverage ?? []);
  const tested = hooks.flatMap(({ selftestCoverage }) => selftestCoverage?.sites ?? []);
  const files = Object.entries(sources).map(([file, text]) => {
    const own = reports.flatMap((one) => one.files).filter((one) => one.file === file);
    const [reached, missed] = [new Set(own.flatMap((one) => one.reached)), new Set(own.flatMap((one) => one.missed))];
    const sites = distinct(reports.flatMap((one) => one.sites).filter((site) => site.file === file));
    const untested = new Set(
      tested.flatMap((site) => (site.file === file && site.input === undefined ? site.line : [])),
    );
    const rows = text
      .trimEnd()
      .split(/\r?\n/)
      .map((source, index) => {
        const line = index + 1;
        const state = reached.has(line) ? 'reached' : missed.has(line) ? 'missed' : '';
        const notes = sites.filter((site) => site.line === line).map((site) => decisionNote(site, untested.has(line)));
        return markup`<tr class="${state}"><th scope="row">${line}</th><td><code>${withoutEnd(source, LONGEST_LINE)}</code></td><td>${notes}</td></tr>\n`;
      });
    const count = sites.filter(({ input }) => input !== undefined).length;
    return markup`<details><summary><code>${file}</code> <span class="quiet">${count} of ${plural(sites.length, 'decision')} reached</span></summary>
<div class="scroll"><table><tbody>${rows}</tbody></table></div></details>\n`;
  });
  return files.length > 0 && markup`<section id="source"><h2>Source</h2>\n${files}</section>`;
}

function decisionNote({ kind, input }: DecisionSite, isUntested: boolean): Content {
  if (input === undefined) return markup`<small class="state not-run">not reached</small>`;
  return markup`<small>${kind}: <code>${input}</code>${isUntested && ' (not in the self-test)'}</small>`;
}
