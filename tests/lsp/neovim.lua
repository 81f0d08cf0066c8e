-- A session in Neovim: a mistake, its quick fix, a hover, a jump and a rename. main.rs has the files.

-- Neovim 0.7, which Debian 12 has, lacks this.
local client
vim.lsp.start = vim.lsp.start or function(config)
  client = client or vim.lsp.start_client(config)
  vim.lsp.buf_attach_client(0, client)
end

local function await(what, holds)
  assert(vim.wait(60000, holds, 20), "no " .. what)
end

local function line(number)
  return vim.fn.getline(number)
end

local function is_shown(text)
  for _, window in ipairs(vim.api.nvim_list_wins()) do
    local lines = vim.api.nvim_buf_get_lines(vim.api.nvim_win_get_buf(window), 0, -1, false)
    if table.concat(lines, "\n"):find(text, 1, true) then
      return true
    end
  end
  return false
end

local function session()
  vim.cmd("edit main.pl")
  await("report", function() return #vim.diagnostic.get(0) == 1 end)
  local report = vim.diagnostic.get(0)[1]
  assert(line(2):sub(report.col + 1, report.end_col) == "<=", vim.inspect(report))

  vim.ui.select = function(items, _, choose) choose(items[1], 1) end
  vim.fn.search("<=")
  vim.lsp.buf.code_action()
  await("quick fix", function() return line(2):find("=<") and #vim.diagnostic.get(0) == 0 end)

  vim.fn.search("price", "b")
  vim.lsp.buf.hover()
  await("hover", function() return is_shown("What it costs.") end)

  vim.lsp.buf.definition()
  await("jump", function() return vim.fn.expand("%:t") == "shop.pl" and vim.fn.line(".") == 3 end)

  vim.lsp.buf.rename("cost")
  await("rename", function() return line(3) == "cost(tea, 2)." end)
  vim.cmd("wall")
end

local is_well, failure = pcall(session)
if not is_well then
  io.stderr:write(failure, "\n")
end
vim.cmd(is_well and "qall!" or "cquit")
