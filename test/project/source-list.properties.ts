import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { parseSourceList } from "../../cli/project/source-list.ts";
import { noise } from "../support/text-noise.ts";

const part = fc.stringMatching(/^[-@\wé漢][\w.é漢@-]{0,4}( \w|#\w)?$/u);
const blanks = fc.constantFrom("", " ", "\t", "  \t ", "\u00a0", "\ufeff");
const savedLine = fc.record({
  path: fc.array(part, { maxLength: 3 }),
  separator: fc.constantFrom("/", "\\"),
  before: blanks,
  after: blanks,
  comment: fc.constantFrom("", " # a.cl", "\t#", " #\u2028b.cl"),
});

export const properties = {
  "however a list is saved, it gives its entries and their lines": fc.property(
    fc.array(savedLine),
    fc.constantFrom("\n", "\r\n", "\r"),
    (lines, ending) => {
      const text = lines.map((line) => line.before + line.path.join(line.separator) + line.after + line.comment);
      const expected = lines.map(({ path }, index) => ({ text: path.join("/"), base: ".", line: index + 1 }));
      return isDeepStrictEqual(
        parseSourceList(text.join(ending)),
        expected.filter(({ text }) => text),
      );
    },
  ),

  "any text gives tidy entries in the order of their lines": fc.property(
    noise(["a.cl", "/", "\\", "#", " ", "\t", "\n", "\r", "\r\n", "\0", "\ufeff", ".."]),
    (text) =>
      parseSourceList(text).every(
        (entry, index, all) =>
          entry.text !== "" && !/^[\s#]|\s$|[\r\n\\]/.test(entry.text) && entry.line > (all[index - 1]?.line ?? 0),
      ),
  ),
};
