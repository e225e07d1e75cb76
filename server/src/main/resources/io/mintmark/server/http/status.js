"use strict";

const SAMPLES = 120;
const MOST_CELLS = 2048;
const samples = [];
let box;

const byId = id => document.getElementById(id);
const say = (id, text) => {
  // A screen reader repeats a live region whenever it is written.
  if (byId(id).textContent !== String(text)) byId(id).textContent = text;
};
const whole = number => Math.round(number).toLocaleString("en");

// All text enters the page through here or say(), and so stays text.
function element(tag, className, ...children) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...children);
  return made;
}

// Relative to the page, which may be behind a proxy's prefix, and without any login in its address.
async function ask(path) {
  const answer = await fetch(new URL(path, location.origin + location.pathname), {signal: AbortSignal.timeout(8000)});
  const body = await answer.json();
  if (!answer.ok) throw new Error(body.detail);
  return body;
}

function showVerdict(tone, state, reason) {
  byId("verdict").className = "wide " + tone;
  say("state", state);
  say("reason", reason);
  document.title = state + " · Mintmark";
}

function showStatus() {
  if (box.ready) {
    showVerdict("good", "Minting", "This box hands out IDs."
        + (box.settling ? ` The registry is settling until ${box.settling.until}, because ${box.settling.reason}.` : ""));
  } else {
    showVerdict("bad", "Refusing: " + box.code, box.detail);
  }
  say("holder", box.holder);
  say("node-ids", box.nodeIds.join(", ") || "none");
  // A clock that stepped back puts the end of the grant more than a lease away.
  const stepped = box.leaseRemainingMillis > box.leaseMillis;
  say("lease", `${whole(box.leaseRemainingMillis / 1000)} s ` + (stepped ? "by this clock" : `of ${whole(box.leaseMillis / 1000)}`));
  byId("lease-bar").value = box.leaseRemainingMillis / box.leaseMillis;
  say("clock", describeClock(box.clockOffsetMillis));
  say("datacenter", box.datacenter);
  say("registry", `Registry ${box.registryId ?? "not reached yet"} · layout ${box.layout}`);
  refill("alarms", box.alarms, () => box.alarms.length === 0
      ? [element("li", "quiet", "None since the box started.")]
      : box.alarms.map(alarm => element("li", "",
          element("b", "", alarm.kind), element("time", "quiet", alarm.time), element("p", "", alarm.message))));
}

// Only when the data has changed, so that text stays selected.
function refill(id, data, children) {
  const key = JSON.stringify(data);
  if (byId(id).shown !== key) byId(id).replaceChildren(...children());
  byId(id).shown = key;
}

// Some stores round their clock down to a second.
function describeClock(offsetMillis) {
  if (offsetMillis === null) return "no second clock";
  const seconds = Math.abs(offsetMillis) / 1000;
  return seconds < 1.2 ? "within a second" : `${seconds.toFixed(1)} s ${offsetMillis > 0 ? "ahead" : "behind"}`;
}

function record() {
  if (samples.at(-1)?.holder !== box.holder) samples.length = 0;
  const refusals = Object.values(box.refusals).reduce((sum, count) => sum + count, 0);
  samples.push({holder: box.holder, seconds: performance.now() / 1000, ids: box.minted, refusals});
  samples.splice(0, samples.length - SAMPLES - 1);
}

function drawChart(name) {
  const now = samples.at(-1).seconds;
  const points = samples.slice(1)
      .map((sample, i) => ({
        x: SAMPLES - (now - sample.seconds),
        rate: (sample[name] - samples[i][name]) / (sample.seconds - samples[i].seconds),
      }))
      .filter(point => point.x >= 0);
  if (points.length === 0) return;
  const peak = Math.max(...points.map(point => point.rate));
  say(name + "-now", whole(points.at(-1).rate));
  say(name + "-peak", "peak " + whole(peak));
  byId(name + "-line").setAttribute("d", "M" + points.map(point => `${point.x} ${100 - 95 * point.rate / (peak || 1)}`).join("L"));
}

const layoutFields = () => box.layoutFields.split(",").slice(0, 3)
    .map(field => field.split("="))
    .map(([name, bits]) => ({name, bits: Number(bits)}));

function describeNode(node) {
  if (box.nodeIds.includes(node.nodeId)) return {kind: "mine", text: "held by this box"};
  if (node.reserved) return {kind: "reserved", text: "reserved for another generator"};
  return {kind: "held", text: node.holder === null ? "released, and free after " + node.mintUntil : "held by " + node.holder};
}

function showNodes(listing) {
  const count = 2 ** (layoutFields().find(field => field.name === "node").bits - 1);
  // The listing may be older than this box's own claim.
  const nodes = [...listing.nodes, ...box.nodeIds.map(nodeId => ({nodeId}))];
  const inUse = new Map(nodes.sort((a, b) => a.nodeId - b.nodeId).map(node => [node.nodeId, describeNode(node)]));
  const shown = count > MOST_CELLS ? [...inUse.keys()] : Array.from({length: count}, (_, i) => box.datacenter * count + i);
  refill("map", [...inUse], () => shown.map(nodeId => {
    const node = inUse.get(nodeId) ?? {kind: "free", text: "free"};
    return Object.assign(element("i", node.kind), {title: `${nodeId}: ${node.text}`});
  }));
  refill("in-use", [...inUse], () => [...inUse].map(([nodeId, node]) => element("li", "", `${nodeId}: ${node.text}`)));
  const total = kind => [...inUse.values()].filter(node => node.kind === kind).length;
  byId("legend").replaceChildren(...[
    ["mine", total("mine") + " held here"], ["held", total("held") + " held elsewhere"],
    ["reserved", total("reserved") + " reserved"], ["free", count - inUse.size + " free"],
  ].map(([kind, text]) => element("span", "", element("i", kind), text)));
}

async function decode() {
  const typed = () => byId("id").value.replace(/^[\s"']+|[\s"',]+$/g, "");
  const text = typed();
  const id = text === "" ? {} : await ask("v1/decode/" + encodeURIComponent(text)).catch(failure => ({warnings: [failure.message]}));
  if (text !== typed()) return;
  say("doubts", (id.warnings ?? []).join(" · "));
  byId("bits").replaceChildren(...(id.id ? bitsOf(id.id) : []));
  const rows = !id.id ? [] : [
    ["Time", "time", id.time], ["Node id", "node", `${id.node}, in data centre ${id.datacenter}`],
    ["Sequence", "sequence", id.sequence], ["Decimal", "", id.id], ["Base32", "", id.base32],
  ];
  byId("fields").replaceChildren(...rows.flatMap(([name, tone, value]) => [element("dt", "", name), element("dd", tone, value)]));
}

function bitsOf(id) {
  const fields = layoutFields();
  const bits = [...BigInt(id).toString(2).padStart(fields.reduce((sum, field) => sum + field.bits, 0), "0")];
  return fields.map(field => element("span", field.name, bits.splice(0, field.bits).join("")));
}

async function every(millis, work, onFailure) {
  await work().catch(onFailure);
  setTimeout(() => every(millis, work, onFailure), millis);
}

byId("id").addEventListener("input", decode);
byId("map").addEventListener("pointerover", event => event.target.title && say("cell", event.target.title));

every(1000, async () => {
  const first = box === undefined;
  box = await ask("v1/status");
  showStatus();
  record();
  drawChart("ids");
  drawChart("refusals");
  if (first) every(5000, async () => showNodes(await ask("v1/nodes")), failure => say("legend", failure.message));
}, failure => showVerdict("bad", "No answer from the box", `What stands below is from its last answer. (${failure.message})`));
