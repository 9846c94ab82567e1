// The first screen: whether this device will do, and whose session this is.
"use strict";

const tabKey = "stimforge-session";
const smallestScreenPixels = 500;

async function leaveFrame() {
  if (document.fullscreenEnabled || window === top) return;
  const open = button("Open the experiment", () => window.open(location.href, ownWindowName));
  await halt(
    "Welcome",
    "The experiment fills the screen, so it needs a window of its own. Please keep this page open too.",
    buttonRow(open),
  );
}

async function checkDevice() {
  const title = "This device will not do";
  if (!document.fullscreenEnabled) {
    await halt(
      title,
      "This browser cannot fill the screen with a page. Please open this link in another browser, on a computer or a tablet.",
    );
  }
  if (Math.min(screen.width, screen.height) < smallestScreenPixels) {
    await halt(
      title,
      "This screen is too small for the pictures. Please open this link on a computer or a tablet. If you are on one, reset the browser's zoom, and reload.",
    );
  }
}

async function openStore() {
  try {
    await Session.openStore();
  } catch {
    await halt(
      "This browser will not do",
      "It does not let this page store your answers as you go. Please allow cookies and site data for this page, or use another browser.",
    );
  }
}

async function checkKeyboard(items) {
  const needsKeys = ({ kind, response }) =>
    kind === "scanner" ||
    (response && !isAnsweredAnywhere(response) && response.options.some(({ width_deg }) => !(width_deg > 0)));
  if (!isTouchOnly() || !items.some(needsKeys)) return;
  halt(
    "This experiment needs a keyboard",
    "If this device has one, press any key. Otherwise, please open this link on a computer.",
  );
  await new Promise((resolve) => addEventListener("keydown", resolve, { once: true }));
}

/**
 * The session that this visitor may have begun: one under the id in the address, or else the one that this very tab
 * was playing. In any other tab, a session without an id is found only by its code.
 */
function ownSession(sessions, { observer, list }) {
  const isOwn = (record) =>
    observer ? record.observer === observer : record.isAnonymous && record.id === sessionStorage.getItem(tabKey);
  return sessions.find(({ record }) => isOwn(record) && (!list || record.list === list));
}

async function wantsToResume(session) {
  const { observer, isAnonymous, trials } = session.record;
  const answer = await ask(
    [
      heading("Welcome back"),
      paragraph(
        "This is the session of ",
        element("b", {}, observer),
        `, who has done ${session.done} of ${count(trials, "trial")}.`,
      ),
      !isAnonymous && paragraph("If that is not you, please ask the experimenter for your own link."),
    ],
    ["Continue my session", isAnonymous && "I am someone else"],
    photoCredits(),
  );
  return answer === "Continue my session";
}

/** Gives the new session, or an earlier one whose code the observer knows. */
function welcome(session, anonymousSessions) {
  const { observer, isAnonymous, trials } = session.record;
  return new Promise((resolve) => {
    const code = element("input", {
      type: "text",
      ariaLabel: "Your earlier code",
      autocomplete: "off",
      autocapitalize: "none",
      size: 10,
    });
    const problem = paragraph();
    const resume = () => {
      const earlier = anonymousSessions.find(({ record }) => record.observer === code.value.trim().toLowerCase());
      if (earlier) resolve(earlier);
      else problem.textContent = "This browser has no session with that code.";
    };
    const earlier = element(
      "details",
      {},
      element("summary", {}, "I have begun before, and have my code"),
      buttonRow(code, button("Continue my session", resume)),
      problem,
    );
    ask(
      [
        heading("Welcome"),
        paragraph(
          `This experiment has ${count(trials, "trial")}, and fills the screen. You will need a bank card, or any card of that size, to measure the screen with.`,
        ),
        isAnonymous
          ? paragraph(
              "Your code is ",
              element("b", {}, observer),
              ". Please write it down. If the browser closes, it lets you go on where you were.",
            )
          : paragraph("If the browser closes, open the same link again to go on where you were."),
      ],
      ["Continue"],
      isAnonymous && anonymousSessions.length > 0 && earlier,
      photoCredits(),
    ).then(() => resolve(session));
  });
}

/** For the experimenter: every session that this browser holds, to download or to delete. None can be resumed here. */
async function listStoredSessions() {
  const entry = (session) => {
    const { observer, list, started, trials, confirmedBy } = session.record;
    const state = `${session.done} of ${count(trials, "trial")}, ${confirmedBy.length ? "saved" : "not confirmed by any server"}`;
    const remove = () =>
      confirm(`Delete the answers of ${observer} from this browser?`) && session.remove().then(listStoredSessions);
    return element(
      "section",
      {},
      paragraph(element("b", {}, observer), `, list ${list}, ${new Date(started).toLocaleString()}\n${state}`),
      buttonRow(
        button("Download", () => download(session.fileName, toCsv(session.table))),
        button("Delete", remove),
      ),
    );
  };
  const sessions = await Promise.all((await Session.stored()).map((session) => session.load()));
  show(heading(`This browser holds ${count(sessions.length, "session")}`), ...sessions.map(entry));
}
