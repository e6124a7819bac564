// Showing what just changed: parts slide to their new places, and changed spots are framed.

import { svg } from "./dom.js";
import { middle, shape } from "./plan.js";

export const still = matchMedia("(prefers-reduced-motion: reduce)");
const SLIDE = { duration: 450, easing: "ease-in-out" };
const MOVERS = ["card", "tile"];
const nameOf = (id) => decodeURIComponent(id.split("/")[2]);

/** Call it before a picture is redrawn, and what it returns afterwards. */
export function watch(picture) {
  const before = picture.shown;
  const boxes = new Map([...before].filter(([, { drawing }]) => MOVERS.includes(drawing.kind))
    .map(([id, { element }]) => [id, { box: element.getBoundingClientRect(), parent: element.parentNode }]));
  return () => {
    if (!before.size) return;
    const gone = new Map([...boxes].filter(([id]) => !picture.shown.has(id)).map(([id, { box }]) => [nameOf(id), box]));
    for (const [id, { drawing, element }] of picture.shown) {
      const old = before.get(id)?.drawing;
      if (drawing.plan) {
        if (old?.plan && old.svg !== drawing.svg) frame(element, old, drawing, gone);
      } else if (still.matches || !drawing.svg) {
        continue;
      } else if (MOVERS.includes(drawing.kind)) {
        const from = old ? boxes.get(id).parent !== element.parentNode && boxes.get(id).box : gone.get(nameOf(id));
        if (from) slide(element, from);
        else if (!old) element.animate({ opacity: [0, 1] }, SLIDE);
      } else if (old && old.svg !== drawing.svg) {
        element.animate({ transform: ["none", "scale(1.25)", "none"], filter: ["none", "drop-shadow(0 0 5px #f0a800)", "none"] }, 700);
      }
    }
  };
}

function slide(element, from) {
  const to = element.getBoundingClientRect();
  element.animate({ transform: [`translate(${from.x - to.x}px, ${from.y - to.y}px)`, "none"], zIndex: [2, 2] }, SLIDE);
}

function frame(element, old, now, gone) {
  const image = element.querySelector("svg"), group = svg("g", { class: "changed" }), { plan } = now;
  const { 0: had = {}, 1: has = {} } = [old.pieces, now.pieces];
  const unlike = (some = [], others = []) => some.filter((key) => !others.includes(key));
  image.firstChild.after(group);
  for (const name of new Set([...Object.keys(had), ...Object.keys(has)])) {
    const came = unlike(has[name], had[name]), went = unlike(had[name], has[name]);
    group.append(...came.map((key) => shape(plan, key)), ...went.map((key) => shape(plan, key, { class: "left" })));
    if (came.length === 1 && went.length === 1) {
      group.append(svg("path", { class: "trail", d: `M${middle(plan, went[0])} ${middle(plan, came[0])}` }));
    }
    // A layer's group has its name as a title. Only one that is all new can slide as a whole.
    const layer = [...image.querySelectorAll("title")].findLast((title) => title.textContent === name)?.parentNode;
    if (still.matches || !came.length || came.length !== has[name].length || !layer) continue;
    const to = layer.getBoundingClientRect(), scale = image.getScreenCTM().a, from = gone.get(name);
    const way = from ? [(from.x - to.x) / scale, (from.y - to.y) / scale]
      : went.length && middle(plan, went[0]).map((value, axis) => value - middle(plan, came[0])[axis]);
    layer.animate(way ? { transform: [`translate(${way[0]}px, ${way[1]}px)`, "none"] } : { opacity: [0, 1] }, SLIDE);
  }
}
