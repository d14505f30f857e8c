// Draws one screen, and sends its reply until the server moves to another step or refuses it.
const RESEND_MS = 3000;
const DOUBLE_TAP_MS = 500;
const FINGER_PX = 30;

// A view gets `page`: the `work` in hand and `changed` to call after changing it, an `alert` to place,
// `button(label, content, {when, primary})` to send a reply, and a `signal` that aborts when the screen goes.
function openPage(screen, root, transmit, texts) {
  const work = loadWork(screen.step);
  const alert = el("p", { class: "alert", role: "alert", ...UNTRANSLATED });
  const controls = [];
  const lifetime = new AbortController();
  let timer;

  function changed() {
    work.save();
    for (const { node, when } of controls) node.disabled = Boolean(work.pending) || !when();
  }

  function deliver() {
    if (!work.pending) return;
    transmit(work.pending);
    timer ??= setInterval(resend, RESEND_MS);
  }

  function resend() {
    if (!root.isConnected) return stopResending();
    alert.textContent ||= texts.sending;
    transmit(work.pending);
  }

  function stopResending() {
    clearInterval(timer);
    timer = null;
  }

  function send(content) {
    const nonce = Math.random().toString(36).slice(2);
    work.pending = { step: screen.step, nonce, seconds: work.elapsed(), flags: [...work.flags], ...content };
    alert.textContent = "";
    changed();
    deliver();
  }

  function control(node, when) {
    controls.push({ node, when });
    return node;
  }

  function button(label, content = () => ({}), { when = () => true, primary = true } = {}) {
    return control(action(label, () => send(content()), primary), when);
  }

  function hear(trouble) {
    if (trouble.nonce !== work.pending?.nonce) return;
    alert.textContent = trouble.text;
    alert.scrollIntoView({ block: "nearest" });
    if (trouble.retry) return;
    stopResending();
    work.pending = null;
    changed();
  }

  // A notice is no acknowledgement, so the reply is kept for when its step is back.
  function close(following) {
    stopResending();
    lifetime.abort();
    if ((work.pending && following.kind !== "notice") || screen.embedded) work.forget();
  }

  flagDistractions(work, root, lifetime.signal);
  const page = { work, changed, alert, control, button, signal: lifetime.signal };
  root.replaceChildren(...VIEWS[screen.kind](screen, page).filter(Boolean));
  changed();
  return { deliver, hear, close };
}

// The second half of a double click or tap would land on whatever the next screen has in that place.
// Browsers count clicks, but not all of them count taps.
function ignoreSecondTaps(root) {
  let last = null;
  let reach = 1;
  function check(event) {
    const press = { step: root.dataset.step, at: event.timeStamp, x: event.clientX, y: event.clientY };
    const isSoon = last && press.step !== last.step && press.at - last.at < DOUBLE_TAP_MS;
    const isSecondTap = isSoon && Math.hypot(press.x - last.x, press.y - last.y) < reach;
    const isSecondClick = event.detail > 1 && (event.target.closest("button, a") || press.step !== last?.step);
    if (event.detail && (isSecondTap || isSecondClick)) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      last = press;
    }
  }
  root.addEventListener("pointerdown", (event) => (reach = event.pointerType === "mouse" ? 1 : FINGER_PX));
  root.addEventListener("input", () => (last = null));
  root.addEventListener("click", check, { capture: true });
}

// Returns the function that takes each message from the server: a screen, trouble with a reply, or both.
function openDisplay(root, transmit, texts) {
  let page = null;
  ignoreSecondTaps(root);
  return (message, isAfterGap) => {
    const isNew = message.step && message.step !== root.dataset.step;
    if (isNew) {
      page?.close(message);
      root.dataset.step = message.step;
      root.dataset.kind = message.kind;
      page = openPage(message, root, transmit, texts);
    }
    if (isNew && !message.embedded) {
      root.querySelector("h1")?.focus({ preventScroll: true });
      document.querySelector('[data-testid="stMain"]')?.scrollTo(0, 0);
    }
    if (message.trouble) page?.hear(message.trouble);
    if (isNew || isAfterGap) page?.deliver();
  };
}
