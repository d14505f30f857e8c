// Buttons that save the chart above them, on white and at a fixed size, whatever the page's theme and width.
export default function ({ data, parentElement }) {
  const { name, figure } = JSON.parse(new TextDecoder().decode(data));
  const layout = { ...figure.layout, paper_bgcolor: "#fff", plot_bgcolor: "#fff" };
  for (const button of parentElement.querySelectorAll("button")) {
    const options = { format: button.value, filename: name, width: 720, height: layout.height };
    button.onclick = () =>
      window.Plotly.downloadImage({ data: figure.data, layout }, { ...options, scale: button.value === "png" ? 3 : 1 });
  }
}
