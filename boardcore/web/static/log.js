// What has happened, the latest first. Pointing at a line shows its place on the table.

import { arrange, html, small } from "./dom.js";
import { token } from "./picture.js";
import { say } from "./words.js";

const MOST_PICTURES = 4;

export class Log {
  /** `point` is given the places of the line that is pointed at, and whether that was a click. */
  constructor(point) {
    this.point = point;
    this.list = html("ol", { class: "log", "aria-label": say("What has happened"), tabindex: 0, onkeydown: (event) => this.press(event) });
    const whole = html("input", { type: "checkbox", onchange: () => this.list.classList.toggle("whole", whole.checked) });
    this.element = html("section", { class: "story" }, this.list, html("label", { class: "detail" }, whole, say("Log every detail")));
    this.aim = html("li", { class: "is-aim" });
    this.items = new WeakMap();
  }

  draw(screen) {
    const lines = screen?.log ?? [];
    if (lines === this.lines) return;
    this.lines = lines;
    // A move's details go beneath it, though the moves run upwards.
    const groups = [], used = new Set();
    for (const line of lines) {
      if (!this.items.has(line) || used.has(line)) this.items.set(line, this.item(line, screen.log_pictures ?? {}));
      used.add(line);
      if (line.kind === "detail" && groups.length) groups.at(-1).push(this.items.get(line));
      else groups.push([this.items.get(line)]);
    }
    // The aim comes before all else, so a newcomer finds it in the log that is still short.
    this.aim.textContent = screen?.guide?.aim ?? "";
    arrange(this.list, [...groups.reverse().flat(), ...(this.aim.textContent ? [this.aim] : [])]);
    if (this.pointed && !this.pointed.isConnected) this.leave();
  }

  item(line, pictures) {
    const item = html("li", { class: `is-${line.kind}`, tabindex: -1 }, told(line, pictures));
    item.classList.toggle("new", Boolean(line.new));
    if (!line.places?.length) return item;
    const enter = (clicked) => {
      this.pointed = item;
      this.point(line.places, clicked);
    };
    item.classList.add("placed");
    item.addEventListener("pointerenter", (event) => event.pointerType === "mouse" && enter(false));
    item.addEventListener("pointerleave", (event) => event.pointerType === "mouse" && this.leave());
    item.addEventListener("focus", () => enter(false));
    item.addEventListener("blur", () => item.offsetParent && this.leave());
    item.addEventListener("click", () => enter(true));
    return item;
  }

  leave() {
    this.pointed = null;
    this.point([], false);
  }

  press(event) {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step) return;
    event.preventDefault();
    const shown = [...this.list.children].filter((item) => item.offsetParent && item !== this.aim);
    shown[shown.indexOf(event.target) + step]?.focus();
  }
}

/** A line's words, between its player's token and the things that it names. */
export function told({ text, seat, kind, pictures: keys = [] }, pictures) {
  const drawings = kind === "move" ? keys.map((key) => pictures[key]).filter(Boolean).slice(0, MOST_PICTURES) : [];
  return [
    kind === "move" && seat != null && token(seat),
    html("span", { class: "words" }, text),
    drawings.length > 0 && html("span", { class: "pictures", "aria-hidden": "true" },
      drawings.map((each) => html("span", { class: `is-${each.kind}` }, small(each)))),
  ];
}
