// The bar that says whose turn it is, and holds the last move and the buttons of the open question.

import { button, capital, dress, fill, html, keeper } from "./dom.js";
import { told } from "./log.js";
import { tipped } from "./tips.js";
import { listed, say } from "./words.js";

/** With more buttons than this, those that a part of the picture stands for are folded away. */
const FEW = 5;
/** A clock with fewer seconds than this is shown as urgent. */
const HURRY = 10;
const declines = (each) => ["pass", "done"].includes(each.play?.[0]);

export class Bar {
  constructor(table) {
    this.table = table;
    this.last = html("button", { type: "button", class: "last", onclick: () => table.toggleDrawer() });
    this.news = html("p", { class: "unseen", role: "status" });
    this.title = html("p", { class: "prompt", role: "status", tabindex: -1 });
    this.clock = html("span", { class: "clock", role: "timer", ...tipped(say("When the time is up, a bot answers this question.")) });
    this.hand = html("span", { class: "hand" });
    this.help = html("p", { class: "help" });
    this.buttons = html("div", { class: "buttons" });
    this.element = html("section", { class: "bar", "aria-label": say("The question") },
      this.last, this.news, this.title, this.clock, this.help, this.buttons, this.hand);
    this.keep = keeper();
    this.listing = null;
    setInterval(() => table.report && this.tick(), 500);
  }

  draw() {
    const { report, menu, curtain, aim, hints, sheet, sheetOpen } = this.table, { screen } = report;
    const [lead, rest] = this.words();
    this.keep(this.title, [lead, rest], () => [html("b", {}, lead), rest && ` ${rest}`]);
    const help = report.over || curtain ? "" : (menu && screen.question_help) || screen.phase_help || "";
    dress(fill(this.help, help), { "data-tip": help || null });
    this.element.classList.toggle("mine", Boolean(menu));
    const facts = [menu, aim, hints, this.listing, curtain, sheet, sheetOpen, report.stopped, report.passes_windows, report.rematch, report.seats];
    this.keep(this.buttons, facts, () => !curtain && (menu ? this.choices(menu) : this.idle()));
    this.keep(this.hand, [report.can_raise_hand, report.hand], () => report.can_raise_hand && this.handButton());
    this.lastMove(curtain ? [] : screen.log, screen);
    this.tick();
  }

  words() {
    const { report, menu, curtain, connection, sheet } = this.table, { prompt } = report.screen;
    const name = report.seats[report.seat]?.name;
    if (report.over) return [sheet?.counting ? say("Counting the score…") : prompt];
    if (curtain) return [say("{name} is next", { name })];
    if (menu) return [connection.seats.length > 1 ? say("{name}, your turn", { name }) : say("Your turn"), prompt];
    return [say("Waiting for {names}", { names: listed(report.to_act.map((seat) => report.seats[seat].name)) }), prompt];
  }

  lastMove(log, screen) {
    const line = log.findLast(({ kind }) => kind === "move"), aim = screen.guide?.aim;
    this.keep(this.last, [line ?? aim], () => (line ? told(line, screen.log_pictures ?? {}) : aim && html("span", { class: "words" }, aim)));
    this.keep(this.news, [line?.text], () => line?.text);
  }

  tick() {
    const left = this.table.connection.secondsLeft(), seconds = Math.max(0, Math.ceil(left));
    const pair = (number) => String(Math.floor(number % 60)).padStart(2, "0");
    const minutes = seconds < 3600 ? Math.floor(seconds / 60) : `${Math.floor(seconds / 3600)}:${pair(seconds / 60)}`;
    const text = left == null ? "" : `${minutes}:${pair(seconds)}`;
    if (this.clock.textContent !== text) this.clock.textContent = text;
    this.clock.classList.toggle("hurry", left != null && seconds <= HURRY);
  }

  handButton() {
    const { table } = this, { hand } = table.report;
    return button(hand ? say("Hand raised") : say("Raise hand"), () => table.toggleHand(), {
      "aria-pressed": String(Boolean(hand)), "data-key": "hand",
      ...tipped(say("Chances to play out of turn are passed for you. Raise your hand to be asked at the next one. Nobody else sees it.")),
    });
  }

  idle() {
    const { table } = this, { report } = table;
    if (!report.over) return report.seats[report.seat]?.bot && button(say("Take my seat back"), () => table.reseat({ bot: null }));
    const again = report.seat === null ? say("Watch the rematch") : report.rematch ? say("Join the rematch") : say("Rematch");
    return [
      (report.seat !== null || report.rematch) && button(again, () => table.rematch(), { class: "primary", "data-key": "rematch" }),
      button(table.sheetOpen ? say("Look at the table") : say("Score sheet"), () => table.toggleSheet(), { "data-key": "sheet" }),
    ];
  }

  choices(menu) {
    const { table } = this, { aim, hints, report } = table, all = menu.buttons ?? [];
    const folds = all.length > FEW || all.some((each) => each.ticked != null);
    const folded = all.filter((each) => folds && each.tied && !each.free), shown = all.filter((each) => !folded.includes(each));
    const make = (each) => this.button(each, `button ${all.indexOf(each)}`);
    // A lit part does not say what a click does with it, so among several verbs each is named.
    const verbs = new Set(all.filter((each) => !each.free && !declines(each)).map((each) => each.verb));
    const named = verbs.size > 1 && verbs.size <= FEW;
    const lists = new Map();
    for (const each of folded) {
      const verb = (named && each.verb) || "";
      lists.set(verb, [...lists.get(verb) ?? [], each]);
    }
    const lister = ([verb, some]) => button(`${capital(verb) || say("List")} (${some.length})`,
      () => { this.listing = this.listing === verb ? null : verb; this.draw(); table.stage.fit(); },
      { class: !verb && "quiet", "aria-expanded": String(this.listing === verb), "data-key": `list ${verb}` });
    const advice = (move, n) => button(`${n + 1}. ${capital(move.label)}`,
      () => table.choose(move.actions.map((action) => `advice ${action}`)), { "data-key": `hint ${n}` });
    const pointing = shown.length ? say("Click what is lit, or") : say("Click what is lit");
    return [
      menu.chosen?.length > 0 && !menu.status && button(["‹ ", say("Back")], () => table.back(), { "data-key": "back", class: "quiet" }),
      aim && this.aiming(aim),
      folded.length > 0 && !menu.status && html("span", { class: "status" }, pointing),
      shown.map(make),
      menu.confirm && !aim && this.button(menu.confirm, "confirm", menu.status && !menu.chosen ? "move" : "move primary"),
      menu.status && html("span", { class: "status" }, menu.status),
      [...lists].map(lister),
      report.stopped && button(say("Pass, and keep my hand up"), () => table.passWithHandUp(), { "data-key": "keep" }),
      report.screen.window && !report.can_raise_hand && !report.passes_windows
        && button(say("Pass these for me from now on"), () => table.reseat({ passes_windows: true }), { class: "quiet" }),
      lists.has(this.listing) && html("div", { class: "more" }, lists.get(this.listing).map(make)),
      hints && html("div", { class: "more hints" }, html("span", { class: "status" }, hints.length ? say("Hints, best first:") : say("Thinking…")), hints.map(advice)),
    ];
  }

  aiming(aim) {
    const tool = (label, key, act) => button([label, html("kbd", {}, key)], act, { "data-key": key });
    this.where = html("span", { class: "status where", "aria-live": "polite" });
    this.lay = button(aim.ghosts ? say("Place it here") : say("Choose this spot"), () => aim.confirm(), { class: "primary", "data-key": "lay" });
    this.aimed(aim);
    return [
      aim.ghosts && tool(["↻ ", say("Rotate")], "R", () => aim.rotate()), aim.flips && tool(["⇋ ", say("Flip")], "F", () => aim.flip()),
      tool(aim.ghosts ? say("Next fit") : say("Next spot"), "N", () => aim.next()), this.lay, this.where,
    ];
  }

  aimed(aim) {
    const why = aim.legal ? null : aim.reason || say("First point at a spot where it is allowed.");
    this.where.textContent = aim.words;
    dress(this.lay, { "aria-disabled": why && "true", ...tipped(why) });
  }

  button(each, key, kind = "move") {
    const box = each.ticked != null;
    const price = each.price > 0 && html("small", {}, " ", say("costs {price}", { price: each.price }));
    return button([box && (each.ticked ? "☑ " : "☐ "), capital(each.label), price], () => this.table.click(each), {
      class: each.free ? `${kind} free` : kind, "data-key": key, role: box && "checkbox",
      "aria-checked": box && String(each.ticked > 0), "aria-disabled": Boolean(each.refusal) && "true",
      ...tipped(capital(each.refusal ?? ""), each.about, each.help),
    });
  }
}
