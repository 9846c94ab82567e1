"use strict";

function element(tag, properties = {}, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

const nextFrame = () => new Promise(requestAnimationFrame);

/** The usual time between two frames, in ms, which a dropped frame does not change. */
async function measureFramePeriod(frames = 31) {
  const times = [];
  while (times.length <= frames) times.push(await nextFrame());
  const periods = times.slice(1).map((time, i) => time - times[i]);
  return periods.sort((a, b) => a - b)[frames >> 1];
}

/**
 * One trial as a jsPsych plugin: a click on the cross, fixation, sample, delay, choice. jsPsych's own plugins
 * end a trial by a timer, which can miss by a frame or two; this one changes the screen on frames.
 */
class MatchToSample {
  static info = {
    name: "match-to-sample",
    version: "1.0.0",
    // No parameter is typed as an image, since the experiment preloads them itself.
    parameters: { images: { default: undefined }, screen: { default: undefined }, hint: { default: "" } },
    data: { side: {}, rt: {}, sample_ms: {}, delay_ms: {}, sample_px: {} },
  };

  async trial(display, { images, screen, hint }, onLoad) {
    const stage = this.build(images, screen, hint);
    display.append(stage);
    await Promise.all([...stage.querySelectorAll("img")].map((image) => image.decode()));
    stage.className = "stage waiting";
    onLoad();
    // Starting from the centre leaves the pointer equally far from both choices.
    await this.click(stage.querySelectorAll("button.fixation"));

    const onsets = {};
    let now = await nextFrame();
    for (const phase of ["fixation", "sample", "delay", "choice"]) {
      stage.className = `stage ${phase}`;
      onsets[phase] = now;
      const end = now + (settings[`${phase}_ms`] ?? 0) - screen.framePeriod / 2;
      // However short, a sample gets a frame.
      if (phase === "sample") now = await nextFrame();
      while (now < end) now = await nextFrame();
    }
    const answer = await this.click(stage.querySelectorAll("button.choice"));
    const between = (start, end) => Math.round(10 * (end - start)) / 10;
    return {
      side: answer.side,
      rt: between(onsets.choice, answer.time),
      sample_ms: between(onsets.sample, onsets.delay),
      sample_px: stage.querySelector("img.sample").width,
      delay_ms: between(onsets.delay, onsets.choice),
    };
  }

  click(buttons) {
    return new Promise((resolve) => {
      for (const button of buttons) button.onclick = (event) => resolve({ side: button.value, time: event.timeStamp });
    });
  }

  build(images, screen, hint) {
    const picture = (src, width, height = width) =>
      element("img", { src, alt: "", draggable: false, width: Math.round(width), height: Math.round(height) });
    const sample = picture(images.sample, screen.pixels(settings.sample_width_deg), screen.pixels(settings.sample_height_deg));
    sample.className = "sample";

    const fixation = element("button", { className: "fixation", ariaLabel: "Start", style: "padding: 24px" });
    const arm = Math.max(4, Math.round(screen.pixels(settings.fixation_deg) / 2));
    fixation.innerHTML = `<svg width="${2 * arm}" height="${2 * arm}"><path d="M0 ${arm}h${2 * arm}M${arm} 0v${2 * arm}"/></svg>`;

    // The choices shrink to fit a narrow window. The sample never does.
    const size = screen.pixels(settings.choice_deg);
    const offset = screen.pixels(2 * settings.choice_offset_deg) / 2;
    const shrink = Math.min(1, innerWidth / (2 * offset + size), innerHeight / size);
    const choices = Object.entries({ left: -1, right: 1 }).map(([side, sign]) => {
      const style = `margin-left: ${Math.round(sign * offset * shrink)}px`;
      return element("button", { className: "choice", value: side, ariaLabel: side, style }, picture(images[side], size * shrink));
    });
    return element("div", { className: "stage" }, fixation, sample, ...choices, element("p", { className: "hint" }, hint));
  }
}
