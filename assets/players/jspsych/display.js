// The screen: its frames, its scale, and whether it can show the pictures as they were designed.
"use strict";

const nextFrame = () => new Promise((resolve) => requestAnimationFrame(resolve));
const median = (values) => [...values].sort((a, b) => a - b)[values.length >> 1];
const tangent = (degrees) => Math.tan((degrees * Math.PI) / 180);

/** The time between two frames, in ms. Dropped frames are left out, and the mean undoes a clock that is rounded. */
async function measureFramePeriod(frames = 45) {
  const times = [];
  while (times.length <= frames) times.push(await nextFrame());
  const periods = times.slice(1).map((time, i) => time - times[i]);
  const usual = median(periods);
  const whole = periods.filter((period) => Math.abs(period - usual) <= usual / 3);
  return whole.reduce((sum, period) => sum + period) / whole.length;
}

/** Changes with the browser's zoom and with the monitor, but not when a tablet is turned. */
const screenIdentity = () =>
  [devicePixelRatio, Math.min(screen.width, screen.height), Math.max(screen.width, screen.height)].join();

async function enterFullScreen() {
  if (document.fullscreenElement) return;
  await document.documentElement.requestFullscreen({ navigationUI: "hide" }).catch(console.error);
  // The window goes on growing after the promise is kept.
  await wait(700);
}

/** What the observer is told at each kind of pause. The keys are written into the data. */
const pauseTexts = {
  hidden: "The experiment stopped while this page was out of sight.",
  full_screen: "The experiment must fill the screen, so that the pictures have the right size and place.",
  screen_changed: "The browser's zoom or the screen has changed. Please change it back, or measure again.",
  does_not_fit:
    "The pictures no longer fit on the screen. Please turn it back or zoom out, or sit closer and measure again.",
};

const display = {
  pixelsPerCm: null,
  distanceCm: null,
  identity: null,
  frameMs: null,

  /** The pixels from the centre to a point that is so many degrees from it. */
  offset(degrees) {
    return this.distanceCm * tangent(degrees) * this.pixelsPerCm;
  },

  size(degrees) {
    return 2 * this.offset(degrees / 2);
  },

  fits() {
    const [width, height] = task.extent_deg.map((degrees) => this.size(degrees));
    return width <= innerWidth && height <= innerHeight && visualViewport.scale < 1.01;
  },

  /** A key of pauseTexts, if trials cannot be shown now. */
  obstacle() {
    if (document.hidden) return "hidden";
    if (!document.fullscreenElement) return "full_screen";
    if (screenIdentity() !== this.identity) return "screen_changed";
    return this.fits() ? null : "does_not_fit";
  },
};
