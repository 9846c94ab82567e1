// An observer's session, kept in the browser. It is in IndexedDB because localStorage reaches the disk seconds
// late, and so loses the last answers to a crash.
"use strict";

const settled = (request) =>
  new Promise((resolve, reject) => {
    request.onsuccess = request.oncomplete = () => resolve(request.result);
    request.onerror = request.onabort = () => reject(request.error);
  });

/** Letters and digits that are not mistaken for each other when they are written down. */
function randomCode(length) {
  const alphabet = "abcdefghjkmnpqrstuvwxyz23456789";
  return [...crypto.getRandomValues(new Uint32Array(length))]
    .map((value) => alphabet[value % alphabet.length])
    .join("");
}

class Session {
  static #database;
  static #claims = new BroadcastChannel("stimforge-sessions");

  /** By the place of their trial in the list. */
  #rows = new Map();
  #unstored = new Set();
  #hasMoved = false;

  static async openStore() {
    const request = indexedDB.open("stimforge", 1);
    request.onupgradeneeded = () => ["sessions", "rows"].forEach((name) => request.result.createObjectStore(name));
    Session.#database = await settled(request);
  }

  /** The sessions that this browser has of any experiment at this site, the newest first, without their rows. */
  static async stored() {
    const records = await settled(Session.#database.transaction("sessions").objectStore("sessions").getAll());
    return records.sort((a, b) => b.started - a.started).map((record) => new Session(record));
  }

  static create({ observer, isAnonymous, list, items }) {
    const started = Date.now();
    return new Session({
      id: `${started}${randomCode(8)}`,
      task: task.id,
      observer,
      isAnonymous,
      list,
      columns: dataColumns(),
      trials: items.filter(({ kind }) => kind === "trial").length,
      started,
      clockZero: started,
      attempt: { place: -1, number: 0 },
      pauses: [],
      pausedSince: null,
      confirmedBy: [],
    });
  }

  constructor(record) {
    this.record = record;
  }

  get done() {
    return this.#rows.size;
  }
  get isFinished() {
    return this.done === this.record.trials;
  }
  get isStored() {
    return this.#unstored.size === 0;
  }
  get nextPlace() {
    return ([...this.#rows.keys()].at(-1) ?? -1) + 1;
  }
  get table() {
    return [this.record.columns, ...this.#rows.values()];
  }
  get fileName() {
    const { observer, list, id } = this.record;
    return `${observer.replace(/^-|[^\w-]/g, "_").slice(0, 64)}_list${list}_${id}.csv`;
  }
  get #rowKeys() {
    return IDBKeyRange.bound([this.record.id, 0], [this.record.id, Infinity]);
  }

  async load() {
    const transaction = Session.#database.transaction(["sessions", "rows"]);
    const requests = [
      transaction.objectStore("sessions").get(this.record.id),
      transaction.objectStore("rows").getAll(this.#rowKeys),
    ];
    const [record = this.record, rows] = await Promise.all(requests.map(settled));
    this.record = record;
    this.#rows = new Map(rows);
    return this;
  }

  /** Makes this the only tab that plays the session, since two would overwrite each other's answers. */
  async claim(onMoved) {
    Session.#claims.postMessage(this.record.id);
    Session.#claims.onmessage = ({ data }) => {
      if (data !== this.record.id) return;
      this.#hasMoved = true;
      onMoved();
    };
    await this.load();
    const hasBegun = this.record.attempt.number > 0;
    await (hasBegun ? this.beginPause("reload", this.record.lastStored) : this.store());
  }

  /** A pause lasts until the next trial begins, and is written into that trial's row. */
  beginPause(reason, since) {
    this.record.pauses.push(reason);
    this.record.pausedSince ??= since;
    return this.store();
  }

  /** Counts a showing of a trial, and gives the columns that say what went before it. */
  beginTrial(place) {
    const { attempt, pauses, pausedSince } = this.record;
    this.record.attempt = { place, number: attempt.place === place ? attempt.number + 1 : 1 };
    this.store();
    return {
      attempt: this.record.attempt.number,
      pauses: pauses.join(" "),
      paused_ms: pausedSince === null ? 0 : Date.now() - pausedSince,
    };
  }

  storeRow(place, values) {
    const { observer, id, columns } = this.record;
    // DataPipe refuses a table without trial_type, unless it is told otherwise.
    const row = { observer: asText(observer), session: id, trial_type: "stimforge", ...values };
    this.#rows.set(
      place,
      columns.map((column) => String(row[column] ?? "")),
    );
    this.#unstored.add(place);
    Object.assign(this.record, { pauses: [], pausedSince: null });
    return this.store();
  }

  /** Returns when the session is on the disk. Rows that could not be written are tried again the next time. */
  async store() {
    if (this.#hasMoved) return;
    const places = [...this.#unstored];
    this.record.lastStored = Date.now();
    try {
      const transaction = Session.#database.transaction(["sessions", "rows"], "readwrite", { durability: "strict" });
      transaction.objectStore("sessions").put(this.record, this.record.id);
      for (const place of places)
        transaction.objectStore("rows").put([place, this.#rows.get(place)], [this.record.id, place]);
      transaction.commit();
      await withTimeout(settled(transaction));
      for (const place of places) this.#unstored.delete(place);
    } catch (error) {
      console.error("The browser did not store the session.", error);
      for (const place of places) this.#unstored.add(place);
    }
  }

  remove() {
    const transaction = Session.#database.transaction(["sessions", "rows"], "readwrite");
    transaction.objectStore("sessions").delete(this.record.id);
    transaction.objectStore("rows").delete(this.#rowKeys);
    return settled(transaction);
  }
}
