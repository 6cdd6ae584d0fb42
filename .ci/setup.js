// What `npm start` and `npm test` need on a fresh machine: the packages, the bundle and the tools.
// It uses only Node's own modules, since it runs before anything is installed.
import "../cli/require-node.js";
import { spawnSync } from "node:child_process";
import { existsSync, statSync } from "node:fs";
import { delimiter, join } from "node:path";

process.chdir(join(import.meta.dirname, ".."));

/** The programs that only the tests use, with their Debian packages. */
const testTools = {
  python3: "python3",
  "spirv-val": "spirv-tools",
  gcc: "gcc libc6-dev",
  cmake: "cmake",
  ninja: "ninja-build",
  make: "make",
  "pkg-config": "pkg-config",
  openssl: "openssl",
  git: "git",
  strace: "strace",
  zsh: "zsh",
  fish: "fish",
  mandoc: "mandoc",
  sollya: "sollya",
};

function run(...command) {
  const env = { ...process.env, DEBIAN_FRONTEND: "noninteractive" };
  const { status, error } = spawnSync(command[0], command.slice(1), { stdio: "inherit", env });
  if (error) console.error(`cannot run '${command[0]}': ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

const isOnPath = (name) => process.env.PATH.split(delimiter).some((folder) => existsSync(join(folder, name)));
const changedAt = (path) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;

function installTestTools() {
  const missing = Object.keys(testTools).filter((name) => !isOnPath(name));
  if (missing.length === 0) return;
  const install = [
    "apt-get",
    "install",
    "-y",
    "--no-install-recommends",
    ...missing.flatMap((name) => testTools[name].split(" ")),
  ];
  const asRoot = process.getuid() === 0 ? [] : ["sudo"];
  if (![...asRoot, "apt-get"].every(isOnPath)) {
    console.error(
      `the tests need ${missing.join(", ")}; on Debian, run as root:\n  apt-get update && ${install.join(" ")}`,
    );
    process.exit(2);
  }
  run(...asRoot, "apt-get", "update");
  run(...asRoot, ...install);
}

const isCurrent = changedAt("node_modules/.package-lock.json") >= changedAt("package-lock.json");
// A packager's install leaves out the workspace, which `npm test` and `npm link` need.
if (!isCurrent || !existsSync("node_modules/clcforge-tools")) run("npm", "ci", "--include=dev");
else run("npm", "run", "--silent", "build");
run(process.execPath, "dist/clcforge.js", "doctor", "--bundled", "--install");
if (process.argv.includes("--tests")) installTestTools();
