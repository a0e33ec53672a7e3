export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --ink: #1b2230; --quiet: #5d6779; --rule: #e1e5ec;
  --accent: #2563eb; --good: #0a7a53; --bad: #c2321f; }
@media (prefers-color-scheme: dark) {
  :root { --page: #11151c; --card: #1a202a; --ink: #e6e9ef; --quiet: #9aa4b5; --rule: #2d3542;
    --accent: #7aa7ff; --good: #4fd1a0; --bad: #ff8a7a; }
}
* { box-sizing: border-box; }
body { margin: 0 auto; padding: 40px 20px 80px; max-width: 1020px; background: var(--page); color: var(--ink);
  font: 15px/1.5 system-ui, sans-serif; }
h1 { margin: 0 0 8px; font-size: 30px; letter-spacing: -0.02em; }
h2 { margin: 0 0 4px; font-size: 19px; }
h3, caption { margin: 18px 0 6px; font-size: 14px; font-weight: 600; text-align: left; }
p { margin: 4px 0; overflow-wrap: anywhere; }
section, .tiles div { background: var(--card); border: 1px solid var(--rule); border-radius: 10px; padding: 20px 24px; }
section { margin-top: 16px; overflow-x: auto; }
.quiet, small, th { color: var(--quiet); }
.tiles { display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 16px; margin-top: 24px; }
.tiles b { display: block; font-size: 30px; line-height: 1.2; color: var(--accent); }
.curve { width: 100%; margin-top: 12px; }
.curve line { stroke: var(--rule); }
.curve text { fill: var(--quiet); font-size: 13px; }
.legend { display: flex; flex-wrap: wrap; justify-content: center; gap: 4px 20px; margin: 8px 0 0; padding: 0; list-style: none; }
.legend svg { width: 10px; margin-right: 6px; }
table { width: 100%; margin-bottom: 10px; border-collapse: collapse; font-variant-numeric: tabular-nums; }
th, td { padding: 6px 10px; border-bottom: 1px solid var(--rule); text-align: right; white-space: nowrap; }
th { font-size: 13px; font-weight: 500; }
th:first-child, td:first-child { padding-left: 0; text-align: left; }
tr.overall { font-weight: 700; }
small { font-size: 11px; font-weight: 400; }
.filters { display: flex; flex-wrap: wrap; gap: 8px; margin: 12px 0; }
select, input, button { padding: 7px 10px; border: 1px solid var(--rule); border-radius: 6px; background: var(--card);
  color: inherit; font: inherit; }
input { flex: 1; min-width: 160px; }
button { margin-top: 12px; cursor: pointer; }
summary { padding: 9px 0; cursor: pointer; overflow-wrap: anywhere; }
summary small { float: right; margin: 3px 0 0 16px; font-size: 12px; }
#misses > details { border-top: 1px solid var(--rule); }
#misses > details[open] { padding-bottom: 12px; }
#misses > details[open] > summary { font-weight: 600; }
.line { margin: 6px 0; padding-left: 12px; border-left: 3px solid var(--rule); white-space: pre-wrap; }
.line small { display: block; font-size: 12px; }
.line.found { border-color: var(--good); }
.line.missed { border-color: var(--bad); }
.warning { color: var(--bad); font-weight: 600; }
`;
