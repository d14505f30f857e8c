// A board of cards for the aid and for Play. Each click goes to the server, which redraws it.
// A busy server keeps only the last thing sent. So in the aid, all that it has not yet `taken` is sent again each time.
export default function ({ data, parentElement, setTriggerValue }) {
  const { cards, columns, step, taken } = JSON.parse(new TextDecoder().decode(data));
  const root = parentElement.querySelector(".cards") ?? parentElement.appendChild(el("div", { class: "cards" }));
  const focused = root.getRootNode().activeElement?.dataset.place;
  root.acts = (root.acts ?? []).filter((act) => act.step === step && !taken.includes(act.id));

  function send(kind, word) {
    const act = { kind, word, step, id: Math.random().toString(36).slice(2) };
    root.acts = cards.some((card) => card.tickable) ? [...root.acts, act] : [act];
    setTriggerValue("act", root.acts);
  }

  function isTicked(card) {
    const unsettled = root.acts.findLast((act) => act.word === card.word && act.kind !== "click");
    return unsettled ? unsettled.kind === "tick" : !card.played;
  }

  function draw(card, place) {
    const classes = ["cell", card.role || "hidden", card.target && "target", card.played && "played"];
    const face = el(
      "button",
      {
        type: "button",
        class: classes.filter(Boolean).join(" "),
        style: `--letters: ${Math.max(...card.word.split(" ").map((part) => part.length), 7)}`,
        "data-place": `face-${place}`,
        "aria-label": [card.word, card.colour, card.played && "played"].filter(Boolean).join(", "),
        "aria-pressed": card.target == null ? null : String(card.target),
        disabled: !card.clickable,
        click: (event) => event.detail < 2 && send("click", card.word),
      },
      card.face ? el("bdi", { class: "as-given" }, card.face) : card.word,
    );
    const tick = card.tickable && el("input", {
      type: "checkbox",
      "data-place": `tick-${place}`,
      "aria-label": `${card.word} is in play`,
      checked: isTicked(card),
      change: (event) => send(event.target.checked ? "tick" : "untick", card.word),
    });
    return el("li", { class: card.tickable ? "tickable" : null }, face, tick && el("label", {}, tick));
  }

  root.replaceChildren(el("ul", { style: `--columns: ${columns}` }, cards.map(draw)));
  if (focused) root.querySelector(`[data-place="${focused}"]`)?.focus({ preventScroll: true });
}
