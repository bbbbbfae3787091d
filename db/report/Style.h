// The style sheet of a report.
#pragma once

#include "llvm/ADT/StringRef.h"

namespace hilt::db::report {

constexpr llvm::StringLiteral Style = R"css(
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1c2330; --faint: #616b7c; --line: #e1e5eb;
  --accent: #1f62c9; --dot: #8391a7; --gold: #e8850c;
  --good: #17753a; --warn: #935f00; --bad: #c42b2b;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #12151b; --card: #1b2029; --text: #e3e7ee; --faint: #98a3b5; --line: #2e3643;
    --accent: #6aa6ff; --dot: #788599; --gold: #ffab40;
    --good: #5cc983; --warn: #e6b54d; --bad: #ff8080;
  }
}
* { box-sizing: border-box; }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif; }
main { max-width: 1180px; margin: auto; padding: 20px 16px; overflow-wrap: anywhere; }
h1 { margin: 0; font-size: 26px; }
h2 { margin: 32px 0 8px; font-size: 19px; }
h2 .faint { margin-left: 6px; font-size: 14px; font-weight: normal; }
h3 { margin: 0 0 8px; font-size: 14px; }
h4 { margin: 12px 0 6px; font-size: 12px; }
p, ul { margin: 6px 0; }
a { color: var(--accent); }
code, pre { font: 12px/1.5 ui-monospace, monospace; }
pre { margin: 4px 0; overflow-x: auto; }
summary { cursor: pointer; }
footer { margin-top: 32px; color: var(--faint); font-size: 12px; }

.faint { color: var(--faint); }
.good { color: var(--good); }
.warn { color: var(--warn); }
.bad { color: var(--bad); }
.badge, .verdict { background: color-mix(in srgb, currentColor 12%, transparent); }
.badge { padding: 1px 8px; border-radius: 10px; font-size: 12px; white-space: nowrap; }
.verdict { margin-top: 12px; padding: 10px 14px; border-left: 4px solid; font-size: 16px; font-weight: 600; }
.verdict a { color: inherit; }
.settings { color: var(--faint); }
.settings span { display: inline-block; margin-right: 3px; }
.settings b { color: var(--text); }
.command { padding: 2px 6px; border: 1px solid var(--line); border-radius: 4px; background: var(--page); color: var(--text); user-select: all; display: inline-block; }

.card, .scroll, .failures { border: 1px solid var(--line); border-radius: 8px; background: var(--card); }
.cards { display: flex; flex-wrap: wrap; gap: 12px; margin-top: 10px; }
.card { flex: 1 1 400px; min-width: 0; padding: 12px 14px; }
.card.full { flex-basis: 100%; }
.card .scroll { border: 0; }
.card p.faint { font-size: 12px; }
.failures { max-height: 480px; overflow-y: auto; }
.failure { padding: 6px 14px; }
.failure + .failure { border-top: 1px solid var(--line); }
.failure p { margin: 3px 0; }

table { width: 100%; border-collapse: collapse; }
th { text-align: left; }
thead th { color: var(--faint); font-size: 12px; font-weight: normal; white-space: nowrap; }
.n { text-align: right; white-space: nowrap; font-variant-numeric: tabular-nums; }
.scroll { overflow-x: auto; }
.list { overflow-wrap: normal; }
.list th, .list td { padding: 6px 10px; vertical-align: baseline; }
.list td:last-child { width: 50%; min-width: 280px; }
.list td .faint { white-space: nowrap; }
.list tbody tr { border-top: 1px solid var(--line); }
@media (max-width: 760px) {
  .list thead, .list td:empty { display: none; }
  .list tr { display: flex; flex-wrap: wrap; gap: 4px 16px; padding: 8px 10px; }
  .list tbody tr:first-child { border: 0; }
  .list th, .list td { padding: 0; text-align: left; overflow-wrap: anywhere; }
  .list th, .list td:last-child { width: 100%; min-width: 0; }
  .list td:not(:last-child)::before { content: var(--label); display: block; color: var(--faint); font-size: 11px; }
  .list td:nth-child(1) { --label: var(--h1); }
  .list td:nth-child(2) { --label: var(--h2); }
  .list td:nth-child(3) { --label: var(--h3); }
  .list td:nth-child(4) { --label: var(--h4); }
  .list td:nth-child(5) { --label: var(--h5); }
  .list td:nth-child(6) { --label: var(--h6); }
  .list td:nth-child(7) { --label: var(--h7); }
}

svg { display: block; width: 100%; overflow: visible; }
svg text { fill: var(--faint); font-size: 11px; }
.plot { padding: 18px 10px 20px 44px; }
.plot svg { height: 250px; }
.axis, .legend, figcaption { color: var(--faint); font-size: 12px; }
.axis.x { text-align: right; }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; }
.legend span { display: flex; align-items: center; gap: 3px; }
.legend svg { width: 14px; height: 14px; }
.frame { fill: none; stroke: var(--line); }
.grid { stroke: var(--line); }
.beyond { fill: var(--bad); opacity: .07; }
line.limit { stroke: var(--bad); stroke-dasharray: 4 3; }
svg text.limit { fill: var(--bad); }
.step { stroke: var(--accent); stroke-width: 1.5; }
.other { fill: var(--dot); opacity: .55; }
.excluded { fill: transparent; stroke: var(--dot); opacity: .7; }
.missing { fill: transparent; stroke: var(--bad); stroke-width: 1.5; }
.front { fill: var(--accent); }
.winner { fill: var(--gold); stroke: var(--card); }
.plot circle:hover { opacity: 1; stroke: var(--text); stroke-width: 2; }

.effects { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(330px, 100%), 1fr)); gap: 8px 28px; align-items: start; }
.effect { font-size: 12px; overflow-wrap: normal; }
.effect code { color: var(--text); font-weight: bold; }
.effect tbody th { width: 52px; padding-right: 8px; font-weight: normal; white-space: nowrap; }
.effect .n { width: 58px; padding-left: 8px; }
.strip svg { height: 18px; }
.chosen, .effect .chosen th { font-weight: bold; }
.whisker { stroke: var(--dot); }
.box { fill: var(--accent); opacity: .4; }
.chosen .box { fill: var(--gold); opacity: .6; }
.median { stroke: var(--text); stroke-width: 2; }
.costs { margin-top: 8px; }
.costs tbody th { width: 110px; }

.meshes { display: flex; flex-wrap: wrap; gap: 14px 20px; }
figure { max-width: 100%; margin: 0; }
.mesh { display: grid; grid-template-columns: repeat(var(--columns), minmax(0, 48px)); gap: 2px; margin-bottom: 4px; }
.mesh.dense { grid-template-columns: repeat(var(--columns), 1fr); gap: 0; width: 240px; }
.mesh.dense i { outline: .5px solid var(--card); }
.mesh i { display: grid; place-items: center; aspect-ratio: 1; background: color-mix(in srgb, var(--accent) var(--p), var(--line)); font-size: 12px; font-style: normal; }
.mesh .hot { color: var(--card); }
)css";

} // namespace hilt::db::report
