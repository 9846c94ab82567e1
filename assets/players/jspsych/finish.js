// The last screen. It says "saved" only if a receiver has confirmed it, and always has the way out.
"use strict";

/** Returns only if the observer of a session that was finished earlier wants a new one. */
async function finish(session, outbox, platform, { farewell = [], isRevisit = false }) {
  if (document.fullscreenElement) document.exitFullscreen().catch(console.error);
  const csv = toCsv(session.table);
  const saveFile = () => download(session.fileName, csv);
  const ownCopy = () => {
    const text = element("textarea", {
      readOnly: true,
      value: csv,
      ariaLabel: "Your answers",
      onfocus: () => text.select(),
    });
    return element(
      "details",
      {},
      element("summary", {}, "If the download does not work, copy your answers from here"),
      text,
    );
  };

  for (let attempt = 1; ; attempt++) {
    show(heading("Saving your answers"), paragraph("Please keep this page open."));
    const [failures] = await Promise.all([outbox.save(session), session.store()]);
    const isSaved = session.record.confirmedBy.length > 0;
    const canRetry = !isSaved && outbox.receivers.length > 0;
    const kept = session.isStored
      ? "They are kept in this browser."
      : "This browser could not store them, so please keep this page open until they are safe.";

    let state = "Your answers have been saved.";
    if (!isSaved && platform.takesData) state = "Your answers will be sent when you submit.";
    else if (canRetry)
      state = `Your answers may not have reached the server: ${failures[0]}. ${kept} Please try again. If that fails, send the experimenter the file ${session.fileName}.`;
    else if (!isSaved)
      state = `Please give the experimenter the file ${session.fileName}, which has your answers. If it is not among your downloads, use the button below. ${kept}`;

    const wantsNewSession = await new Promise((resolve) => {
      show(
        heading(isRevisit ? `${session.record.observer} has finished` : "Thank you"),
        ...farewell.map((text) => paragraph(text)),
        paragraph(state),
        buttonRow(
          canRetry && button("Try again", () => resolve(false)),
          !isSaved && button("Download my answers", saveFile),
          platform.exit(session, isSaved),
          isRevisit && button("Start a new session", () => resolve(true)),
        ),
        !isSaved && ownCopy(),
        photoCredits(),
      );
      if (isSaved && !isRevisit) platform.leave(session, isSaved);
      if (!isSaved && !platform.takesData && !isRevisit && attempt === 1) saveFile();
    });
    if (wantsNewSession) return;
  }
}
