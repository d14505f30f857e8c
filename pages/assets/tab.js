// Runs in every researcher's tab, and again on the sign-in page with `signedIn` false.
if (!window.codenamesTabs) {
  window.codenamesTabs = new BroadcastChannel(`codenames-lab ${new URL(".", location.href).pathname}`);
  window.codenamesTabs.onmessage = () => window.codenamesSignedIn && location.reload();

  // By a double click's second half, another button may lie under the pointer: Resume, where Pause was.
  const dropRepeat = (event) => {
    const control = event.target.closest?.("button, a");
    if (event.detail < 2 || !control || control.closest('[data-testid="stNumberInput"]')) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };
  window.addEventListener("click", dropRepeat, { capture: true });

  // A number that is out of bounds is never sent, so a button beside it would act on the number that was there before.
  const PANEL = 'details, [data-testid="stPopoverBody"], [role="tabpanel"], [data-testid="stMain"]';
  const refuseOutOfBounds = (event) => {
    const panel = event.target.closest?.('.stButton button:not([kind="tertiary"])')?.closest(PANEL);
    const numbers = [...(panel?.querySelectorAll("input:out-of-range") ?? [])];
    const wrong = numbers.find((input) => input.offsetParent && !input.closest("details:not([open])"));
    if (!wrong) return;
    event.stopImmediatePropagation();
    wrong.focus(); // researcher.css says why, beneath it
  };
  window.addEventListener("click", refuseOutOfBounds, { capture: true });

  // A field is sent when it loses the focus, and Safari gives the focus to no button.
  const leaveField = (event) => {
    if (event.target.closest?.(".stButton button, a") && document.activeElement.matches("input, textarea")) {
      document.activeElement.blur();
    }
  };
  window.addEventListener("pointerdown", leaveField, { capture: true });

  // Before Streamlit 1.69, a field that is sent just after a quick click on another page takes the tab back to its own.
  const FIELD_MS = 150;
  let leftFieldAt = -Infinity;
  const letFieldGoFirst = (event) => {
    const link = event.target.closest?.('[data-testid="stSidebarNavLink"], [data-testid="stPageLink-NavLink"]');
    if (!link || !event.isTrusted || event.timeStamp - leftFieldAt > FIELD_MS) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    setTimeout(() => link.click(), FIELD_MS);
  };
  if (Number(streamlitVersion.split(".")[1]) < 69) {
    window.addEventListener("focusout", (event) => {
      if (event.target.matches("input, textarea")) leftFieldAt = event.timeStamp;
    });
    window.addEventListener("click", letFieldGoFirst, { capture: true });
  }

  // The study is put back into the address after each change of page. That must not cost another press of Back.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, url) => {
    const onlyAddsQuery = !location.search && new URL(url, location.href).pathname === location.pathname;
    (onlyAddsQuery ? history.replaceState.bind(history) : push)(state, title, url);
  };
}
window.codenamesSignedIn = signedIn;
if (!signedIn) window.codenamesTabs.postMessage("signed out");
