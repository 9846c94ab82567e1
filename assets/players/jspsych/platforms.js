// The sites that an experiment can run within. A platform gives the address's parameters, and may have its own
// id for the observer, its own receiver, and its own way to leave: exit(session, isSaved) gives that button.
"use strict";

const ownWindowName = "stimforge-experiment";

const completionLink = () =>
  settings.completion_url && element("a", { href: settings.completion_url }, "Complete the study");

const plainSite = (query) => ({
  query,
  exit: completionLink,
  leave: () => settings.completion_url && location.assign(settings.completion_url),
});

async function jatosSite() {
  await loadScript("jatos.js");
  await new Promise((resolve) => jatos.onLoad(resolve));
  const confirmed = (request) =>
    withTimeout(Promise.resolve(request).catch(() => Promise.reject(new Error("JATOS reported an error"))));
  const uploadEveryMs = 15000;
  let lastUpload = -Infinity;
  const leave = () => (settings.completion_url ? jatos.endStudyAndRedirect(settings.completion_url) : jatos.endStudy());
  return {
    query: new URLSearchParams(jatos.urlQueryParameters),
    observer: `jatos${jatos.workerId}`,
    receiver: {
      name: "JATOS",
      // As JSON, since JATOS exports many observers' data as one text, where a CSV file's header would recur.
      save(session) {
        const [columns, ...rows] = session.table;
        const objects = rows.map((cells) =>
          Object.fromEntries(columns.map((column, i) => [column, unguarded(cells[i])])),
        );
        return confirmed(jatos.submitResultData(JSON.stringify(objects)));
      },
      // As a file, since each reload starts a new result, and the result data would then have trials twice.
      async follow(session, table) {
        if (performance.now() - lastUpload < uploadEveryMs) return;
        lastUpload = performance.now();
        await confirmed(jatos.uploadResultFile(toCsv(table), "unfinished.csv"));
      },
    },
    // The plain link works even when JATOS is down.
    exit: (session, isSaved) => (!isSaved && completionLink()) || button("Complete the study", leave),
    leave,
  };
}

function mturkSite(query) {
  const assignmentId = query.get("assignmentId");
  const site = query.get("turkSubmitTo").replace(/\/$/, "");
  if (!settings.mturk_sites.includes(site))
    throw new Error("The address gives a turkSubmitTo that is not Mechanical Turk's.");

  const submit = (fields) => {
    const inputs = Object.entries({ ...fields, assignmentId }).map(([name, value]) =>
      element("input", { type: "hidden", name, value }),
    );
    document.body
      .appendChild(element("form", { method: "POST", action: `${site}/mturk/externalSubmit` }, ...inputs))
      .submit();
  };
  // A HIT is submitted from its frame, so an experiment in a window of its own hands its fields back.
  addEventListener("message", ({ origin, data }) => origin === location.origin && data?.hit && submit(data.hit));
  const leave = (session, isSaved) => {
    const hit = { filename: session.fileName, ...(isSaved ? {} : { data: toCsv(session.table) }) };
    if (window.name !== ownWindowName) return submit(hit);
    if (window.opener) opener.postMessage({ hit }, location.origin);
    main
      .querySelector(".page")
      .append(
        paragraph(
          "Please go back to Mechanical Turk. If the HIT is still open, start it again and submit it from there: your answers are kept.",
        ),
      );
  };
  return {
    query,
    takesData: true,
    exit: (session, isSaved) => button("Submit the HIT", () => leave(session, isSaved)),
    leave,
  };
}

function findPlatform() {
  const query = new URLSearchParams(location.search);
  if (location.pathname.includes("/publix/")) return jatosSite();
  if (query.get("assignmentId") === "ASSIGNMENT_ID_NOT_AVAILABLE") {
    return halt(
      "This is a preview",
      "In this experiment you look at pictures that fill the screen. Please accept the HIT to begin.",
    );
  }
  const isHit = query.has("assignmentId") && query.has("turkSubmitTo") && !settings.completion_url;
  return isHit ? mturkSite(query) : plainSite(query);
}
