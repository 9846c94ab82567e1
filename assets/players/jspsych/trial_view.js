// What trials look like. Their parts are built beforehand, so that a change of screen only changes opacities.
"use strict";

function part(tag, className, properties = {}, ...children) {
  return element(tag, { className: `part ${className}`, ...properties }, ...children);
}

function placed(node, { x_deg, y_deg, width_deg, height_deg }) {
  const [width, height] = [width_deg, height_deg].map((degrees) => Math.round(display.size(degrees)));
  return sized(node, width, height, display.offset(x_deg), -display.offset(y_deg));
}

function sized(node, width, height, x = 0, y = 0) {
  const box = { left: x - width / 2, top: y - height / 2, width, height };
  for (const [side, pixels] of Object.entries(box)) node.style[side] = `${Math.round(pixels)}px`;
  return node;
}

class Stage {
  #shown = [];

  constructor() {
    const crossWidth = 2 * Math.max(4, Math.round(display.size(task.cross_deg) / 2));
    this.cross = sized(part("div", "cross"), crossWidth, crossWidth);
    this.start = sized(part("button", "start", { ariaLabel: "Start", tabIndex: -1 }), 72, 72);
    this.note = part("div", "words below");
    this.feedback = part("div", "words feedback");
    this.progress = part("div", "progress");
    // Trials go beneath these parts.
    this.centre = element("div", { className: "centre" }, this.cross, this.start, this.note, this.feedback);
    this.node = element("div", { className: "stage", oncontextmenu: () => false }, this.centre, this.progress);
    main.replaceChildren(this.node);
  }

  show(parts, { isPointing = false } = {}) {
    const shown = parts.filter(Boolean);
    for (const node of this.#shown) node.classList.toggle("shown", shown.includes(node));
    for (const node of shown) node.classList.add("shown");
    this.node.classList.toggle("pointing", isPointing);
    this.#shown = shown;
  }
}

class TrialView {
  constructor(trial, stage) {
    const picture = (box) => placed(part("img", "", { src: box.image, alt: "", draggable: false }), box);
    this.pictures = trial.screens.map(({ pictures }) => pictures.map(picture));
    this.buttons = new Map();
    for (const option of trial.response?.options.filter(({ width_deg }) => width_deg > 0) ?? []) {
      const node = part(
        "button",
        option.label ? "labelled" : "",
        { ariaLabel: option.label || option.side || option.choice, tabIndex: -1 },
        option.label,
      );
      node.style.fontSize = `${Math.min(20, display.size(option.width_deg) / 6, display.size(option.height_deg) / 2)}px`;
      this.buttons.set(placed(node, option), option);
    }
    const images = this.pictures.flat();
    this.samplePixels = images.length ? parseInt(images[0].style.width) : "";
    this.node = element("div", {}, ...images, ...this.buttons.keys());
    stage.centre.prepend(this.node);

    this.isReady = false;
    this.hasFailed = false;
    Promise.all(images.map((image) => image.decode())).then(
      () => (this.isReady = true),
      () => (this.hasFailed = true),
    );
  }
}
