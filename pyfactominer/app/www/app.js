// The page's side of the app: sends what is done to a control, and shows what comes back.
"use strict";

const send = (control, value) => Shiny.setInputValue("change", [control, value], { priority: "event" });

document.addEventListener("change", ({ target }) => {
  if (target.matches("[data-control]")) {
    send(target.id, target.type === "checkbox" ? target.checked : target.value);
  }
});

// A file that is too large is stopped here, before Shiny sends any of it.
for (const kind of ["change", "drop"]) {
  document.addEventListener(kind, (event) => {
    const place = event.target.closest?.("#source");
    const file = (event.dataTransfer ?? event.target).files?.[0];
    if (place && file && file.size > Number(place.dataset.limit)) {
      event.preventDefault();
      event.stopPropagation();
      document.getElementById("upload").value = "";
      send("file", file.name);
    }
  }, true);
}

async function save(link) {
  const menu = document.getElementById("menu");
  const status = document.getElementById("saving");
  status.className = "";
  status.textContent = "Preparing the file…";
  try {
    const answer = await fetch(link.href);
    if (!answer.ok) throw new Error(await answer.text());
    const href = URL.createObjectURL(await answer.blob());
    Object.assign(document.createElement("a"), { href, download: link.download }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60000);
    status.textContent = "";
    menu.open = false;
  } catch (error) {
    status.className = "error";
    status.textContent = error.message;
    menu.open = true;
  }
}

async function copy(button) {
  await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
  button.textContent = "Copied";
  setTimeout(() => { button.textContent = "Copy"; }, 1500);
}

document.addEventListener("click", (event) => {
  const target = event.target.closest("button, a");
  if (!event.target.closest("#menu")) document.getElementById("menu").open = false;
  if (target?.matches("button[name]")) send(target.name, target.value);
  if (target?.matches("[data-copy]")) copy(target);
  if (target?.matches("#downloads a")) {
    event.preventDefault();
    save(target);
  }
});

// Makes `old` like `now` in place, so that focus, scrolling and what is being typed stay.
function merge(old, now) {
  const [olds, nows] = [[...old.childNodes], [...now.childNodes]];
  olds.slice(nows.length).forEach((node) => node.remove());
  nows.forEach((next, at) => {
    const node = olds[at];
    if (!node) old.append(next);
    else if (node.nodeName !== next.nodeName || node.id !== next.id) node.replaceWith(next);
    else if (node.nodeType === Node.ELEMENT_NODE) mergeElement(node, next);
    else if (node.nodeValue !== next.nodeValue) node.nodeValue = next.nodeValue;
  });
}

function mergeElement(node, next) {
  const { value, checked } = next;
  const typing = node === document.activeElement && node.matches("input:not([type=checkbox])");
  for (const { name } of [...node.attributes]) {
    if (!next.hasAttribute(name) && name !== "open") node.removeAttribute(name);
  }
  for (const { name, value } of next.attributes) {
    if (node.getAttribute(name) !== value && !(typing && name === "value")) node.setAttribute(name, value);
  }
  merge(node, next);
  if (node.matches("select, input") && !typing) {
    if (node.value !== value) node.value = value;
    if (node.type === "checkbox") node.checked = checked;
  }
}

function draw(place, { figure, image, text }) {
  place.classList.toggle("none", !figure && !image && text === undefined);
  if (figure) {
    const { data, layout } = JSON.parse(figure);
    if (!place.querySelector(".js-plotly-plot")) place.replaceChildren(document.createElement("div"));
    const removed = ["toImage", "sendChartToCloud", "sendDataToCloud", "editInChartStudio"];
    const config = { responsive: true, displaylogo: false, scrollZoom: true, modeBarButtonsToRemove: removed };
    Plotly.react(place.firstChild, data, layout, config);
    return;
  }
  place.querySelectorAll(".js-plotly-plot").forEach((plot) => Plotly.purge(plot));
  place.replaceChildren(image
    ? Object.assign(new Image(), { src: image, alt: "A picture of the result" })
    : Object.assign(document.createElement("p"), { className: "empty", textContent: text ?? "" }));
}

function bind(selector, renderValue) {
  const binding = Object.assign(new Shiny.OutputBinding(), {
    find: (scope) => $(scope).find(selector),
    renderValue,
    renderError: (place, { message }) => draw(place, { text: message }),
  });
  Shiny.outputBindings.register(binding, selector);
}

bind(".fm-figure", draw);
bind(".fm-html", (place, html) => {
  place.classList.remove("none");
  merge(place, Object.assign(document.createElement("template"), { innerHTML: html }).content);
});

$(document).on("shiny:disconnected", () => { document.getElementById("stopped").hidden = false; });
