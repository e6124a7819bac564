// One table: showing its reports, and turning clicks into moves. It knows no game.

import { Aim } from "./aim.js";
import { Connection, Refusal, link, remember, visited } from "./api.js";
import { Bar } from "./bar.js";
import { howToPlay, invite } from "./dialogs.js";
import { button, capital, fill, html, keeper, kept } from "./dom.js";
import { Header } from "./header.js";
import { Log } from "./log.js";
import { watch } from "./motion.js";
import { Picture } from "./picture.js";
import { Players } from "./players.js";
import { ScoreSheet, standing } from "./scores.js";
import { Stage, phone } from "./stage.js";
import { language, say } from "./words.js";

const late = () => say("The table changed before that click, so it did nothing. Please click again.");

/** The button of the menu `now` that stands where one of the menu `then` did. */
function counterpart(clicked, then, now) {
  if (!then || !now) return null;
  if (clicked === then.confirm) return now.confirm;
  const id = Object.keys(then.parts ?? {}).find((key) => then.parts[key] === clicked);
  if (id) return now.parts?.[id];
  const alike = ({ buttons = [] }) => buttons.filter(({ label }) => label === clicked.label);
  return alike(now)[Math.max(0, alike(then).indexOf(clicked))];
}

export class Table {
  constructor(id, tokens) {
    Object.assign(this, { id, tokens, problem: "", queue: Promise.resolve(), waiting: 0, keep: keeper() });
    this.connection = new Connection(id, tokens, {
      lang: language(),
      onreport: () => this.attempt(() => this.catchUp()),
      ononline: (online) => { this.offline = !online; this.warn(); },
      onrefusal: (refusal) => this.warn(refusal.message),
    });
    this.header = new Header(this);
    this.bar = new Bar(this);
    this.picture = new Picture((each) => this.click(each), () => this.players.opened());
    this.stage = new Stage(this.picture);
    this.players = new Players(this);
    this.standing = html("details", { class: "standing", open: true, hidden: true });
    this.log = new Log((places, clicked) => this.pointAt(places, clicked));
    this.drawer = html("div", { class: "drawer" }, button(say("Close"), () => this.toggleDrawer(), { class: "shut" }), this.standing, this.log.element);
    this.notice = html("p", { class: "notice", role: "alert" });
  }

  async open() {
    this.stage.element.append(this.notice);
    document.body.className = "table";
    fill(document.body, this.header.element, this.bar.element, this.stage.element, html("aside", {}, this.players.element, this.drawer));
    addEventListener("keydown", (event) => this.press(event));
    addEventListener("pagehide", () => kept("sessionStorage", "move", this.halfMove()));
    this.resumed = kept("sessionStorage", "move");
    await this.attempt(async () => {
      const { connection } = this, auto = kept("localStorage", "auto") ?? true;
      await connection.open();
      const settled = connection.seats.length === 1 && connection.report.auto === auto;
      if (!settled && !connection.report.over) for (const seat of connection.seats) await connection.reseat({ auto }, seat);
      await this.catchUp();
      if (visited().find(({ id }) => id === this.id)?.invite) invite(this);
      remember(this.id, { invite: false });
    });
  }

  halfMove() { return { at: this.moment, chosen: this.menu?.chosen, spot: this.aim?.at }; }

  warn(problem = this.problem) {
    this.problem = problem;
    const text = this.offline ? say("The server is away. Reconnecting…") : capital(problem) || (this.report?.notice ?? "");
    if (this.notice.textContent !== text) this.notice.textContent = text;
  }

  /** One thing at a time, so that each finds the table as the last one left it. */
  attempt(work) {
    this.waiting += 1;
    document.body.setAttribute("aria-busy", "true");
    this.queue = this.queue.then(work).catch((error) => {
      if (!(error instanceof Refusal)) reportError(error);
      if (error.status === 404 && !this.report) remember(this.id, null);
      this.warn(error.message);
    }).finally(() => {
      this.waiting -= 1;
      if (!this.waiting) document.body.removeAttribute("aria-busy");
    });
    return this.queue;
  }

  /** Show the latest report. At a shared screen, first turn to whoever is to act. */
  async catchUp() {
    const { connection } = this, { report } = connection;
    if (!report || report === this.report) return undefined;
    const waits = (seat) => report.to_act.includes(seat) && !report.seats[seat].bot;
    const next = connection.seats.find(waits);
    if (!waits(report.seat) && next !== undefined) {
      this.mover = report.can_undo && { seat: report.seat, step: report.step };
      await connection.turnTo(next);
      return this.catchUp();
    }
    const { screen, seat } = report, sameEyes = this.report?.seat === seat;
    const moment = JSON.stringify([this.id, seat, report.step, screen.moment, screen.prompt]);
    const half = this.resumed ?? this.halfMove();
    const fresh = half.at !== moment, wasMine = Boolean(this.menu);
    if (!screen.private || this.holder !== seat) this.holder = null;
    this.curtain = connection.seats.length > 1 && screen.private && this.holder === null;
    let menu = waits(seat) ? screen.menu : null;
    if (menu && !fresh && half.chosen) menu = await connection.menu(half.chosen).catch(() => menu);
    if (fresh) Object.assign(this, { hints: null, problem: "" });
    Object.assign(this, { report, moment, resumed: null, veiled: menu });
    const animate = sameEyes && watch(this.picture);
    this.show(this.curtain ? null : menu, fresh ? null : half.spot);
    if (animate) animate();
    if (menu && (fresh || !wasMine)) this.reveal();
    const names = report.seats.map(({ name }) => name);
    remember(this.id, { title: screen.title, names, over: report.over, ...(this.tokens.length && { tokens: this.tokens }) });
    return undefined;
  }

  raiseCurtain() {
    Object.assign(this, { curtain: false, holder: this.report.seat });
    this.show(this.veiled);
    this.reveal();
  }

  show(menu, spot) {
    const { report, curtain, picture, stage } = this, { screen } = report;
    this.menu = menu;
    this.aim?.end();
    picture.draw(curtain ? [] : screen.picture, screen.icons, menu, report);
    picture.light(menu);
    this.aim = menu?.aim && this.aimAt(menu, spot);
    if (!report.over) this.sheet = null;
    else if (!this.sheet) Object.assign(this, { sheet: new ScoreSheet(this, () => this.bar.draw()), sheetOpen: true });
    this.cover();
    this.header.draw();
    this.bar.draw();
    this.players.draw();
    const score = !curtain && screen.running_score?.lines?.length > 0 && screen.running_score;
    this.standing.hidden = !score;
    this.keep(this.standing, [score], () => score && standing(score));
    this.log.draw(curtain ? null : screen);
    this.warn();
    stage.fit(screen.moment);
    if (document.activeElement === document.body) (stage.cover.querySelector(".primary") ?? this.bar.title).focus({ preventScroll: true });
  }

  aimAt(menu, start) {
    const then = (step) => [...(menu.chosen ?? []), step];
    return new Aim(menu.aim, this.picture, {
      start,
      take: (key) => this.choose(then(key)),
      moved: (aim) => this.bar.aimed(aim),
      appraise: async (key) => (await this.connection.menu(then(`gain ${key}`))).gain,
    });
  }

  /** What lies over the picture: the curtain of a shared screen, or the score sheet. */
  cover() {
    const { curtain, sheet, sheetOpen, report } = this, name = report.seats[report.seat]?.name;
    this.keep(this.stage.cover, [curtain && name, sheet, sheetOpen], () => [
      curtain && html("section", { class: "card curtain" }, html("h2", {}, say("Pass the screen to {name}", { name })),
        html("p", {}, say("The next view shows secrets.")), button(say("I am {name}", { name }), () => this.raiseCurtain(), { class: "primary" })),
      sheetOpen && sheet?.element,
    ]);
  }

  toggleSheet() {
    this.sheetOpen = !this.sheetOpen;
    this.sheet.finish();
    this.cover();
    this.bar.draw();
  }

  /** On a phone, the score and the log slide over the picture. */
  toggleDrawer(open) { this.drawer.classList.toggle("unfolded", open); }

  /** Bring what the question is about into sight. */
  reveal() {
    const { aim, picture } = this, lit = (test) => [...picture.lit].filter(([, each]) => test(each)).map(([element]) => element);
    const subjects = [[aim?.element, aim?.tile].filter(Boolean), lit((each) => each.ticked != null), lit((each) => !each.free), lit(() => true)];
    this.stage.present(subjects.find((elements) => elements.length) ?? []);
  }

  lookAt(seat) {
    const { picture } = this;
    if (phone.matches && seat === this.report.seat) return this.toggleDrawer();
    if (picture.isTucked(seat)) return picture.peekAt(picture.peeked === seat ? null : seat);
    this.toggleDrawer(false);
    if (this.sheetOpen && this.sheet) this.toggleSheet();
    return this.stage.reveal(picture.flash(seat));
  }

  pointAt(places, clicked) {
    const elements = this.picture.spotlight(places);
    if (clicked) this.toggleDrawer(false);
    this.stage.reveal(elements);
  }

  /** Earlier clicks may yet change the menu, so the button is looked up again in its turn. */
  click(clicked) {
    const { menu } = this;
    if (clicked.refusal && !this.waiting) return this.warn(clicked.refusal);
    return this.move(() => {
      const each = counterpart(clicked, menu, this.menu);
      if (!each || each.refusal) return this.warn(each?.refusal ?? clicked.refusal ?? late());
      return each.play ? this.play(each.play) : this.descend(each.chosen ?? []);
    }, clicked.ticked == null && !clicked.refusal && JSON.stringify(clicked));
  }

  /** Work waits its turn, but never passes on to another question. A double click, with the same `name`, counts once. */
  move(work, name) {
    if (name && name === this.latest?.name) return;
    const { moment } = this, own = (this.latest = { name });
    this.warn("");
    this.attempt(async () => {
      try {
        await (moment === this.moment ? work() : this.warn(late()));
      } finally {
        if (this.latest === own) this.latest = null;
      }
    });
  }

  choose(chosen) { this.move(() => this.descend(chosen), JSON.stringify(chosen)); }

  async descend(chosen) {
    const menu = chosen.length ? await this.connection.menu(chosen) : this.report.screen.menu;
    if (menu.play) return this.play(menu.play);
    this.show(menu);
    return menu.status ? undefined : this.reveal();
  }

  back() {
    if (!this.menu) return;
    this.move(() => this.menu?.chosen && this.descend(this.menu.confirm ? [] : this.menu.chosen.slice(0, -1)));
  }

  /** The step is that of the report which was shown, since a later one may have come meanwhile. */
  async play(actions, options = {}) {
    await this.connection.play(actions, { step: this.report.step, ...options });
    this.mover = null;
    await this.catchUp();
  }

  passWithHandUp() { this.move(() => this.play(["pass"], { keep_hand: true }), "pass"); }

  toggleHand() {
    const { hand, can_raise_hand: can } = this.report;
    // At a shared screen, any of the people may be the one who asked.
    if (can) for (const seat of this.connection.seats) this.reseat({ hand: !hand }, seat);
  }

  /** At a shared screen, the last move may be that of the seat that was shown before. */
  get undoable() { return !this.report.over && Boolean(this.report.can_undo ? !this.curtain : this.mover); }

  undo() {
    if (!this.undoable) return this.warn(say("You can take back only your own last move, before another person moves."));
    return this.move(async () => {
      const { can_undo: own, seat, step } = this.report;
      await this.connection.undo(own ? { seat, step } : this.mover);
      this.mover = null;
      await this.catchUp();
    });
  }

  reseat(changes, seat = this.report.seat) { this.attempt(() => this.connection.reseat(changes, seat)); }

  leave(seat) {
    this.attempt(async () => {
      const token = this.connection.tokenOf(seat), tokens = this.tokens.filter((each) => each !== token);
      await this.connection.leave(seat);
      this.tokens = tokens;
      remember(this.id, { tokens });
      history.replaceState(null, "", link(this.id, tokens));
    });
  }

  rematch() {
    this.attempt(async () => {
      const id = this.report.rematch ?? await this.connection.rematch();
      remember(id, { links: visited().find((table) => table.id === this.id)?.links });
      location.hash = link(id, this.tokens);
    });
  }

  download(what, suffix) {
    this.attempt(async () => {
      const href = URL.createObjectURL(await this.connection.download(what));
      html("a", { href, download: `${this.report.game}.${suffix}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    });
  }

  async hint() {
    if (!this.menu) this.warn(say("Hints are given on your turn."));
    if (!this.menu || this.hints) return;
    const { moment } = this;
    this.hints = [];
    this.bar.draw();
    const moves = await this.connection.hints().catch((error) => this.warn(error.message));
    if (moment !== this.moment) return;
    this.hints = moves?.length ? moves : null;
    this.bar.draw();
    if (this.hints) this.choose(moves[0].actions.map((action) => `advice ${action}`));
  }

  escape() {
    if (this.picture.peeked !== null) this.picture.peekAt(null);
    else if (this.drawer.classList.contains("unfolded")) this.toggleDrawer(false);
    else this.back();
  }

  press(event) {
    const { target, key } = event, letter = key.length === 1 ? key.toLowerCase() : key;
    if (event.ctrlKey || event.metaKey || event.altKey || event.defaultPrevented || !this.report || target.closest("dialog, select")) return;
    const enter = key === "Enter" && !target.closest("button, a, aside");
    if (this.aim?.press(letter)) this.bar.title.focus({ preventScroll: true });
    else if (enter && this.aim) this.aim.confirm();
    else if (enter && this.menu?.chosen && this.menu.confirm) this.click(this.menu.confirm);
    else if (key === "Escape") this.escape();
    else if (letter === "a") this.toggleHand();
    else if (letter === "u") this.undo();
    else if (letter === "h") this.hint();
    else if (letter === "?") howToPlay(this);
    else return;
    event.preventDefault();
  }
}
