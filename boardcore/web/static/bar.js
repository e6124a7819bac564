// The bar that says whose turn it is, and holds the buttons of the open question.

import { button, capital, html, refill } from "./dom.js";

/** With more buttons than this, those that a part of the picture stands for are folded away. */
const FEW = 5;
const STOPS = ["pass", "done"];
const verbOf = (each) => each.label.split(" ")[0];
const list = new Intl.ListFormat("en");

export class Bar {
  constructor(table) {
    this.table = table;
    this.title = html("p", { class: "prompt", role: "status", tabindex: -1 });
    this.buttons = html("div", { class: "buttons" });
    this.element = html("div", { class: "bar" }, this.title, this.buttons);
    this.listing = null;
  }

  draw() {
    const { report, menu, curtain, seats } = this.table, { screen } = report;
    const names = (some) => list.format(some.map((seat) => report.seats[seat].name));
    const who = seats.size > 1 ? `${names([report.seat])}, your turn` : "Your turn";
    const words = report.over ? [html("b", {}, screen.prompt)]
      : curtain ? [html("b", {}, `${names([report.seat])} is next`)]
        : menu ? [html("b", {}, who), ` ${screen.prompt}`]
          : [html("b", {}, `Waiting for ${names(report.to_act)}`), ` ${screen.prompt}`];
    if (this.title.textContent !== html("p", {}, words).textContent) refill(this.title, words);
    this.element.classList.toggle("mine", Boolean(menu));
    refill(this.buttons, curtain ? [] : menu ? this.choices(menu) : this.idle());
  }

  idle() {
    const { table } = this, { report } = table;
    return !report.over && report.seats[report.seat]?.bot && button("Take my seat back", () => table.reseat({ bot: null }));
  }

  choices(menu) {
    const { table } = this, { aim, hints } = table, all = menu.buttons ?? [];
    const folds = all.length > FEW || all.some((each) => each.ticked != null);
    const folded = all.filter((each) => folds && each.tied && !each.free), shown = all.filter((each) => !folded.includes(each));
    const make = (each) => this.button(each, `button ${all.indexOf(each)}`);
    // A lit part does not say what a click does with it, so among several verbs each is named.
    const verbs = new Set(all.filter((each) => !each.free).map(verbOf).filter((verb) => !STOPS.includes(verb)));
    const lists = new Map();
    for (const each of folded) {
      const name = verbs.size > 1 && verbs.size <= FEW ? `${capital(verbOf(each))} …` : "List";
      lists.set(name, [...lists.get(name) ?? [], each]);
    }
    const lister = ([name, some]) => button(`${name} (${some.length})`,
      () => { this.listing = this.listing === name ? null : name; this.draw(); },
      { class: name === "List" && "quiet", "aria-expanded": String(this.listing === name), "data-key": name.toLowerCase() });
    const advice = (move, n) => button(`${n + 1}. ${capital(move.label)}`,
      () => table.choose(move.actions.map((action) => `advice ${action}`)), { "data-key": `hint ${n}` });
    return [
      menu.chosen?.length > 0 && !menu.status && button("‹ Back", () => table.back(), { "data-key": "back", class: "quiet" }),
      aim && this.aiming(aim),
      folded.length > 0 && !menu.status && html("span", { class: "status" }, "Click what is lit", shown.length > 0 && ", or"),
      shown.map(make),
      menu.confirm && !aim && this.button(menu.confirm, "confirm", menu.status && !menu.chosen ? "move" : "move primary"),
      menu.status && html("span", { class: "status" }, menu.status),
      [...lists].map(lister),
      table.report.screen.window && !table.report.passes_windows
        && button("Pass these for me from now on", () => table.reseat({ passes_windows: true }), { class: "quiet" }),
      lists.has(this.listing) && html("div", { class: "more" }, lists.get(this.listing).map(make)),
      hints && html("div", { class: "more hints" }, html("span", { class: "status" }, hints.length ? "Hints, best first:" : "Thinking…"), hints.map(advice)),
    ];
  }

  aiming(aim) {
    const tool = (label, key, act) => button([label, html("kbd", {}, key)], act, { "data-key": label });
    this.where = html("span", { class: "status where", "aria-live": "polite" });
    this.lay = button(capital(aim.aim.label.replace(/ ?….*/, "") || "Choose").replace(/ (at|on|to|from)$/, "") + " here", () => aim.confirm(),
      { class: "primary", "data-key": "lay" });
    this.aimed(aim);
    return [
      aim.ghosts && tool("↻ Rotate", "R", () => aim.rotate()), aim.flips && tool("⇋ Flip", "F", () => aim.flip()),
      tool(aim.ghosts ? "Next fit" : "Next spot", "N", () => aim.next()), this.lay, this.where,
    ];
  }

  aimed(aim) {
    this.where.textContent = aim.words;
    this.lay.disabled = !aim.legal;
  }

  button(each, key, kind = "move") {
    const box = each.ticked != null;
    return button([box && (each.ticked ? "☑ " : "☐ "), capital(each.label), each.price > 0 && html("small", {}, ` costs ${each.price}`)],
      () => this.table.click(each), {
        class: each.free ? `${kind} free` : kind, title: each.refusal ?? each.about, "data-key": key, role: box && "checkbox",
        "aria-checked": box && String(each.ticked > 0), "aria-disabled": Boolean(each.refusal) && "true",
      });
  }
}
