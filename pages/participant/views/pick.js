// A trial, the practice board, or with `order` an attention check.
VIEWS.pick = (screen, page) => {
  const { words, status, undo, hasEnough, reply } = board(screen, page);
  const clue = [
    el("span", { class: "unseen" }, screen.clueLabel),
    el("span", UNTRANSLATED, screen.clue),
    " ",
    el("span", { class: "number" }, screen.number),
  ];
  const heading = title(screen.order ? marked(screen.order) : clue);
  heading.className = screen.order ? "order" : "clue";
  const undoButton = page.control(action(screen.undo, undo, false), () => page.work.picks.length > 0);
  return [
    progressBar(screen.progress) ?? el("div", { class: "progress" }, screen.note),
    el("div", { class: "bar" }, heading, paragraph(screen.task, "quiet")),
    words,
    page.alert,
    row(status, undoButton, page.button(screen.submit, reply, { when: hasEnough })),
  ];
};
