-- Renames things in a copy of `renaming`, which must then still compile and print the same.
local function session()
  local id = vim.lsp.start_client({ cmd = { os.getenv("FC"), "lsp" }, root_dir = vim.fn.getcwd() })
  local client = vim.lsp.get_client_by_id(id)
  assert(vim.wait(60000, function() return client.initialized end), "the server did not start")
  for _, file in ipairs({ "shapes.f90", "discs.f90", "main.f90", "cards.f" }) do
    vim.cmd("edit " .. file)
    vim.lsp.buf_attach_client(0, id)
  end
  -- The cursor is put on the first `word` of a line, which is counted from 1.
  local function ask(method, file, line, word, name)
    vim.cmd("buffer " .. file)
    local position = { line = line - 1, character = vim.fn.getline(line):find(word, 1, true) - 1 }
    local params = { textDocument = { uri = vim.uri_from_bufnr(0) }, position = position, newName = name }
    return client.request_sync("textDocument/" .. method, params, 60000, 0)
  end
  local function refused(why, ...)
    local answer = ask("rename", ...)
    assert(answer.err and answer.err.message:find(why, 1, true), why .. ": " .. vim.inspect(answer))
  end
  local function rename(...)
    local answer = ask("rename", ...)
    vim.lsp.util.apply_workspace_edit(assert(answer.result, vim.inspect(answer.err)), "utf-16")
    vim.cmd("silent wall")
  end

  assert(ask("definition", "main.f90", 9, "tile +").result.range.start.line == 3, "an operand leads to its operator")
  refused("discs.f90 would have an error", "shapes.f90", 14, "scale", "factor")
  refused("types of the variables in main.f90", "main.f90", 10, "total", "mass")
  refused("already defined in shapes.f90", "discs.f90", 1, "discs", "reporting")
  refused("NAMELIST", "main.f90", 7, "steps", "stages")
  refused("across the last column", "cards.f", 1, "x", "xmax")
  assert(ask("rename", "cards.f", 1, "x", "z").result, "a name of the same length moves nothing")
  refused("is not a name", "shapes.f90", 23, "operator", "plus")
  vim.cmd("buffer main.f90")
  local call = vim.fn.getline(13)
  vim.fn.setline(13, "  print *, total + (")
  vim.cmd("silent write")
  refused("main.f90:13 was not analysed", "main.f90", 10, "total", "whole")
  vim.fn.setline(13, call)
  vim.cmd("silent write")
  rename("main.f90", 10, "total", "whole")
  rename("main.f90", 6, "k", "n")
  rename("shapes.f90", 31, "item", "this")
  rename("shapes.f90", 14, "measure", "gauge")
  rename("shapes.f90", 27, "report", "finish")
  rename("shapes.f90", 10, "square", "block")
  rename("shapes.f90", 5, "shape", "figure")
  rename("shapes.f90", 1, "shapes", "figures")
  rename("discs.f90", 3, "disc", "circle")
end

local passed, failure = pcall(session)
io.stderr:write(failure or "")
vim.cmd(passed and "qall!" or "cquit!")
