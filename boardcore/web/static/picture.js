// The picture's parts as elements. Those that have not changed are kept, with their focus.

import { arrange, button, capital, chart, dress, fill, html, small, svg } from "./dom.js";
import { shape } from "./plan.js";
import { tipped } from "./tips.js";
import { say } from "./words.js";

const BOARD_GROWTH = 1.5, USUAL_WIDTH = 680, TALLEST = 400;
const UNLIT = { tabindex: null, role: null, "aria-label": null, "aria-checked": null, "aria-disabled": null, ...tipped() };

export class Picture {
  /** `click` is given the button of a part that is pressed. `peeking` is told when `peeked` may have changed. */
  constructor(click, peeking = () => {}) {
    Object.assign(this, { click, peeking, panels: [], tucking: false, peeked: null, spotted: [] });
    this.element = html("div", { class: "picture" });
    /** The rivals' panels that are tucked away. Those of one seat at a time are laid over the rest. */
    this.tucked = html("div", { class: "picture" });
    this.peek = html("div", { class: "peek", hidden: true }, button(say("Close"), () => this.peekAt(null)), this.tucked);
    this.icons = svg("svg", { class: "icons", "aria-hidden": "true" });
    /** By id: each part's drawing and element. */
    this.shown = new Map();
    this.lit = new Map();
    this.refused = new Map();
    /** The ids of the panels that a question has pointed into. They are not tucked away again. */
    this.wanted = new Set();
    for (const area of [this.element, this.tucked]) {
      area.addEventListener("click", (event) => this.pressed(event));
      area.addEventListener("keydown", (event) => [" ", "Enter"].includes(event.key) && this.pressed(event));
    }
  }

  pressed(event) {
    const element = event.target.closest(".lit, .refusing"), each = this.lit.get(element) ?? this.refused.get(element);
    if (!each) return;
    event.preventDefault();
    event.stopPropagation();
    this.click(each);
  }

  /** An aim's own drawing stands in for the board with its id, or goes first if there is none. */
  draw(parts, icons, menu, { seat, seats, to_act: toAct }) {
    if (icons !== this.defined) this.icons.innerHTML = this.defined = icons;
    const swap = menu?.aim?.drawing;
    Object.assign(this, { before: this.shown, shown: new Map(), swap, seats, toAct });
    this.panels = framed(parts.filter((part) => !part.reference));
    for (const panel of this.panels) this.part(panel);
    if (swap && !this.shown.has(swap.id)) {
      this.panels.unshift({ id: "where", kind: "panel", text: say("Where?"), parts: [swap] });
      this.part(this.panels[0]);
    }
    // A spectator has the first seat's area where a player has their own.
    this.own = seat ?? this.panels.find((panel) => panel.seat != null)?.seat;
    const asked = [menu?.aim?.board, ...Object.keys(menu?.parts ?? {}).map((id) => menu.areas?.[id]?.board ?? id)];
    for (const id of asked.filter(Boolean)) this.wanted.add(this.panelOf(this.find(id))?.id);
    this.tuck(this.tucking);
  }

  panelOf(element) { return element && this.panels.find(({ id }) => this.find(id).contains(element)); }

  get rivals() { return this.panels.filter(({ id, seat }) => seat != null && seat !== this.own && !this.wanted.has(id)); }

  get ownBoard() {
    const panel = this.panels.find(({ seat }) => seat != null && seat === this.own);
    return panel && this.find(panel.id).querySelector(".is-board");
  }

  get hasRivals() { return this.rivals.length > 0; }

  isTucked(seat) { return this.tucking && this.rivals.some((panel) => panel.seat === seat); }

  tuck(tucking) {
    const away = tucking ? this.rivals : [], elementOf = ({ id }) => this.find(id);
    this.tucking = tucking;
    const rest = this.panels.filter((panel) => !away.includes(panel)), starts = rowStarts(rest);
    arrange(this.element, rest.flatMap((panel) => (starts.has(panel) ? [html("div", { class: "break" }), elementOf(panel)] : [elementOf(panel)])));
    arrange(this.tucked, away.map(elementOf));
    this.peekAt(this.peeked);
  }

  peekAt(seat) {
    this.peeked = this.isTucked(seat) ? seat : null;
    this.peek.hidden = this.peeked === null;
    for (const panel of this.panels) this.find(panel.id).classList.toggle("peeked", panel.seat === this.peeked);
    this.peeking();
  }

  /** Draw the eye to a seat's panels, and give them. */
  flash(seat) {
    const panels = [...this.shown.values()].filter(({ drawing }) => drawing.seat === seat).map(({ element }) => element);
    for (const each of panels) each.animate({ backgroundColor: ["#ffd25e", "#fdfcf8"] }, 900);
    return panels;
  }

  /** Mark these places and no others, and give their elements. A rival's area comes out meanwhile. */
  spotlight(places) {
    for (const undo of this.spotted.splice(0)) undo();
    return places.flatMap(({ board, spots = [] }) => {
      const element = this.find(board), plan = this.shown.get(board)?.drawing.plan;
      if (!element) return [];
      const { peeked } = this, seat = this.panelOf(element)?.seat;
      if (this.isTucked(seat)) {
        this.peekAt(seat);
        this.spotted.unshift(() => this.peekAt(peeked));
      }
      if (plan && spots.length) {
        const marks = svg("g", { class: "spotlight" }, spots.map((key) => shape(plan, key)));
        element.querySelector("svg").append(marks);
        this.spotted.push(() => marks.remove());
      } else {
        element.classList.add("spotlit");
        this.spotted.push(() => element.classList.remove("spotlit"));
      }
      return [element];
    });
  }

  row(parts) {
    const family = ({ kind }) => (["ground", "region", "mark", "piece", "tile", "wedge"].includes(kind) ? "layer" : kind);
    return parts.flatMap((part, n) => {
      const last = parts[n - 1];
      const inLine = last?.svg || (last?.kind === "panel" && last.parts?.every(({ kind }) => kind === "counter"));
      const breaks = inLine && part.svg && last.kind !== "board" && family(last) !== family(part);
      return [...(breaks ? [html("div", { class: "break" })] : []), this.part(part.id === this.swap?.id ? this.swap : part)];
    });
  }

  part(drawing) {
    const old = this.before.get(drawing.id);
    const element = drawing.kind === "panel" ? this.panel(drawing, old?.element)
      : old && drawing.svg && old.drawing.svg === drawing.svg ? old.element : leaf(drawing);
    this.shown.set(drawing.id, { drawing, element });
    return element;
  }

  panel({ text, seat, share = 1, parts = [] }, old) {
    const element = old ?? html("section", { class: "panel" }, html("h2"), html("div", { class: "parts" }));
    // A seat may have several panels. The one with its name says whose turn it is.
    const titled = seat != null && text?.includes(this.seats[seat]?.name), acting = Boolean(titled) && this.toAct.includes(seat);
    fill(element.firstChild, titled && token(seat), text, acting && html("em", {}, say("to play")));
    element.classList.toggle("acting", acting);
    element.classList.toggle("shared", share < 1);
    element.classList.toggle("counted", parts[0]?.kind === "counter");
    element.classList.toggle("only-counters", parts.every(({ kind }) => kind === "counter"));
    element.classList.toggle("row-of-panels", !text && parts.every((part) => part.share < 1));
    element.style.setProperty("--share", share);
    arrange(element.lastChild, this.row(parts));
    return element;
  }

  find(id) {
    const within = ({ id: panel }) => this.shown.get(panel).element.querySelector(`[data-part="${CSS.escape(id)}"]`);
    return this.shown.get(id)?.element ?? this.panels.map(within).find(Boolean);
  }

  /** Make the menu's parts, and no others, look and act like buttons. Those that it refuses say why. */
  light(menu) {
    const old = [...this.lit.keys(), ...this.refused.keys()], focused = document.activeElement;
    Object.assign(this, { lit: new Map(), refused: new Map() });
    for (const element of old) {
      element.querySelector(":scope > .badge")?.remove();
      element.classList.remove("lit", "free", "refusing");
      if (element.matches(".area")) element.remove();
    }
    for (const [id, click] of Object.entries(menu?.parts ?? {})) {
      const element = menu.areas?.[id] ? this.area(menu.areas[id]) : this.find(id);
      if (!element) continue;
      this.lit.set(element, click);
      const box = click.ticked != null;
      dress(element, {
        tabindex: 0, role: box ? "checkbox" : "button", "aria-label": [click.label, click.about].filter(Boolean).join(": "),
        "aria-checked": box ? String(click.ticked > 0) : null, "aria-disabled": click.refusal ? "true" : null,
        ...tipped(capital(click.refusal ?? click.label), click.help),
      });
      element.classList.add("lit");
      element.classList.toggle("free", Boolean(click.free));
      if (box) element.append(html("span", { class: "badge" }, click.ticked > 1 ? `✓${click.ticked}` : click.ticked ? "✓" : ""));
    }
    for (const element of old.filter((each) => !this.lit.has(each))) {
      if (element === focused) element.blur();
      dress(element, UNLIT);
    }
    for (const [id, refusal] of Object.entries(menu?.refusals ?? {})) {
      const element = this.find(id);
      if (!element || this.lit.has(element)) continue;
      this.refused.set(element, { refusal });
      element.classList.add("refusing");
      dress(element, tipped(capital(refusal)));
    }
  }

  area({ board, spots }) {
    const { drawing, element } = this.shown.get(board);
    const group = svg("g", { class: "area" }, spots.map((key) => shape(drawing.plan, key)));
    element.querySelector("svg").append(group);
    return group;
  }
}

/** A seat's sign: its letter and colour, as on a default picture's shared board. */
export const token = (seat) => html("span", { class: `token seat-${seat % 8}`, "aria-hidden": "true" }, String.fromCharCode(65 + seat));

const isStrip = ({ share = 1, parts = [] }) => share === 1 && parts.every(({ kind }) => kind === "counter");

/**
 * The first panel of each run whose shares fill a row, and the first after a strip of counters, which
 * would otherwise be a tall and empty column. Other panels take only the width that they need.
 */
function rowStarts(panels) {
  const starts = new Set(panels.filter((panel, n) => n > 0 && isStrip(panels[n - 1]) && !isStrip(panel)));
  let first, sum = 0;
  for (const panel of panels) {
    if (!sum) first = panel;
    sum = panel.share < 1 ? sum + panel.share : 0;
    if (sum < 0.99) continue;
    starts.add(first);
    sum = 0;
  }
  return starts;
}

/** Each run of parts that lie in no panel is given one. */
function framed(parts) {
  const panels = [];
  for (const part of parts) {
    if (part.kind === "panel") panels.push(part);
    else if (panels.at(-1)?.loose) panels.at(-1).parts.push(part);
    else panels.push({ id: `loose ${panels.length}`, kind: "panel", loose: true, parts: [part] });
  }
  return panels;
}

function leaf(drawing) {
  const { id, kind, text, size: [width, height] = [0, 0] } = drawing;
  if (kind === "note") return html("p", { class: "note" }, text);
  if (kind === "chart") return html("div", { class: "chart" }, chart(drawing.rows ?? [], drawing.headed));
  const image = small({ svg: drawing.svg, size: [width, height] }, { role: kind === "board" ? "group" : "img", "aria-label": text });
  const element = html("div", { class: `part is-${kind}`, "data-part": id }, image);
  element.style.setProperty("--width", `${width}px`);
  if (kind === "board") {
    const grown = Math.min(width * BOARD_GROWTH, USUAL_WIDTH, (TALLEST * width) / height);
    element.style.setProperty("--width", `${Math.max(width, grown)}px`);
    const zoom = button(say("Zoom"), () => zoom.setAttribute("aria-pressed", element.classList.toggle("zoomed")), { class: "zoom", "aria-pressed": "false" });
    fill(element, html("div", { class: "pane" }, image), width > 500 && zoom);
  }
  return element;
}
