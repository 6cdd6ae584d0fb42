// Sources and programs from Debian. Only `installed` changes the machine; other suites are read through a private apt.
import { Buffer } from "node:buffer";
import { closeSync, mkdirSync, mkdtempSync, openSync, readdirSync, readSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run, shelf } from "./shelf.js";

export function installed(...packages) {
  const present = run(["dpkg-query", "--show", "--showformat=${db:Status-Abbrev}${Package}\n"], { shown: false });
  if (packages.every((name) => present.includes(`ii ${name}\n`))) return;
  const apt = [...(process.getuid() === 0 ? [] : ["sudo"]), "apt-get", "--quiet=2", "--option=DPkg::Lock::Timeout=600"];
  run([...apt, "update"]);
  run([...apt, "install", "--no-install-recommends", ...packages]);
}

function mirror() {
  const indexes = run(["apt-get", "update", "--print-uris"], { shown: false });
  const found = /^'(\S*\/debian)\/dists\/bookworm\/InRelease'/m.exec(indexes);
  if (!found)
    throw new Error("apt has no source for Debian 12; set the variables of docs/contributing/testing.md by hand");
  return found[1];
}

/** Calls `use` with the files that this apt-get command downloads from a suite, as if nothing were installed. */
function withDownloads(suite, command, use) {
  const state = mkdtempSync(join(shelf, "apt-"));
  try {
    const [files, empty] = ["files", "empty"].map((name) => join(state, name));
    for (const name of ["files/partial", "lists/partial", "parts"]) mkdirSync(join(state, name), { recursive: true });
    const stanza = {
      Types: command[0] === "source" ? "deb-src" : "deb",
      URIs: mirror(),
      Suites: suite,
      Components: "main",
      "Signed-By": "/usr/share/keyrings/debian-archive-keyring.gpg",
    };
    writeFileSync(
      join(state, "parts/suite.sources"),
      Object.entries(stanza)
        .map((field) => `${field.join(": ")}\n`)
        .join(""),
    );
    writeFileSync(empty, "");
    const settings = {
      "Dir::Etc::SourceList": empty,
      "Dir::Etc::SourceParts": join(state, "parts"),
      "Dir::State::Lists": join(state, "lists"),
      "Dir::State::Status": empty,
      "Dir::Cache": state,
      "Dir::Cache::Archives": files,
      "Debug::NoLocking": "true",
      "APT::Sandbox::User": "root",
      "APT::Install-Recommends": "false",
    };
    const apt = ["apt-get", "--quiet=2", ...Object.entries(settings).map((setting) => `--option=${setting.join("=")}`)];
    run([...apt, "update", "--error-on=any"]);
    let failure;
    try {
      run([...apt, ...command], { cwd: files });
    } catch (error) {
      failure = error;
    }
    use(
      readdirSync(files).map((name) => join(files, name)),
      failure,
    );
  } finally {
    rmSync(state, { recursive: true, force: true });
  }
}

/** Upstream's own tarball, with none of Debian's patches. `part` is one folder of it. */
export function unpackSource(folder, suite, name, part) {
  withDownloads(suite, ["source", "--download-only", "--tar-only", name], (files, failure) => {
    // Debian's own files may be missing from a mirror, and are not needed.
    const tarball = files.find((file) => /\.orig\.tar\.\w+$/.test(file));
    if (!tarball) throw failure ?? new Error(`${suite} has no source for ${name}`);
    mkdirSync(folder);
    const members = part ? ["--wildcards", "--no-wildcards-match-slash", `*/${part}`] : [];
    run([
      "tar",
      "--extract",
      "--no-same-owner",
      `--file=${tarball}`,
      `--directory=${folder}`,
      `--strip-components=${part ? 2 : 1}`,
      ...members,
    ]);
  });
}

function unpack(folder, suite, command) {
  withDownloads(suite, command, (files, failure) => {
    if (failure) throw failure;
    for (const file of files.filter((each) => each.endsWith(".deb"))) run(["dpkg-deb", "--extract", file, folder]);
  });
}

export const unpackPackage = (folder, name) => unpack(folder, "bookworm", ["download", name]);

/** Whether it is an ELF file that names a loader. */
function isDynamicProgram(path) {
  const [file, head] = [openSync(path, "r"), Buffer.alloc(4096)];
  readSync(file, head);
  closeSync(file);
  return head.toString("latin1").startsWith("\x7fELF") && head.includes("/ld-linux");
}

/** Programs of a later suite, with all that they depend on, set to run on the C library among those. */
export function unpackPrograms(folder, suite, packages, programs) {
  installed("patchelf");
  unpack(folder, suite, ["install", "--download-only", ...packages]);
  const files = readdirSync(join(folder, "usr"), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath ?? entry.path, entry.name));
  const loader = files.find((path) => /-linux-gnu\/ld-linux[^/]*$/.test(path));
  // A library's own search path would hide the program's, which is the one that leads to this C library.
  for (const path of files.filter((each) => /\/lib(LLVM|clang)[^/]*\.so/.test(each)))
    run(["patchelf", "--remove-rpath", path]);
  for (const path of files.filter((each) => programs.test(each) && isDynamicProgram(each))) {
    run(["patchelf", "--set-interpreter", loader, path]);
    run(["patchelf", "--force-rpath", "--set-rpath", `${join(path, "../../lib")}:${join(loader, "..")}`, path]);
  }
}
