// The room that the picture has. On a wide screen, all of it is kept in sight: the rivals' areas are
// tucked away if they would crowd the rest, and that is drawn as large as will fit.

import { html } from "./dom.js";

export const phone = matchMedia("(max-width: 900px)");
/** From the largest down: the scale of boards and tiles, and of whatever holds words, which shrinks less. */
const SCALES = [[1.3, 1.15], [1.15, 1.1], [1, 1], [0.9, 0.95], [0.82, 0.9], [0.75, 0.85], [0.7, 0.8], [0.65, 0.75], [0.6, 0.7], [0.55, 0.64], [0.5, 0.58], [0.45, 0.52]];
const NATURAL = 2;
/** Rivals are tucked away sooner than draw the picture smaller than at this step. */
const ROOMY = 3;
/** On a phone, which can scroll: the last step that is easy to read, and the last that it takes. */
const PHONE_EASY = 5, PHONE_LEAST = 8;
const MARGIN = 6, HEADING = 44;

const all = (step) => ({ boards: step, tiles: step, worded: step, first: step });

export class Stage {
  constructor(picture) {
    this.picture = picture;
    this.scroller = html("div", { class: "scroller" }, picture.element);
    this.cover = html("div", { class: "cover" });
    this.element = html("main", { class: "stage" }, picture.icons, this.scroller, this.cover, picture.peek);
    this.step = NATURAL;
    addEventListener("resize", () => {
      picture.tuck(false);
      this.outline = null;
      this.fit();
    });
  }

  /** It shrinks whenever it must, but grows only when the panels or the `moment` change, to keep still. */
  fit(moment = this.moment) {
    const { picture } = this;
    this.moment = moment;
    if (phone.matches) return;
    const outline = JSON.stringify([moment, picture.panels.map(({ id }) => id)]);
    if (outline === this.outline && this.fitsWith(this.steps)) return;
    if (!picture.tucking && picture.hasRivals && !this.fitsAt(ROOMY)) picture.tuck(true);
    if (outline !== this.outline) while (this.step > 0 && this.fitsAt(this.step - 1)) this.step -= 1;
    while (this.step < SCALES.length - 1 && !this.fitsAt(this.step)) this.step += 1;
    // Any room that is left goes to the boards, and then to the first panel, which matters most.
    const steps = all(this.step);
    for (const name of ["boards", "first", "tiles"]) {
      while (steps[name] > NATURAL && this.fitsWith({ ...steps, [name]: steps[name] - 1 })) steps[name] -= 1;
    }
    this.scaleTo(steps);
    Object.assign(this, { outline, steps });
  }

  scaleTo({ boards, tiles, worded, first }) {
    const { style } = this.scroller;
    style.setProperty("--boards", SCALES[boards][0]);
    style.setProperty("--tiles", Math.min(SCALES[tiles][0], 1.15));
    style.setProperty("--worded", SCALES[worded][1]);
    style.setProperty("--first", SCALES[first][1]);
  }

  fitsAt(step) { return this.fitsWith(all(step)); }

  fitsWith(steps) {
    this.scaleTo(steps);
    return this.picture.element.offsetHeight <= this.scroller.clientHeight;
  }

  /**
   * Show what a question is about. On a phone, the picture shrinks until all of that is in sight at
   * once, and the viewer's own board too if that costs little.
   */
  present(elements) {
    const withBoard = [...elements, this.picture.ownBoard].filter(Boolean);
    if (phone.matches && elements.length && this.shrinkFor(withBoard, PHONE_EASY)) return this.reveal(withBoard);
    if (phone.matches) this.shrinkFor(elements, PHONE_LEAST);
    return this.reveal(elements);
  }

  shrinkFor(elements, least) {
    for (let step = NATURAL; step <= least; step += 1) {
      this.scaleTo({ ...all(step), boards: Math.max(NATURAL, step - 1) });
      const [first, last] = this.extent(elements);
      if (last - first + HEADING <= this.scroller.clientHeight) return true;
    }
    return false;
  }

  extent(elements) {
    const boxes = elements.filter((each) => this.scroller.contains(each)).map((each) => each.getBoundingClientRect());
    return [Math.min(...boxes.map((box) => box.top)), Math.max(...boxes.map((box) => box.bottom))];
  }

  /** Unless they are in sight, scroll to the elements: with their heading, if there is room. */
  reveal(elements) {
    const { top, bottom } = this.scroller.getBoundingClientRect(), [first, last] = this.extent(elements);
    if (first >= top && last <= bottom) return;
    const atTop = first - top - HEADING, atFoot = last - bottom + MARGIN;
    this.scroller.scrollBy({ top: Math.min(first - top - MARGIN, Math.max(atTop, atFoot)) });
  }
}
