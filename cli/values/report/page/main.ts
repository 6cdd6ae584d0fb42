// Draws a report in the browser, from the JSON that the page holds.
import { benchView } from "./bench-view.ts";
import type { Page } from "./data.ts";
import { element } from "./element.ts";
import { testView } from "./test-view.ts";

const page = JSON.parse(document.getElementById("data")!.textContent) as Page;
document.body.append(element("main", {}, ...(page.kind === "test" ? testView(page) : benchView(page))));
