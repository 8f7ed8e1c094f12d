-- Ticks the items of a Markdown list, and shows those that are left.
local M = {}

local ITEM = "^%- %[([ x])%] (.*)"
local namespace = vim.api.nvim_create_namespace("ticks")

local function items()
  local found = {}
  for row, line in ipairs(vim.api.nvim_buf_get_lines(0, 0, -1, true)) do
    local mark, text = line:match(ITEM)
    if mark then
      table.insert(found, { row = row, done = mark == "x", text = text, length = #line })
    end
  end
  return found
end

local function paint()
  vim.api.nvim_buf_clear_namespace(0, namespace, 0, -1)
  for _, item in ipairs(items()) do
    if item.done then
      local extent = { end_col = item.length, hl_group = "TicksDone" }
      vim.api.nvim_buf_set_extmark(0, namespace, item.row - 1, item.length - #item.text, extent)
    end
  end
end

function M.toggle()
  local mark, text = vim.api.nvim_get_current_line():match(ITEM)
  if mark then
    vim.api.nvim_set_current_line(("- [%s] %s"):format(mark == "x" and " " or "x", text))
  end
end

function M.show_open()
  local lines = {}
  for _, item in ipairs(items()) do
    if not item.done then
      table.insert(lines, item.text)
    end
  end
  if #lines == 0 then
    return vim.notify("All done.")
  end
  local buffer = vim.api.nvim_create_buf(false, true)
  vim.api.nvim_buf_set_lines(buffer, 0, -1, true, lines)
  local place = { relative = "editor", row = 1, col = 20, width = 24, height = #lines }
  vim.api.nvim_open_win(buffer, true, vim.tbl_extend("error", place, { border = "rounded", title = "Open" }))
  vim.keymap.set("n", "q", "<Cmd>close<CR>", { buffer = buffer })
end

function M.setup(options)
  vim.keymap.set("n", options.key or "<Leader>x", M.toggle, { desc = "Tick or untick this item" })
  vim.api.nvim_create_autocmd({ "BufEnter", "TextChanged", "TextChangedI", "VimEnter" }, {
    group = vim.api.nvim_create_augroup("ticks", {}),
    pattern = "*",
    callback = paint,
  })
end

return M
