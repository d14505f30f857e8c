VIEWS.consent = (screen, page) => [
  title(screen.title),
  paragraph(screen.text),
  page.alert,
  row(
    page.button(screen.agree, () => ({ agree: true })),
    page.button(screen.decline, () => ({ agree: false }), { primary: false }),
  ),
];
