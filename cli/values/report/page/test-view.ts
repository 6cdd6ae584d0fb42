// The report of `test`. It shows one library at a time, and leads with its findings.
import type { Library, TestPage } from "./data.ts";
import { type Child, element } from "./element.ts";
import { findingsList } from "./findings-list.ts";
import { code, heading, section, shortList } from "./parts.ts";
import { findingChoice, signatureTable } from "./signature-table.ts";

const regressionOf = ({ signature, reason }: Library["regressions"][number]): HTMLElement =>
  element("p", {}, code(signature), `: ${reason}`);

function libraryView(library: Library, { conditions, isNarrow }: TestPage): HTMLElement {
  const { name, otherName, regressions, untested } = library;
  const context = { name, otherName, isNarrow };
  const table = signatureTable(library, context);
  const signatures = section("Signatures", table.element);
  const showSignatures = (number: number): void => {
    table.showOnly(findingChoice.title, findingChoice.value(number));
    signatures.scrollIntoView();
  };
  return element(
    "div",
    {},
    heading("clcforge test", conditions, library),
    section("Findings", findingsList(library, context, showSignatures)),
    regressions.length > 0 && section("Worse than the baseline", shortList(regressions, regressionOf)),
    signatures,
    untested.length > 0 &&
      element(
        "details",
        { className: "untested" },
        element("summary", {}, "Functions with no test"),
        code(untested.join(", ")),
      ),
  );
}

export function testView(page: TestPage): Child[] {
  const { libraries } = page;
  const holder = element("div", {});
  const tabs = libraries.map(({ name, findings }, index) =>
    element("button", { onclick: () => show(index) }, `${name} (${findings.length})`),
  );
  function show(chosen: number): void {
    tabs.forEach((tab, index) => (tab.ariaPressed = String(index === chosen)));
    holder.replaceChildren(libraryView(libraries[chosen]!, page));
  }
  const firstFailing = libraries.findIndex(({ findings }) => findings.length > 0);
  if (libraries.length > 0) show(Math.max(0, firstFailing));
  const menu = element("nav", { className: "controls" }, "Libraries, with their findings:", ...tabs);
  return [libraries.length > 1 && menu, holder];
}
