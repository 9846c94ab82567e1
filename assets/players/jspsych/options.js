// What settings.js and the page's address ask for.
"use strict";

const defaultSettings = {
  receiver_url: "",
  datapipe_id: "",
  save_url: "",
  completion_url: "",
  save_timeout_s: 30,
  datapipe_url: "https://pipe.jspsych.org/api/data/",
  mturk_sites: ["https://www.mturk.com", "https://workersandbox.mturk.com"],
};

/** A misspelt setting would send the answers nowhere, so it stops the first person who opens the page. */
function completeSettings() {
  if (typeof settings === "undefined") throw new Error("settings.js is missing, or is not valid JavaScript.");
  for (const [name, value] of Object.entries(settings)) {
    if (!Object.hasOwn(defaultSettings, name)) {
      throw new Error(`settings.js has "${name}", which is none of ${Object.keys(defaultSettings).join(", ")}.`);
    }
    if (value?.constructor !== defaultSettings[name].constructor) {
      throw new Error(`In settings.js, "${name}" must be written like ${JSON.stringify(defaultSettings[name])}.`);
    }
  }
  Object.assign(settings, { ...defaultSettings, ...settings });
}

function readAddress(query) {
  const number = (name, least, most) => {
    if (!query.has(name)) return null;
    const value = Number(query.get(name));
    if (!(value >= least && value <= most)) throw new Error(`The address must give ${name} from ${least} to ${most}.`);
    return value;
  };
  const list = number("list", 1, task.lists);
  if (list && !Number.isInteger(list)) throw new Error("The address must give list as a whole number.");
  const observer = ["observer", "PROLIFIC_PID", "workerId"].map((name) => query.get(name)?.trim()).find(Boolean);
  return { list, observer, distanceCm: number("distance_cm", 10, 1000), wantsStored: query.has("stored") };
}
