// Plays the trials between two messages, frame by frame. jsPsych's own plugins end a screen by a timer, which can
// miss by a frame or two, and leave a blank between trials.
"use strict";

const keyNames = { ArrowLeft: "left", ArrowRight: "right", ArrowUp: "up", ArrowDown: "down", " ": "space" };
const feedbackMs = 800;
const trialsBuiltAhead = 3;

class Pause extends Error {
  constructor(reason) {
    super(reason);
    this.since = Date.now();
  }
}

/** A response with one option and no box, as in a one-back task, can also be given by touching anywhere. */
const isAnsweredAnywhere = ({ options }) => options.length === 1 && !(options[0].width_deg > 0);

class Run {
  #stage = new Stage();
  #views = new Map();
  #listening = new AbortController();
  #pause = null;
  /** The time of the frame that is being drawn. */
  #now = 0;
  /** When the schedule's time is zero. It lies after the run's clock by as long as the run was held up. */
  #scheduleZero = null;
  #onInput = null;
  #isFirstStart = true;

  constructor(items, session, outbox) {
    Object.assign(this, { items, session, outbox });
  }

  /** Plays the items from `first` up to `end`, or throws a Pause. */
  async play(first, end) {
    this.#listen();
    try {
      this.#build(first, end);
      this.#checkDisplay();
      if (!this.#pause) this.#stage.show([this.#stage.cross]);
      await this.#nextFrame();
      // Measured on the screen that the window has ended up on, and a second for the eyes to find the cross.
      display.frameMs ??= await measureFramePeriod();
      await this.#nextFrame();
      for (let place = first; place < end; place++) {
        this.#build(place, end);
        if (this.items[place].kind === "scanner") await this.#awaitScanner(this.items[place]);
        else await this.#playTrial(place, place + 1 < end ? this.items[place + 1] : null);
      }
    } finally {
      this.#listening.abort();
    }
  }

  #listen() {
    const listen = (target, type, handler) =>
      target.addEventListener(type, handler, { signal: this.#listening.signal });
    for (const type of ["fullscreenchange", "visibilitychange"]) listen(document, type, () => this.#checkDisplay());
    for (const target of [window, visualViewport]) listen(target, "resize", () => this.#checkDisplay());
    listen(window, "keydown", (event) => {
      if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
      this.#onInput?.({ input: "key", key: keyNames[event.key] ?? event.key.toLowerCase(), time: event.timeStamp });
    });
    listen(this.#stage.node, "pointerdown", (event) => {
      // A button that took the focus would also be pressed by the space bar.
      event.preventDefault();
      if (event.button === 0)
        this.#onInput?.({ input: event.pointerType, target: event.target, time: event.timeStamp });
    });
  }

  #checkDisplay() {
    const obstacle = display.obstacle();
    if (!obstacle) return;
    this.#pause ??= new Pause(obstacle);
    this.#onInput = null;
    this.#stage.show([]);
  }

  #build(place, end) {
    for (let ahead = place; ahead < Math.min(end, place + 1 + trialsBuiltAhead); ahead++) {
      if (this.items[ahead].kind !== "trial" || this.#views.has(ahead)) continue;
      this.#views.set(ahead, new TrialView(this.items[ahead], this.#stage));
    }
  }

  async #nextFrame() {
    this.#now = await nextFrame();
    if (this.#pause) throw this.#pause;
  }

  /** Whether a later frame is nearer to the time than this one. */
  #isBefore(time) {
    return this.#now < time - display.frameMs / 2;
  }

  async #until(time) {
    while (this.#isBefore(time)) await this.#nextFrame();
  }

  #wholeFrames(ms) {
    return Math.max(1, Math.round(ms / display.frameMs)) * display.frameMs;
  }

  async #awaitScanner({ text, key }) {
    const stage = this.#stage;
    stage.note.textContent = `${text}\nThe run starts with the key “${key}”.`;
    stage.show([stage.cross, stage.note]);
    this.#scheduleZero = null;
    this.#onInput = (event) => event.key === key.toLowerCase() && (this.#scheduleZero ??= event.time);
    while (this.#scheduleZero === null) await this.#nextFrame();
    this.#onInput = null;
    this.session.record.clockZero = performance.timeOrigin + this.#scheduleZero;
  }

  /** Starting from the centre leaves the pointer equally far from every choice. */
  async #awaitStart({ progress }) {
    const stage = this.#stage;
    stage.note.textContent = isTouchOnly() ? "Tap the cross." : "Click the cross, or press the space bar.";
    stage.progress.style.setProperty("--done", `${100 * progress}%`);
    stage.show([stage.cross, stage.start, this.#isFirstStart && stage.note, progress !== null && stage.progress], {
      isPointing: true,
    });
    let isStarted = false;
    // A click ends when the finger lifts, so that it does not hide the picture.
    stage.start.onclick = () => (isStarted = true);
    this.#onInput = ({ key }) => (isStarted ||= key === "space");
    while (!isStarted) await this.#nextFrame();
    this.#onInput = null;
    this.#isFirstStart = false;
  }

  async #awaitOnset(trial, view) {
    if (trial.self_paced) await this.#awaitStart(trial);
    // The first frame replaces this before it is painted, unless there is time to wait.
    this.#stage.show([this.#stage.cross]);
    while (!view.isReady) {
      if (view.hasFailed)
        throw new Error("A picture could not be shown. Please reload the page: your answers are kept.");
      await this.#nextFrame();
    }
    if (trial.onset_ms === null) return;
    this.#scheduleZero ??= this.#now - trial.onset_ms;
    await this.#until(this.#scheduleZero + trial.onset_ms);
  }

  /** When the next trial is due, if the schedule has it follow this one at once. */
  #handover(trial, next) {
    if (trial.onset_ms === null || typeof next?.onset_ms !== "number") return null;
    const plannedEnd = trial.screens.reduce((time, { ms }) => time + (ms ?? NaN), trial.onset_ms);
    return next.onset_ms - plannedEnd < display.frameMs ? this.#scheduleZero + next.onset_ms : null;
  }

  #listenForAnswer(response, view, onAnswer) {
    const opened = this.#now;
    this.#onInput = ({ input, key, target, time }) => {
      const pointedAt = () => view.buttons.get(target) ?? (isAnsweredAnywhere(response) && response.options[0]);
      const option = key ? response.options.find((option) => option.key.toLowerCase() === key) : pointedAt();
      if (!option || time < opened) return;
      this.#onInput = null;
      for (const [node, shown] of view.buttons) node.classList.toggle("chosen", shown === option);
      onAnswer({
        choice: option.choice,
        side: option.side,
        correct: Number(option.choice === response.correct),
        rt: rounded(time - opened),
        input,
      });
    };
  }

  async #showFeedback(values) {
    const stage = this.#stage;
    stage.feedback.textContent = values.correct ? "Correct" : values.input ? "Wrong" : "Too slow";
    stage.show([stage.feedback]);
    const start = this.#now;
    await this.#until(start + feedbackMs);
    if (this.#scheduleZero !== null) this.#scheduleZero += this.#now - start;
  }

  async #playTrial(place, next) {
    const [trial, view, stage] = [this.items[place], this.#views.get(place), this.#stage];
    const { response } = trial;
    await this.#awaitOnset(trial, view);
    const values = {
      ...Object.fromEntries(task.columns.map((column, i) => [column, trial.row[i]])),
      ...this.session.beginTrial(place),
      correct: response ? Number(response.correct === "") : "",
      onset_ms: rounded(performance.timeOrigin + this.#now - this.session.record.clockZero),
      frame_ms: rounded(display.frameMs, 2),
      dropped_frames: 0,
      distance_cm: rounded(display.distanceCm),
      sample_px: view.samplePixels,
    };
    const store = () => this.session.storeRow(place, values);
    const isAnswered = () => "input" in values;

    for (const [index, screen] of trial.screens.entries()) {
      if (index === response?.from_screen) {
        // Stored now, and again at the trial's end with the durations of its last screens.
        this.#listenForAnswer(response, view, (answer) => (Object.assign(values, answer), store()));
      }
      const buttons = this.#onInput ? [...view.buttons.keys()] : [];
      stage.show([...view.pictures[index], screen.cross && stage.cross, ...buttons], {
        isPointing: buttons.length > 0,
      });
      const start = this.#now;
      const handover = index === trial.screens.length - 1 ? this.#handover(trial, next) : null;
      const end = handover ?? start + this.#wholeFrames(screen.ms ?? Infinity);
      const closesResponse = index === response?.to_screen;
      const endsAtAnswer = screen.ms === null || (closesResponse && response.ends_screen);
      do {
        const before = this.#now;
        await this.#nextFrame();
        // Nothing is lost with a frame of a screen that only waits.
        if (screen.ms !== null)
          values.dropped_frames += Math.max(0, Math.round((this.#now - before) / display.frameMs) - 1);
      } while (this.#isBefore(end) && !(endsAtAnswer && isAnswered()));
      values[`${screen.name}_ms`] = rounded(this.#now - start);
      if (!closesResponse) continue;
      this.#onInput = null;
      // Giving no answer is an answer too.
      if (!isAnswered() && index < trial.screens.length - 1) store();
      if (trial.feedback) await this.#showFeedback(values);
    }
    this.outbox.follow(this.session, store());
    view.node.remove();
    this.#views.delete(place);
  }
}
