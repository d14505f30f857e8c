VIEWS.returning = (screen, page) => [
  title(screen.title),
  paragraph(screen.text),
  page.alert,
  row(page.button(screen.submit), action(screen.other.label, () => location.replace(screen.other.url), false)),
];
