// The staff page. Whatever comes from the kiosk is set as text, never as markup.

/**
 * @typedef {{start: string, seconds: number, creatures: string, presets: string,
 *   dial_turned: boolean, language: string}} Visit
 * @typedef {{progress: {phase: keyof typeof PHASES, seconds: number, left: number | null, paused: boolean},
 *   settings: {calm: boolean, seated: boolean, gaze: boolean, language: string},
 *   unlimited: boolean, closed: boolean, has_room: boolean, extension_minutes: number,
 *   languages: [string, string][], faults: {kind: string, text: string, detail: string}[],
 *   visits: Visit[], uptime_ms: number}} Status
 */

const PHASES = {
  attract: "Ready for a visitor",
  welcome: "A visitor has arrived",
  explore: "A visitor is exploring",
  warning: "The turn is nearly over",
  farewell: "Time is up",
  set_up: "Setting up the room",
  closed: "Out of service",
};

const POLL_INTERVAL_MS = 500;
/** Longer than the kiosk accepts an action for, so one that has timed out is never applied later. */
const REQUEST_TIMEOUT_MS = 3500;
/** How long the warning about an action stays, although the kiosk answers again. */
const ACTION_WARNING_MS = 6000;
const OFFLINE_WARNING = "The kiosk does not answer. Check that its computer and the network are on.";

/** The `uptime_ms` of the status that is shown. */
let statusUptime = 0;
let actionWarning = { text: "", expiresAt: 0 };

const element = (/** @type {string} */ id) =>
  /** @type {HTMLInputElement} */ (document.getElementById(id));

const forgetDialog = /** @type {HTMLDialogElement} */ (document.getElementById("forget_dialog"));

function setControlsDisabled(/** @type {boolean} */ isDisabled) {
  for (const control of document.querySelectorAll("main button, main select"))
    control.toggleAttribute("disabled", isDisabled);
}

/** @param {string} tag @param {(string | Node)[]} children */
function make(tag, ...children) {
  const made = document.createElement(tag);
  made.append(...children);
  return made;
}

/** Leaves alone what has not changed, so that an open menu or a screen reader is not disturbed.
 * @param {string} id @param {(string | Node)[]} children */
function fill(id, ...children) {
  const fresh = make("div", ...children);
  if (fresh.textContent !== element(id).textContent)
    element(id).replaceChildren(...fresh.childNodes);
}

function clock(/** @type {number} */ seconds) {
  const whole = Math.ceil(seconds);
  return `${Math.floor(whole / 60)}:${String(whole % 60).padStart(2, "0")}`;
}

function show(/** @type {Status} */ status) {
  const { progress, settings, visits } = status;
  const { phase, left, paused } = progress;
  const isTurn = ["welcome", "explore", "warning"].includes(phase);
  const isVisit = isTurn || phase === "farewell";
  const isDown = status.faults.some(({ kind }) => ["exhibit", "runtime", "headset"].includes(kind));
  element("now").dataset.phase = phase;
  fill(
    "phase",
    status.closed && phase !== "set_up"
      ? PHASES.closed
      : isDown
        ? "The headset is not ready"
        : paused
          ? "Paused"
          : PHASES[phase],
  );
  fill("clock", !isVisit ? "" : left === null ? "∞" : clock(left));
  fill("extend", `Extend by ${status.extension_minutes} min`);
  fill(
    "faults",
    ...status.faults.map(({ text, detail }) => make("li", text, make("small", detail))),
  );
  fill(
    "room",
    status.has_room
      ? "The room is set up."
      : "The room is not set up: the creature stands in the middle of the play area.",
  );

  const { calm, seated, gaze } = settings;
  const pressed = {
    calm,
    seated,
    gaze,
    pause: paused,
    unlimited: status.unlimited,
    closed: status.closed,
    set_up: phase === "set_up",
  };
  for (const [id, isOn] of Object.entries(pressed))
    element(id).setAttribute("aria-pressed", String(isOn));
  const enabled = {
    next_visitor: isVisit,
    extend: isVisit && left !== null,
    pause: isTurn,
    mark: phase === "set_up",
    forget_room: status.has_room || status.faults.some(({ kind }) => kind === "room_set_up"),
  };
  setControlsDisabled(false);
  for (const [id, isEnabled] of Object.entries(enabled)) element(id).disabled = !isEnabled;
  fill("language", ...status.languages.map(([code, name]) => new Option(name, code)));
  if (element("language").value !== settings.language)
    element("language").value = settings.language;

  const mean = visits.reduce((sum, visit) => sum + visit.seconds, 0) / visits.length;
  const turned = visits.filter((visit) => visit.dial_turned).length;
  fill(
    "summary",
    visits.length
      ? `${visits.length} so far · ${clock(mean)} on average · ${turned} turned a dial`
      : "None yet.",
  );
  const cells = (/** @type {Visit} */ it) => [
    it.start.slice(11, 16),
    clock(it.seconds),
    it.creatures,
    it.presets,
    it.dial_turned ? "yes" : "no",
    it.language,
  ];
  fill(
    "visits",
    ...visits.map((visit) => make("tr", ...cells(visit).map((cell) => make("td", cell)))).reverse(),
  );
}

function complain(/** @type {string} */ text) {
  fill("trouble", text);
  element("trouble").hidden = !text;
}

function remember(/** @type {string} */ secret) {
  localStorage.setItem("secret", secret);
  element("unlock").hidden = Boolean(secret);
  element("lock").hidden = !secret;
  if (!secret) element("desk").hidden = true;
}

function showOffline() {
  setControlsDisabled(true);
  forgetDialog.close();
  complain(OFFLINE_WARNING);
}

/** Fetches the status, after an action if there is one. @param {{action: string, value?: unknown}} [action] */
async function ask(action) {
  const secret = localStorage.getItem("secret");
  if (!secret) return;
  const warnAboutAction = (/** @type {string} */ text) => {
    if (action) actionWarning = { text, expiresAt: performance.now() + ACTION_WARNING_MS };
  };
  try {
    const response = await fetch(action ? "act" : "status", {
      ...(action && { method: "POST", body: JSON.stringify(action) }),
      headers: { Authorization: `Bearer ${secret}`, "Status-Uptime": String(statusUptime) },
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    if (response.status === 401) remember("");
    if (!response.ok) {
      const reason = await response.text();
      warnAboutAction(reason);
      return complain(reason);
    }
    const status = /** @type {Status} */ (await response.json());
    statusUptime = status.uptime_ms;
    show(status);
    element("desk").hidden = !localStorage.getItem("secret");
    complain(performance.now() < actionWarning.expiresAt ? actionWarning.text : "");
  } catch {
    warnAboutAction("The last tap got no answer. Check whether it was applied.");
    showOffline();
  }
}

async function pollStatus() {
  await ask();
  setTimeout(pollStatus, POLL_INTERVAL_MS);
}

for (const button of document.querySelectorAll("[data-action]")) {
  button.addEventListener("click", () => {
    const pressed = button.getAttribute("aria-pressed");
    ask({ action: button.id, value: pressed ? pressed !== "true" : undefined });
  });
}
element("language").addEventListener("change", () =>
  ask({ action: "language", value: element("language").value }),
);
element("forget_room").addEventListener("click", () => forgetDialog.showModal());
element("forget_cancel").addEventListener("click", () => forgetDialog.close());
element("forget_confirm").addEventListener("click", () => {
  forgetDialog.close();
  ask({ action: "forget_room" });
});
window.addEventListener("offline", showOffline);
element("lock").addEventListener("click", () => remember(""));
element("unlock").addEventListener("submit", (event) => {
  event.preventDefault();
  remember(element("secret").value);
  element("secret").value = "";
  ask();
});
remember(localStorage.getItem("secret") ?? "");
pollStatus();
