export const STYLE = `
* { box-sizing: border-box; print-color-adjust: exact; -webkit-print-color-adjust: exact }
body { display: flex; flex-direction: column; max-width: 1180px; margin: 0 auto; padding: 32px 28px; background: #fff; color: #1c2430; font: 15px/1.5 system-ui, sans-serif }
nav { order: -1 }
nav > p { max-width: 62em; color: #505b6b }
nav ul { display: flex; flex-wrap: wrap; gap: 0 20px; margin: 0; padding: 0; list-style: none }
a { color: #1d56b3 }
h1 { margin: 0; font-size: 28px }
h2 { margin: 0 0 16px; font-size: 21px; overflow-wrap: anywhere }
h3 { margin: 28px 0 10px; color: #505b6b; font-size: 13px; letter-spacing: .06em; text-transform: uppercase; break-after: avoid }
h4 { flex: 1; margin: 0; font-size: 15px; overflow-wrap: anywhere }
section { margin-top: 32px; padding-top: 24px; border-top: 2px solid #1c2430 }
section + section { content-visibility: auto; contain-intrinsic-size: auto 900px }
.holds, .fine { --tone: #1a7340 } .violated { --tone: #bd2420 } .unknown, .unfinished { --tone: #8f5f00 } .errors { --tone: #7a2c8f }
.waived, .nothingToCheck { --tone: #5b6675 } .info, .analysed { --tone: #1d56b3 }
.pill { padding: 1px 10px; border-radius: 12px; background: var(--tone); color: #fff; font-size: 12px; font-weight: 600; vertical-align: middle; white-space: nowrap }
.number { display: inline-block; min-width: 20px; margin-right: 7px; border-radius: 10px; background: var(--tone); color: #fff; font: 600 12px/20px system-ui, sans-serif; text-align: center }
.tiles { display: flex; flex-wrap: wrap; gap: 12px; margin: 16px 0 }
.tile { min-width: 130px; padding: 8px 16px; border-top: 3px solid var(--tone); background: #f4f6f8 }
.tile b { display: block; color: var(--tone); font-size: 26px }
article { margin: 10px 0; padding: 10px 16px; border: 1px solid #d9dee5; border-radius: 6px; break-inside: avoid }
article header { display: flex; gap: 10px; align-items: baseline }
small, .digest, legend, figcaption { color: #5b6675; font-size: 12px }
.row { display: flex; gap: 14px; margin-top: 7px; overflow-wrap: anywhere }
.row > b { flex: 0 0 150px; color: #5b6675; font-weight: 400 }
.row > div { flex: 1; min-width: 0; overflow-x: auto }
ol { display: flex; flex-wrap: wrap; gap: 4px 0; margin: 0; padding: 0; list-style: none }
ol span { padding: 1px 8px; border-radius: 4px; background: #e8effb }
ol li + li::before { content: "→"; margin: 0 6px; color: #5b6675 }
pre, code, .branch { margin: 0; font: 13px/1.5 ui-monospace, monospace }
pre { white-space: pre-wrap }
.branch { white-space: pre }
table { border-collapse: collapse; font-size: 14px; overflow-wrap: normal }
th, td { padding: 4px 14px 4px 10px; border-bottom: 1px solid #e3e7ec; text-align: left; vertical-align: top }
th { border-color: #8a94a3; color: #505b6b; font-weight: 600 }
.telling { background: #fdeadb; font-weight: 600 } .quiet { color: #6b7583 }
.key { margin: 0; color: #505b6b; font-size: 13px }
.digest { margin: 14px 0 0; overflow-wrap: anywhere } .digest + .digest { margin: 0 } .digest span { margin-left: 10px } .digest code { font-size: 11px }
figure { margin: 0 0 10px; padding: 6px; border: 1px solid #d9dee5; border-radius: 6px; overflow-x: auto; break-inside: avoid }
figure svg { display: block; max-width: 100%; height: auto; margin: auto }
fieldset { max-height: 220px; margin: 0; padding: 0; border: 0; overflow-y: auto }
label { display: block; padding: 2px 0; cursor: pointer } input { margin-right: 8px }
.at-fault { --line: #bd2420; --weight: 2.5 }
.bpmn text { fill: #1c2430; font: 11.5px system-ui, sans-serif; text-anchor: middle }
.bpmn .outside { font-size: 11px; paint-order: stroke; stroke: #fff; stroke-width: 3 } .bpmn .title { font-weight: 600 }
.shape { fill: var(--paint, #fff); stroke: var(--line, #39424f); stroke-width: var(--weight, 1.4) }
.open { fill-opacity: .3 }
.band { fill: none; stroke: #8a94a3 }
.sign { fill: none; stroke: #39424f; stroke-width: 1.2 } .thrown { fill: #39424f; stroke: #c9ced6; stroke-width: .8 } .thick { stroke-width: 3 }
polyline, rect.association { fill: none; stroke: var(--line, #5b6675); stroke-width: var(--weight, 1.2) }
.message { stroke-dasharray: 6 4 } .association { stroke-dasharray: 2 4 }
.tip { fill: var(--line, #5b6675); stroke: var(--line, #5b6675); stroke-dasharray: none } .tip.message, .tip.association { fill: #fff }
.badge circle { fill: var(--tone); stroke: #fff } .bpmn .badge text { fill: #fff; font-weight: 700 }
.node > polygon, .node > ellipse { fill: var(--paint, #fff); stroke: var(--line, #39424f); stroke-width: var(--weight, 1) }
.node > ellipse[fill="none"] { fill: none } .node > ellipse[fill="black"] { fill: #39424f }
.graph text { font-family: Helvetica, Arial, sans-serif }
.edge path { stroke: var(--line, #39424f); stroke-width: var(--weight, 1) }
@media print {
  body { max-width: none; padding: 0; font-size: 12px }
  section + section { break-before: page; content-visibility: visible }
  figure svg { min-width: 0 !important; max-height: 90vh } fieldset { max-height: none }
}
`;

/** Rules that light up, for each finding up to this number, its run and its elements while it is chosen. */
export function markStyles(count: number): string {
  return Array.from({ length: count }, (_, index) => {
    const chosen = `section:has(.pick-${index + 1}:checked)`;
    return `${chosen} .run-${index + 1} { --paint: #dce8fc; --line: #1d56b3; --weight: 2.2 }
${chosen} .about-${index + 1} { --paint: #ffdcbd; --line: #bd2420; --weight: 3 }`;
  }).join('\n');
}
