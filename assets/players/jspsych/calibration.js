// The virtual chinrest of Li, Joo, Yeatman and Reinecke (2020), for a mouse, a keyboard or a touch screen.
"use strict";

const cardWidthCm = 8.56;
const blindSpotDegrees = 13.5;

function matchCard() {
  const card = element("div", { className: "card" });
  const slider = element("input", { type: "range", min: 150, max: 900, ariaLabel: "Size of the box" });
  const done = button("They match");
  const resize = (pixels) => {
    slider.value = Math.round(pixels);
    card.style.width = `${slider.value}px`;
    done.disabled = false;
  };
  const step = (label, ariaLabel, pixels) =>
    element("button", { className: "step", ariaLabel, onclick: () => resize(slider.valueAsNumber + pixels) }, label);
  slider.oninput = () => resize(slider.valueAsNumber);
  resize(display.pixelsPerCm ? display.pixelsPerCm * cardWidthCm : 250);
  done.disabled = !display.pixelsPerCm;
  show(
    heading("Measure your screen"),
    paragraph(
      "Hold a bank card, or any card of that size, against the box. Move the slider until the box is as wide as the card.",
    ),
    buttonRow(step("−", "Smaller", -1), slider, step("+", "Larger", 1), done),
    card,
  ).classList.add("calibration");
  return new Promise((resolve) => (done.onclick = () => resolve(slider.valueAsNumber / cardWidthCm)));
}

/** The middle of three sweeps of a dot into the left eye's blind spot, which one slip does not change. */
async function findDistance(pixelsPerCm) {
  const [sweeps, startCm, cmPerSecond] = [3, 3, 3];
  const press = isTouchOnly() ? "Tap the screen" : "Press the space bar";
  const [status, dot] = [element("b"), element("div", { className: "dot" })];
  const page = show(
    heading("Measure your distance"),
    paragraph(
      "Sit as you will for the whole experiment, with the screen standing still. Cover your right eye, and keep your left eye on the black square.",
    ),
    paragraph(
      "The red dot will move to the left. At some point it will seem to vanish, as long as you do not follow it.",
    ),
    paragraph(status),
    element("div", { className: "square" }),
    dot,
  );
  page.classList.add("calibration", "sweep");
  // The sweep lies around the middle of the screen. At the edge of a wide one, it would be seen obliquely.
  page.style.setProperty("--aside", `${7 * pixelsPerCm}px`);
  let isPressed = false;
  page.onpointerdown = () => (isPressed = true);
  window.onkeydown = (event) => void (isPressed ||= event.key === " " && !event.repeat);
  const place = (cm) => (dot.style.translate = `${-cm * pixelsPerCm}px`);

  const gaps = [];
  let advice = "";
  while (gaps.length < sweeps) {
    let gap = startCm;
    place(gap);
    status.textContent = `${advice}${press} to start the dot (${gaps.length + 1} of ${sweeps}).`;
    for (isPressed = false; !isPressed;) await nextFrame();
    status.textContent = `${press} as soon as the dot vanishes.`;
    isPressed = false;
    const start = await nextFrame();
    const isOnScreen = () => dot.getBoundingClientRect().left > 0;
    while (!isPressed && isOnScreen()) {
      gap = startCm + (cmPerSecond * ((await nextFrame()) - start)) / 1000;
      place(gap);
    }
    advice = isOnScreen()
      ? ""
      : "The dot reached the edge. If it never vanished, sit closer or turn the screen sideways. ";
    if (!advice) gaps.push(gap);
  }
  window.onkeydown = null;
  // The finger is still down, and would press a button of the next page as it lifts.
  await wait(700);
  return median(gaps) / tangent(blindSpotDegrees);
}

/** Measures until the result is plausible and the pictures fit. */
async function calibrate(knownCm) {
  const [nearestCm, farthestCm] = [20, 150];
  for (;;) {
    await enterFullScreen();
    display.pixelsPerCm = await matchCard();
    display.identity = screenIdentity();
    display.distanceCm = knownCm ?? (await findDistance(display.pixelsPerCm));
    const isPlausible = knownCm || (display.distanceCm >= nearestCm && display.distanceCm <= farthestCm);
    if (isPlausible && display.fits()) return;
    const problem = isPlausible
      ? `From ${Math.round(display.distanceCm)} cm away, the pictures do not fit on this screen. Please ${knownCm ? "use a larger one" : "sit closer"}, or turn it sideways.`
      : "That measurement did not work. Please sit at about arm's length.";
    await ask([paragraph(problem)], ["Measure again"]);
  }
}
