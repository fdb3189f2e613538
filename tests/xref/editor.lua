-- Drives the language server with Neovim's client, in a copy of `tree`.
local function expect(what, found, wanted)
  assert(vim.deep_equal(found, wanted), what .. ": " .. vim.inspect(found) .. " is not " .. vim.inspect(wanted))
end

local function session()
  local diagnostics
  local handlers = { ["textDocument/publishDiagnostics"] = function(_, result) diagnostics = result.diagnostics end }
  local command = { os.getenv("FC"), "lsp" }
  local id = vim.lsp.start_client({ cmd = command, root_dir = vim.fn.getcwd(), handlers = handlers })
  local function await_diagnostics()
    assert(vim.wait(60000, function() return diagnostics ~= nil end), "no diagnostics came")
  end
  vim.cmd("edit app/main.f90")
  vim.lsp.buf_attach_client(0, id)
  await_diagnostics()
  expect("a valid file", diagnostics, {})

  -- The cursor is put just after `prefix`, on a line counted from 1.
  local function ask(method, line, prefix, extra)
    local _, column = vim.fn.getline(line):find(prefix, 1, true)
    local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = line - 1, character = column } }
    local answer = vim.lsp.get_client_by_id(id).request_sync("textDocument/" .. method, vim.tbl_extend("keep", params, extra or {}), 60000, 0)
    return answer.result or answer.err
  end
  local function place(location) return location.uri:match("[^/]*$") .. ":" .. location.range.start.line + 1 end
  local function pick(field, list) return vim.tbl_map(function(item) return item[field] end, list) end
  local function type_line(text)
    diagnostics = nil
    vim.fn.setline(7, text)
    await_diagnostics()
  end

  expect("a renamed import", place(ask("definition", 8, "call re")), "grids.f90:30")
  expect("a generic call", place(ask("definition", 9, "*, no")), "grids.f90:20")
  expect("another generic call", place(ask("definition", 9, "), no")), "grids.f90:15")
  expect("a component", place(ask("definition", 6, "g%ce")), "grids.f90:6")
  expect("a keyword", place(ask("definition", 8, "wei")), "grids.f90:32")
  expect("a C function", place(ask("definition", 10, "call rep")), "report.c:6")
  local uses = ask("references", 7, "i", { context = { includeDeclaration = true } })
  expect("a local", vim.tbl_map(place, uses), { "main.f90:5", "main.f90:7", "main.f90:9", "main.f90:10" })
  expect("hover", ask("hover", 6, "g%ce").contents.value:match("\n(.-)\n"), "real(4), allocatable :: cells(:)")
  expect("symbols", pick("name", ask("documentSymbol", 1, "p")), { "main" })

  type_line("  i = missing")
  expect("an error", diagnostics[1].range.start, { line = 6, character = 6 })
  type_line("  i = g%")
  expect("components", pick("label", ask("completion", 7, "g%")), { "cells", "total" })
  expect("names", vim.tbl_contains(pick("label", ask("completion", 7, "= ")), "relax"), true)
  type_line("  !$acc update ")
  local clauses = pick("label", ask("completion", 7, "update "))
  expect("clauses", { vim.tbl_contains(clauses, "device"), vim.tbl_contains(clauses, "gang") }, { true, false })
  type_line("  call relax(g%cells(1:2), ")
  local help = ask("signatureHelp", 7, "), ")
  expect("a signature", { help.signatures[1].label, help.activeParameter }, { "subroutine smooth(u, weight)", 1 })

  type_line("  i = 1")
  expect("a name in use", ask("rename", 7, "i", { newName = "G" }).message, "`G` already has a meaning at app/main.f90:4")
  expect("a bad name", ask("rename", 7, "i", { newName = "1st" }).message, "`1st` is not a Fortran name")
  vim.lsp.util.apply_workspace_edit(ask("rename", 2, "=> smo", { newName = "damp" }), "utf-16")
  vim.cmd("wall")
end

local succeeded, failure = pcall(session)
if not succeeded then io.stderr:write(failure, "\n") end
vim.cmd(succeeded and "qall!" or "cquit")
