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
  if (texts.length > 4) return "";
  const [largest] = texts.sort((first, second) => size(second) - size(first));
  const own = [...(largest?.childNodes ?? [])].filter((node) => node.nodeType === 3).map((node) => node.data);
  const word = own.join(" ").replace(/\s+/g, " ").trim();
  return word.length <= 40 ? word : "";
}

function findCards() {
  const boxes = within(document.body)
    .map((element) => ({ element, box: boxOf(element) }))
    .filter(({ element, box }) => box.width > 30 && box.height > 18 && box.width < innerWidth / 2 && isDrawn(element))
    .map((found) => ({ ...found, word: wordOn(found.element) }))
    .filter(({ word }) => word);
  const isNear = (first, second) => Math.abs(first - second) <= 0.12 * second;
  const lines = (cards, edge, size) => new Set(cards.map(({ box }) => Math.round((3 * box[edge]) / cards[0].box[size]))).size;
  let best = [];
  for (const { box } of boxes) {
    const alike = boxes.filter((other) => isNear(other.box.width, box.width) && isNear(other.box.height, box.height));
    const cards = alike.filter(({ word }, place) => alike.findIndex((other) => other.word === word) === place);
    const [rows, columns] = [lines(cards, "top", "height"), lines(cards, "left", "width")];
    const isGrid = cards.length >= 9 && rows >= 3 && columns >= 3 && 2 * cards.length > rows * columns;
    const covered = (some) => some.reduce((sum, card) => sum + card.box.width * card.box.height, 0);
    if (isGrid && covered(cards) > covered(best)) best = cards;
  }
  const isSameRow = (first, second) => Math.abs(first.top - second.top) < first.height / 2;
  return best.sort(({ box: a }, { box: b }) => (isSameRow(a, b) ? a.left - b.left : a.top - b.top));
}

const canvas = Object.assign(document.createElement("canvas"), { width: 24, height: 24 });

async function drawPicture(pen, address, style, box) {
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

// Paints, over the page's own background, every layer that covers most of the card. Gives red, green and blue.
async function paintOf(card) {
  const pen = canvas.getContext("2d", { willReadFrequently: true });
  const fill = (colour) => Object.assign(pen, { fillStyle: colour }).fillRect(0, 0, canvas.width, canvas.height);
  const behind = [];
  for (let element = parentOf(card); element; element = parentOf(element)) behind.unshift(element);
  fill("white");
  behind.forEach((element) => fill(getComputedStyle(element).backgroundColor));
  for (const element of within(card).filter((layer) => isDrawn(layer) && areaOf(layer) > 0.6 * areaOf(card))) {
    for (const style of [null, "::before"].map((part) => getComputedStyle(element, part))) {
      const isMark = style.content !== "normal" && !(parseFloat(style.width) > 0.7 * boxOf(card).width);
      if (isMark) continue;
      fill(element instanceof SVGGeometryElement && !/none|url/.test(style.fill) ? style.fill : style.backgroundColor);
      const stops = style.backgroundImage.match(/(rgb|hsl|okl|color)\w*\([^)]*\)/g) ?? [];
      if (stops.length) fill(stops[Math.floor(stops.length / 2)]);
      const address = element.currentSrc || style.backgroundImage.match(/url\("(.*?)"\)/)?.[1];
      if (address) await drawPicture(pen, address, element.currentSrc ? null : style, boxOf(element)).catch(() => {});
    }
  }
  const pixels = pen.getImageData(0, 0, canvas.width, canvas.height).data;
  const median = (channel) => pixels.filter((_, at) => at % 4 === channel).sort()[pixels.length / 8] / 255;
  return [0, 1, 2].map(median);
}

// Green is Duet's colour for the team.
function colourOf([red, green, blue]) {
  const [most, least] = [Math.max(red, green, blue), Math.min(red, green, blue)];
  const hue = ((Math.atan2(Math.sqrt(3) * (green - blue), 2 * red - green - blue) * 180) / Math.PI + 360) % 360;
  if (most - least < 0.13) return most < 0.5 ? "assassin" : "neutral";
  if (hue < 22 || hue > 320) return "red";
  return hue > 75 ? "blue" : "neutral";
}

const cards = [];
for (const { element, word } of findCards()) {
  const paint = await paintOf(element);
  cards.push({ word, colour: colourOf(paint), light: Math.max(...paint) });
}
// On a dark page the neutral cards are dark too.
const dark = cards.filter(({ colour }) => colour === "assassin");
const darkest = Math.min(...dark.map(({ light }) => light));
if (dark.length > 3) dark.filter(({ light }) => light > darkest + 0.03).forEach((card) => (card.colour = "neutral"));

if (!cards.length) alert("Codenames Lab found no grid of words on this page.");
else if (!cards.some(({ colour }) => colour === "blue" || colour === "red")) alert("The cards show no colours. Open the spymaster's view.");
else open(aid + encodeURIComponent(JSON.stringify(cards.map(({ word, colour }) => [word, colour]))), "_blank", "noopener");
