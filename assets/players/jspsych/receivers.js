// The servers that take a session's answers. A receiver has a name, save(session), which throws unless the server
// confirms that it has the finished session, and perhaps follow(session), which sends it the answers so far.
"use strict";

/** A redirect is not followed: it leads to a login page, or turns the post into a request without the data. */
async function post(url, fields) {
  const response = await fetch(url, {
    method: "POST",
    headers: { "Content-Type": "application/json" },
    body: JSON.stringify(fields),
    redirect: "manual",
    signal: AbortSignal.timeout(1000 * settings.save_timeout_s),
  }).catch((error) => {
    throw new Error(error.name === "TimeoutError" ? "it did not answer in time" : "it could not be reached");
  });
  if (response.type === "opaqueredirect") throw new Error("it redirected to another address");
  return { ok: response.ok, status: response.status, reply: await response.json().catch(() => null) };
}

function refusal({ ok, status, reply }) {
  if (ok) return new Error("it did not confirm that it has stored them");
  return new Error(`it answered with error ${status}${typeof reply?.error === "string" ? `, ${reply.error}` : ""}`);
}

async function postForReceipt(url, fields, bytes) {
  const answer = await post(url, fields);
  if (!(answer.ok && answer.reply?.saved === fields.filename && answer.reply.bytes === bytes)) throw refusal(answer);
}

const labScript = (url) => ({
  name: url,
  save(session) {
    const data = toCsv(session.table);
    return postForReceipt(url, { filename: session.fileName, data }, byteCount(data));
  },
});

/** receiver.py also appends to an unfinished file, from a byte on. After any doubt, it is sent everything again. */
function labReceiver(url) {
  const received = new Map();
  return {
    ...labScript(url),
    async follow(session, table) {
      const { rows, offset } = received.get(session) ?? { rows: 0, offset: 0 };
      received.delete(session);
      const data = toCsv(table.slice(rows));
      const bytes = offset + byteCount(data);
      await postForReceipt(url, { filename: session.fileName, data, offset }, bytes);
      received.set(session, { rows: table.length, offset: bytes });
    },
  };
}

const dataPipe = (experimentID) => ({
  name: `DataPipe ${experimentID}`,
  async save(session) {
    const answer = await post(settings.datapipe_url, {
      experimentID,
      filename: session.fileName,
      data: toCsv(session.table),
    });
    const { status, reply } = answer;
    const isStored = status === 201 && reply?.message === "Success";
    const isQueued = status === 202 && reply?.error === null;
    // No other session has this name, so an earlier post arrived and only its answer was lost.
    const cameBefore = status === 400 && reply?.error === "OSF_FILE_EXISTS";
    if (!(isStored || isQueued || cameBefore)) throw refusal(answer);
  },
});

class Outbox {
  #servers = [
    settings.receiver_url && labReceiver(settings.receiver_url),
    settings.save_url && labScript(settings.save_url),
    settings.datapipe_id && dataPipe(settings.datapipe_id),
  ].filter(Boolean);
  #following = Promise.resolve();
  #latest = null;

  constructor(platformReceiver) {
    this.receivers = [...this.#servers, platformReceiver].filter(Boolean);
  }

  /**
   * Sends the answers so far in the background, one post at a time. What fails goes with the next answer. They wait
   * until they are stored, so that a server never has a row that a resumed session would write differently.
   */
  follow(session, storing) {
    if (session.isFinished) return;
    const isWaiting = this.#latest !== null;
    this.#latest = { table: session.table, storing };
    if (isWaiting) return;
    this.#following = this.#following.then(async () => {
      const { table, storing } = this.#latest;
      this.#latest = null;
      await storing;
      if (!session.isFinished)
        await Promise.allSettled(this.receivers.map((receiver) => receiver.follow?.(session, table)));
    });
  }

  /** Sends a finished session to each receiver that has not confirmed it, and gives the reasons for any failures. */
  async save(session, receivers = this.receivers) {
    const { confirmedBy } = session.record;
    const send = async (receiver) => {
      await receiver.save(session);
      confirmedBy.push(receiver.name);
      await session.store();
    };
    const outcomes = await Promise.allSettled(receivers.filter(({ name }) => !confirmedBy.includes(name)).map(send));
    return outcomes.filter(({ status }) => status === "rejected").map(({ reason }) => reason.message);
  }

  /** What earlier observers left in this browser reaches the lab even if they never come back. */
  async sendLeftovers(sessions) {
    if (this.#servers.length === 0) return;
    for (const session of sessions.filter(({ record }) => record.confirmedBy.length === 0)) {
      await session.load();
      if (session.isFinished) await this.save(session, this.#servers);
      else if (session.done)
        await Promise.allSettled(this.#servers.map((server) => server.follow?.(session, session.table)));
    }
  }
}
