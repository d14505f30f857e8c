// The body of the bookmarklet, which is given `aid`, our page's address. It finds a grid of words on colours by what is
// drawn: the largest set of boxes of one size, each with a word of its own. It changes nothing on the page.
const parentOf = (element) => element.parentElement ?? element.getRootNode().host;
const childrenOf = (element) => [...(element.shadowRoot?.children ?? []), ...element.children];
const within = (element) => [element, ...childrenOf(element).flatMap(within)];
const boxOf = (element) => element.getBoundingClientRect();
const areaOf = (element) => boxOf(element).width * boxOf(element).height;

function isDrawn(element) {
  const isShown = element.checkVisibility?.({ opacityProperty: true, visibilityProperty: true }) ?? true;
  return isShown && areaOf(element) > 16;
}

// The text in the largest type, since a card may also have a label or a player's name.
function wordOn(card) {
  const hasText = (element) => [...element.childNodes].some((node) => node.nodeType === 3 && /\p{L}/u.test(node.data));
  const size = (element) => parseFloat(getComputedStyle(element).fontSize);
  const texts = within(card).filter((element) => hasText(element) && isDrawn(element));
  if (texts.length > 4) return {};
  const [largest] = texts.sort((first, second) => size(second) - size(first));
  const textOf = (node) => (node.nodeType === 3 ? node.data : node.nodeName === "WBR" || node.nodeType === 8 ? "" : " ");
  const own = [...(largest?.childNodes ?? [])].map(textOf);
  const word = own.join("").replaceAll("\u00ad", "").replace(/\s+/g, " ").trim();
  return { word: word.length <= 40 ? word : "", label: largest };
}

function findCards() {
  const boxes = within(document.body)
    .map((element) => ({ element, box: boxOf(element) }))
    .filter(({ element, box }) => box.width > 30 && box.height > 18 && box.width < innerWidth / 2 && isDrawn(element))
    .map((found) => ({ ...found, ...wordOn(found.element) }))
    .filter(({ word }) => word);
  const isNear = (first, second) => Math.abs(first - second) <= 0.12 * second;
  const lines = (cards, edge, size) => new Set(cards.map(({ box }) => Math.round((3 * box[edge]) / cards[0].box[size]))).size;
  let best = [];
  for (const { box } of boxes) {
    const alike = boxes.filter((other) => isNear(other.box.width, box.width) && isNear(other.box.height, box.height));
    const cards = alike.filter(({ word }, place) => alike.findIndex((other) => other.word === word) === place);
    const [rows, columns] = [lines(cards, "top", "height"), lines(cards, "left", "width")];
    const isGrid = cards.length >= 9 && rows >= 3 && columns >= 3 && 3 * cards.length > rows * columns;
    const covered = (some) => some.reduce((sum, card) => sum + card.box.width * card.box.height, 0);
    if (isGrid && covered(cards) > covered(best)) best = cards;
  }
  const isSameRow = (first, second) => Math.abs(first.top - second.top) < first.height / 2;
  return best.sort(({ box: a }, { box: b }) => (isSameRow(a, b) ? a.left - b.left : a.top - b.top));
}

const canvas = Object.assign(document.createElement("canvas"), { width: 24, height: 24 });
const pen = canvas.getContext("2d", { willReadFrequently: true });
const fill = (colour) => Object.assign(pen, { fillStyle: colour }).fillRect(0, 0, canvas.width, canvas.height);

function painted() {
  const pixels = pen.getImageData(0, 0, canvas.width, canvas.height).data;
  const median = (channel) => pixels.filter((_, at) => at % 4 === channel).sort()[pixels.length / 8] / 255;
  return [0, 1, 2].map(median);
}

function inkOf(colour) {
  ["white", colour].forEach(fill);
  return painted();
}

async function drawPicture(address, style, box) {
  const picture = Object.assign(new Image(), { crossOrigin: "anonymous", src: address });
  await picture.decode();
  const length = (text, whole) => (text?.endsWith("%") ? (parseFloat(text) * whole) / 100 : parseFloat(text));
  // A sprite sheet is larger than the card, which shows one part of it.
  const [across, down] = style ? style.backgroundSize.split(" ") : ["100%", "100%"];
  const isFitted = across === "cover" || across === "contain";
  const width = isFitted ? box.width : length(across, box.width) || picture.width;
  const height = isFitted ? box.height : length(down, box.height) || (width * picture.height) / picture.width;
  const left = style ? length(style.backgroundPositionX, box.width - width) : 0;
  const top = style ? length(style.backgroundPositionY, box.height - height) : 0;
  const [x, y] = [canvas.width / box.width, canvas.height / box.height];
  pen.drawImage(picture, left * x, top * y, width * x, height * y);
}

function facesAway(layer, card) {
  const turns = within(card).filter((element) => element.contains(layer));
  return turns.filter((element) => new DOMMatrix(getComputedStyle(element).transform).m33 < 0).length % 2 === 1;
}

// Paints, over the page's own background, every layer that covers most of the card. Gives red, green and blue.
async function paintOf(card) {
  const behind = [];
  for (let element = parentOf(card); element; element = parentOf(element)) behind.unshift(element);
  fill("white");
  behind.forEach((element) => fill(getComputedStyle(element).backgroundColor));
  for (const element of within(card).filter((layer) => isDrawn(layer) && areaOf(layer) > 0.6 * areaOf(card))) {
    for (const style of [null, "::before", "::after"].map((part) => getComputedStyle(element, part))) {
      const isMark = style.content !== "normal" && !(parseFloat(style.width) > 0.7 * boxOf(card).width);
      const isTurnedAway = style.backfaceVisibility === "hidden" && facesAway(element, card);
      if (isMark || isTurnedAway) continue;
      fill(element instanceof SVGGeometryElement && !/none|url/.test(style.fill) ? style.fill : style.backgroundColor);
      const stops = style.backgroundImage.match(/(rgb|hsl|okl|color)\w*\([^)]*\)/g) ?? [];
      if (stops.length) fill(stops[Math.floor(stops.length / 2)]);
      const address = element.currentSrc || style.backgroundImage.match(/url\("(.*?)"\)/)?.[1];
      if (address) await drawPicture(address, element.currentSrc ? null : style, boxOf(element)).catch(() => {});
    }
  }
  return painted();
}

// A tint is judged against the strongest on the board, so that pastels count and slate grey does not.
// Green is Duet's colour for the team.
function teamsOf(paints) {
  const chroma = (paint) => Math.max(...paint) - Math.min(...paint);
  const faintest = Math.max(0.08, 0.3 * Math.max(...paints.map(chroma)));
  return paints.map((paint) => {
    const [red, green, blue] = paint;
    const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
    if (chroma(paint) < faintest) return "";
    if (hue > 320 || hue < (chroma(paint) > 0.6 ? 35 : 22)) return "red";
    return hue > 75 ? "blue" : "";
  });
}

const found = findCards();
const paints = [];
for (const { element } of found) paints.push(await paintOf(element));
const inks = found.map(({ label }) => inkOf(getComputedStyle(label).color));
const borders = found.map(({ element }) => inkOf(getComputedStyle(element).borderTopColor));
const teams = [paints, inks, borders].map(teamsOf).find((some) => new Set(some).size > 1) ?? [];
const cards = found.map(({ word }, at) => ({ word, colour: teams[at] || "neutral", light: Math.max(...paints[at]) }));

// The assassin is darker than most of the other cards of no team, which on a dark page are dark too.
const others = cards.filter(({ colour }) => colour === "neutral").sort((first, second) => first.light - second.light);
const usual = others[Math.floor(others.length / 2)]?.light;
const isAssassin = ({ light }) => light < 0.8 * usual - 0.02 || (others.length < 3 && light < 0.5);
others.filter(isAssassin).forEach((card) => (card.colour = "assassin"));

if (!cards.length) alert("Codenames Lab found no grid of words on this page.");
else if (!cards.some(({ colour }) => colour === "blue" || colour === "red")) alert("Codenames Lab sees no colours on the cards. Open the spymaster's view, or type the key into the aid.");
else open(aid + encodeURIComponent(JSON.stringify(cards.map(({ word, colour }) => [word, colour]))), "_blank", "noopener");
