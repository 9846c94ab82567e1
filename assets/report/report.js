"use strict";

const pictures = document.getElementById("pictures").textContent.split("\n");
const tip = document.getElementById("tip");
const picture = tip.querySelector("img");

// The SVG files keep their titles as plain tooltips. Here they would appear on top of ours.
for (const title of document.querySelectorAll("svg g > title")) {
  title.parentNode.dataset.tip = title.textContent.replaceAll(" · ", "\n");
  title.remove();
}

function showTip(event) {
  const mark = event.target.closest("[data-tip]");
  tip.hidden = !mark;
  if (!mark) return;
  const address = pictures[mark.dataset.stimulus];
  picture.hidden = !address;
  if (address) picture.src = address;
  tip.querySelector("p").textContent = mark.dataset.tip;

  const gap = 14;
  const fitsRight = event.clientX + gap + tip.offsetWidth < document.documentElement.clientWidth;
  tip.style.left = `${fitsRight ? event.clientX + gap : Math.max(0, event.clientX - gap - tip.offsetWidth)}px`;
  tip.style.top = `${Math.max(0, Math.min(event.clientY + gap, innerHeight - tip.offsetHeight - gap))}px`;
}

document.addEventListener("pointermove", showTip);
document.addEventListener("pointerdown", showTip);
