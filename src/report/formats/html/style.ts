export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #fff; --panel: #f5f6f8; --line: #d9dde3; --text: #1c2128; --quiet: #5b6470;
  --error: #b3261e; --warning: #8a5a00; --note: #1f5fbf; --good: #17692f;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12161c; --panel: #1b212a; --line: #333c48; --text: #e3e8ee; --quiet: #9aa5b1;
    --error: #ff8a80; --warning: #e8b84d; --note: #85b7ff; --good: #6fd08c;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 76rem; margin: 0 auto; padding: 1.5rem 1.25rem 4rem;
  background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: break-word;
}
h1 { margin: 0; font-size: 1.5rem; }
h2 { margin: 2.25rem 0 .5rem; font-size: 1.15rem; }
h3 { margin: 0; font-size: 1rem; }
p { margin: .5rem 0; white-space: pre-line; }
code, pre { font: 13px/1.45 ui-monospace, Menlo, Consolas, monospace; overflow-wrap: anywhere; }
pre {
  margin: 0; padding: .35rem .6rem; max-height: 18rem; overflow: auto;
  border-radius: 4px; background: var(--panel); white-space: pre-wrap;
}
small { display: block; color: var(--quiet); font-size: 13px; }
p code, dd > code { padding: 0 .25rem; border-radius: 4px; background: var(--panel); white-space: pre-wrap; }
small code { font-size: 12px; }
nav a { display: inline-block; margin-right: 1rem; color: var(--note); text-transform: capitalize; }
.command { max-height: 6rem; user-select: all; }
.quiet, .absent, dt, .id { color: var(--quiet); }
.summary { font-size: 1.1rem; }
.caveat { padding: .4rem .75rem; border-left: 4px solid var(--warning); background: var(--panel); }

.error, .failed, .slipped, figure.passed { --tone: var(--error); }
.warning, .not-run, .cut-short, .incomplete { --tone: var(--warning); }
.note { --tone: var(--note); }
.passed, .held, .refused { --tone: var(--good); }
.state, td a, figcaption, .cell { color: var(--tone, var(--quiet)); }
.state, td a { white-space: nowrap; }
.badge, .held, .slipped, mark { background: color-mix(in srgb, var(--tone) 16%, transparent); border-radius: 4px; }
.badge { padding: 0 .5rem; color: var(--tone); font-size: 13px; font-weight: 600; }
mark { color: inherit; font-weight: 700; }

article { margin: .75rem 0; padding: .75rem 1rem; border: 1px solid var(--line); border-left: 4px solid var(--tone); border-radius: 6px; }
article:target { outline: 2px solid var(--tone); }
article header { display: flex; flex-wrap: wrap; gap: .25rem .75rem; align-items: baseline; }
.id { margin-left: auto; }
dl { display: grid; grid-template-columns: 4.5rem minmax(0, 1fr); gap: .35rem .5rem; align-items: baseline; margin: .35rem 0 0; }
dt, figcaption { font-size: 13px; }
dd { margin: 0; white-space: pre-line; }
.pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: .75rem; margin: .5rem 0 .6rem; }
figure { display: grid; grid-template-rows: auto 1fr; margin: 0; }
figcaption { font-weight: 600; }
figure pre { border-left: 3px solid var(--tone); }

.scroll { overflow: auto; }
table { border-collapse: collapse; }
th, td { padding: .4rem .6rem; border-bottom: 1px solid var(--line); text-align: left; vertical-align: top; }
tbody th { font-weight: 400; }
thead th { color: var(--quiet); font-size: 13px; vertical-align: bottom; white-space: nowrap; }
td a { display: block; font-size: 13px; }
.name { font-weight: 700; }
#hooks table { width: 100%; min-width: 52rem; }
#hooks tbody th { width: 40%; }
#grid .scroll { max-height: 85vh; }
#grid thead th { position: sticky; top: 0; background: var(--page); }
#grid thead th + th { text-align: center; }
#grid thead:has(th:nth-child(7)) span { writing-mode: vertical-rl; rotate: 180deg; }
#grid tbody th { padding: .15rem .6rem; font-size: 14px; white-space: nowrap; }
#grid td { padding: .15rem; vertical-align: middle; }
#source table { width: 100%; }
#source th, #source td { padding: 0 .6rem; border: 0; vertical-align: baseline; }
#source th { width: 3rem; border-right: 3px solid transparent; color: var(--quiet); font-size: 12px; text-align: right; }
#source td > code { white-space: pre-wrap; }
#source td + td { width: 35%; }
#source .reached th { border-color: var(--good); }
#source .missed th { border-color: var(--warning); }
#source .missed { background: color-mix(in srgb, var(--warning) 12%, transparent); }
summary { padding: .25rem 0; cursor: pointer; }
.cell { display: block; width: 3.25rem; margin: auto; font-size: 13px; text-align: center; }
.slipped { font-weight: 700; }
`;
