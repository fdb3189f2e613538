// Starts `oxfort lsp` for Fortran files.
"use strict";

const vscode = require("vscode");
const { LanguageClient } = require("vscode-languageclient/node");

/** This extension's name for the language, and those of the Modern Fortran extension. */
const LANGUAGES = ["fortran", "FortranFreeForm", "FortranFixedForm"];

/** @param {vscode.ExtensionContext} context @returns {Promise<void>} */
exports.activate = (context) => {
  const server = { command: vscode.workspace.getConfiguration("oxfort").get("path"), args: ["lsp"] };
  const documentSelector = LANGUAGES.map((language) => ({ language, scheme: "file" }));
  const client = new LanguageClient("oxfort", "Oxfort", server, { documentSelector });
  context.subscriptions.push(client);
  return client.start();
};
