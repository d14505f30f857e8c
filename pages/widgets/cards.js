// A board of cards for the aid and for Play. It holds no state: each click goes to the server, which redraws it.
export default function ({ data, parentElement, setTriggerValue }) {
  const { cards, columns, step } = JSON.parse(new TextDecoder().decode(data));
  const send = (kind, word) => setTriggerValue("act", { kind, word, step });
  const root = parentElement.querySelector(".cards") ?? parentElement.appendChild(el("div", { class: "cards" }));
  const focused = root.getRootNode().activeElement?.dataset.place;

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
      checked: !card.played,
      change: () => send("tick", card.word),
    });
    return el("li", { class: card.tickable ? "tickable" : null }, face, tick && el("label", {}, tick));
  }

  root.replaceChildren(el("ul", { style: `--columns: ${columns}` }, cards.map(draw)));
  if (focused) root.querySelector(`[data-place="${focused}"]`)?.focus({ preventScroll: true });
}
