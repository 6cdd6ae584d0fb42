import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { parseCMakeList } from "../../cli/project/cmake-list.ts";
import { noise, unlessRefused } from "../support/text-noise.ts";

export const parse = (text: string) => parseCMakeList(text, "list", { sources: "sources", options: "options" });

const argument = fc.record({
  name: fc.stringMatching(/^[-@a-zé/]{1,8}\.cl$/u),
  quotes: fc.constantFrom(["", ""], ['"', '"'], ["[[", "]]"], ["[==[", "]==]"]),
  gap: fc.constantFrom(" ", "\t", "\n", "\r\n", ' # no.cl ) " \n', " #[[ no.cl\n) ]] ", " #[=[ ]] ]=] "),
});
export const call = fc.array(argument).map((args) => ({
  names: args.map(({ name }) => name),
  text: `sources(LIST FILES${args.map(({ name, quotes, gap }) => gap + quotes.join(name)).join("")})\n`,
}));

const syntax = noise([
  ..."sources( FILES BASE_DIR options( if( endif() message( return() ( ) a.cl a; ; $ ${ ${X} $< }".split(" "),
  ...["sources(L FILES ", "${CMAKE_CURRENT_SOURCE_DIR}", " ", "\n", "\r", '"', "\\", "#", "[", "[[", "]]", "=", "[=["],
]);

export const properties = {
  "however calls are laid out, they give their files": fc.property(fc.array(call, { maxLength: 3 }), (calls) =>
    isDeepStrictEqual(
      parse(calls.map(({ text }) => text).join("")).entries.map(({ text }) => text),
      calls.flatMap(({ names }) => names),
    ),
  ),

  "a call that is cut short is refused": fc.property(call, fc.nat(), ({ text }, cut) => {
    return unlessRefused(() => parse(text.slice(0, 1 + (cut % (text.length - 2))))) === undefined;
  }),

  "any text is refused, or gives plain names": fc.property(syntax, fc.boolean(), (text, inCall) => {
    const list = unlessRefused(() => parse(inCall ? `sources(L FILES ${text})` : text));
    return (list?.entries ?? []).every((entry) => entry.text !== "" && !/\$[{<]|[;\\]/.test(entry.text));
  }),
};
