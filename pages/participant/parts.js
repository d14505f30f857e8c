// What views are made of. A view is `VIEWS.kind = (screen, page) => [nodes]`; page.js describes `page`.
const VIEWS = {};

// A browser's translator must leave the game's words as they are.
const UNTRANSLATED = { translate: "no" };

const title = (...children) => el("h1", { tabindex: -1 }, ...children);
const paragraph = (text, kind = "text") => text && el("p", { class: kind }, text);
const row = (...children) => el("div", { class: "row" }, ...children);
const fill = (template, n) => template.replace("{n}", n);

// A sentence in parts, some of which are the game's words.
function marked(parts) {
  return parts.map((part) => (part.word ? el("b", { class: "named", ...UNTRANSLATED }, part.word) : part));
}

function action(label, click, primary = true) {
  return el("button", { type: "button", class: primary ? "action primary" : "action", click }, label);
}

// The Enter that ends an input method's composition is not meant for us. Safari marks it only by its key code.
function onEnter(act) {
  return (event) => {
    if (event.key === "Enter" && !event.isComposing && event.keyCode !== 229) act();
  };
}

function progressBar(progress) {
  if (!progress) return null;
  const bar = el("progress", { max: progress.total, value: progress.done, "aria-label": progress.label });
  return el("div", { class: "progress" }, progress.text, bar);
}

function questions(screen, { work, changed }) {
  return screen.questions.map((question, index) => {
    function choose(value) {
      work.choices[index] = value;
      changed();
    }
    if (!question.options.length) {
      const box = el("textarea", { rows: 3, maxlength: screen.maxLength, input: () => choose(box.value) });
      box.value = work.choices[index] ?? "";
      return el("label", { class: "field" }, question.text, box);
    }
    const options = question.options.map((option, value) => {
      const checked = work.choices[index] === value;
      const radio = el("input", { type: "radio", name: `q${index}`, checked, change: () => choose(value) });
      return el("label", { class: "option" }, radio, option);
    });
    return el("fieldset", {}, el("legend", {}, question.text), options);
  });
}

function choicesIn(screen, work) {
  return { choices: screen.questions.map((_, index) => work.choices[index] ?? null) };
}

const someoneElse = (other) => other && action(other.label, () => location.replace(other.url), false);

function wayBack(back) {
  if (!back) return null;
  if (back.post) {
    const fields = Object.entries(back.post).map(([name, value]) => el("input", { type: "hidden", name, value }));
    return el("form", { method: "post", action: back.url }, fields, el("button", { class: "action primary" }, back.label));
  }
  // Recruiters' pages refuse to be shown in a frame. A frame that may not leave its page may still open a tab.
  function leaveFrame(event) {
    if (window.top === window) return;
    event.preventDefault();
    try {
      window.top.location.href = back.url;
    } catch {
      if (!window.open(back.url)) location.href = back.url;
    }
  }
  return el("a", { class: "action primary", href: back.url, rel: "noreferrer", click: leaveFrame }, back.label);
}
