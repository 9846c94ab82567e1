// The pages that an observer reads. Text only ever enters them as text.
"use strict";

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children.filter(Boolean));
  return node;
}

const paragraph = (...children) => element("p", {}, ...children);
const heading = (text) => element("h1", {}, text);
const button = (label, onclick) => element("button", { onclick }, label);
const buttonRow = (...children) => element("div", { className: "buttons" }, ...children);
const count = (number, noun) => `${number} ${noun}${number === 1 ? "" : "s"}`;
const wait = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
const isTouchOnly = () => matchMedia("(pointer: coarse)").matches && !matchMedia("(any-pointer: fine)").matches;

function withTimeout(promise) {
  const late = wait(1000 * settings.save_timeout_s).then(() => Promise.reject(new Error("it did not answer in time")));
  return Promise.race([promise, late]);
}

const main = document.querySelector("main");

function show(...nodes) {
  const page = element("div", { className: "page" }, ...nodes);
  main.replaceChildren(page);
  main.scrollTop = 0;
  return page;
}

/** Shows a page with buttons, and gives the label of the one that is pressed. The space bar presses the first. */
function ask(nodes, labels, ...footer) {
  return new Promise((resolve) => {
    const buttons = labels.filter(Boolean).map((label) => button(label, () => resolve(label)));
    show(...nodes, buttonRow(...buttons), ...footer);
    buttons[0].focus({ preventScroll: true });
  });
}

/** Shows why the experiment cannot go on, and never returns. */
function halt(title, ...nodes) {
  show(heading(title), ...nodes.map((node) => (typeof node === "string" ? paragraph(node) : node)));
  return new Promise(() => {});
}

function photoCredits() {
  const details = element("details", { className: "small" }, element("summary", {}, "Photo credits"));
  const source = (url) =>
    /^https?:/.test(url) ? element("a", { href: url, target: "_blank", rel: "noreferrer" }, url) : url;
  const list = () => {
    const items = details.appendChild(element("ul"));
    for (const [id, license, url] of window.credits)
      items.append(element("li", {}, id, license && `, ${license}`, url && ", ", source(url)));
  };
  details.addEventListener("toggle", () => loadScript("credits.js").then(list), { once: true });
  return details;
}

function loadScript(src) {
  return new Promise((onload, reject) => {
    const onerror = () => reject(new Error(`${src} could not be loaded. Please check your connection, and reload.`));
    document.head.append(element("script", { src, onload, onerror }));
  });
}

function download(fileName, text) {
  element("a", { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: fileName }).click();
}
