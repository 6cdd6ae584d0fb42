import { Argument, type Command } from "commander";

const examples = `
Examples:
  clcforge generate bash > ~/.local/share/bash-completion/completions/clcforge
  clcforge generate man > clcforge.1`;

const generatedKinds = ["bash", "zsh", "fish", "man", "markdown"] as const;

export function addGenerate(program: Command): void {
  program
    .command("generate")
    .description("print a shell's completion, the man page, or the reference of commands")
    .addArgument(new Argument("<what>", "a shell, or the reference's format").choices(generatedKinds))
    .addHelpText("after", examples)
    .action(async (what: (typeof generatedKinds)[number]) => {
      const [{ outlineOf }, completions, { manPage }, { markdownReference }] = await Promise.all([
        import("./reference/outline.ts"),
        import("./reference/completions.ts"),
        import("./reference/man-page.ts"),
        import("./reference/markdown.ts"),
      ]);
      const writers = { ...completions, man: manPage, markdown: markdownReference };
      process.stdout.write(writers[what](outlineOf(program)));
    });
}
