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
}
window.codenamesSignedIn = signedIn;
if (!signedIn) window.codenamesTabs.postMessage("signed out");
