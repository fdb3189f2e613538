-- Asks the language server about `heat`, which two files take from the COMMON block in `state.inc`.
local function session()
  local id = vim.lsp.start_client({ cmd = { os.getenv("FC"), "lsp" }, root_dir = vim.fn.getcwd() })
  local client = vim.lsp.get_client_by_id(id)
  vim.cmd("edit a.f90")
  vim.lsp.buf_attach_client(0, id)
  assert(vim.wait(60000, function() return client.initialized end), "the server did not start")
  local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = { line = 2, character = 1 }, newName = "warmth" }
  params.context = { includeDeclaration = true }
  local function ask(method) return client.request_sync("textDocument/" .. method, params, 60000, 0) end
  local function place(location) return location.uri:match("[^/]*$") .. ":" .. location.range.start.line + 1 end
  assert(place(ask("definition").result) == "state.inc:2", "the definition is not found")
  assert(vim.deep_equal(vim.tbl_map(place, ask("references").result), { "a.f90:3", "b.f90:3", "state.inc:2" }), "a use is not found")
  assert(ask("rename").err.message:find("included"), "a rename could break another file that includes it")

  vim.cmd("edit state.inc")
  vim.lsp.buf_attach_client(0, id)
  params.textDocument.uri, params.position = vim.uri_from_bufnr(0), { line = 1, character = 16 }
  assert(ask("hover").result.contents.value:find("real(4) :: heat", 1, true), "the fragment is not read as part of its host")
end

local passed, failure = pcall(session)
io.stderr:write(failure or "")
vim.cmd(passed and "qall!" or "cquit!")
