// Pointing at a board: lit spots, and a ghost that follows the pointer or the arrow keys.

import { Refusal } from "./api.js";
import { capital, drawn, fill, svg } from "./dom.js";
import { apart, cellAt, least, middle, numbers, radius, shape } from "./plan.js";
import { say } from "./words.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** How far, in cells, a ghost is drawn towards a spot where it fits. */
const SNAP = 1.3;
/** How many milliseconds the pointer rests on a spot before the server is asked about it. */
const REST = 90;

export class Aim {
  /** `take` is given the spot that is chosen, `moved` is told of each change, and `appraise` fetches a spot's gain. */
  constructor(aim, picture, { take, moved, appraise, start }) {
    const { drawing, element } = picture.shown.get(aim.board);
    const plan = { ...drawing.plan, spots: { ...drawing.plan.spots, ...aim.parts } };
    Object.assign(this, { aim, take, moved, appraise, element, plan, size: drawing.size, ghosts: aim.ghosts });
    this.spots = new Set(aim.spots);
    /** By spot: its `gain`, or the `reason` why it is refused. */
    this.appraised = new Map();
    this.cell = Math.hypot(...this.plan.across);
    this.image = element.querySelector("svg");
    this.marks = svg("g");
    this.ghost = svg("g", { class: "ghost" });
    this.layer = svg("g", { class: "aim" }, this.marks, this.ghost);
    this.image.append(this.layer);
    element.classList.add("aimed");
    element.classList.toggle("placing", Boolean(this.ghosts));
    this.at = aim.start ?? start ?? null;
    this.turn = this.ghosts && numbers(this.at ?? aim.spots[0])[2];
    this.ending = new AbortController();
    this.listen(aim.tile && picture.find(aim.tile));
    this.light();
    this.draw();
    this.enquire();
  }

  end() {
    clearTimeout(this.timer);
    this.ending.abort();
    this.layer.remove();
    this.element.classList.remove("aimed", "placing");
    this.tile?.classList.remove("held");
  }

  get legal() { return this.spots.has(this.at); }

  get flips() { return this.ghosts?.[this.turn].flipped != null; }

  get fitting() { return this.ghosts ? this.aim.spots.filter((key) => numbers(key)[2] === this.turn) : this.aim.spots; }

  get gain() { return this.legal ? this.appraised.get(this.at)?.gain : null; }

  get reason() { return this.legal ? null : this.appraised.get(this.at)?.reason; }

  get words() {
    if (!this.fitting.length) return say("It fits nowhere this way round");
    if (!this.at) return say("{n} spot to choose from", "{n} spots to choose from", { n: this.fitting.length });
    const where = this.plan.spots[this.at]?.name ?? numbers(this.at).slice(0, 2).join();
    if (!this.legal) return `✕ ${this.reason ?? say("Not at {where}", { where })}`;
    const gain = this.gain?.text || (this.gain && this.ghosts && say("Your score stays the same"));
    return gain ? `✓ ${where} · ${gain}` : `✓ ${where}`;
  }

  listen(tile) {
    const on = (target, type, handle) => target.addEventListener(type, handle, { signal: this.ending.signal });
    const point = (event) => this.point(event.clientX, event.clientY);
    on(this.image, "pointermove", (event) => (event.pointerType !== "touch" || this.ghosts) && point(event));
    on(this.image, "pointerdown", (event) => Object.assign(this, { finger: event.pointerType === "touch", down: event }));
    on(this.image, "click", (event) => {
      if (event.target.closest(".area")) return;
      const rested = this.rested;
      point(this.down ?? event); // A click's own position is rounded, which can put it off a thin region.
      this.rested = this.at;
      // A finger hides the ghost, so it takes a second tap, or the button, to lay a tile.
      if (!(this.finger && this.ghosts) || rested === this.at) this.confirm();
    });
    on(this.image, "contextmenu", (event) => {
      if (!this.ghosts) return;
      event.preventDefault();
      if (!this.finger) this[event.shiftKey ? "flip" : "rotate"]();
    });
    if (!tile) return;
    this.tile = tile;
    tile.classList.add("held");
    on(tile, "pointerdown", (event) => { event.preventDefault(); tile.setPointerCapture(event.pointerId); });
    on(tile, "pointermove", (event) => tile.hasPointerCapture(event.pointerId) && point(event));
    on(tile, "pointerup", (event) => {
      const over = document.elementFromPoint(event.clientX, event.clientY);
      if (this.image.contains(over) && event.pointerType !== "touch") this.confirm();
    });
  }

  cells(key) {
    if (!this.ghosts) return [key];
    const [x, y, turn] = numbers(key);
    return this.ghosts[turn].cells.map(([dx, dy]) => `${x + dx},${y + dy}`);
  }

  /** The middle of all that a spot covers. */
  centre(key) {
    const points = this.cells(key).map((cell) => middle(this.plan, cell));
    return [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length);
  }

  point(clientX, clientY) {
    const { x, y } = new DOMPoint(clientX, clientY).matrixTransform(this.image.getScreenCTM().inverse());
    if (this.plan.spots[this.aim.spots[0]]) {
      const near = least(this.aim.spots, (key) => apart(this.centre(key), [x, y]));
      const under = document.elementFromPoint(clientX, clientY)?.dataset.spot;
      this.go(apart(this.centre(near), [x, y]) < radius(this.plan, near) ? near : under ?? null);
    } else if (this.ghosts) {
      this.hold([x, y], SNAP);
    } else {
      const key = cellAt(this.plan, [x, y]).join();
      this.go(this.spots.has(key) ? key : null);
    }
  }

  /** Put the middle of the ghost at a point. */
  hold(point, snap, mayTurn = true) {
    this.pivot = point;
    const centre = this.centre(`0,0,${this.turn}`), origin = middle(this.plan, "0,0");
    const cell = cellAt(this.plan, point.map((value, axis) => value - (centre[axis] - origin[axis])));
    const exact = `${cell},${this.turn}`;
    if (this.spots.has(exact)) return this.go(exact);
    if (this.cells(exact).length === 1) return this.go((mayTurn && this.aim.spots.find((key) => key.startsWith(`${cell},`))) || exact);
    const near = least(this.fitting, (key) => apart(this.centre(key), point));
    return this.go(near && apart(this.centre(near), point) < snap * this.cell ? near : exact);
  }

  go(key) {
    if (key === this.at) return;
    this.at = key;
    if (key && this.ghosts && numbers(key)[2] !== this.turn) {
      this.turn = numbers(key)[2];
      this.light();
    }
    this.draw();
    this.moved(this);
    this.enquire();
  }

  enquire() {
    const { at } = this;
    clearTimeout(this.timer);
    if (!at || this.appraised.has(at)) return;
    this.timer = setTimeout(async () => {
      try {
        this.appraised.set(at, { gain: await this.appraise(at) });
      } catch (error) {
        if (!(error instanceof Refusal)) throw error;
        this.appraised.set(at, { reason: capital(error.message) });
      }
      if (this.at !== at || this.ending.signal.aborted) return;
      this.draw();
      this.moved(this);
    }, REST);
  }

  rotate() {
    const { ghosts } = this, here = (turn) => `${numbers(this.at).slice(0, 2)},${turn}`;
    let turn = ghosts[this.turn].rotated;
    // A tile of one cell skips the turns that do not fit where it lies.
    if (this.legal && ghosts[turn].cells.length === 1) while (!this.spots.has(here(turn))) turn = ghosts[turn].rotated;
    this.turnTo(turn);
  }

  flip() { if (this.flips) this.turnTo(this.ghosts[this.turn].flipped); }

  turnTo(turn) {
    const pivot = this.pivot ?? (this.at ? this.centre(this.at) : this.size.map((side) => side / 2));
    this.turn = turn;
    this.light();
    this.hold(pivot, SNAP, false);
  }

  /** To the next legal spot, through every way round. */
  next() {
    const order = this.ghosts ? [...this.aim.spots].sort((a, b) => numbers(a)[2] - numbers(b)[2]) : this.aim.spots;
    this.pivot = null;
    this.go(this.legal ? order[(order.indexOf(this.at) + 1) % order.length] : this.fitting[0] ?? order[0]);
  }

  step([dx, dy]) {
    if (!this.at) return this.next();
    const [x, y] = this.centre(this.at);
    if (this.ghosts && this.cells(this.at).length > 1) {
      const [column, row] = numbers(this.at), key = `${column + dx},${row + dy},${this.turn}`;
      this.pivot = null;
      return this.centre(key).every((value, axis) => value > 0 && value < this.size[axis]) && this.go(key);
    }
    const cost = (key) => {
      const [kx, ky] = this.centre(key), ahead = (kx - x) * dx + (ky - y) * dy;
      const turned = this.ghosts && numbers(key)[2] !== this.turn;
      return ahead > 1 ? ahead + 2 * Math.abs((kx - x) * dy - (ky - y) * dx) + (turned ? 0.1 : 0) : Infinity;
    };
    this.pivot = null;
    return this.go(least(this.aim.spots, cost) ?? this.at);
  }

  confirm() { if (this.legal) this.take(this.at); }

  /** Says whether the key was one of its own. */
  press(key) {
    if (ARROWS[key]) this.step(ARROWS[key]);
    else if (key === "n") this.next();
    else if (key === "r" && this.ghosts) this.rotate();
    else if (key === "f" && this.flips) this.flip();
    else return false;
    return true;
  }

  light() {
    const single = !this.ghosts || this.ghosts[this.turn].cells.length === 1;
    const cells = new Set((single ? this.aim.spots : this.fitting).flatMap((key) => this.cells(key)));
    const regions = Object.keys(this.aim.parts ?? {}).map((key) => this.region(key, { class: "region", "data-spot": key }));
    fill(this.marks, regions, [...cells].map((key) => {
      const [cx, cy] = middle(this.plan, key);
      const dot = !single && svg("circle", { class: "dot", cx, cy, r: this.cell * 0.07 });
      return [shape(this.plan, key, { class: single ? "open" : "open under", "data-spot": key }), dot];
    }));
  }

  region(key, attributes) {
    const area = this.plan.spots[key]?.area;
    return area && svg("path", { d: area, ...attributes });
  }

  draw() {
    this.ghost.classList.toggle("refused", !this.legal);
    if (!this.at) return fill(this.ghost);
    const cells = this.cells(this.at), crossed = (cell) => {
      const [x, y] = middle(this.plan, cell), r = this.cell * 0.25;
      return svg("path", { class: "cross", d: `M${x - r} ${y - r}l${2 * r} ${2 * r}m0 ${-2 * r}l${-2 * r} ${2 * r}` });
    };
    return fill(this.ghost,
      this.ghosts && drawn(this.ghosts[this.turn].svg, { class: "body", transform: `translate(${middle(this.plan, this.at)})` }),
      this.region(this.at, { class: "pointed" }),
      cells.map((cell) => shape(this.plan, cell, { class: "frame" })),
      !this.legal && cells.map(crossed),
      this.gain?.points && this.gainTag(cells));
  }

  /** The points that the spot would bring, just above it. */
  gainTag(cells) {
    const { points } = this.gain, text = `${points > 0 ? "+" : "−"}${Math.abs(points)}`, width = 14 + 9 * text.length;
    const [x] = this.centre(this.at), top = Math.min(...cells.map((cell) => middle(this.plan, cell)[1]));
    return svg("g", { class: points > 0 ? "gain" : "gain loss", transform: `translate(${x} ${Math.max(10, top - this.cell / 2 - 13)})` },
      svg("rect", { x: -width / 2, y: -10, width, height: 20, rx: 10 }), svg("text", { y: 5 }, text));
  }
}
