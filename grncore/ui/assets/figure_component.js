const load = (name) => import(new URL(`scripts/${name}`, location.href));

export default async function ({ parentElement, data, setTriggerValue }) {
  const [{ drawFigure, eraseFigure }] = await Promise.all([load("figure.js"), load("plotly.js")]);
  const report = (point) => setTriggerValue("click", { point });
  await drawFigure(parentElement, data, data.clickable && report);
  return () => eraseFigure(parentElement);
}
