// Talking to the server. Every path is relative, so that the page works wherever the app is mounted.

import { kept } from "./dom.js";
import { patched, shared } from "./patches.js";

const PATIENCE_MS = 15_000, PING_MS = 25_000;
const BUSY = [408, 429];

export class Refusal extends Error {
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

export const pause = (ms) => new Promise((done) => setTimeout(done, ms));

/** Gives the answer's `data` and `tag`; `data` is null if the known tag still holds. */
export async function ask(path, { token, body, tag, signal, blob } = {}) {
  const headers = {};
  if (token) headers.Authorization = `Bearer ${token}`;
  if (tag) headers["If-None-Match"] = tag;
  if (body) headers["Content-Type"] = "application/json";
  const answer = await fetch(`api/${path}`, {
    method: body ? "POST" : "GET", body: body && JSON.stringify(body), headers, signal, cache: "no-store",
  });
  if (answer.status === 304) return { data: null, tag };
  if (!answer.ok) {
    const { error } = await answer.json().catch(() => ({}));
    // A proxy's own error page means that the server is away, which is worth another try.
    const away = answer.status >= 500 && (!error || answer.headers.has("Retry-After"));
    throw away ? new Error(answer.statusText) : new Refusal(answer.status, error ?? answer.statusText);
  }
  return { data: await (blob ? answer.blob() : answer.json()), tag: answer.headers.get("ETag") };
}

/** As `ask`, until the server is reached. A move carries its step, so it cannot be played twice. */
async function insist(path, options, online) {
  for (let wait = 200; ; wait = Math.min(wait * 1.5, 3000)) {
    try {
      const answer = await ask(path, options);
      online(true);
      return answer;
    } catch (error) {
      if (options.signal?.aborted) throw error;
      online(error instanceof Refusal);
      if (error instanceof Refusal) throw error;
      await pause(wait);
    }
  }
}

/** One WebSocket. `ended` gives why it is over: a Refusal, or an Error if it was merely lost. */
class Socket {
  constructor(path, show) {
    const address = new URL(`api/${path}/socket`, document.baseURI);
    address.protocol = address.protocol.replace("http", "ws");
    Object.assign(this, { show, socket: new WebSocket(address), waiting: new Map(), count: 0 });
    this.ended = new Promise((end) => { this.end = end; });
    this.opened = new Promise((open) => { this.socket.onopen = open; });
    this.socket.onmessage = ({ data }) => this.take(JSON.parse(data));
    this.socket.onclose = () => this.close();
    // A connection can die in silence, as when a laptop sleeps.
    this.pings = setInterval(() => this.send({ type: "ping" }).catch(() => {}), PING_MS);
  }

  take({ id, patch, answer, status, error }) {
    if (patch) this.report = patched(this.report, patch);
    if (patch || answer?.seats) this.show(this.report, answer);
    const refusal = error && new Refusal(status, error), asked = this.waiting.get(id);
    if (!asked) return refusal && this.close(BUSY.includes(status) ? Object.assign(new Error(error), { busy: true }) : refusal);
    this.waiting.delete(id);
    return refusal ? asked.fail(refusal) : asked.done(answer);
  }

  async send(message) {
    if (this.reason) throw this.reason;
    const id = (this.count += 1), timer = setTimeout(() => this.close(), PATIENCE_MS);
    const reply = new Promise((done, fail) => { this.waiting.set(id, { done, fail }); });
    this.opened.then(() => this.reason || this.socket.send(JSON.stringify({ id, ...message })));
    return reply.finally(() => clearTimeout(timer));
  }

  close(reason = new Error("the connection was lost")) {
    if (this.reason) return;
    this.reason = reason;
    this.socket.onmessage = null;
    this.socket.close();
    clearInterval(this.pings);
    for (const { fail } of this.waiting.values()) fail(reason);
    this.end(reason);
  }
}

/** The same messages over the routes, where a proxy lets no WebSocket through. */
class Polls {
  constructor(path, show, tokenOf) {
    Object.assign(this, { path, show, tokenOf });
    this.ended = new Promise((end) => { this.end = end; });
  }

  async get(route, { seat = this.seat, query = "", ...options } = {}) {
    return ask(`${this.path}${route}?parts=screen&lang=${this.lang}${query}`, { token: this.tokenOf(seat), ...options });
  }

  /** It does not poll meanwhile, so that reports come in their order. */
  async send({ type, seat, body, chosen, lang }) {
    if (this.reason) throw this.reason;
    if (type === "menu") return (await this.get("/menu", { query: chosen.map((step) => `&chosen=${encodeURIComponent(step)}`).join("") })).data;
    this.polling?.abort();
    if (type === "follow") Object.assign(this, { seat, lang });
    try {
      if (body) await this.get(`/${type}`, { seat: seat ?? this.seat, body });
    } finally {
      await this.resume();
    }
    return undefined;
  }

  /** If even the report is refused, the line is closed, so that a new one is made. */
  async resume() {
    try {
      this.accept(await this.get(""));
    } catch (error) {
      await this.fail(error);
      throw error;
    }
    this.poll();
  }

  accept({ data, tag }) {
    this.tag = tag;
    if (data) this.show(data);
  }

  async poll() {
    const { signal } = (this.polling = new AbortController());
    try {
      for (;;) {
        const answer = await this.get("", { query: "&wait=25", tag: this.tag, signal });
        signal.throwIfAborted();
        this.accept(answer);
        if (!answer.data) await pause(200);
      }
    } catch (error) {
      if (!signal.aborted) await this.fail(error);
    }
  }

  async fail(error) {
    if (BUSY.includes(error.status)) await pause(2000);
    this.close(new Error(error.message));
  }

  close(reason = new Error("the connection was lost")) {
    this.reason ??= reason;
    this.polling?.abort();
    this.end(reason);
  }
}

/**
 * A table, followed. `onreport` is given each new report whole, and whatever has not changed in it
 * is the very object that it was in the last one. It reconnects and catches up by itself.
 */
export class Connection {
  constructor(id, tokens, { lang = "", onreport = () => {}, ononline = () => {}, onrefusal = () => {} } = {}) {
    Object.assign(this, { id, tokens, lang, onreport, ononline, onrefusal });
    this.path = `tables/${encodeURIComponent(id)}`;
    /** The seats that may be played from here. */
    this.seats = [];
    this.tokensBySeat = new Map();
    this.queue = Promise.resolve();
    this.online = true;
    this.skew = 0;
  }

  async open() {
    await this.connected();
    const check = () => document.hidden || this.line?.pings && this.line.send({ type: "ping" }).catch(() => {});
    document.addEventListener("visibilitychange", check);
    addEventListener("online", check);
  }

  close() {
    this.closed = true;
    this.line?.close(new Refusal(0, "closed"));
  }

  tokenOf(seat) { return this.tokensBySeat.get(seat); }

  secondsLeft() {
    const due = this.report?.due;
    return due ? Math.max(0, due - Date.now() / 1000 - this.skew) : null;
  }

  turnTo(seat) { return this.send(() => this.following({ seat })); }

  speak(lang) {
    this.lang = lang;
    return this.send(() => this.following());
  }

  play(action, { step = this.report.step, keep_hand = false } = {}) {
    return this.move("actions", this.report.seat, { step, action, keep_hand });
  }

  undo({ seat = this.report.seat, step = this.report.step } = {}) { return this.move("undo", seat, { step }); }

  reseat(body, seat = this.report.seat) { return this.send(() => ({ type: "seat", seat, body })); }

  menu(chosen) { return this.send(() => ({ type: "menu", chosen })); }

  async hints() { return (await this.ask("/hints")).moves; }

  async rematch() { return (await this.ask("/rematch", { body: {} })).id; }

  download(what) { return this.ask(`/${what}`, { blob: true }); }

  async leave(seat = this.report.seat) {
    await this.ask("/leave", { body: {}, token: this.tokenOf(seat) });
    this.seats = this.seats.filter((each) => each !== seat);
    await this.send(() => this.following());
  }

  async ask(route, options = {}) {
    const path = `${this.path}${route}?parts=&lang=${this.lang}`;
    return (await insist(path, { token: this.tokenOf(this.report?.seat), ...options }, () => {})).data;
  }

  /**
   * A 409 means that the table has moved on, or that the move was stored but its answer lost. An
   * undo takes the step back too, so after an outage the log must also be the one that was seen.
   */
  async move(type, seat, body) {
    const seen = this.report.screen.log, { line, online } = this;
    const stands = () => (online && line === this.line) || this.report.screen.log === seen;
    await this.send(() => (stands() ? { type, seat, body } : { type: "ping" })).catch((error) => {
      if (error.status !== 409) throw error;
    });
  }

  following({ seat = this.report?.seat } = {}) {
    const held = this.seats.includes(seat) ? seat : null;
    return { type: "follow", tokens: this.tokens, lang: this.lang, seat: held ?? (this.polls ? this.seats[0] : null) };
  }

  /** One at a time, and each again on a new connection until it is answered. */
  send(message) {
    const sent = this.queue.then(async () => {
      for (;;) {
        const line = await this.connected();
        try {
          return await line.send(message());
        } catch (error) {
          if (error instanceof Refusal) throw error;
          line.close();
          await line.ended;
        }
      }
    });
    this.queue = sent.catch(() => {});
    return sent;
  }

  connected() {
    this.connecting ??= this.connect().then((line) => {
      line.ended.then((reason) => this.lost(reason));
      return line;
    }, (refusal) => {
      this.connecting = null;
      throw refusal;
    });
    return this.connecting;
  }

  lost(reason) {
    this.connecting = null;
    if (this.closed) return;
    if (reason instanceof Refusal) this.onrefusal(reason);
    else this.connected().catch((refusal) => this.closed || this.onrefusal(refusal));
  }

  /**
   * If sockets fail twice running while the routes answer, something between forbids them. An app
   * may also know its users only on the routes.
   */
  async connect() {
    for (let wait = 200, forbidden = 0; ; wait = Math.min(wait * 1.5, 3000)) {
      if (this.closed) throw new Refusal(0, "closed");
      const show = (report, answer) => this.show(report, answer);
      this.polls = forbidden > 1;
      this.line = this.polls ? new Polls(this.path, show, (seat) => this.tokenOf(seat)) : new Socket(this.path, show);
      try {
        if (this.polls) await this.findSeats();
        await this.line.send(this.following());
        this.tell(true);
        return this.line;
      } catch (error) {
        this.line.close();
        if (error instanceof Refusal && (this.polls || error.status !== 401)) {
          this.tell(true);
          throw error;
        }
        const reached = await ask("health").then(() => true, () => false);
        forbidden = reached && !error.busy ? forbidden + 1 : 0;
        if (!forbidden) this.tell(false);
        await pause(wait * (0.5 + Math.random()));
      }
    }
  }

  async findSeats() {
    const tokens = this.tokens.length ? this.tokens : [undefined];
    const reports = await Promise.all(tokens.map((token) => ask(`${this.path}?parts=&lang=${this.lang}`, { token })));
    const seats = reports.map(({ data }) => data.seat);
    this.hold({ seats: seats.filter((seat) => seat !== null), of_tokens: seats });
  }

  hold({ seats, of_tokens: owners, now }) {
    this.seats = seats;
    this.tokensBySeat = new Map(owners.map((seat, n) => [seat, this.tokens[n]]).filter(([seat]) => seat !== null));
    if (now) this.skew = now - Date.now() / 1000;
  }

  tell(online) {
    if (online !== this.online) this.ononline((this.online = online));
  }

  show(report, answer) {
    if (answer?.seats) this.hold(answer);
    if (report.seat !== null && !this.seats.includes(report.seat)) this.seats = [...this.seats, report.seat];
    this.seats = this.seats.filter((seat) => !report.seats[seat].left);
    // A table that has stopped has no screen, but its notice says why.
    if (!report.screen && !this.report) return this.line.close(new Refusal(503, report.notice));
    const whole = shared(this.report, report.screen ? report : { ...report, screen: this.report.screen });
    if (report.screen) this.line.report = whole;
    if (whole === this.report) return undefined;
    this.report = whole;
    try {
      return this.onreport(whole);
    } catch (error) {
      return reportError(error);
    }
  }
}

export const link = (id, tokens) => `#table=${id}${tokens.length ? `&seats=${tokens.join(",")}` : ""}`;

/** The tables that this browser has sat at, the latest first. */
export const visited = () => kept("localStorage", "tables") ?? [];

export function remember(id, facts) {
  const others = visited().filter((table) => table.id !== id);
  const table = facts && { ...visited().find((each) => each.id === id), ...facts, id };
  kept("localStorage", "tables", [table, ...others].filter(Boolean).slice(0, 30));
}

/** The signed-in user's tables on any device, or with no user those of this browser. */
export async function myTables(lang = "") {
  const { user, tables } = (await ask(`tables?lang=${lang}`)).data;
  if (user === null) return visited().filter((table) => table.names).map((table) => ({ tokens: [], ...table }));
  // What the browser remembers may be another user's.
  return tables.map(({ your_turn: yourTurn, ...table }) => ({ ...table, yourTurn, tokens: [] }));
}
