#!/usr/bin/env node
// Runs the program for this machine, and ends as that does.
import { spawn } from "node:child_process";
import { constants } from "node:os";
import process from "node:process";
import { fileURLToPath, URL } from "node:url";

const isWindows = process.platform === "win32";
const target = `${isWindows ? "windows" : process.platform}-${process.arch === "x64" ? "amd64" : process.arch}`;
const program = new URL(`programs/${target}/evidence${isWindows ? ".exe" : ""}`, import.meta.url);

// It is the tool itself, so it gets the whole environment.
const child = spawn(fileURLToPath(program), process.argv.slice(2), { stdio: "inherit" });

// A terminal sends Ctrl-C to the program too, and a second one would cut its cleaning up short.
process.on("SIGINT", () => {
  if (!process.stdin.isTTY) child.kill("SIGINT");
});
process.on("SIGTERM", () => child.kill("SIGTERM"));

const couldNotCheck = 3;
child.on("error", (error) => {
  process.stderr.write(`evidence: this package has no program that runs on ${target}: ${error.message}\n`);
  process.exit(couldNotCheck);
});
child.on("exit", (code, signal) => {
  process.exitCode = signal ? 128 + constants.signals[signal] : (code ?? couldNotCheck);
});
