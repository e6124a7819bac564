// A tip beside whatever is pointed at, focused or tapped: its `data-tip`, and a small card enlarged.

import { fill, html } from "./dom.js";

const DELAY = 350, ENLARGED = 1.3, GAP = 8;
const TIPPED = "[data-tip], .is-card, .part.is-tile";

/** The attributes that give an element a tip, for the eye and for a screen reader. */
export function tipped(...lines) {
  const text = [...new Set(lines)].filter(Boolean).join("\n") || null;
  return { "data-tip": text, "aria-description": text };
}

export function offerTips() {
  const tip = html("div", { class: "tip", popover: "manual", "aria-hidden": "true" });
  let timer, subject;

  function hide() {
    clearTimeout(timer);
    subject = null;
    tip.remove();
  }

  function show(element) {
    const card = element.matches(".is-card") && enlarged(element);
    const text = element.dataset.tip ?? (element.matches(".is-tile") && element.firstChild.getAttribute("aria-label"));
    if (!element.isConnected || !(card || text)) return;
    document.body.append(fill(tip, card, text && html("p", {}, text)));
    tip.showPopover?.(); // above any dialog
    const near = element.getBoundingClientRect(), { width, height } = tip.getBoundingClientRect();
    const below = near.bottom + GAP + height < innerHeight;
    tip.style.left = `${Math.max(GAP, Math.min(near.left, innerWidth - width - GAP))}px`;
    tip.style.top = `${below ? near.bottom + GAP : Math.max(GAP, near.top - height - GAP)}px`;
  }

  function offer(target, delay) {
    const element = target.closest?.(TIPPED);
    if (element === subject) return;
    hide();
    subject = element;
    if (element) timer = setTimeout(show, delay, element);
  }

  addEventListener("pointerover", (event) => event.pointerType === "mouse" && offer(event.target, DELAY));
  addEventListener("focusin", ({ target }) => target.matches(":focus-visible") && offer(target, DELAY));
  // A finger cannot hover, so a tap on what does nothing else asks about it.
  addEventListener("click", ({ target }) => target.closest(".lit, .refusing, button") || offer(target, 0));
  for (const type of ["pointerdown", "keydown", "scroll"]) addEventListener(type, hide, true);
}

function enlarged(card) {
  const image = card.querySelector("svg"), { width } = image.viewBox.baseVal;
  if (image.getBoundingClientRect().width >= width * 0.96) return null;
  const copy = image.cloneNode(true);
  copy.style.width = `${width * ENLARGED}px`;
  return copy;
}
