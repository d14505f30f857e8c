VIEWS.questionnaire = (screen, page) => [
  title(screen.title),
  paragraph(screen.text),
  ...questions(screen, page),
  page.alert,
  row(page.button(screen.submit, () => choicesIn(screen, page.work))),
];
